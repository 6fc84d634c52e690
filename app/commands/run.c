/* `warpglass run`: one launch, its report, and its buffers as .npy files or images. */
#include "app/base/terminal.h"
#include "app/commands/awkward.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "app/commands/report-text.h"
#include "gpu/base/error.h"
#include "gpu/base/saving.h"
#include "gpu/base/text.h"
#include "gpu/formats/image-file.h"
#include "gpu/formats/npy.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>

static gboolean
has_ending (const char *path, const char *ending)
{
  const char *dot = strrchr (path, '.');
  return dot != NULL && g_ascii_strcasecmp (dot, ending) == 0;
}

/* A name without an ending, such as /dev/stdout, gets NumPy's format. */
static gboolean
check_ending (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  if (strchr (name, '.') == NULL || has_ending (name, ".npy") || has_ending (name, ".png"))
    return TRUE;
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
               _ ("--save cannot write “%s”. End the name in .npy for the values, or in .png for an image."),
               name);
  return FALSE;
}

/* The buffer that a request of the form BUFFER=FILE names. */
static uint32_t
find_requested_buffer (const WgExperiment *experiment, const char *request, GError **error)
{
  const char *equals = strchr (request, '=');
  if (equals == NULL || equals[1] == '\0') {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE,
                         _ ("--save takes BUFFER=FILE.npy or BUFFER=FILE.png, such as c=result.npy."));
    return WG_NO_ARRAY;
  }
  if (!wg_options_check_output (equals + 1, error) || !check_ending (equals + 1, error))
    return WG_NO_ARRAY;

  g_autofree char *name = g_utf8_make_valid (request, equals - request);
  uint32_t buffer = wg_experiment_find_buffer (experiment, name);
  if (buffer != WG_NO_ARRAY)
    return buffer;

  g_autofree const char **names = g_new0 (const char *, experiment->n_buffers + 1);
  for (uint32_t i = 0; i < experiment->n_buffers; i++)
    names[i] = experiment->buffers[i].array.name;
  g_autofree char *suggestion = names[0] == NULL ? g_strdup ("") : wg_text_suggest (name, names);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("There is no buffer “%s” to save. %s"), name, suggestion);
  return WG_NO_ARRAY;
}

static gboolean
save_values (const WgRun *run, uint32_t buffer, const char *path, GError **error)
{
  const WgArray *array = &run->launch->arrays[buffer].array;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) header = wg_npy_make_header (array);
  g_autoptr (WgSaving) saving = wg_saving_begin (file, error);
  if (saving == NULL ||
      !wg_saving_write (saving, g_bytes_get_data (header, NULL), g_bytes_get_size (header), error))
    return FALSE;

  size_t element_bytes = wg_element_bytes (array->element);
  g_autofree uint8_t *values = g_malloc (WG_PIECE_ELEMENTS * element_bytes);
  for (uint64_t first = 0; first < wg_array_count (array); first += WG_PIECE_ELEMENTS) {
    WgRegion region = wg_launch_get_piece (run->launch, buffer, first);
    if (g_cancellable_set_error_if_cancelled (wg_terminal_get_interrupt (), error) ||
        !wg_maps_read (run->maps, WG_MAP_VALUES, region, values, error) ||
        !wg_saving_write (saving, values, region.columns * element_bytes, error))
      return FALSE;
  }
  return wg_saving_finish (saving, error);
}

/* A flat buffer has no rows of its own, but can have those of an image that the kernel is given. */
static gboolean
find_image (const WgExperiment *experiment, uint32_t buffer, WgImage *image, GError **error)
{
  const WgArray *array = &experiment->buffers[buffer].array;
  *image = experiment->buffers[buffer].image;
  for (uint32_t i = 0; image->channels == 0 && i < experiment->n_buffers; i++) {
    const WgImage *given = &experiment->buffers[i].image;
    if (given->channels > 0)
      *image = wg_image_of_size (array, given->rows, given->columns);
  }
  if (image->channels == 0)
    *image = wg_image_of_shape (array);
  if (image->channels > 0)
    return wg_image_file_check_size (image->rows, image->columns, error);

  g_autofree char *shape = wg_array_format_shape (array);
  g_set_error (
      error, WG_ERROR, WG_ERROR_USAGE,
      _ ("“%s” is %s, which is no image. Give it the shape [ROWS,COLUMNS] or [ROWS,COLUMNS,3], or save it as .npy."),
      array->name, shape);
  return FALSE;
}

