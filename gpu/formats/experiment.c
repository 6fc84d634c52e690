/* An experiment's life, and the one that is made from it to run its reference. */
#include "gpu/formats/experiment.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/experiment-builder.h"

#include <glib/gi18n.h>

WgExperiment *
wg_experiment_new (GFile *file, const char *source, GError **error)
{
  g_autoptr (WgExperiment) self = g_atomic_rc_box_new0 (WgExperiment);
  self->file = g_object_ref (file);
  self->file_name = wg_file_describe (file);
  self->header_name = g_intern_string (self->file_name);
  self->name = wg_file_dup_stem (file);
  if (strlen (source) > WG_MAX_SOURCE_BYTES) {
    wg_file_set_too_large (file, WG_MAX_SOURCE_BYTES, error);
    return NULL;
  }

  self->source = g_utf8_make_valid (source, -1);
  wg_text_normalize (self->source);
  self->source_sha256 = g_compute_checksum_for_string (G_CHECKSUM_SHA256, self->source, -1);
  return g_steal_pointer (&self);
}

WgExperiment *
wg_experiment_parse (GFile *file, const char *source, const WgSettings *settings, GError **error)
{
  g_autoptr (WgExperiment) self = wg_experiment_new (file, source, error);
  if (self == NULL ||
      !wg_experiment_apply_header (self, settings != NULL ? settings : &(WgSettings){ 0 }, error))
    return NULL;
  return g_steal_pointer (&self);
}

WgExperiment *
wg_experiment_load (GFile *file, const WgSettings *settings, GError **error)
{
  g_autofree char *source = wg_text_load (file, WG_MAX_SOURCE_BYTES, error);
  if (source == NULL)
    return NULL;

  return wg_experiment_parse (file, source, settings, error);
}

/* Gives the reference's array @other, which starts as @initial, the first values of @own. */
static gboolean
start_alike (const WgExperiment *self, const WgBuffer *own, const WgArray *other, WgInitialValues *initial,
             GError **error)
{
  if (wg_array_count (&own->array) != wg_array_count (other) ||
      (own->initial.fill == WG_FILL_CONTENTS && own->array.element != other->element)) {
    g_autofree char *own_shape = wg_array_format_shape (&own->array);
    g_autofree char *other_shape = wg_array_format_shape (other);
    wg_set_error_at (error, WG_ERROR_ARGUMENTS, self->header_name, self->reference->line,
                     _ ("“%s” is %s here, but %s in the reference."), own->array.name, own_shape,
                     other_shape);
    return FALSE;
  }
  g_clear_pointer (&initial->contents, wg_contents_unref);
  *initial = own->initial;
  if (own->initial.contents != NULL)
    wg_contents_ref (own->initial.contents);
  return TRUE;
}

static gboolean
fill_variable_alike (const WgExperiment *self, WgDeclaredShape *other, GError **error)
{
  for (guint i = 0; other->is_filled && i < self->shapes->len; i++) {
    const WgDeclaredShape *own = &g_array_index (self->shapes, WgDeclaredShape, i);
    if (own->is_filled && g_str_equal (own->array.name, other->array.name))
      return start_alike (self, &(WgBuffer){ own->array, own->initial }, &other->array, &other->initial,
                          error);
  }
  return TRUE;
}

WgExperiment *
wg_experiment_load_reference (const WgExperiment *self, GError **error)
{
  const WgReference *reference = self->reference;
  if (!reference->is_own && !wg_file_check_plain (reference->file, error))
    return NULL;
  g_autoptr (WgExperiment) other =
      reference->is_own ? wg_experiment_parse (self->file, self->source, &reference->settings, error)
                        : wg_experiment_load (reference->file, &reference->settings, error);
  if (other == NULL)
    return NULL;

  for (uint32_t i = 0; i < other->n_buffers; i++) {
    uint32_t own = wg_experiment_find_buffer (self, other->buffers[i].array.name);
    if (own != WG_NO_ARRAY &&
        !start_alike (self, &self->buffers[own], &other->buffers[i].array, &other->buffers[i].initial, error))
      return NULL;
  }
  for (guint i = 0; i < other->shapes->len; i++) {
    if (!fill_variable_alike (self, &g_array_index (other->shapes, WgDeclaredShape, i), error))
      return NULL;
  }
  return g_steal_pointer (&other);
}

