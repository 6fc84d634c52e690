/* What an engine is given: a kernel, its dims, its arguments, and a snapshot of the memory that it works on.
 * Nothing in it says whether it came from a kernel file or from a program. */
#pragma once

#include "gpu/compile/kernel.h"
#include "gpu/engine/memory.h"
#include "gpu/model/maps.h"
#include "gpu/model/texture.h"

/* One of the kernel's parameters. */
typedef struct {
  char *name;
  uint8_t *value;  /* as many bytes as the entry's parameter has */
  uint32_t buffer; /* the value is where this buffer starts; or WG_NO_ARRAY */
} WgParameter;

typedef struct {
  WgArray array;
  const WgPtxVariable *variable; /* NULL for a buffer */
  gboolean is_internal;          /* the compiler's own, such as the text of a printf: not worth showing */
  uint32_t shared_offset;        /* where a shared array really lies, which decides its banks */

  /* The rest is for an array in device memory. */
  uint64_t address;
  WgInitialValues initial;
  WgMirror *mirror;
  gboolean holds_structs;   /* or may do, and so has padding that nothing writes */
  gboolean is_host_visible; /* managed, pinned or registered: host code may change it while the kernel runs */
  gboolean is_sampled;      /* a texture or a surface lies in it */
  gboolean is_output;       /* an element that the launch leaves unwritten is a mistake */
  WgLocation output_location;   /* where that was said */
  gboolean is_filled_by_header; /* a variable that does not start as the module has it */
  WgImage image;                /* if an image filled it */
} WgLaunchArray;

/* Reference-counted. Whoever makes one fills it in; once it is handed out it does not change. */
typedef struct {
  WgKernel *kernel;
  const WgDevice *device;
  WgDim3 grid;
  WgDim3 block;
  uint64_t dynamic_shared_bytes;
  WgLocation
      location; /* it also stands for code that has no line of the user's, such as a library's kernel */
  WgParameter *parameters; /* one for each of the entry's */

  /* First the buffers, and then every variable that the kernel can reach, in the order of the kernel's.
   * Extern shared arrays all have the dynamic bytes, at the same offset. */
  WgLaunchArray *arrays;
  uint32_t n_arrays;
  uint32_t n_buffers;

  /* Memory or arguments may hold addresses that we do not know of. Otherwise a GPU may put the arrays where
   * it likes, and run the kernel exactly as it was compiled. */
  gboolean keeps_addresses;
  gboolean is_last;        /* nothing comes after it, so all that it leaves in memory is a result */
  uint64_t stack_bytes;    /* a thread's, as cudaDeviceSetLimit has set it; 0 is the default */
  gboolean is_cooperative; /* all its blocks are resident at once, and may synchronise */
  GArray *textures;        /* of WgTexture: those that lie in its arrays; NULL if it can have none */
  WgHeap *heap;            /* as it is at the start, if one of the buffers holds it; or NULL */
} WgLaunch;

/* With no dims and no arrays yet, and with arguments of zeros. */
WgLaunch *wg_launch_new (WgKernel *kernel, const WgDevice *device);
/* One that may be changed. The two share their memory. */
WgLaunch *wg_launch_copy (const WgLaunch *self);
/* The same launch of another build of its kernel. Its arrays keep their indices, and those that only that
 * build has come after them. NULL if it cannot be had. */
WgLaunch *wg_launch_copy_for (const WgLaunch *self, WgKernel *kernel);
WgLaunch *wg_launch_ref (WgLaunch *self);
void wg_launch_unref (WgLaunch *self);

/* These take a snapshot of the allocations. All buffers come first. The result is good until the next call.
 */
WgLaunchArray *wg_launch_add_buffer (WgLaunch *self, const WgArray *array, WgAllocation *allocation);
gboolean wg_launch_add_variables (WgLaunch *self, WgDeviceMemory *memory, GError **error);
/* Call it last, and again if the shapes of shared arrays or the dynamic bytes change. */
void wg_launch_place_shared_arrays (WgLaunch *self);

/* The index of the array that starts at @address, or WG_NO_ARRAY. */
uint32_t wg_launch_find_address (const WgLaunch *self, uint64_t address);
/* The index of the buffer, or WG_NO_ARRAY. */
uint32_t wg_launch_find_buffer (const WgLaunch *self, const char *name);

/* Where the pixels of a buffer lie. It has no channels unless the buffer is taken for an image. */
WgImage wg_launch_find_image (const WgLaunch *self, uint32_t buffer);

/* Whether the byte at @offset of an array lies between the members of a struct. No kernel writes those. */
gboolean wg_launch_is_padding (const WgLaunch *self, uint32_t array, uint64_t offset);

WgLocation wg_launch_locate (const WgLaunch *self, WgLineIndex line);

/* The piece of an array's maps that begins at element @first. */
WgRegion wg_launch_get_piece (const WgLaunch *self, uint32_t array, uint64_t first);

static inline gboolean
wg_launch_array_is_dynamic (const WgLaunchArray *self)
{
  return self->array.space == WG_SPACE_SHARED && self->variable->bytes == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WgLaunch, wg_launch_unref)
