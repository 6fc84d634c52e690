/* The changes that a user can make, and how often each is chosen. */
#include "tests/endurance/changes.h"

#include "ui/views/base/view.h"

/* Longer than the editor's own pause, so that it is over later however slow the machine is. */
#define TYPING_PAUSE_MS 150

/* Every kernel's body, and no comment, has a brace at the start of a line. */
#define BODY "\n{\n"

#define PICK(self, ...) pick ((self), (const char *const[]){ __VA_ARGS__, NULL })

static const char *const mistakes[] = {
  BODY "  undeclared = 1;\n",
  BODY "  if (threadIdx.x == 1) return;\n",
  BODY "  for (volatile int ever = 1; ever;) ;\n",
  BODY "// launch: blok=3\n",
};

static uint32_t
roll (User *self, uint32_t n_sides)
{
  return (uint32_t) g_rand_int_range (self->random, 0, (int32_t) n_sides);
}

static const char *
pick (User *self, const char *const *choices)
{
  return choices[roll (self, g_strv_length ((char **) choices))];
}

/* The editor */

static void
on_typing_paused (void *data)
{
  User *self = data;
  self->typing_source = 0;
}

static void
note_typing (User *self)
{
  g_clear_handle_id (&self->typing_source, g_source_remove);
  self->typing_source = g_timeout_add_once (TYPING_PAUSE_MS, on_typing_paused, self);
}

static gboolean
is_asked_to_save (User *self)
{
  GListModel *windows = gtk_window_get_toplevels ();
  gboolean asked = driver_find (self->window, "AdwAlertDialog") != NULL;
  for (guint i = 0; i < g_list_model_get_n_items (windows); i++) {
    g_autoptr (GtkWindow) window = g_list_model_get_item (windows, i);
    asked |= gtk_window_get_modal (window) && gtk_widget_get_visible (GTK_WIDGET (window));
  }
  return asked;
}

static void
answer_if_asked (User *self, const char *answer)
{
  self->is_asked = is_asked_to_save (self);
  if (!self->is_asked)
    return;

  g_test_message ("answer %s", answer);
  typist_answer ("Save Changes?", answer);
  self->is_asked = FALSE;
  WAIT_UNTIL (!is_asked_to_save (self));
}

/* One mistake at a time, so that half of the edits mend the kernel. */
static void
edit_source (User *self)
{
  const char *mistake = mistakes[roll (self, G_N_ELEMENTS (mistakes))];
  gboolean mended = FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS (mistakes) && !mended; i++)
    mended = typist_replace (self->window, mistakes[i], BODY);
  if (!mended)
    g_assert_true (typist_replace (self->window, BODY, mistake));

  g_test_message ("type %s", mended ? "the mistake away" : mistake + strlen (BODY));
  note_typing (self);
}

static void
undo_or_redo (User *self)
{
  const char *action = PICK (self, "text.undo", "text.undo", "text.redo");
  g_test_message ("%s", action);
  gtk_widget_activate_action (typist_get_view (self->window), action, NULL);
  note_typing (self);
}

/* Fields */

static void
type_into (User *self, GtkWidget *field, const char *text)
{
  if (field == NULL || !gtk_widget_is_sensitive (field))
    return;

  g_test_message ("%s = %s", gtk_widget_get_name (field), text);
  driver_type (self->window, gtk_widget_get_name (field), text);
}

static void
type_legal_dim (User *self)
{
  const char *field = PICK (self, "blockDim.x", "blockDim.x", "blockDim.y", "gridDim.x", "gridDim.y");
  type_into (self, driver_find (self->window, field), PICK (self, "1", "2", "3", "4", "5", "8", "16", "32"));
}

static void
type_wild_dim (User *self)
{
  const char *field = PICK (self, "blockDim.x", "blockDim.z", "gridDim.x", "gridDim.z");
  type_into (self, driver_find (self->window, field),
             PICK (self, "0", "65", "1025", "65536", "2147483647", "9223372036854775807", "-1", "many"));
}

static void
type_constant (User *self)
{
  const WgExperiment *experiment = wg_document_get_experiment (wg_window_get_document (self->window));
  uint32_t which = g_rand_int (self->random);
  const char *text = roll (self, 8) > 0 ? PICK (self, "1", "2", "4", "7", "8", "33")
                                        : PICK (self, "0", "-3", "700", "1099511627776", "");
  if (experiment != NULL && experiment->n_constants > 0)
    type_into (self, driver_find (self->window, experiment->constants[which % experiment->n_constants].name),
               text);
}

/* Actions. One that is disabled does nothing, as its button would. */

static void
activate_in (User *self, const char *widget, const char *action)
{
  g_test_message ("%s", action);
  g_assert_true (wg_widget_activate_detailed (driver_find (self->window, widget), action));
}

static void
activate (User *self, const char *action)
{
  activate_in (self, "WgCanvas", action);
}

static void
choose_kernel (User *self)
{
  g_autofree char *action =
      g_strconcat ("launch.kernel::",
                   PICK (self, "matrix-add", "index-3d", "grid-stride", "copy-strided", "transpose-tiled",
                         "reduce-sequential", "histogram", "matmul-tiled"),
                   NULL);
  const char *answer = PICK (self, "Discard", "Discard", "Cancel");
  activate (self, action);
  answer_if_asked (self, answer);
}

