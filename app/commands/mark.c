/* `warpglass mark`: holds each submission in a folder to one header, and writes a table and their feedback.
 */
#include "gpu/marking/mark.h"

#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "gpu/base/error.h"
#include "gpu/base/own-program.h"
#include "gpu/base/text.h"
#include "gpu/remote/message.h"
#include "ui/marking/feedback-page.h"
#include "ui/marking/mark-table.h"

#include <glib/gi18n.h>

#define TABLE_NAME "marks.csv"
#define DEFAULT_MEMORY_MIB 2048
/* A file's name may have 255 bytes, and saving it adds some. */
#define MAX_PAGE_CHARACTERS 50

typedef struct {
  GFile *place;
  char *name;
  char *page;
  char *row; /* once it is marked */
} Entry;

typedef struct {
  WgOptions options;
  char *output_path;
  char *wanted_name;
  GStrv more_sizes;
  GStrv handout_paths;
  gboolean skips_awkward_sizes;
  int32_t memory_mib;

  GFile *output;
  GPtrArray *handouts; /* of GFile */
  WgExercise *exercise;
  GPtrArray *entries; /* of Entry, by name */
  char *program;
  GCancellable *interrupt;

  GMutex lock; /* for the rest, the rows and the terminal */
  uint32_t n_marked;
  uint32_t n_passed;
  gboolean has_lost_page;
} MarkCommand;

static void
free_entry (void *data)
{
  g_autofree Entry *entry = data;
  g_object_unref (entry->place);
  g_free (entry->name);
  g_free (entry->page);
  g_free (entry->row);
}

static void
clear_command (MarkCommand *self)
{
  wg_options_clear (&self->options);
  g_free (self->output_path);
  g_free (self->wanted_name);
  g_strfreev (self->more_sizes);
  g_strfreev (self->handout_paths);
  g_clear_object (&self->output);
  g_ptr_array_unref (self->handouts);
  g_clear_pointer (&self->exercise, wg_exercise_free);
  g_ptr_array_unref (self->entries);
  g_free (self->program);
  g_mutex_clear (&self->lock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MarkCommand, clear_command)

static gboolean
parse (MarkCommand *self, int *argc, char ***argv, GError **error)
{
  /* clang-format off */
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output_path, N_("Write marks.csv and the pages of feedback here"), N_("FOLDER") },
    { "also", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->more_sizes, N_("Run at these sizes too"), N_("NAME=VALUE,…") },
    { "no-awkward-sizes", 0, 0, G_OPTION_ARG_NONE, &self->skips_awkward_sizes, N_("Run only at the sizes that are given"), NULL },
    { "file", 0, 0, G_OPTION_ARG_STRING, &self->wanted_name, N_("Which file to mark in a submission that is a folder"), N_("NAME") },
    { "handout", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->handout_paths, N_("Let each submission include this file"), N_("FILE") },
    { "memory-limit", 0, 0, G_OPTION_ARG_INT, &self->memory_mib, N_("Stop a submission that takes more memory (2048)"), "MIB" },
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("FOLDER --header FILE -o FOLDER"));
  g_option_context_set_summary (context,
                                _ ("Check a class’s submissions, and write their marks and feedback"));
  wg_options_add (&self->options, context);
  wg_options_add_header (context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!wg_options_parse (context, argc, argv, error))
    return FALSE;

  const char *fault = NULL;
  if (*argc != 2 || self->output_path == NULL || self->options.header == NULL)
    fault = _ (
        "Name the submissions, the header and a folder for the marks, as in: warpglass mark submissions --header exercise.cu -o marks");
  else if (self->options.job.engine == WG_ENGINE_GPU)
    fault = _ ("Submissions are marked in the simulator, which gives the same verdicts on every computer.");
  else if (self->memory_mib <= 0)
    fault = _ ("--memory-limit takes a number of MiB above 0.");
  if (fault != NULL)
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE, fault);
  return fault == NULL;
}

/* The exercise */

static gboolean
add_given_size (MarkCommand *self, const char *text, GError **error)
{
  g_auto (WgSettings) settings = { 0 };
  wg_settings_copy (&self->options.settings, &settings);
  g_auto (GStrv) pairs = g_strsplit (text, ",", -1);
  for (char **pair = pairs; *pair != NULL; pair++) {
    if (!wg_options_parse_constant ("--also", *pair, &settings, error))
      return FALSE;
  }
  return wg_exercise_add_size (self->exercise, &settings, self->interrupt, error);
}

