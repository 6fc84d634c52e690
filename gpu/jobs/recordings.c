/* Reads the compiled-in recordings, and matches them to kernels. */
#include "gpu/jobs/recordings.h"

#include "gpu/base/text.h"
#include "gpu/formats/results.h"
#include "gpu/jobs/library.h"

#define FOLDER "/org/warpglass/recordings/"

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* A built-in's time does not depend on whether its inputs are `random` or `digits`; see docs/charts.md. So a
 * launch that was recorded with the former stands for the file that has the latter. */
static void
match_fills (WgReport *report)
{
  g_autoptr (GFile) file = wg_library_get_file (report->name);
  g_autofree char *source = report->is_baseline ? NULL : wg_text_load (file, G_MAXINT, NULL);
  g_autoptr (GString) with_random = g_string_new (source);
  if (g_string_replace (with_random, ":digits", ":random", 0) == 0)
    return;

  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, with_random->str, -1);
  if (g_str_equal (hash, report->source_sha256)) {
    g_free (report->source_sha256);
    report->source_sha256 = g_compute_checksum_for_string (G_CHECKSUM_SHA256, source, -1);
  }
}

static GPtrArray *
load_all (void)
{
  GPtrArray *recordings = g_ptr_array_new ();
  g_auto (GStrv) names = g_resources_enumerate_children (FOLDER, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  if (names == NULL)
    return recordings;

  qsort (names, g_strv_length (names), sizeof (char *), compare_names);
  for (guint i = 0; names[i] != NULL; i++) {
    g_autoptr (GError) error = NULL;
    WgRecording *recording = g_new0 (WgRecording, 1);

    recording->path = g_strconcat (FOLDER, names[i], NULL);
    g_autoptr (GBytes) json = g_resources_lookup_data (recording->path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    recording->reports = wg_results_parse (g_bytes_get_data (json, NULL), names[i], &error);
    g_assert_no_error (error);
    for (guint j = 0; j < recording->reports->len; j++)
      match_fills (recording->reports->pdata[j]);
    g_ptr_array_add (recordings, recording);
  }
  return recordings;
}

const GPtrArray *
wg_recordings_list (void)
{
  static GPtrArray *recordings;

  if (g_once_init_enter (&recordings))
    g_once_init_leave (&recordings, load_all ());
  return recordings;
}

gboolean
wg_recording_covers (const WgRecording *self, const char *source_sha256)
{
  for (guint i = 0; i < self->reports->len; i++) {
    const WgReport *report = self->reports->pdata[i];

    if (!report->is_baseline && g_str_equal (report->source_sha256, source_sha256))
      return TRUE;
  }
  return FALSE;
}

WgReport *
wg_recording_find (const WgRecording *self, const WgReport *report)
{
  for (guint i = 0; i < self->reports->len; i++)
    if (wg_report_same_experiment (self->reports->pdata[i], report))
      return self->reports->pdata[i];
  return NULL;
}
