/* Lessons and their steps, and what a step means for a run. */
#include "ui/lessons/lesson.h"

#include "gpu/base/held-files.h"
#include "gpu/base/text.h"
#include "ui/base/names.h"
#include "ui/lessons/image.h"

/* A step may hold a launch that is only meant for a GPU. */
#define BUDGET_S 10
#define TIME_LIMIT_S 60

gboolean
wg_lesson_recognise_file (GFile *file)
{
  /* Some editors add an ending of their own. */
  return wg_names_file_ends_in (file, ".lesson") || wg_names_file_ends_in (file, ".lesson.txt");
}

WgLesson *
wg_lesson_new (GFile *file)
{
  WgLesson *self = g_atomic_rc_box_new0 (WgLesson);

  self->file = g_object_ref (file);
  self->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) wg_lesson_step_free);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->images =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) wg_lesson_image_free);
  return self;
}

WgLesson *
wg_lesson_ref (WgLesson *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_lesson (void *data)
{
  WgLesson *self = data;

  g_object_unref (self->file);
  g_free (self->title);
  g_free (self->note);
  g_ptr_array_unref (self->steps);
  g_hash_table_unref (self->files);
  g_hash_table_unref (self->images);
}

void
wg_lesson_unref (WgLesson *self)
{
  g_atomic_rc_box_release_full (self, clear_lesson);
}

static void
clear_claim (void *claim)
{
  g_free (((WgClaim *) claim)->text);
}

WgLessonStep *
wg_lesson_step_new (void)
{
  WgLessonStep *self = g_new0 (WgLessonStep, 1);

  self->claims = g_array_new (FALSE, FALSE, sizeof (WgClaim));
  g_array_set_clear_func (self->claims, clear_claim);
  self->bookmark = wg_bookmark_initial ();
  self->destination = WG_DESTINATION_NONE;
  return self;
}

void
wg_lesson_step_free (WgLessonStep *self)
{
  char *texts[] = { self->title,
                    self->text,
                    self->question,
                    self->answer,
                    self->recording,
                    self->compared,
                    self->names[WG_SIDE_ORIGINAL],
                    self->names[WG_SIDE_MENDED] };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  for (WgSide side = 0; side < WG_N_SIDES; side++)
    wg_setup_clear (&self->launches[side]);
  wg_destination_clear (&self->destination);
  g_array_unref (self->claims);
  g_clear_pointer (&self->results, g_ptr_array_unref);
  g_free (self);
}

/* Launches */

gboolean
wg_lesson_step_is_text_alone (const WgLessonStep *self)
{
  return self->launches[WG_SIDE_ORIGINAL].file == NULL;
}

GFile *
wg_lesson_kernel_file (const char *name, const char *source)
{
  /* It is not beside the lesson, where a file of that name may be somebody's own work. The hash gives each
   * text its own path, so that permission to run one lesson's program does not cover another's of the same
   * name. */
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, source, -1);
  g_autofree char *uri = g_strconcat ("resource:///org/warpglass/lessons/kernels/", hash, NULL);
  g_autoptr (GFile) folder = g_file_new_for_uri (uri);

  return g_file_get_child (folder, name);
}

void
wg_lesson_put_files_beside (GFile *kernel, GHashTable *files)
{
  g_autoptr (GFile) folder = g_file_get_parent (kernel);

  wg_held_files_set (folder, files);
}

WgStepRuns *
wg_lesson_step_run (const WgLessonStep *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (WgStepRuns) step_runs = g_new0 (WgStepRuns, 1);

  for (WgSide side = 0; side < WG_N_SIDES && self->launches[side].file != NULL; side++) {
    const WgSetup *launch = &self->launches[side];
    const WgJobOptions options = { .engine = WG_ENGINE_SIMULATOR,
                                   .profile = launch->profile,
                                   .run = { .seed = launch->seed,
                                            .budget_s = BUDGET_S,
                                            .time_limit_s = TIME_LIMIT_S,
                                            .count_reads = (wg_views_get_extras (&self->bookmark.view) &
                                                            WG_EXTRA_READS) != 0 } };
    g_autoptr (WgExperiment) experiment = wg_setup_load_experiment (launch, error);

    step_runs->runs[side] = experiment != NULL ? wg_job_run (experiment, &options, cancellable, error) : NULL;
    if (step_runs->runs[side] == NULL)
      return NULL;
  }
  return g_steal_pointer (&step_runs);
}

void
wg_step_runs_free (WgStepRuns *self)
{
  for (WgSide side = 0; side < WG_N_SIDES; side++)
    g_clear_pointer (&self->runs[side], wg_run_unref);
  g_free (self);
}

