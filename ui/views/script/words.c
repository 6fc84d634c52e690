/* Names threads, elements, phases and results in the user's own terms. */
#include "ui/views/script/words.h"

#include <glib/gi18n.h>
#include <math.h>

/* Loose enough for a float's rounding, and far too tight for a coincidence. */
#define ROUNDING 2e-6
#define MOST_SUMS 256
#define MOST_DIGITS 8

char *
wg_words_thread (const WgScript *script, uint32_t thread)
{
  return wg_dim3_format_index (thread, script->launch->block);
}

char *
wg_words_block (const WgScript *script)
{
  return wg_dim3_format_index (script->trace->request.block, script->launch->grid);
}

char *
wg_words_array (const WgArray *array)
{
  return g_strconcat (array->name, array->rank > 0 ? "[]" : "", NULL);
}

char *
wg_words_element (const WgScript *script, uint32_t array, int64_t element)
{
  const WgArray *named = wg_script_array (script, array);

  return wg_array_format_element (named, element * wg_element_bytes (named->element));
}

static char *
name_range (const WgScript *script, uint32_t array, int64_t element, uint32_t count)
{
  g_autofree char *first = wg_words_element (script, array, element);
  g_autofree char *last = wg_words_element (script, array, element + count - 1);

  if (count <= 1 || strchr (last, '[') == NULL)
    return g_steal_pointer (&first);
  return g_strdup_printf ("%s…%s", first, strrchr (last, '['));
}

char *
wg_words_target (const WgScript *script, const WgEvent *event, uint32_t lane)
{
  return name_range (script, event->array, wg_event_element (script, event, lane, 0),
                     wg_event_count_elements (script, event));
}

char *
wg_words_source (const WgScript *script, const WgEvent *event, uint32_t lane)
{
  uint32_t byte = 0;
  const WgEvent *source = wg_event_find_source (script, event, lane, 0, &byte);
  if (source == NULL)
    return NULL;

  uint32_t bytes = MIN (event->bytes, source->bytes - byte);
  return name_range (script, source->array, wg_event_element (script, source, lane, byte),
                     MAX (bytes / wg_element_bytes (wg_script_array (script, source->array)->element), 1));
}

char *
wg_words_bits (const WgScript *script, uint32_t array, uint64_t bits)
{
  return wg_element_format (wg_script_value_type (script, array, bits), bits);
}

char *
wg_words_value (const WgScript *script, const WgEvent *event, uint32_t lane)
{
  uint64_t bits = 0;

  if (!wg_event_value (script, event, lane, 0, &bits))
    return NULL;
  return wg_words_bits (script, event->array, bits);
}

static void
tell_write (GString *story, const WgScript *script, WgLaneMove write, uint64_t element)
{
  const WgEvent *event = wg_script_move (script, write.move)->event;
  g_autofree char *thread = wg_words_thread (script, event->warp * WG_WARP_LANES + write.lane);
  int64_t byte = (int64_t) element * wg_element_bytes (wg_script_array (script, event->array)->element) -
                 event->offsets[write.lane];
  uint32_t source_byte = 0;
  const WgEvent *source =
      wg_event_find_source (script, event, write.lane, (uint32_t) MAX (byte, 0), &source_byte);

  if (source == NULL) {
    g_string_append_printf (story, _ ("Thread %s wrote it on line %s."), thread,
                            wg_words_line (script, event->location));
    return;
  }

  g_autofree char *from =
      wg_words_element (script, source->array, wg_event_element (script, source, write.lane, source_byte));
  g_string_append_printf (story, _ ("Thread %s copied it from %s on line %s."), thread, from,
                          wg_words_line (script, event->location));
}