static void
reset_launch (User *self)
{
  activate (self, PICK (self, "launch.reset", "launch.reset", "launch.reset", "launch.reset-block",
                        "launch.fit-grid", "launch.size::small", "launch.size::large"));
}

static void
choose_engine_option (User *self)
{
  activate (self, PICK (self, "launch.unoptimised", "launch.shuffle", "launch.engine::sim",
                        "launch.engine::sim", "launch.engine::auto", "launch.engine::gpu",
                        "launch.device::h100", "launch.device::h100", "launch.device::c1060"));
}

static void
run (User *self)
{
  activate (self, "launch.run");
}

static void
stop (User *self)
{
  activate (self, "launch.stop");
}

static void
turn_page (User *self)
{
  activate (self, PICK (self, "view.page::mapping", "view.page::tiles", "view.page::memory",
                        "view.page::timing", "view.page::lanes"));
}

static void
choose_colouring (User *self)
{
  activate (self, PICK (self, "view.colouring::block", "view.colouring::warp", "view.colouring::thread",
                        "view.colouring::value", "view.colouring::reads", "view.colouring::sm", "view.sliced",
                        "view.buffer::a", "view.buffer::in", "view.buffer::out"));
}

static void
play (User *self)
{
  activate (self, PICK (self, "play.toggle", "play.toggle", "play.forward", "play.back", "play.seek(0.0)",
                        "play.seek(0.4)", "play.seek(1.0)", "play.unit::access", "play.unit::phase",
                        "play.speed(4.0)", "play.speed(1.0)"));
}

static void
debug (User *self)
{
  activate (self, "view.page::lanes");
  activate (self, PICK (self, "play.over(1)", "play.over(-1)", "play.out", "play.breakpoint",
                        "play.continue(1)", "play.continue(-1)", "play.origin", "play.origin",
                        "play.finding(uint32 0)", "play.thread((uint64 1, uint32 5))"));
}

static void
look_around (User *self)
{
  activate (self, PICK (self, "canvas.move((1,0))", "canvas.move((0,1))", "canvas.move((-1,0))",
                        "canvas.pan((1,1))", "view.deselect", "view.next-finding", "view.line(uint32 18)",
                        "win.zoom-in", "win.zoom-out", "win.zoom-fit"));
}

static void
choose_chart (User *self)
{
  activate_in (self, "WgTimingPage",
               PICK (self, "timing.kind::why", "timing.kind::compare", "timing.kind::sweep",
                     "timing.kind::shapes", "timing.kind::timeline", "timing.kind::roofline",
                     "timing.recordings"));
}

/* As the canvas does when a press ends where it began. */
static void
click (User *self)
{
  WgWindow *window = self->window;
  double across = g_rand_double (self->random);
  double down = g_rand_double (self->random);
  if (wg_playback_get_stage (wg_window_get_playback (window)) == NULL ||
      wg_playback_get_page (wg_window_get_playback (window)) == WG_PAGE_TIMING)
    return;

  const WgScene *scene = wg_scene_area_get_scene (driver_get_area (self->window));
  WgPoint point = { (float) across * scene->width, (float) down * scene->height };
  WgViewState view = *wg_playback_get_view (wg_window_get_playback (window));
  g_test_message ("click at %.0f, %.0f", point.x, point.y);
  wg_view_click (wg_playback_get_stage (wg_window_get_playback (window)), &view, scene, point);
  wg_playback_jump (wg_window_get_playback (window), &view);
}

void
user_change_something (User *self)
{
  static const struct {
    uint32_t percent;
    void (*make) (User *self);
  } changes[] = {
    { 7, choose_kernel }, { 10, type_legal_dim },  { 3, type_wild_dim },        { 8, type_constant },
    { 7, reset_launch },  { 6, edit_source },      { 2, undo_or_redo },         { 6, run },
    { 7, stop },          { 8, turn_page },        { 5, choose_engine_option }, { 7, play },
    { 6, click },         { 5, choose_colouring }, { 7, look_around },          { 2, choose_chart },
    { 4, debug },
  };

  uint32_t left = roll (self, 100);
  size_t i = 0;
  for (; left >= changes[i].percent; i++)
    left -= changes[i].percent;
  changes[i].make (self);
}

void
user_wait_for_outcome (User *self)
{
  WAIT_UNTIL (self->typing_source == 0);
  wg_playback_set_playing (wg_window_get_playback (self->window), FALSE);
  driver_settle (self->window);
}

void
user_start_afresh (User *self, const char *kernel)
{
  WgWindow *window = self->window;
  g_autoptr (GFile) file = driver_find_kernel (kernel);
  WAIT_UNTIL (self->typing_source == 0);

  WgDocument *document = wg_window_get_document (window);
  WgBookmark bookmark = wg_bookmark_initial ();
  wg_document_set_setup (document,
                         &(WgSetup){ .file = file,
                                     .engine = WG_ENGINE_SIMULATOR,
                                     .time_limit_s = wg_document_get_setup (document)->time_limit_s });
  wg_playback_restore (wg_window_get_playback (window), &bookmark);
  answer_if_asked (self, "Discard");
  user_wait_for_outcome (self);
}