WgReport *
wg_experiment_make_report (const WgExperiment *self, WgEngineKind engine, const WgDevice *device)
{
  WgReport *report = wg_report_new ();
  report->engine = engine;
  report->device_name = g_strdup (device->name);
  report->name = g_strdup (self->name);
  report->title = g_strdup (self->title);
  report->file_name = g_strdup (self->file_name);
  report->kernel = g_strdup (self->kernel != NULL ? self->kernel : self->name);
  report->source_sha256 = g_strdup (self->source_sha256);
  report->options = g_strdupv (self->options);
  report->grid = self->grid;
  report->block = self->block;
  report->work_flops = self->work_flops;
  report->work_bytes = self->work_bytes;
  for (uint32_t i = 0; i < self->n_constants; i++)
    wg_constant_list_set (report->constants, self->constants[i].name, self->constants[i].value);
  return report;
}

const WgConstant *
wg_experiment_find_constant (const WgExperiment *self, const char *name)
{
  for (uint32_t i = 0; i < self->n_constants; i++) {
    if (g_str_equal (self->constants[i].name, name))
      return &self->constants[i];
  }
  return NULL;
}

uint32_t
wg_experiment_find_buffer (const WgExperiment *self, const char *name)
{
  for (uint32_t i = 0; i < self->n_buffers; i++) {
    if (g_str_equal (self->buffers[i].array.name, name))
      return i;
  }
  return WG_NO_ARRAY;
}

static void
clear_buffer (WgBuffer *buffer)
{
  g_free (buffer->array.name);
  g_clear_pointer (&buffer->initial.contents, wg_contents_unref);
}

static void
free_reference (WgReference *reference)
{
  for (guint i = 0; i < reference->expected->len; i++)
    clear_buffer (&g_array_index (reference->expected, WgBuffer, i));
  g_array_unref (reference->expected);
  g_free (reference->failure);
  g_clear_object (&reference->file);
  wg_settings_clear (&reference->settings);
  g_free (reference);
}

static void
clear_experiment (void *experiment)
{
  WgExperiment *self = experiment;
  for (uint32_t i = 0; i < self->n_constants; i++)
    g_free (self->constants[i].name);
  for (uint32_t i = 0; i < self->n_arguments; i++) {
    g_free (self->arguments[i].name);
    g_free (self->arguments[i].value);
  }
  for (uint32_t i = 0; i < self->n_buffers; i++)
    clear_buffer (&self->buffers[i]);
  for (guint i = 0; self->shapes != NULL && i < self->shapes->len; i++) {
    WgDeclaredShape *shape = &g_array_index (self->shapes, WgDeclaredShape, i);
    g_free (shape->array.name);
    g_clear_pointer (&shape->initial.contents, wg_contents_unref);
  }

  g_free (self->name);
  g_free (self->title);
  g_free (self->file_name);
  g_object_unref (self->file);
  g_free (self->source);
  g_free (self->source_sha256);
  g_free (self->kernel);
  g_strfreev (self->options);
  wg_settings_clear (&self->settings);
  g_free (self->constants);
  g_free (self->arguments);
  g_free (self->buffers);
  g_clear_pointer (&self->shapes, g_array_unref);
  g_clear_pointer (&self->reference, free_reference);
}

WgExperiment *
wg_experiment_ref (WgExperiment *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_experiment_unref (WgExperiment *self)
{
  g_atomic_rc_box_release_full (self, clear_experiment);
}