char *
wg_words_element_story (const WgScript *script, const WgCursor *cursor, uint32_t array, uint64_t element)
{
  WgElementState state = wg_history_look_up (script, cursor, array, element);
  g_autofree char *name = wg_words_element (script, array, (int64_t) element);
  GString *story = g_string_new (name);

  if (state.has_value) {
    g_autofree char *value = wg_words_bits (script, array, state.bits);
    g_string_append_printf (story, " = %s", value);
  }
  if (state.write.move != WG_NO_MOVE) {
    g_string_append_c (story, '\n');
    tell_write (story, script, state.write, element);
  } else if (state.read.move != WG_NO_MOVE) {
    const WgEvent *event = wg_script_move (script, state.read.move)->event;
    g_autofree char *thread = wg_words_thread (script, event->warp * WG_WARP_LANES + state.read.lane);

    g_string_append_c (story, '\n');
    g_string_append_printf (story, _ ("Thread %s read it on line %s."), thread,
                            wg_words_line (script, event->location));
  } else if (!state.is_loaded) {
    g_string_append_c (story, '\n');
    g_string_append (story, _ ("This block has stored nothing here yet."));
  }
  return g_string_free (story, FALSE);
}

char *
wg_words_roles (WgPhaseRole roles)
{
  /* Within one phase, what is in shared memory is used before the next lot is loaded. */
  static const struct {
    WgPhaseRole role;
    const char *name;
  } names[] = {
    { WG_ROLE_FILL, NC_ ("phase", "fill") },   { WG_ROLE_READ, NC_ ("phase", "read") },
    { WG_ROLE_USE, NC_ ("phase", "use") },     { WG_ROLE_LOAD, NC_ ("phase", "load") },
    { WG_ROLE_STORE, NC_ ("phase", "store") },
  };
  GString *text = g_string_new (roles == 0 ? C_ ("phase", "compute") : "");

  for (uint32_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (roles & names[i].role)
      g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "",
                              g_dpgettext2 (NULL, "phase", names[i].name));
  return g_string_free (text, FALSE);
}

const char *
wg_words_line (const WgScript *script, WgLocation location)
{
  return wg_location_format_line (location, script->launch->kernel->file_name);
}

typedef struct {
  double value;
  char *text;
} Number;

static Number
make_number (WgElement element, uint64_t bits)
{
  return (Number){ wg_element_to_double (element, bits), wg_element_format (element, bits) };
}

static uint32_t
collect_operands (const WgScript *script, const WgResult *result, Number *operands)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < G_N_ELEMENTS (result->sources); i++) {
    if (result->sources[i].event == WG_NO_EVENT)
      continue;

    const WgEvent *load = wg_script_event (script, result->sources[i].event);
    uint64_t bits = 0;
    if (wg_event_value (script, load, script->followed % WG_WARP_LANES, result->sources[i].byte, &bits))
      operands[count++] = make_number (wg_script_value_type (script, load->array, bits), bits);
  }
  return count;
}

static gboolean
is_close (double a, double b)
{
  return fabs (a - b) <= ROUNDING * MAX (fabs (a), fabs (b));
}

/* Whether @pattern occurs where @source_line works on values: not in a comment, a subscript, the head of a
 * loop or a branch, or a scaling by a number. */
