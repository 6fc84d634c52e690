<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <!-- Compiled for the GPU by NVRTC, when first needed. -->
  <gresource prefix="/org/warpglass/source">
    <file>gpu/engine/cuda/probe/runtime.cu</file>
    <file>gpu/engine/cuda/probe/state.h</file>
    <file>gpu/engine/cuda/services.cu</file>
    <file>gpu/engine/cuda/services.h</file>
    <file>gpu/model/conversion.h</file>
    <file>gpu/model/element.h</file>
    <file>gpu/model/layer.h</file>
    <file>gpu/model/portable.h</file>
  </gresource>
  <!-- The stand-in runtime, which nvcc compiles once for each toolkit. -->
  <gresource prefix="/org/warpglass/runtime">
    <file alias="blas-call.h">gpu/programs/runtime/blas-call.h</file>
    <file alias="calls/array-copies.c">gpu/programs/runtime/calls/array-copies.c</file>
    <file alias="calls/copies.c">gpu/programs/runtime/calls/copies.c</file>
    <file alias="calls/graphs.c">gpu/programs/runtime/calls/graphs.c</file>
    <file alias="calls/kernels.c">gpu/programs/runtime/calls/kernels.c</file>
    <file alias="calls/memory.c">gpu/programs/runtime/calls/memory.c</file>
    <file alias="calls/streams.c">gpu/programs/runtime/calls/streams.c</file>
    <file alias="capture.c">gpu/programs/runtime/capture.c</file>
    <file alias="cublas.c">gpu/programs/runtime/cublas.c</file>
    <file alias="curand.c">gpu/programs/runtime/curand.c</file>
    <file alias="device.c">gpu/programs/runtime/device.c</file>
    <file alias="errands.c">gpu/programs/runtime/errands.c</file>
    <file alias="faults.c">gpu/programs/runtime/faults.c</file>
    <file alias="graph-launch.c">gpu/programs/runtime/graph-launch.c</file>
    <file alias="graph-nodes.c">gpu/programs/runtime/graph-nodes.c</file>
    <file alias="graph-shape.c">gpu/programs/runtime/graph-shape.c</file>
    <file alias="graph.c">gpu/programs/runtime/graph.c</file>
    <file alias="graph.h">gpu/programs/runtime/graph.h</file>
    <file alias="handles.c">gpu/programs/runtime/handles.c</file>
    <file alias="hook.c">gpu/programs/runtime/hook.c</file>
    <file alias="include/cuda_runtime.h">gpu/programs/runtime/include/cuda_runtime.h</file>
    <file alias="include/cuda_runtime_api.h">gpu/programs/runtime/include/cuda_runtime_api.h</file>
    <file alias="include/nvToolsExt.h">gpu/programs/runtime/include/nvToolsExt.h</file>
    <file alias="include/old-forms.h">gpu/programs/runtime/include/old-forms.h</file>
    <file alias="include/old-warp-functions.h">gpu/programs/runtime/include/old-warp-functions.h</file>
    <file alias="libc.c">gpu/programs/runtime/libc.c</file>
    <file alias="link.c">gpu/programs/runtime/link.c</file>
    <file alias="link.h">gpu/programs/runtime/link.h</file>
    <file alias="places.c">gpu/programs/runtime/places.c</file>
    <file alias="pools.c">gpu/programs/runtime/pools.c</file>
    <file alias="protocol.h">gpu/programs/runtime/protocol.h</file>
    <file alias="registry.c">gpu/programs/runtime/registry.c</file>
    <file alias="stand-in.h">gpu/programs/runtime/stand-in.h</file>
    <file alias="stepping.c">gpu/programs/runtime/stepping.c</file>
    <file alias="textures.c">gpu/programs/runtime/textures.c</file>
  </gresource>
  <!-- The built-in kernels. -->
  <gresource prefix="/org/warpglass">
    <file>kernels/index</file>
    <file>kernels/array-of-structs.cu</file>
    <file>kernels/copy-offset.cu</file>
    <file>kernels/copy-plain.cu</file>
    <file>kernels/copy-strided.cu</file>
    <file>kernels/copy-vector.cu</file>
    <file>kernels/grid-stride.cu</file>
    <file>kernels/histogram.cu</file>
    <file>kernels/image-blur.cu</file>
    <file>kernels/image-fractal.cu</file>
    <file>kernels/image-greyscale.cu</file>
    <file>kernels/index-1d.cu</file>
    <file>kernels/index-2d.cu</file>
    <file>kernels/index-3d.cu</file>
    <file>kernels/matmul-naive.cu</file>
    <file>kernels/matmul-registers.cu</file>
    <file>kernels/matmul-tiled-double.cu</file>
    <file>kernels/matmul-tiled-pragma.cu</file>
    <file>kernels/matmul-tiled-rolled.cu</file>
    <file>kernels/matmul-tiled-unrolled.cu</file>
    <file>kernels/matmul-tiled.cu</file>
    <file>kernels/matmul-uncoalesced.cu</file>
    <file>kernels/matmul-vector.cu</file>
    <file>kernels/matmul-warp-tiles.cu</file>
    <file>kernels/matrix-add.cu</file>
    <file>kernels/picture.png</file>
    <file>kernels/reduce-divergent.cu</file>
    <file>kernels/reduce-sequential.cu</file>
    <file>kernels/reduce-shuffle.cu</file>
    <file>kernels/reduce-strided.cu</file>
    <file>kernels/stencil.cu</file>
    <file>kernels/struct-of-arrays.cu</file>
    <file>kernels/transpose-naive.cu</file>
    <file>kernels/transpose-padded.cu</file>
    <file>kernels/transpose-tiled.cu</file>
    <file>kernels/vector-add.cu</file>
    <file>kernels/reference/array-of-structs.cu</file>
    <file>kernels/reference/copy-strided.cu</file>
    <file>kernels/reference/copy.cu</file>
    <file>kernels/reference/histogram.cu</file>
    <file>kernels/reference/image-blur.cu</file>
    <file>kernels/reference/image-fractal.cu</file>
    <file>kernels/reference/image-greyscale.cu</file>
    <file>kernels/reference/index-1d.cu</file>
    <file>kernels/reference/index-2d.cu</file>
    <file>kernels/reference/index-3d.cu</file>
    <file>kernels/reference/matmul-double.cu</file>
    <file>kernels/reference/matmul.cu</file>
    <file>kernels/reference/matrix-add.cu</file>
    <file>kernels/reference/reduce.cu</file>
    <file>kernels/reference/stencil.cu</file>
    <file>kernels/reference/struct-of-arrays.cu</file>
    <file>kernels/reference/transpose.cu</file>
    <file>kernels/reference/vector-add.cu</file>
  </gresource>
  <gresource prefix="/org/warpglass">
    <file>calibration/arithmetic.cu</file>
    <file>calibration/atomics.cu</file>
    <file>calibration/memory.cu</file>
  </gresource>
  <gresource prefix="/org/warpglass/devices">
    <file alias="h100">data/devices/h100.ini</file>
    <file alias="h200">data/devices/h200.ini</file>
    <file alias="a100">data/devices/a100.ini</file>
    <file alias="t4">data/devices/t4.ini</file>
    <file alias="rtx4090">data/devices/rtx4090.ini</file>
    <file alias="rtx3080">data/devices/rtx3080.ini</file>
    <file alias="gtx690">data/devices/gtx690.ini</file>
    <file alias="gtx670">data/devices/gtx670.ini</file>
    <file alias="gtx470">data/devices/gtx470.ini</file>
    <file alias="c1060">data/devices/c1060.ini</file>
    <file alias="9800gt">data/devices/9800gt.ini</file>
  </gresource>
  <gresource prefix="/org/warpglass/stand-ins">
    <file alias="assert.h">resources/stand-ins/assert.h</file>
    <file alias="extremes.h">resources/stand-ins/extremes.h</file>
    <file alias="float.h">resources/stand-ins/float.h</file>
    <file alias="limits.h">resources/stand-ins/limits.h</file>
    <file alias="overloads.h">resources/stand-ins/overloads.h</file>
    <file alias="pow.h">resources/stand-ins/pow.h</file>
    <file alias="prelude.h">resources/stand-ins/prelude.h</file>
    <file alias="std.h">resources/stand-ins/std.h</file>
    <file alias="stdint.h">resources/stand-ins/stdint.h</file>
    <file alias="type_traits.h">resources/stand-ins/type_traits.h</file>
    <file alias="utility.h">resources/stand-ins/utility.h</file>
  </gresource>
</gresources>
