/* Packs an experiment and its options, and unpacks them without trusting any of it. */
#include "gpu/remote/request.h"

#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/compile/unit.h"
#include "gpu/model/profile.h"

#include <glib/gi18n.h>

#define MAX_PROFILE_BYTES 65536
#define MAX_DEVICES 256
#define MAX_CONSTANTS 4096
#define MAX_THREADS 1024
#define MAX_SECONDS 1e9

typedef enum {
  OPTION_FLAG,
  OPTION_COUNT,
  OPTION_SECONDS,
} OptionKind;

#define OPTION(member, kind, most)                                                                           \
  {                                                                                                          \
#member, offsetof(WgJobOptions, member), OPTION_##kind, most                                             \
  }

/* Each travels as a double, under its name. */
static const struct {
  const char *name;
  size_t offset;
  OptionKind kind;
  double most;
} job_options[] = {
  OPTION (run.time_limit_s, SECONDS, MAX_SECONDS),
  OPTION (run.budget_s, SECONDS, MAX_SECONDS),
  OPTION (run.check_for_s, SECONDS, MAX_SECONDS),
  OPTION (run.seed, COUNT, UINT32_MAX),
  OPTION (run.n_threads, COUNT, MAX_THREADS),
  OPTION (run.unchecked, FLAG, 1),
  OPTION (run.count_reads, FLAG, 1),
  OPTION (run.block_runs, FLAG, 1),
  OPTION (timing.warm_cache, FLAG, 1),
  OPTION (timing.round_trip, FLAG, 1),
  OPTION (timing.budget_s, SECONDS, MAX_SECONDS),
  OPTION (needs_every_block, FLAG, 1),
  OPTION (skip_timing, FLAG, 1),
  OPTION (skips_closer_look, FLAG, 1),
  OPTION (skips_estimate, FLAG, 1),
};

/* Making */

GVariant *
wg_request_make_source (GFile *file, WgPack *pack)
{
  g_autofree char *uri = g_file_get_uri (file);
  return g_variant_new ("(s@" WG_PACK_TYPE ")", uri, wg_pack_to_variant (pack));
}

static GFile *
start_recording (WgPack *pack, GFile *file, const char *text)
{
  g_autofree char *uri = g_file_get_uri (file);
  wg_pack_add_text (pack, file, NULL, text);
  return wg_pack_get_file (pack, uri);
}

static void
record_includes (const WgExperiment *experiment)
{
  G_GNUC_UNUSED g_autoptr (WgUnit) unit = experiment == NULL ? NULL : wg_unit_prepare (experiment, NULL);
}

/* The files that a job needs are found by doing all its reading. What fails here fails again in the server,
 * which reports it. */
static void
record_reference (const WgExperiment *experiment)
{
  if (experiment == NULL || experiment->reference == NULL || experiment->reference->file == NULL)
    return;
  g_autoptr (WgExperiment) reference = wg_experiment_load_reference (experiment, NULL);
  record_includes (reference);
}

GVariant *
wg_request_pack_header (const WgExperiment *experiment)
{
  g_autoptr (WgPack) pack = wg_pack_new_recording ();
  WgSettings settings = experiment->settings;
  g_autoptr (GFile) packed = start_recording (pack, settings.header_file, settings.header_text);
  settings.header_file = packed;
  g_autoptr (WgExperiment) again =
      wg_experiment_parse (experiment->file, experiment->source, &settings, NULL);
  record_reference (again);
  return wg_request_make_source (packed, pack);
}

static GVariant *
pack_kernel (const WgExperiment *experiment)
{
  g_autoptr (WgPack) pack = wg_pack_new_recording ();
  g_autoptr (GFile) packed = start_recording (pack, experiment->file, experiment->source);
  g_autoptr (WgExperiment) again =
      wg_experiment_parse (packed, experiment->source, &experiment->settings, NULL);
  record_includes (again);
  if (experiment->settings.header_file == NULL)
    record_reference (again);
  return wg_request_make_source (packed, pack);
}

