/* Reads a lesson's figures from an estimate. Each is written with "≈", so that none passes for a measurement.
 */
#include "ui/lessons/estimate-figure.h"

#include "gpu/base/error.h"
#include "gpu/model/estimate-words.h"
#include "ui/charts/why.h"

#include <glib/gi18n.h>

#define SECONDS_A_MS 1e-3

static const char *const level_names[] = { "threads", "l1", "l2", "device-memory", "shared-memory", NULL };

/* Its index in @names, or -1. */
static int32_t
find_name (const char *name, const char *const *names)
{
  for (int32_t i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], name))
      return i;
  return -1;
}

/* In seconds, as recorded times are, so that a claim can hold one against the other. */
static WgFigure
make_time (double time_ms)
{
  g_autofree char *text = wg_estimate_format_ms (time_ms);

  return (WgFigure){ TRUE, time_ms * SECONDS_A_MS, g_strconcat ("≈ ", text, NULL) };
}

static WgFigure
make_bytes (const WgLevels *levels, int32_t level)
{
  const double bytes[] = { levels->threads, levels->l1, levels->l2, levels->device_memory,
                           levels->shared_memory };
  g_autofree char *text = g_format_size ((guint64) CLAMP (bytes[level], 0, (double) INT64_MAX));

  return (WgFigure){ TRUE, bytes[level], g_strconcat ("≈ ", text, NULL) };
}

gboolean
wg_estimate_figure_find (char **words, const WgReport *report, WgFigure *figure, GError **error)
{
  const WgEstimate *estimate = wg_why_get_estimate (report);
  const char *what = g_strv_length (words) == 2 ? words[0] : "";
  gboolean is_bytes = g_str_equal (what, "bytes"), is_limit = g_str_equal (what, "limit");
  int32_t index = is_bytes                                 ? find_name (words[1], level_names)
                  : is_limit || g_str_equal (what, "busy") ? find_name (words[1], wg_part_names)
                                                           : -1;

  if (words[0] != NULL && index < 0) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_FORMAT,
        _ ("Write an estimated figure like “estimate”, “estimate busy l2”, “estimate bytes l1” or “estimate limit atomics”."));
    return FALSE;
  }
  if (estimate == NULL)
    return TRUE;

  gboolean limits = estimate->limit == (WgPart) index;
  if (words[0] == NULL)
    *figure = make_time (estimate->ms);
  else if (is_bytes)
    *figure = make_bytes (&estimate->bytes, index);
  else if (is_limit)
    *figure = (WgFigure){ TRUE, limits, g_strdup (limits ? "1" : "0") };
  else
    *figure = make_time (estimate->busy_ms[index]);
  figure->estimated_for = estimate->device;
  return TRUE;
}
