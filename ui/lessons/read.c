/* Reads a lesson's text: its head, the files that it holds, and its steps. */
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "ui/base/names.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/figure.h"
#include "ui/lessons/prose.h"
#include "ui/lessons/step-keys.h"
#include "ui/lessons/typed-text.h"

#include <glib/gi18n.h>

#define FENCE "```"
#define HEADING "##"
#define MAX_LINES 1000000
#define MAX_STEPS 1000
#define MAX_STEP_BYTES 65536
/* Each step gets its own copy of a file that it names. */
#define MAX_COPIED_BYTES (64 << 20)

typedef struct {
  WgLesson *lesson;
  char *file_name;
  GStrv lines;
  uint32_t next;
  GStrv original; /* the lines of the built-in lesson that this one translates, or NULL */
  uint32_t next_original;
  uint64_t copied_bytes;
  uint64_t image_bytes;
  GError **error;
} LessonReader;

typedef struct {
  char *key;
  char *value;
} Setting;

static void
setting_clear (Setting *self)
{
  g_clear_pointer (&self->key, g_free);
  g_clear_pointer (&self->value, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Setting, setting_clear)

/* @index counts from 0. It gives FALSE. */
G_GNUC_PRINTF (3, 4)
static gboolean
fail (LessonReader *self, uint32_t index, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  wg_set_error_at (self->error, WG_ERROR_FORMAT, self->file_name, index + 1, "%s", message);
  return FALSE;
}

static gboolean
fail_too_large (LessonReader *self, uint32_t line)
{
  wg_set_error_at (
      self->error, WG_ERROR_LIMIT, self->file_name, line,
      _ ("A lesson may have %d lines, and %d steps of %d KiB each, which may use %d MiB of its files in all. Split it into several."),
      MAX_LINES, MAX_STEPS, MAX_STEP_BYTES >> 10, MAX_COPIED_BYTES >> 20);
  return FALSE;
}

static gboolean
is_blank (const char *line)
{
  g_autofree char *plain = wg_text_mend (line);
  return *g_strstrip (plain) == '\0';
}

/* From format 2, "###" is a heading within a step's text. */
static gboolean
ends_section (const LessonReader *self, const char *line)
{
  return line == NULL ||
         (g_str_has_prefix (line, HEADING) && (self->lesson->format == 1 || line[strlen (HEADING)] != '#'));
}

/* FALSE if @line is not "key: value". */
static gboolean
split_setting (const char *line, Setting *setting)
{
  g_autofree char *plain = g_strstrip (wg_text_mend (line));
  size_t length = strspn (plain, WG_NAME_CHARACTERS "-");
  if (length == 0 || plain[length + strspn (plain + length, " \t")] != ':')
    return FALSE;

  setting->key = g_ascii_strdown (plain, (gssize) length);
  setting->value = g_strstrip (g_strdup (strchr (plain, ':') + 1));
  return TRUE;
}

/* Files */

/* Leaves empty lines in the file's place, so that the rest keep their numbers. */
static gboolean
take_file (LessonReader *self, uint32_t first)
{
  size_t fence_length = strspn (self->lines[first], "`");
  /* With curly quotes and the like made plain, as in the setting that names it. */
  g_autofree char *name = g_strstrip (wg_text_mend (self->lines[first] + fence_length));
  g_autoptr (GString) text = g_string_new (NULL);

  if (*name == '\0' || *name == '.' || strchr (name, '/') != NULL)
    return fail (self, first, _ ("Give this file a plain name, as in “```add.cu”."));
  if (g_hash_table_contains (self->lesson->files, name))
    return fail (self, first, _ ("The lesson already holds a file “%s”. Rename one of them."), name);

  *self->lines[first] = '\0';
  for (char **line = &self->lines[first + 1]; *line != NULL; line++) {
    size_t length = strspn (*line, "`");
    if (length >= fence_length && is_blank (*line + length)) {
      **line = '\0';
      g_hash_table_insert (self->lesson->files, g_steal_pointer (&name), g_strdup (text->str));
      return TRUE;
    }
    g_string_append_printf (text, "%s\n", *line);
    **line = '\0';
  }
  return fail (self, first,
               _ ("“%s” has no end, so the lesson may have been cut short. A line “```” ends it."), name);
}

/* Indents a fenced block of code by one space, which CommonMark takes off again. None of its lines can then
 * pass for a title, a question or a file. Moves *@index to its last line. */
static gboolean
shield_code (LessonReader *self, uint32_t *index)
{
  uint32_t first = *index;
  const char mark[] = { *self->lines[first], '\0' };
  size_t fence_length = strspn (self->lines[first], mark);

  for (; self->lines[*index] != NULL; ++*index) {
    g_autofree char *line = self->lines[*index];
    size_t length = strspn (line, mark);
    self->lines[*index] = g_strconcat (" ", line, NULL);
    if (*index > first && length >= fence_length && is_blank (line + length))
      return TRUE;
  }
  return fail (self, first,
               _ ("This code has no end, so the lesson may have been cut short. A line “%.*s” ends it."),
               (int) fence_length, self->lines[first] + 1);
}

/* From format 2, a fence begins a file only if it has a name with a dot. */
static gboolean
take_files (LessonReader *self)
{
  for (uint32_t i = 0; self->lines[i] != NULL; i++) {
    const char *line = self->lines[i];
    gboolean is_fence = g_str_has_prefix (line, FENCE);
    if (is_fence && (self->lesson->format == 1 || strchr (line, '.') != NULL)) {
      if (!take_file (self, i))
        return FALSE;
    } else if ((is_fence || g_str_has_prefix (line, "~~~")) && self->lesson->format > 1 &&
               !shield_code (self, &i)) {
      return FALSE;
    }
  }
  return TRUE;
}

/* The head */

static gboolean
read_signature (LessonReader *self)
{
  g_auto (Setting) setting = { 0 };
  guint64 format;

  while (self->lines[self->next] != NULL && is_blank (self->lines[self->next]))
    self->next++;

  const char *line = self->lines[self->next];
  if (line == NULL || !split_setting (line, &setting) || !g_str_equal (setting.key, WG_LESSON_SIGNATURE) ||
      !g_ascii_string_to_unsigned (setting.value, 10, 1, UINT64_MAX, &format, NULL))
    return fail (self, line == NULL ? 0 : self->next,
                 _ ("This is not a lesson. One is plain text that begins with the line “%s: %d”."),
                 WG_LESSON_SIGNATURE, WG_LESSON_FORMAT);
  if (format > WG_LESSON_FORMAT)
    return fail (
        self, self->next,
        _ ("This lesson is in format %s, and this Warpglass reads up to format %d. Install a newer Warpglass."),
        setting.value, WG_LESSON_FORMAT);
  self->lesson->format = (uint32_t) format;
  self->next++;
  return TRUE;
}

static gboolean
read_original (LessonReader *self, const char *name)
{
  g_autoptr (GFile) file = wg_catalogue_find (name, NULL);
  g_autofree char *text = file != NULL ? wg_text_load (file, WG_LESSON_MAX_BYTES, NULL) : NULL;
  if (text == NULL || self->original != NULL)
    return fail (self, self->next, _ ("“translates” takes the name of one built-in lesson, such as “dim3”."));

  self->original = g_strsplit (text, "\n", -1);
  return take_files (&(LessonReader){ self->lesson, self->file_name, self->original, .error = self->error });
}

static gboolean
read_head_line (LessonReader *self, const char *line)
{
  const char *const keys[] = { "title", "note" };
  char **texts[] = { &self->lesson->title, &self->lesson->note };
  g_auto (Setting) setting = { 0 };

  if (split_setting (line, &setting) && g_str_equal (setting.key, "translates"))
    return read_original (self, setting.value);
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++) {
    if (g_strcmp0 (setting.key, keys[i]) == 0 && strchr (line, ':') != NULL) {
      g_free (*texts[i]);
      *texts[i] = g_strstrip (g_strdup (strchr (line, ':') + 1));
      return TRUE;
    }
  }
  return fail (
      self, self->next,
      _ ("Only “title”, “note” and “translates” can come before the first step, which begins with “##”."));
}

