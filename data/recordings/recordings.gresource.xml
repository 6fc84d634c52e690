<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by build-aux/record-timings. -->
<gresources>
  <gresource prefix="/org/warpglass/recordings">
    <file compressed="true">h100-80gb-hbm3.01-product.json</file>
    <file compressed="true">h100-80gb-hbm3.02-unrolling.json</file>
    <file compressed="true">h100-80gb-hbm3.03-strides.json</file>
    <file compressed="true">h100-80gb-hbm3.04-addition.json</file>
    <file compressed="true">h100-80gb-hbm3.05-block-shapes.json</file>
    <file compressed="true">h100-80gb-hbm3.06-transposes.json</file>
    <file compressed="true">h100-80gb-hbm3.07-reductions.json</file>
    <file compressed="true">h100-80gb-hbm3.08-copies.json</file>
    <file compressed="true">h100-80gb-hbm3.09-layouts.json</file>
    <file compressed="true">h100-80gb-hbm3.10-product-sizes.json</file>
    <file compressed="true">h100-80gb-hbm3.11-tiles.json</file>
    <file compressed="true">h100-80gb-hbm3.12-largest-product.json</file>
    <file compressed="true">h100-80gb-hbm3.13-additions.json</file>
    <file compressed="true">h100-80gb-hbm3.14-indices.json</file>
    <file compressed="true">h100-80gb-hbm3.15-stencil.json</file>
    <file compressed="true">h100-80gb-hbm3.16-histogram.json</file>
    <file compressed="true">h100-80gb-hbm3.17-product-shapes.json</file>
    <file compressed="true">h100-80gb-hbm3.18-product-trips.json</file>
    <file compressed="true">h200.01-product.json</file>
    <file compressed="true">h200.02-unrolling.json</file>
    <file compressed="true">h200.03-strides.json</file>
    <file compressed="true">h200.04-addition.json</file>
    <file compressed="true">h200.05-block-shapes.json</file>
    <file compressed="true">h200.06-transposes.json</file>
    <file compressed="true">h200.07-reductions.json</file>
    <file compressed="true">h200.08-copies.json</file>
    <file compressed="true">h200.09-layouts.json</file>
    <file compressed="true">h200.10-product-sizes.json</file>
    <file compressed="true">h200.11-tiles.json</file>
    <file compressed="true">h200.12-largest-product.json</file>
    <file compressed="true">h200.13-additions.json</file>
    <file compressed="true">h200.14-indices.json</file>
    <file compressed="true">h200.15-stencil.json</file>
    <file compressed="true">h200.16-histogram.json</file>
    <file compressed="true">h200.17-product-shapes.json</file>
    <file compressed="true">h200.18-product-trips.json</file>
    <file compressed="true">h200.19-images.json</file>
  </gresource>
</gresources>
