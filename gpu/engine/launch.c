/* A launch's life, and its list of arrays. */
#include "gpu/engine/launch.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

#define DYNAMIC_SHARED_ALIGNMENT 16

WgLaunch *
wg_launch_new (WgKernel *kernel, const WgDevice *device)
{
  WgLaunch *self = g_atomic_rc_box_new0 (WgLaunch);
  self->kernel = wg_kernel_ref (kernel);
  self->device = device;
  self->parameters = g_new (WgParameter, kernel->entry->n_parameters);
  for (uint32_t i = 0; i < kernel->entry->n_parameters; i++)
    self->parameters[i] =
        (WgParameter){ NULL, g_malloc0 (kernel->entry->parameters[i]->bytes + 1), WG_NO_ARRAY };
  return self;
}

/* Makes @self an owner of what it only pointed to. */
static void
acquire_array (WgLaunchArray *self)
{
  self->array.name = g_strdup (self->array.name);
  if (self->initial.contents != NULL)
    wg_contents_ref (self->initial.contents);
  if (self->mirror != NULL)
    wg_mirror_ref (self->mirror);
}

WgLaunch *
wg_launch_copy (const WgLaunch *self)
{
  const WgPtxFunction *entry = self->kernel->entry;
  WgLaunch *copy = g_atomic_rc_box_dup (sizeof *self, (WgLaunch *) self);
  wg_kernel_ref (copy->kernel);
  if (copy->textures != NULL)
    g_array_ref (copy->textures);
  if (copy->heap != NULL)
    wg_heap_ref (copy->heap);
  copy->parameters = g_memdup2 (self->parameters, entry->n_parameters * sizeof (WgParameter));
  for (uint32_t i = 0; i < entry->n_parameters; i++) {
    copy->parameters[i].name = g_strdup (self->parameters[i].name);
    copy->parameters[i].value = g_memdup2 (self->parameters[i].value, entry->parameters[i]->bytes + 1);
  }
  copy->arrays = g_memdup2 (self->arrays, self->n_arrays * sizeof (WgLaunchArray));
  for (uint32_t i = 0; i < self->n_arrays; i++)
    acquire_array (&copy->arrays[i]);
  return copy;
}

static void
clear_launch (void *launch)
{
  WgLaunch *self = launch;
  for (uint32_t i = 0; i < self->kernel->entry->n_parameters; i++) {
    g_free (self->parameters[i].name);
    g_free (self->parameters[i].value);
  }
  for (uint32_t i = 0; i < self->n_arrays; i++) {
    g_free (self->arrays[i].array.name);
    g_clear_pointer (&self->arrays[i].initial.contents, wg_contents_unref);
    g_clear_pointer (&self->arrays[i].mirror, wg_mirror_unref);
  }
  g_free (self->parameters);
  g_free (self->arrays);
  g_clear_pointer (&self->textures, g_array_unref);
  g_clear_pointer (&self->heap, wg_heap_unref);
  wg_kernel_unref (self->kernel);
}