static gboolean
read_head (LessonReader *self)
{
  for (; !ends_section (self, self->lines[self->next]); self->next++)
    if (!is_blank (self->lines[self->next]) && !read_head_line (self, self->lines[self->next]))
      return FALSE;

  if (self->lesson->title == NULL)
    self->lesson->title = wg_names_show_file (self->lesson->file);
  return self->lines[self->next] != NULL ||
         fail (self, self->next - 1,
               _ ("The lesson has no step. Begin one with a line such as “## Blocks”."));
}

/* Steps */

/* A step's settings are read in three passes, whatever their order in the file. The mended launch starts as a
 * copy of the original, and claims can name both. */
typedef enum {
  PASS_ORIGINAL,
  PASS_MENDED,
  PASS_CLAIMS,
  N_PASSES,
} Pass;

static gboolean
add_claims (WgLessonStep *step, const char *text, uint32_t line, GError **error)
{
  g_auto (GStrv) claims = g_strsplit (text, ";", -1);

  for (char **claim = claims; *claim != NULL; claim++) {
    if (*g_strstrip (*claim) == '\0')
      continue;
    if (!wg_claim_check (*claim, step, NULL, error))
      return FALSE;
    g_array_append_vals (step->claims, &(WgClaim){ g_strdup (*claim), line }, 1);
  }
  return TRUE;
}