static GVariant *
make_settings (const WgSettings *settings)
{
  GVariantBuilder constants;
  g_variant_builder_init (&constants, G_VARIANT_TYPE ("a(sx)"));
  for (guint i = 0; settings->constants != NULL && i < settings->constants->len; i++) {
    const WgConstant *constant = &g_array_index (settings->constants, WgConstant, i);
    g_autofree char *name = g_utf8_make_valid (constant->name, -1);
    g_variant_builder_add (&constants, "(sx)", name, constant->value);
  }
  char *no_options[] = { NULL };
  return g_variant_new ("(a(sx)bbb(ttt)(ttt)b^asbms)", &constants, settings->has_grid, settings->fit_grid,
                        settings->has_block, settings->grid.x, settings->grid.y, settings->grid.z,
                        settings->block.x, settings->block.y, settings->block.z, settings->large,
                        settings->options != NULL ? settings->options : no_options,
                        settings->skips_unknown_constants, settings->kernel);
}

GVariant *
wg_request_make_options (const WgJobOptions *options)
{
  GVariantBuilder values;
  g_variant_builder_init (&values, G_VARIANT_TYPE ("a{sd}"));
  for (size_t i = 0; i < G_N_ELEMENTS (job_options); i++) {
    const void *member = (const char *) options + job_options[i].offset;
    double value = job_options[i].kind == OPTION_SECONDS ? *(const double *) member
                   : job_options[i].kind == OPTION_COUNT ? *(const uint32_t *) member
                                                         : *(const gboolean *) member != FALSE;
    g_variant_builder_add (&values, "{sd}", job_options[i].name, MIN (value, job_options[i].most));
  }
  g_autofree char *profile = options->profile == NULL ? NULL : wg_profile_format (options->profile);
  return g_variant_new (WG_OPTIONS_TYPE, options->engine, profile, &values);
}

GVariant *
wg_request_make (GVariant *kernel, GVariant *header, const WgSettings *settings, const WgJobOptions *options)
{
  GVariant *parts[] = { kernel, g_variant_new_maybe (G_VARIANT_TYPE (WG_SOURCE_TYPE), header),
                        make_settings (settings), wg_request_make_options (options) };
  return g_variant_new_tuple (parts, G_N_ELEMENTS (parts));
}

GVariant *
wg_request_make_for (const WgExperiment *experiment, const WgJobOptions *options)
{
  GVariant *header = experiment->settings.header_file == NULL ? NULL : wg_request_pack_header (experiment);
  return wg_request_make (pack_kernel (experiment), header, &experiment->settings, options);
}

/* Reading */

static gboolean
refuse (GError **error)
{
  g_set_error_literal (error, WG_ERROR, WG_ERROR_FORMAT, _ ("The request makes no sense."));
  return FALSE;
}

/* Returns the text of the source's main file. */
static char *
read_source (GVariant *source, GFile **file, GError **error)
{
  g_autofree char *uri = NULL;
  g_autoptr (GVariant) files = NULL;
  g_variant_get (source, "(s@" WG_PACK_TYPE ")", &uri, &files);
  g_autoptr (WgPack) pack = wg_pack_new_from_variant (files);
  *file = wg_pack_get_file (pack, uri);
  g_autoptr (GFile) folder = *file == NULL ? NULL : g_file_get_parent (*file);
  if (folder != NULL)
    return wg_text_load (*file, WG_MAX_SOURCE_BYTES, error);
  refuse (error);
  return NULL;
}