static gboolean
prepare_exercise (MarkCommand *self, GError **error)
{
  for (char **path = self->handout_paths; path != NULL && *path != NULL; path++) {
    GFile *handout = g_file_new_for_path (*path);
    g_ptr_array_add (self->handouts, handout);
    g_autofree char *text =
        wg_file_check_plain (handout, error) ? wg_text_load (handout, WG_MAX_SOURCE_BYTES, error) : NULL;
    if (text == NULL)
      return FALSE;
  }
  if (!wg_options_load_header (&self->options, error))
    return FALSE;
  self->exercise = wg_exercise_new (&self->options.settings, &self->options.job,
                                    (uint64_t) self->memory_mib << 20, self->interrupt, error);
  if (self->exercise == NULL || !wg_options_check_large (&self->options, self->exercise->experiment, error))
    return FALSE;
  for (char **size = self->more_sizes; size != NULL && *size != NULL; size++) {
    if (!add_given_size (self, *size, error))
      return FALSE;
  }

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  if (self->exercise->experiment->reference == NULL)
    g_strv_builder_add (builder, _ ("The header names no reference, so wrong results will pass."));
  if (!self->skips_awkward_sizes)
    wg_exercise_add_awkward_sizes (self->exercise, builder, self->interrupt);
  g_auto (GStrv) notes = g_strv_builder_end (builder);
  for (char **note = notes; *note != NULL; note++)
    g_printerr ("warpglass: %s\n", *note);
  return !g_cancellable_set_error_if_cancelled (self->interrupt, error);
}

/* The submissions */

static gboolean
holds (GFile *place, GFile *file)
{
  g_autoptr (GFile) target = file == NULL ? NULL : wg_file_follow_links (file);
  return target != NULL && (g_file_equal (target, place) || g_file_has_prefix (target, place));
}

static gboolean
is_teachers (const MarkCommand *self, GFile *place)
{
  const WgReference *reference = self->exercise->experiment->reference;
  gboolean is_own = holds (place, self->output) || holds (place, self->options.settings.header_file) ||
                    (reference != NULL && holds (place, reference->file));
  for (guint i = 0; i < self->handouts->len; i++)
    is_own |= holds (place, self->handouts->pdata[i]);
  return is_own;
}

static int
compare_entries (const void *a, const void *b)
{
  return strcmp ((*(Entry *const *) a)->name, (*(Entry *const *) b)->name);
}

/* "ada.cu" and a folder "ada" must not share a page, nor "Ada" where letter case does not count. */
static void
name_pages (GPtrArray *entries)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = entries->pdata[i];
    glong length = g_utf8_strlen (entry->name, -1) -
                   (g_str_has_suffix (entry->name, ".cu") ? (glong) strlen (".cu") : 0);
    g_autofree char *stem = g_utf8_substring (entry->name, 0, MIN (length, MAX_PAGE_CHARACTERS));
    /* The table would have to put a quote before these, which begin a formula. */
    memset (stem, '_', strspn (stem, "=+-@ "));
    entry->page = g_strconcat (stem, ".html", NULL);
    for (uint32_t number = 2; !g_hash_table_add (taken, g_utf8_casefold (entry->page, -1)); number++) {
      g_free (entry->page);
      entry->page = g_strdup_printf ("%s-%u.html", stem, number);
    }
  }
}

static gboolean
list_entries (MarkCommand *self, const char *path, GError **error)
{
  g_autoptr (GFile) given = g_file_new_for_path (path);
  g_autoptr (GFile) folder = wg_file_follow_links (given);
  g_autoptr (GDir) listing = g_dir_open (path, 0, error);
  if (listing == NULL)
    return FALSE;

  for (const char *name; (name = g_dir_read_name (listing)) != NULL;) {
    g_autoptr (GFile) place = g_file_get_child (folder, name);
    g_autofree char *shown = g_strdelimit (wg_message_clean_text (name), "\n\t", ' ');
    /* An archive that was made on a Mac brings the second. */
    if (name[0] == '.' || g_str_equal (name, "__MACOSX") || is_teachers (self, place))
      continue;
    if (g_regex_match_simple ("\\.cu$", shown, G_REGEX_CASELESS, 0) ||
        wg_file_query_type (place) == G_FILE_TYPE_DIRECTORY)
      g_ptr_array_add (
          self->entries,
          g_memdup2 (&(Entry){ g_steal_pointer (&place), g_steal_pointer (&shown) }, sizeof (Entry)));
    else
      g_printerr (_ ("warpglass: “%s” is left out, since it is neither a .cu file nor a folder.\n"), shown);
  }
  g_ptr_array_sort (self->entries, compare_entries);
  name_pages (self->entries);
  if (self->entries->len > 0)
    return TRUE;

  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, WG_ERROR, WG_ERROR_USAGE,
               _ ("“%s” holds no submission. Each is a .cu file, or a folder with one."), name);
  return FALSE;
}