static gboolean
save_image (const WgRun *run, uint32_t buffer, const WgImage *image, const char *path, GError **error)
{
  const WgArray *array = &run->launch->arrays[buffer].array;
  uint64_t count = wg_array_count (array);
  g_autofree uint8_t *values = g_try_malloc (array->bytes);
  if (values == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_LIMIT, _ ("There is not enough memory for the image."));
    return FALSE;
  }
  if (!wg_maps_read (run->maps, WG_MAP_VALUES, (WgRegion){ buffer, 0, count, 1, count }, values, error))
    return FALSE;

  g_autoptr (GBytes) png = wg_image_file_encode (image, array->element, values, error);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WgSaving) saving = png == NULL ? NULL : wg_saving_begin (file, error);
  return saving != NULL &&
         wg_saving_write (saving, g_bytes_get_data (png, NULL), g_bytes_get_size (png), error) &&
         wg_saving_finish (saving, error);
}

static gboolean
save_buffer (const WgExperiment *experiment, const WgRun *run, const char *request, GError **error)
{
  uint32_t buffer = find_requested_buffer (experiment, request, error);
  if (buffer == WG_NO_ARRAY)
    return FALSE;

  const char *path = strchr (request, '=') + 1;
  WgImage image = { 0 };
  if (!has_ending (path, ".png"))
    return run == NULL || save_values (run, buffer, path, error);
  return find_image (experiment, buffer, &image, error) &&
         (run == NULL || save_image (run, buffer, &image, path, error));
}

/* Without a @run this only checks the requests, so that a slip costs no waiting. */
static gboolean
save_buffers (const WgExperiment *experiment, const WgRun *run, char **requests, GError **error)
{
  if (requests != NULL && run != NULL && run->maps == NULL) {
    g_printerr ("warpglass: %s\n", _ ("The kernel did not run, so no buffer was saved."));
    return TRUE;
  }
  for (; requests != NULL && *requests != NULL; requests++) {
    if (!save_buffer (experiment, run, *requests, error))
      return FALSE;
  }
  return TRUE;
}

static WgExit
print_report (const WgRun *run, gboolean as_json)
{
  g_autoptr (GPtrArray) reports = g_ptr_array_new ();
  g_ptr_array_add (reports, run->report);
  if (run->baseline != NULL)
    g_ptr_array_add (reports, run->baseline);
  g_autofree char *text = as_json ? wg_results_to_json (reports) : wg_report_text_format (run);
  return wg_terminal_print (text);
}

int
wg_command_run (int argc, char **argv)
{
  gboolean as_json = FALSE;
  gboolean awkward = FALSE;
  g_auto (GStrv) saves = NULL;
  g_auto (WgOptions) options = { 0 };
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "awkward-sizes", 0, 0, G_OPTION_ARG_NONE, &awkward, N_("Run at sizes that are not square and that the block does not divide"), NULL },
    { "baseline", 0, 0, G_OPTION_ARG_NONE, &options.job.baseline, N_("Also time the library call that the header names"), NULL },
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("Write the report as JSON"), NULL },
    { "save", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &saves, N_("Save a buffer as the kernel left it, in a .npy or a .png file"), N_("BUFFER=FILE") },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("KERNEL"));
  g_option_context_set_summary (context, _ ("Run a kernel, check it, and time it on a GPU"));
  wg_options_add (&options, context);
  wg_options_add_header (context);
  wg_options_add_via (context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_autoptr (GError) error = NULL;
  if (!wg_options_parse (context, &argc, &argv, &error))
    return wg_terminal_fail (error);

  if (as_json)
    wg_terminal_leave_locale ();
  g_autoptr (WgExperiment) experiment = wg_options_load_header (&options, &error)
                                            ? wg_options_load_argument (&options, argc, argv, &error)
                                            : NULL;
  if (experiment == NULL || !save_buffers (experiment, NULL, saves, &error))
    return wg_options_fail (&options, argv[1], experiment, as_json, error);
  if (awkward && (saves != NULL || options.job.baseline)) {
    g_set_error_literal (
        &error, WG_ERROR, WG_ERROR_USAGE,
        _ ("--save and --baseline are for one launch. Leave them out, or choose a size with --set."));
    return wg_terminal_fail (error);
  }
  if (awkward)
    return wg_run_awkward_sizes (&options, experiment, as_json);

  g_autoptr (WgRun) run = wg_options_run (&options, experiment, &error);
  if (run == NULL)
    return wg_options_fail (&options, argv[1], experiment, as_json, error);

  if (print_report (run, as_json) != WG_EXIT_CLEAN)
    return WG_EXIT_FAILURE;
  if (!save_buffers (experiment, run, saves, &error))
    return wg_terminal_fail (error);
  return wg_report_text_conclude (run->report);
}