/* The header's builder checks the rest, as it does what a user has typed. */
static gboolean
read_settings (GVariant *request, WgSettings *settings, GError **error)
{
  g_autoptr (GVariant) constants = NULL;
  g_variant_get_child (request, 2, "(@a(sx)bbb(ttt)(ttt)b^asbms)", &constants, &settings->has_grid,
                       &settings->fit_grid, &settings->has_block, &settings->grid.x, &settings->grid.y,
                       &settings->grid.z, &settings->block.x, &settings->block.y, &settings->block.z,
                       &settings->large, &settings->options, &settings->skips_unknown_constants,
                       &settings->kernel);
  if (g_variant_n_children (constants) > MAX_CONSTANTS)
    return refuse (error);
  for (size_t i = 0; i < g_variant_n_children (constants); i++) {
    g_autofree char *name = NULL;
    int64_t value = 0;
    g_variant_get_child (constants, i, "(sx)", &name, &value);
    wg_settings_set_constant (settings, name, value);
  }

  g_autoptr (GVariant) header = NULL;
  g_variant_get_child (request, 1, "m@" WG_SOURCE_TYPE, &header);
  if (header != NULL)
    settings->header_text = read_source (header, &settings->header_file, error);
  return header == NULL || settings->header_text != NULL;
}

WgExperiment *
wg_request_read_experiment (GVariant *request, GError **error)
{
  g_auto (WgSettings) settings = { 0 };
  g_autoptr (GFile) file = NULL;
  g_autoptr (GVariant) kernel = g_variant_get_child_value (request, 0);
  g_autofree char *source = read_source (kernel, &file, error);
  if (source == NULL || !read_settings (request, &settings, error))
    return NULL;
  return wg_experiment_parse (file, source, &settings, error);
}

gboolean
wg_request_read_options (GVariant *options, WgJobOptions *into, GError **error)
{
  uint32_t engine = 0;
  g_autofree char *profile = NULL;
  g_autoptr (GVariant) values = NULL;
  g_variant_get (options, "(ums@a{sd})", &engine, &profile, &values);
  if (engine > WG_ENGINE_GPU)
    return refuse (error);
  into->engine = engine;

  for (size_t i = 0; i < G_N_ELEMENTS (job_options); i++) {
    void *member = (char *) into + job_options[i].offset;
    double value = 0;
    g_variant_lookup (values, job_options[i].name, "d", &value);
    if (isnan (value) || value < 0 || value > job_options[i].most)
      return refuse (error);
    if (job_options[i].kind == OPTION_SECONDS)
      *(double *) member = value;
    else if (job_options[i].kind == OPTION_COUNT)
      *(uint32_t *) member = (uint32_t) value;
    else
      *(gboolean *) member = value != 0;
  }
  into->profile = profile == NULL ? NULL : wg_request_read_device (profile, error);
  return profile == NULL || into->profile != NULL;
}

static const WgDevice *
find_builtin_device (const char *text)
{
  uint32_t count = 0;
  const WgDevice *devices = wg_device_list (&count);
  for (uint32_t i = 0; i < count; i++) {
    g_autofree char *own = wg_profile_format (&devices[i]);
    if (g_str_equal (own, text))
      return &devices[i];
  }
  return NULL;
}

const WgDevice *
wg_request_read_device (const char *text, GError **error)
{
  static GMutex lock;
  static GHashTable *known;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  known = known != NULL ? known : g_hash_table_new (g_str_hash, g_str_equal);
  const WgDevice *device = g_hash_table_lookup (known, text);
  if (device != NULL)
    return device;

  WgDevice parsed = { 0 };
  if (strlen (text) > MAX_PROFILE_BYTES || g_hash_table_size (known) == MAX_DEVICES) {
    refuse (error);
    return NULL;
  }
  device = find_builtin_device (text);
  if (device == NULL && wg_profile_parse (text, "gpu", &parsed, NULL, error)) {
    g_autofree char *name = wg_message_clean_text (parsed.name);
    parsed.name = g_intern_string (name);
    device = g_memdup2 (&parsed, sizeof parsed);
  }
  if (device != NULL)
    g_hash_table_insert (known, g_strdup (text), (void *) device);
  return device;
}