/* Views */

static uint32_t
find_array (const WgLaunch *launch, const char *name)
{
  for (uint32_t i = 0; i < launch->n_arrays; i++)
    if (g_strcmp0 (launch->arrays[i].array.name, name) == 0)
      return i;
  return WG_NO_ARRAY;
}

static gboolean
lies_in (WgDim3 index, WgDim3 size)
{
  return index.x < size.x && index.y < size.y && index.z < size.z;
}

static WgSelection
make_selection (const WgDestination *destination, const WgRun *run)
{
  WgSelection selection = wg_selection_none ();
  uint32_t array = find_array (run->launch, destination->array);

  if ((destination->block.is_given || destination->thread.is_given) &&
      lies_in (destination->block.index, run->report->grid)) {
    selection.block = wg_dim3_flatten (destination->block.index, run->report->grid);
    if (destination->thread.is_given && lies_in (destination->thread.index, run->report->block))
      selection.thread = (uint32_t) wg_dim3_flatten (destination->thread.index, run->report->block);
  }
  if (array != WG_NO_ARRAY &&
      (uint64_t) destination->element < wg_array_count (&run->launch->arrays[array].array)) {
    selection.array = array;
    selection.element = destination->element;
  }
  return selection;
}

static gboolean
go_to_finding (WgFindingKind kind, const WgStage *stage, WgViewState *state)
{
  const GArray *findings = stage->run->report->findings;

  for (uint32_t i = 0; i < findings->len; i++) {
    if (g_array_index (findings, WgFinding, i).kind == kind) {
      wg_views_go_to_finding (stage, state, i);
      return TRUE;
    }
  }
  return FALSE;
}

void
wg_lesson_step_place (const WgLessonStep *self, const WgView *view, gboolean playing, const WgStage *stage,
                      WgViewState *state)
{
  const WgDestination *destination = &self->destination;
  const WgRun *run = stage->run;
  gboolean spans_grid = view->timeline->spans_grid;

  *state = self->bookmark.view;
  state->view = view;
  if (run->maps == NULL)
    return;

  state->buffer = find_array (run->launch, destination->buffer);
  state->selection = make_selection (destination, run);
  wg_views_fit_to_run (run, state);
  /* A line is looked for from the start, so that a loop is shown on its first turn. */
  double position = !spans_grid && destination->line != 0 ? 0 : view->timeline->still_position;
  wg_timeline_seek (stage, state, playing ? 0 : position);
  if (!go_to_finding (destination->finding, stage, state) && destination->line != 0)
    wg_timeline_go_to_line (stage, state, destination->line);

  /* A finding would turn to a view and a camera of its own. */
  state->view = view;
  state->cameras[state->view->page] = self->bookmark.view.cameras[state->view->page];
  if (spans_grid && destination->finding != WG_N_FINDING_KINDS)
    wg_timeline_seek (stage, state, 1);
  if (destination->has_playhead && self->bookmark.view.playhead.block < wg_dim3_volume (run->report->grid))
    state->playhead = self->bookmark.view.playhead;
  else if (destination->position >= 0)
    wg_timeline_seek (stage, state, destination->position);
  wg_views_settle (stage, state);
}

void
wg_lesson_step_set_view (WgLessonStep *self, const WgRun *run, const WgViewState *state)
{
  const WgSelection *selection = &state->selection;
  const WgLaunch *launch = run->launch;
  const GArray *findings = run->report->findings;
  WgDestination *destination = &self->destination;

  self->bookmark.view = *state;
  self->bookmark.view.selection = wg_selection_none ();
  destination->has_playhead = TRUE;
  destination->line = wg_location_get_line_in (selection->location, run->launch->kernel->file_name);
  destination->block.is_given = selection->block != WG_NO_BLOCK;
  destination->thread.is_given = destination->block.is_given && selection->thread != WG_NO_THREAD;
  if (destination->block.is_given)
    destination->block.index = wg_dim3_unflatten (selection->block, run->report->grid);
  if (destination->thread.is_given)
    destination->thread.index = wg_dim3_unflatten (selection->thread, run->report->block);
  if (state->buffer < launch->n_arrays)
    destination->buffer = g_strdup (launch->arrays[state->buffer].array.name);
  if (selection->array < launch->n_arrays && selection->element >= 0) {
    destination->array = g_strdup (launch->arrays[selection->array].array.name);
    destination->element = selection->element;
  }
  if ((uint32_t) selection->finding < findings->len)
    destination->finding = g_array_index (findings, WgFinding, selection->finding).kind;
}