WgLaunch *
wg_launch_ref (WgLaunch *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_launch_unref (WgLaunch *self)
{
  g_atomic_rc_box_release_full (self, clear_launch);
}

/* @allocation is NULL for a shared array. */
static WgLaunchArray *
add_array (WgLaunch *self, WgLaunchArray array, WgAllocation *allocation)
{
  if (allocation != NULL) {
    array.address = allocation->address;
    array.initial.fill =
        wg_contents_is_blank (wg_allocation_refresh (allocation)) ? WG_FILL_OUT : WG_FILL_CONTENTS;
    array.initial.contents = allocation->contents;
    array.mirror = allocation->mirror;
    array.is_host_visible = allocation->host_data != NULL;
  }
  acquire_array (&array);
  self->arrays = g_renew (WgLaunchArray, self->arrays, self->n_arrays + 1);
  self->arrays[self->n_arrays] = array;
  return &self->arrays[self->n_arrays++];
}

WgLaunchArray *
wg_launch_add_buffer (WgLaunch *self, const WgArray *array, WgAllocation *allocation)
{
  g_assert (self->n_buffers == self->n_arrays);
  self->n_buffers++;
  return add_array (self, (WgLaunchArray){ *array }, allocation);
}

gboolean
wg_launch_add_variables (WgLaunch *self, WgDeviceMemory *memory, GError **error)
{
  for (guint i = 0; i < self->kernel->variables->len; i++) {
    const WgVariable *variable = &g_array_index (self->kernel->variables, WgVariable, i);
    gboolean is_shared = variable->array.space == WG_SPACE_SHARED;
    WgAllocation *allocation = is_shared ? NULL : wg_device_memory_get_variable (memory, variable->variable);
    if (!is_shared && allocation == NULL) {
      wg_set_error_at (error, WG_ERROR_LIMIT, self->kernel->file_name, 0,
                       _ ("There is no room for “%s” in device memory. Make it smaller."),
                       variable->array.name);
      return FALSE;
    }
    add_array (self, (WgLaunchArray){ variable->array, variable->variable, variable->is_internal },
               allocation);
  }
  return TRUE;
}

/* The compiler's own variables, such as its strings, are numbered anew in each build. */
static WgLaunchArray *
find_counterpart (WgLaunch *self, const WgVariable *variable)
{
  for (WgLaunchArray *array = self->arrays + self->n_buffers; array < self->arrays + self->n_arrays;
       array++) {
    if (!variable->is_internal && g_str_equal (array->variable->name, variable->variable->name) &&
        array->variable->bytes == variable->variable->bytes)
      return array;
  }
  return NULL;
}

WgLaunch *
wg_launch_copy_for (const WgLaunch *self, WgKernel *kernel)
{
  /* A function's address is its place in one module. */
  if (self->kernel->reach->calls_through_pointer || self->kernel->reach->targets->len > 0)
    return NULL;

  g_autoptr (WgLaunch) copy = wg_launch_copy (self);
  g_autoptr (WgDeviceMemory) memory = wg_device_memory_new (kernel->module, NULL);
  wg_kernel_unref (copy->kernel);
  copy->kernel = wg_kernel_ref (kernel);
  /* Its addresses must be others than those that the launch's own memory has tried. */
  memory->n_tried = (uint64_t) 1 << 40;

  for (guint i = 0; i < kernel->variables->len; i++) {
    const WgVariable *variable = &g_array_index (kernel->variables, WgVariable, i);
    WgLaunchArray *counterpart = find_counterpart (copy, variable);
    if (counterpart != NULL) {
      counterpart->variable = variable->variable;
      continue;
    }

    gboolean is_shared = variable->array.space == WG_SPACE_SHARED;
    WgAllocation *allocation = is_shared ? NULL : wg_device_memory_get_variable (memory, variable->variable);
    if (!is_shared && (allocation == NULL || variable->variable->n_relocations > 0))
      return NULL;
    add_array (copy, (WgLaunchArray){ variable->array, variable->variable, variable->is_internal },
               allocation);
  }
  wg_launch_place_shared_arrays (copy);
  return g_steal_pointer (&copy);
}

static uint64_t
round_up (uint64_t number, uint64_t step)
{
  return (number + step - 1) / step * step;
}

/* The launch decides how many bytes there are, and so the slowest size. */
static void
fit_to_bytes (WgArray *array, uint64_t bytes)
{
  array->rank = MAX (array->rank, 1);
  uint64_t *slowest = &array->shape[3 - array->rank];
  *slowest = 1;
  uint64_t step = wg_array_count (array);
  uint64_t count = bytes / wg_element_bytes (array->element);
  if (step != 0 && count % step == 0)
    *slowest = count / step;
  else
    wg_array_set_shape (array, &count, 1);
  array->bytes = bytes;
}

/* Those of a fixed size lie in the order declared, and the dynamic bytes after them. */
void
wg_launch_place_shared_arrays (WgLaunch *self)
{
  uint64_t end = 0;
  for (uint32_t i = self->n_buffers; i < self->n_arrays; i++) {
    WgLaunchArray *array = &self->arrays[i];
    if (array->array.space == WG_SPACE_SHARED && !wg_launch_array_is_dynamic (array)) {
      array->shared_offset = round_up (end, MAX (array->variable->alignment, 1));
      end = array->shared_offset + array->array.bytes;
    }
  }
  for (uint32_t i = self->n_buffers; i < self->n_arrays; i++) {
    if (wg_launch_array_is_dynamic (&self->arrays[i])) {
      self->arrays[i].shared_offset = round_up (end, DYNAMIC_SHARED_ALIGNMENT);
      fit_to_bytes (&self->arrays[i].array, self->dynamic_shared_bytes);
    }
  }
}

uint32_t
wg_launch_find_address (const WgLaunch *self, uint64_t address)
{
  for (uint32_t i = 0; address != 0 && i < self->n_arrays; i++) {
    if (self->arrays[i].address == address)
      return i;
  }
  return WG_NO_ARRAY;
}

uint32_t
wg_launch_find_buffer (const WgLaunch *self, const char *name)
{
  for (uint32_t i = 0; i < self->n_buffers; i++) {
    if (g_str_equal (self->arrays[i].array.name, name))
      return i;
  }
  return WG_NO_ARRAY;
}

gboolean
wg_launch_is_padding (const WgLaunch *self, uint32_t array, uint64_t offset)
{
  const WgKernel *kernel = self->kernel;
  const WgTypeLayout *layout = NULL;
  for (uint32_t i = 0; i < kernel->entry->n_parameters; i++)
    if (self->parameters[i].buffer == array)
      layout = ((const WgType *) kernel->signature->pdata[i])->pointee;
  for (guint i = 0; i < kernel->variables->len; i++)
    if (g_array_index (kernel->variables, WgVariable, i).variable == self->arrays[array].variable)
      layout = g_array_index (kernel->variables, WgVariable, i).layout;
  return layout != NULL ? wg_type_layout_is_padding (layout, offset) : self->arrays[array].holds_structs;
}

WgLocation
wg_launch_locate (const WgLaunch *self, WgLineIndex line)
{
  return line == 0 ? self->location : g_array_index (self->kernel->module->lines, WgLocation, line);
}

WgRegion
wg_launch_get_piece (const WgLaunch *self, uint32_t array, uint64_t first)
{
  uint64_t count = MIN (wg_array_count (&self->arrays[array].array) - first, WG_PIECE_ELEMENTS);
  return (WgRegion){ .buffer = array, .first = first, .columns = count, .rows = 1, .stride = count };
}
