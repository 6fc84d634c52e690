<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.warpglass.Warpglass" path="/org/warpglass/Warpglass/">
    <key name="window-size" type="(ii)">
      <default>(1440, 860)</default>
      <summary>The window’s width and height when it is not maximised</summary>
    </key>
    <key name="maximised" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="show-source" type="b">
      <default>true</default>
      <summary>Whether the source and the inspector are shown</summary>
    </key>
    <key name="show-ptx" type="b">
      <default>false</default>
      <summary>Whether the PTX stands beside the source</summary>
    </key>
    <key name="highlight-pointer" type="b">
      <default>true</default>
      <summary>Whether the pointer has a ring while presenting</summary>
    </key>
    <key name="colour-scheme" type="s">
      <choices>
        <choice value="default"/>
        <choice value="force-light"/>
        <choice value="force-dark"/>
      </choices>
      <default>'default'</default>
      <summary>The light or the dark style, or the desktop’s</summary>
    </key>
    <key name="via-command" type="s">
      <default>''</default>
      <summary>The command that last reached another computer</summary>
      <description>It is offered in the dialog, and never run until the user chooses Connect.</description>
    </key>
    <key name="work-file" type="s">
      <default>''</default>
      <summary>The file that holds the kernel’s settings, the view and the charted runs</summary>
      <description>While this is empty, the window opens as it does at the first start.</description>
    </key>
  </schema>
</schemalist>