static gboolean
read_setting (LessonReader *self, WgLessonStep *step, const char *line, uint32_t index, Pass pass)
{
  g_auto (Setting) setting = { 0 };
  g_autoptr (GError) error = NULL;

  if (!split_setting (line, &setting))
    return fail (
        self, index,
        _ ("This is not a setting such as “block: 4,3”. Leave an empty line before a step’s sentences."));

  gboolean is_claim = g_str_equal (setting.key, "expect");
  if (pass != (is_claim                                           ? PASS_CLAIMS
               : g_str_has_prefix (setting.key, WG_MENDED_PREFIX) ? PASS_MENDED
                                                                  : PASS_ORIGINAL))
    return TRUE;

  const char *held = g_hash_table_lookup (self->lesson->files, setting.value);
  self->copied_bytes += held == NULL ? 0 : strlen (held);
  if (self->copied_bytes > MAX_COPIED_BYTES)
    return fail_too_large (self, index + 1);
  return (is_claim ? add_claims (step, setting.value, index + 1, &error)
                   : wg_step_keys_read (step, self->lesson->files, setting.key, setting.value, &error)) ||
         fail (self, index, "%s", error->message);
}

/* Whether the lines under a title, from @first to the next empty one, are text and not settings. */
static gboolean
begins_with_text (const LessonReader *self, char **lines, uint32_t first)
{
  gboolean looks_like_settings = FALSE;

  for (uint32_t i = first; !ends_section (self, lines[i]) && !is_blank (lines[i]); i++) {
    g_auto (Setting) setting = { 0 };
    if (!split_setting (lines[i], &setting))
      continue;
    if (g_str_equal (setting.key, "kernel"))
      return FALSE;
    looks_like_settings |=
        i == first && ends_section (self, lines[i - 1]) && !g_str_equal (setting.key, "ask");
  }
  return !looks_like_settings;
}

/* From line *@next of @lines to the first empty line. */
static gboolean
read_settings (LessonReader *self, WgLessonStep *step, char **lines, uint32_t *next)
{
  while (lines[*next] != NULL && is_blank (lines[*next]))
    ++*next;
  if ((self->lesson->format > 1 || lines == self->original) && begins_with_text (self, lines, *next))
    return TRUE;

  uint32_t first = *next;
  while (!ends_section (self, lines[*next]) && !is_blank (lines[*next]))
    ++*next;

  for (Pass pass = 0; pass < N_PASSES; pass++) {
    for (uint32_t i = first; i < *next; i++)
      if (!read_setting (self, step, lines[i], lines == self->lines ? i : step->line - 1, pass))
        return FALSE;
    if (step->launches[WG_SIDE_ORIGINAL].file == NULL)
      return fail (self, step->line - 1,
                   _ ("This step has no kernel. Add a line such as “kernel: matrix-add” under its title."));
  }

  g_auto (WgFigure) figure = { 0 };
  g_autoptr (GError) error = NULL;
  if (step->compared != NULL && !wg_figure_find (step->compared, step, NULL, &figure, &error))
    return fail (self, step->line - 1, "%s", error->message);
  return step->has_mended || (step->side == WG_SIDE_ORIGINAL && !step->side_by_side) ||
         fail (self, step->line - 1,
               _ ("This step has no mended launch. Give it one, such as with “mended-kernel”."));
}

/* A translation has no settings but the names of the launches, just under the title. */
static void
read_translated_names (LessonReader *self, WgLessonStep *step)
{
  for (; self->lesson->format > 1 && !ends_section (self, self->lines[self->next]); self->next++) {
    g_auto (Setting) setting = { 0 };
    if (!split_setting (self->lines[self->next], &setting))
      return;

    gboolean is_mended = g_str_equal (setting.key, WG_MENDED_PREFIX "name");
    if (!is_mended && !g_str_equal (setting.key, "name"))
      return;

    char **name = &step->names[is_mended ? WG_SIDE_MENDED : WG_SIDE_ORIGINAL];
    g_free (*name);
    *name = g_steal_pointer (&setting.value);
  }
}

static gboolean
read_original_settings (LessonReader *self, WgLessonStep *step)
{
  while (!ends_section (self, self->original[self->next_original]))
    self->next_original++;
  if (self->original[self->next_original] == NULL)
    return fail (self, step->line - 1, _ ("The lesson that this one translates has fewer steps."));

  self->next_original++;
  if (!read_settings (self, step, self->original, &self->next_original))
    return FALSE;

  read_translated_names (self, step);
  return TRUE;
}

