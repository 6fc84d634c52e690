/* Our own kernels: they fill buffers, paint layers, and keep the GPU still while a sample is set up. */
#include "gpu/engine/cuda/services.h"

/* Without this, taking a parameter's address gives every thread a copy of it. */
#if __CUDA_ARCH__ >= 700
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

#define LONGEST_HOLD_NS 500000000ULL

static __device__ uint64_t
first_index ()
{
  return (uint64_t) blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ uint64_t
index_stride ()
{
  return (uint64_t) gridDim.x * blockDim.x;
}

static __device__ uint64_t
load_bits (const uint8_t *values, WgElement element, uint64_t index)
{
  switch (wg_element_bytes (element)) {
  case 1:
    return values[index];
  case 2:
    return ((const uint16_t *) values)[index];
  case 4:
    return ((const uint32_t *) values)[index];
  default:
    return ((const uint64_t *) values)[index];
  }
}

static __device__ uint64_t
initial_bits (const WgDeviceBuffer &buffer, uint64_t index)
{
  if (buffer.fill == WG_FILL_CONTENTS)
    return load_bits (buffer.contents, buffer.element, index);
  return wg_fill_bits (buffer.fill, buffer.element, buffer.position, index);
}

extern "C" __global__ void
wg_fill (const WgDeviceBuffer buffer)
{
  uint32_t bytes = wg_element_bytes (buffer.element);

  for (uint64_t i = first_index (); i < buffer.count; i += index_stride ()) {
    uint64_t bits = initial_bits (buffer, i);
    if (bytes == 1)
      buffer.values[i] = (uint8_t) bits;
    else if (bytes == 2)
      ((uint16_t *) buffer.values)[i] = (uint16_t) bits;
    else if (bytes == 4)
      ((uint32_t *) buffer.values)[i] = (uint32_t) bits;
    else
      ((uint64_t *) buffer.values)[i] = bits;
  }
}

static __device__ WgSample
sample (const WgLayer &layer, const WgDeviceBuffer &buffer, const WgBlockRun *block_runs, uint64_t element)
{
  WgSample result = {};

  if (element >= buffer.count)
    return result;
  for (uint32_t channel = 0; channel < layer.channels; channel++) {
    uint64_t at = element * layer.pixel_step + channel * layer.channel_step;
    wg_sample_add_channel (&result, &layer, channel, buffer.writers != nullptr ? buffer.writers[at] : 0,
                           wg_element_to_double (buffer.element, load_bits (buffer.values, buffer.element, at)),
                           wg_element_to_double (buffer.element, initial_bits (buffer, at)));
  }
  if (buffer.writers != nullptr && layer.channels == 0)
    result.writer = buffer.writers[element];
  if (buffer.reads != nullptr && layer.colouring == WG_COLOURING_READS)
    result.reads = buffer.reads[element];
  if (block_runs != nullptr && result.writer != 0)
    result.block_run = block_runs[wg_writer_block (result.writer)];
  if (layer.colouring == WG_COLOURING_VALUE)
    result.value = wg_element_to_double (
        buffer.element, layer.shows_initial_values ? initial_bits (buffer, element)
                                                   : load_bits (buffer.values, buffer.element, element));
  return result;
}

/* Paints @n_pixels, from the start of @first_row on. */
extern "C" __global__ void
wg_paint (const IN_PLACE WgLayer layer, const WgDeviceBuffer buffer, const WgBlockRun *block_runs,
          uint32_t first_row, uint32_t n_pixels, uint32_t *pixels)
{
  for (uint32_t i = first_index (); i < n_pixels; i += index_stride ()) {
    uint32_t x = i % layer.width;
    uint32_t y = first_row + i / layer.width;
    uint64_t element = wg_layer_element_at (&layer, x, y);
    WgSample found = sample (layer, buffer, block_runs, element);

    pixels[i] = wg_layer_colour (&layer, x, y, element, &found);
  }
}

/* Sets the flag of each piece of the buffer in which a thread wrote. */
extern "C" __global__ void
wg_survey (const WgDeviceBuffer buffer, uint64_t piece_elements, uint8_t *flags)
{
  for (uint64_t i = first_index (); i < buffer.count; i += index_stride ())
    if (buffer.writers[i] != 0 && flags[i / piece_elements] == 0)
      flags[i / piece_elements] = 1;
}

/* Pushes everything else out of L2 by reading zeros. Writing would leave dirty lines, and the kernel that is
 * timed next would pay for storing them. */
extern "C" __global__ void
wg_flush (uint4 *zeros, uint64_t count)
{
  for (uint64_t i = first_index (); i < count; i += index_stride ()) {
    uint4 value = __ldcg (&zeros[i]);
    if ((value.x | value.y | value.z | value.w) != 0)
      zeros[i] = {};
  }
}

static __device__ uint64_t
now_ns ()
{
  uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

/* Holds its stream until the host has queued a whole sample. It gives up by itself if the host never says. */
extern "C" __global__ void
wg_hold (const volatile uint32_t *released)
{
  for (uint64_t start = now_ns (); *released == 0 && now_ns () - start < LONGEST_HOLD_NS;)
    continue;
}

extern "C" __global__ void
wg_nothing ()
{
}