/* Marking */

static gboolean
save (const MarkCommand *self, const char *name, const char *text, GError **error)
{
  g_autoptr (GFile) file = g_file_get_child (self->output, name);
  return wg_text_save (file, text, &WG_TEXT_FORMAT_PLAIN, error);
}

static void
mark_entry (void *data, void *command)
{
  MarkCommand *self = command;
  Entry *entry = data;
  if (g_cancellable_is_cancelled (self->interrupt))
    return;

  g_autoptr (GError) cause = NULL;
  g_autoptr (WgSubmission) submission =
      wg_submission_load (entry->place, self->wanted_name, self->handouts, &cause);
  g_autoptr (WgMark) mark = submission == NULL ? wg_mark_unreadable (self->exercise, entry->name, cause)
                                               : wg_mark_submission (self->exercise, entry->name, submission,
                                                                     self->program, self->interrupt);
  if (mark == NULL)
    return;
  g_autoptr (GError) error = NULL;
  g_autofree char *page = wg_feedback_page_format (mark, submission);
  gboolean is_saved = save (self, entry->page, page, &error);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  entry->row = wg_mark_table_format_row (mark, is_saved ? entry->page : "");
  self->n_passed += mark->outcome == WG_OUTCOME_PASSED;
  self->has_lost_page |= !is_saved;
  g_autofree char *line = g_strdup_printf ("[%u/%u] %s: %s\n", ++self->n_marked, self->entries->len,
                                           entry->name, wg_outcome_title (mark->outcome));
  wg_terminal_print (line);
  if (!is_saved)
    wg_terminal_fail (error);
}

static void
mark_all (MarkCommand *self)
{
  WgEngineOptions *each = &self->exercise->options.run;
  uint32_t n_cores = each->n_threads > 0 ? each->n_threads : g_get_num_processors ();
  uint32_t n_workers = MIN (n_cores, self->entries->len);
  each->n_threads = n_cores / n_workers;

  GThreadPool *workers = g_thread_pool_new (mark_entry, self, (int) n_workers, FALSE, NULL);
  for (guint i = 0; i < self->entries->len; i++)
    g_thread_pool_push (workers, self->entries->pdata[i], NULL);
  g_thread_pool_free (workers, FALSE, TRUE);
}

static gboolean
save_table (const MarkCommand *self, GError **error)
{
  g_autoptr (GString) table = g_string_new (WG_MARK_TABLE_HEADING);
  for (guint i = 0; i < self->entries->len; i++) {
    const Entry *entry = self->entries->pdata[i];
    g_string_append (table, entry->row != NULL ? entry->row : "");
  }
  return self->n_marked == 0 || save (self, TABLE_NAME, table->str, error);
}

static gboolean
prepare (MarkCommand *self, const char *folder, GError **error)
{
  self->interrupt = wg_terminal_get_interrupt ();
  self->output = g_file_new_for_path (self->output_path);
  self->program = wg_find_own_program (error);
  return self->program != NULL && prepare_exercise (self, error) && list_entries (self, folder, error) &&
         (wg_file_query_type (self->output) == G_FILE_TYPE_DIRECTORY ||
          g_file_make_directory_with_parents (self->output, NULL, error));
}

int
wg_command_mark (int argc, char **argv)
{
  g_auto (MarkCommand) self = { .memory_mib = DEFAULT_MEMORY_MIB,
                                .handouts = g_ptr_array_new_with_free_func (g_object_unref),
                                .entries = g_ptr_array_new_with_free_func (free_entry) };
  g_autoptr (GError) error = NULL;
  if (!parse (&self, &argc, &argv, &error) || !prepare (&self, argv[1], &error))
    return wg_terminal_fail (error);

  /* The servers' findings are in English, and the table is the same for everyone. */
  wg_terminal_leave_locale ();
  mark_all (&self);
  wg_terminal_speak_to_user (TRUE);
  if (!save_table (&self, &error))
    return wg_terminal_fail (error);

  g_autoptr (GFile) table = g_file_get_child (self.output, TABLE_NAME);
  g_autofree char *table_name = wg_file_describe (table);
  g_autofree char *summary = g_strdup_printf (_ ("\nMarked: %u of %u. Passed: %u. The table is %s.\n"),
                                              self.n_marked, self.entries->len, self.n_passed, table_name);
  if (self.n_marked > 0)
    wg_terminal_print (summary);
  if (g_cancellable_set_error_if_cancelled (self.interrupt, &error))
    return wg_terminal_fail (error);
  if (self.has_lost_page)
    return WG_EXIT_FAILURE;
  return self.n_passed == self.entries->len ? WG_EXIT_CLEAN : WG_EXIT_FINDINGS;
}
