/* Makes the launch that a kernel file's header describes. */
#include "gpu/jobs/binding.h"

#include "gpu/base/error.h"
#include "gpu/jobs/parameters.h"

#include <glib/gi18n.h>

static gboolean
fill_variable (const WgExperiment *experiment, WgLaunchArray *array, const WgDeclaredShape *declared,
               GError **error)
{
  if (array->array.space == WG_SPACE_SHARED) {
    wg_set_error_at (error, WG_ERROR_HEADER, experiment->header_name, declared->line,
                     _ ("“%s” is in shared memory, which only the kernel can fill. Give it a shape alone."),
                     array->array.name);
    return FALSE;
  }
  uint8_t *values = g_try_malloc (array->array.bytes);
  if (values == NULL) {
    wg_set_error_at (error, WG_ERROR_LIMIT, experiment->header_name, declared->line,
                     _ ("There is no room for “%s” in device memory. Make it smaller."), array->array.name);
    return FALSE;
  }

  wg_initial_values_read (&declared->initial, array->array.element, 0, wg_array_count (&array->array),
                          values);
  g_autoptr (GBytes) bytes = g_bytes_new_take (values, array->array.bytes);
  wg_contents_unref (array->initial.contents);
  array->initial.contents = wg_contents_new_from_bytes (bytes);
  array->initial.fill = WG_FILL_CONTENTS;
  array->is_filled_by_header = TRUE;
  return TRUE;
}

static gboolean
apply_declared_shape (const WgExperiment *experiment, WgLaunch *launch, const WgDeclaredShape *declared,
                      GError **error)
{
  gboolean is_used = FALSE;
  for (uint32_t i = experiment->n_buffers; i < launch->n_arrays; i++) {
    WgArray *array = &launch->arrays[i].array;
    if (!g_str_equal (array->name, declared->array.name))
      continue;
    if (!wg_launch_array_is_dynamic (&launch->arrays[i]) && declared->array.bytes != array->bytes) {
      g_autofree char *given = wg_array_format_shape (&declared->array);
      g_autofree char *real = wg_array_format_shape (array);
      wg_set_error_at (error, WG_ERROR_HEADER, experiment->header_name, declared->line,
                       declared->is_filled
                           ? _ ("“%s” is declared as %s, so it cannot be filled as %s: the bytes must agree.")
                           : _ ("“%s” is declared as %s, so it cannot be shown as %s: the bytes must agree."),
                       array->name, real, given);
      return FALSE;
    }
    array->element = declared->array.element;
    wg_array_set_shape (array, declared->array.shape + 3 - declared->array.rank, declared->array.rank);
    if (declared->is_filled && !fill_variable (experiment, &launch->arrays[i], declared, error))
      return FALSE;
    is_used = TRUE;
  }

  /* A header for many kernels cannot know what each calls its arrays. */
  if (experiment->settings.header_file != NULL && !declared->is_filled)
    return TRUE;

  /* The optimiser may have removed the array, so a name is only wrong if the code lacks it too. */
  g_autofree char *pattern = g_strdup_printf ("^(?!\\s*//).*\\b%s\\b", declared->array.name);
  if (is_used || g_regex_match_simple (pattern, experiment->source, G_REGEX_MULTILINE, 0))
    return TRUE;
  wg_set_error_at (error, WG_ERROR_HEADER, experiment->header_name, declared->line,
                   _ ("The kernel has no shared, constant or device array “%s” to give a shape."),
                   declared->array.name);
  return FALSE;
}

static gboolean
add_buffer (const WgExperiment *experiment, const WgBuffer *buffer, WgLaunch *launch, WgDeviceMemory *memory,
            GError **error)
{
  WgAllocation *allocation = wg_device_memory_allocate (memory, buffer->array.bytes, FALSE);
  if (allocation == NULL) {
    wg_set_error_at (error, WG_ERROR_LIMIT, experiment->file_name, 0,
                     _ ("There is no room for “%s” in device memory. Make it smaller."), buffer->array.name);
    return FALSE;
  }
  if (buffer->initial.contents != NULL) {
    wg_contents_unref (allocation->contents);
    allocation->contents = wg_contents_ref (buffer->initial.contents);
  }

  /* Any other fill is worked out by the engine, where and when it is needed. */
  WgLaunchArray *array = wg_launch_add_buffer (launch, &buffer->array, allocation);
  uint32_t position = array->initial.position = buffer->initial.position;
  array->initial.fill = buffer->initial.fill;
  array->image = buffer->image;
  array->is_output = buffer->initial.fill == WG_FILL_OUT;
  array->output_location =
      position < experiment->n_arguments
          ? wg_location_make (experiment->header_name, experiment->arguments[position].line)
          : launch->location;
  return TRUE;
}

WgLaunch *
wg_experiment_bind (const WgExperiment *self, const WgDevice *device, GError **error)
{
  g_autoptr (WgKernel) kernel = wg_kernel_compile (self, device, error);
  if (kernel == NULL)
    return NULL;

  g_autoptr (WgDeviceMemory) memory = wg_device_memory_new (kernel->module, NULL);
  g_autoptr (WgLaunch) launch = wg_launch_new (kernel, device);
  launch->is_last = TRUE;
  launch->grid = self->grid;
  launch->block = self->block;
  launch->dynamic_shared_bytes = self->dynamic_shared_bytes;
  launch->location = wg_location_make (self->header_name, self->launch_line);
  if (self->launch_line == 0 && kernel->entry->n_instructions > 0)
    launch->location = kernel->entry->instructions[0].location;
  for (uint32_t i = 0; i < self->n_buffers; i++) {
    if (!add_buffer (self, &self->buffers[i], launch, memory, error))
      return NULL;
  }
  if (!wg_parameters_fill (self, launch, error) || !wg_launch_add_variables (launch, memory, error))
    return NULL;

  for (guint i = 0; i < self->shapes->len; i++) {
    if (!apply_declared_shape (self, launch, &g_array_index (self->shapes, WgDeclaredShape, i), error))
      return NULL;
  }
  wg_launch_place_shared_arrays (launch);
  return g_steal_pointer (&launch);
}