static gboolean
computes_with (const char *source_line, const char *pattern)
{
  g_autoptr (GRegex) others = g_regex_new ("//.*|/\\*.*?\\*/|(\\[(?:[^][]|(?1))*+\\])|"
                                           "\\b(?:for|while|if)\\s*(\\((?:[^()]|(?2))*+\\))|\\+\\+|--|->|"
                                           "\\b\\d[\\w.]*\\s*\\*|\\*\\s*\\.?\\d",
                                           0, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid (source_line, -1);
  g_autofree char *code = g_regex_replace_literal (others, valid, -1, 0, " ", 0, NULL);

  return code != NULL && g_regex_match_simple (pattern, code, 0, 0);
}

/* Numbers can fit by chance: 1 + 5 is also 1 + 1 × 5. So an operation is written only if @source_line has it
 * too. */
static char *
explain (Number result, Number before, const Number *operands, uint32_t count, const char *source_line)
{
  Number a = operands[0];
  Number b = operands[1];
  gboolean adds = computes_with (source_line, "\\+|fmaf?(_r.)?\\s*\\(");
  gboolean multiplies = computes_with (source_line, "[\\w)]\\s*\\*|fmaf?(_r.)?\\s*\\(");
  gboolean is_sum = count == 2 && adds && is_close (a.value + b.value, result.value);
  gboolean is_product = count == 2 && multiplies && is_close (a.value * b.value, result.value);
  gboolean is_bracketed_sum = is_sum && computes_with (source_line, "\\([^()]*\\+");

  if (count == 2 && adds && multiplies && !is_bracketed_sum && before.text != NULL &&
      is_close (before.value + a.value * b.value, result.value))
    return g_strdup_printf ("%s + %s × %s = %s", before.text, a.text, b.text, result.text);
  if (is_sum != is_product)
    return g_strdup_printf ("%s %s %s = %s", a.text, is_sum ? "+" : "×", b.text, result.text);
  if (count == 2 && is_close (a.value - b.value, result.value) && computes_with (source_line, "-"))
    return g_strdup_printf ("%s − %s = %s", a.text, b.text, result.text);
  if (count == 1 && adds && before.text != NULL && is_close (before.value + a.value, result.value))
    return g_strdup_printf ("%s + %s = %s", before.text, a.text, result.text);
  if (count >= 2)
    return g_strdup_printf ("%s, %s → %s", a.text, b.text, result.text);
  if (count == 1 || before.text != NULL)
    return g_strdup_printf ("%s → %s", count == 1 ? a.text : before.text, result.text);
  return g_strdup (result.text);
}

/* A thread with several running sums adds to each in turn. This finds the sum that was added to: the earlier
 * result that equals @wanted, to within the rounding of @sum. Failing that, it gives the result just before.
 */
static const WgResult *
find_accumulator (const WgScript *script, uint32_t timed, double wanted, double sum)
{
  const WgTimedResult *results = (const WgTimedResult *) script->results->data;

  for (uint32_t back = 1; back <= MIN (timed, MOST_SUMS); back++) {
    const WgResult *earlier = results[timed - back].result;

    if (fabs (wg_element_to_double (earlier->element, earlier->bits) - wanted) <= ROUNDING * fabs (sum))
      return earlier;
  }
  return timed > 0 ? results[timed - 1].result : NULL;
}

static void
reformat (Number *number, int32_t digits)
{
  char format[sizeof "%.99g"];
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (format, sizeof format, "%%.%dg", digits);
  g_free (number->text);
  number->text = g_strdup (g_ascii_formatd (text, sizeof text, format, number->value));
}

/* A large sum can grow by less than three digits show. Both numbers then get digits until they differ. */
static void
tell_apart (Number *before, Number *after)
{
  if (before->text == NULL || before->value == after->value || isnan (after->value))
    return;

  for (int32_t digits = 4; digits <= MOST_DIGITS && g_str_equal (before->text, after->text); digits++) {
    reformat (before, digits);
    reformat (after, digits);
  }
}

/* A bare index would be taken for a value. @array may be WG_NO_ARRAY. */
static void
name_index (const WgScript *script, uint32_t array, Number *index)
{
  if (array == WG_NO_ARRAY)
    return;

  g_autofree char *number = index->text;
  g_autofree char *name = wg_words_array (wg_script_array (script, array));
  /* Translators: as in "178 → index 5 of bins[]". */
  index->text = g_strdup_printf (_ ("index %s of %s"), number, name);
}

char *
wg_words_result (const WgScript *script, uint32_t timed)
{
  const WgResult *result = g_array_index (script->results, WgTimedResult, timed).result;
  g_autofree char *source_line =
      wg_source_files_quote (script->launch->kernel->module->sources, result->location);
  Number value = make_number (result->element, result->bits);
  Number operands[G_N_ELEMENTS (result->sources)] = { 0 };
  uint32_t count = collect_operands (script, result, operands);
  const WgResult *earlier = find_accumulator (
      script, timed, count == 2 ? value.value - operands[0].value * operands[1].value : NAN, value.value);
  Number before = earlier != NULL ? make_number (earlier->element, earlier->bits) : (Number){ 0 };
  tell_apart (&before, &value);
  name_index (script, g_array_index (script->results, WgTimedResult, timed).indexed, &value);

  gboolean is_shuffled =
      count == 0 && before.text != NULL && wg_script_has_shuffle (script, result->location);
  char *text = is_shuffled ? g_strdup_printf (_ ("%s → %s by a shuffle"), before.text, value.text)
                           : explain (value, before, operands, count, source_line);

  for (uint32_t i = 0; i < count; i++)
    g_free (operands[i].text);
  g_free (before.text);
  g_free (value.text);
  return text;
}

void
wg_words_add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}
