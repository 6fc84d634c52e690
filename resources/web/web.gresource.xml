<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/warpglass/web">
    <file>feedback.css</file>
    <file>page.css</file>
    <file>page.js</file>
  </gresource>
</gresources>