/* What follows @label, or NULL if @line does not begin with it. */
static const char *
skip_label (const char *line, const char *label)
{
  return line != NULL && g_ascii_strncasecmp (line, label, strlen (label)) == 0 ? line + strlen (label)
                                                                                : NULL;
}

static void
load_images (LessonReader *self, const char *passage)
{
  g_auto (GStrv) addresses = wg_prose_list_images (passage);

  for (char **address = addresses; *address != NULL; address++)
    if (!g_hash_table_contains (self->lesson->images, *address))
      g_hash_table_insert (self->lesson->images, g_strdup (*address),
                           wg_lesson_image_load (self->lesson->file, *address, &self->image_bytes));
}

/* Reads the passage that opens with @label, if that is what comes next; any does if @label is empty. */
static gboolean
read_passage (LessonReader *self, const WgLessonStep *step, const char *label, char **passage)
{
  uint32_t first = self->next;
  const char *opening = skip_label (self->lines[first], label);
  if (opening == NULL)
    return TRUE;

  g_autoptr (GString) text = g_string_new (NULL);
  if (*label != '\0') {
    g_string_append_printf (text, "%s\n", opening + strspn (opening, " \t"));
    self->next++;
  }
  for (const char *line = self->lines[self->next];
       !ends_section (self, line) && skip_label (line, "Ask:") == NULL &&
       skip_label (line, "Reveal:") == NULL;
       line = self->lines[++self->next])
    g_string_append_printf (text, "%s\n", line);

  g_autoptr (GError) error = NULL;
  *passage =
      self->lesson->format == 1 ? wg_typed_text_migrate (text->str, step, &error) : g_strdup (text->str);
  g_autofree char *markup =
      *passage != NULL ? wg_prose_format (*passage, step, NULL, &(WgProseSources){ 0 }, &error) : NULL;
  if (markup == NULL)
    return fail (self, first + wg_error_get_line (error) - 1, "%s", error->message);

  load_images (self, *passage);
  return TRUE;
}

/* Of the step whose heading is the next line. */
static size_t
measure_step (const LessonReader *self)
{
  size_t bytes = strlen (self->lines[self->next]);
  for (char **line = &self->lines[self->next + 1]; !ends_section (self, *line); line++)
    bytes += strlen (*line);
  return bytes;
}

static gboolean
read_step (LessonReader *self)
{
  if (self->lesson->steps->len == MAX_STEPS || measure_step (self) > MAX_STEP_BYTES)
    return fail_too_large (self, self->next + 1);

  WgLessonStep *step = wg_lesson_step_new ();
  const char *heading = self->lines[self->next++];

  g_ptr_array_add (self->lesson->steps, step);
  step->line = self->next;
  step->images = self->lesson->images;
  step->title = g_strstrip (g_strdup (heading + strspn (heading, "#")));
  if (!(self->original != NULL ? read_original_settings (self, step)
                               : read_settings (self, step, self->lines, &self->next)) ||
      !read_passage (self, step, "", &step->text) || !read_passage (self, step, "Ask:", &step->question) ||
      !read_passage (self, step, "Reveal:", &step->answer))
    return FALSE;

  if (!ends_section (self, self->lines[self->next]) || (step->question == NULL && step->answer != NULL))
    return fail (self, ends_section (self, self->lines[self->next]) ? step->line - 1 : self->next,
                 _ ("A step can have one “Ask:”, and after it one “Reveal:”."));
  return TRUE;
}

WgLesson *
wg_lesson_parse (GFile *file, const char *text, GError **error)
{
  g_autoptr (WgLesson) lesson = wg_lesson_new (file);
  g_autofree char *file_name = wg_file_describe (file);
  g_auto (GStrv) lines = g_strsplit (text, "\n", MAX_LINES + 1);
  LessonReader reader = { lesson, file_name, lines, .error = error };
  if (g_strv_length (lines) > MAX_LINES && *lines[MAX_LINES] != '\0') {
    fail_too_large (&reader, 0);
    return NULL;
  }

  gboolean valid = read_signature (&reader) && take_files (&reader) && read_head (&reader);

  while (valid && lines[reader.next] != NULL)
    valid = read_step (&reader);
  g_strfreev (reader.original);
  return valid ? g_steal_pointer (&lesson) : NULL;
}

WgLesson *
wg_lesson_load (GFile *file, GError **error)
{
  g_autofree char *text = wg_text_load (file, WG_LESSON_MAX_BYTES, error);

  return text != NULL ? wg_lesson_parse (file, text, error) : NULL;
}
