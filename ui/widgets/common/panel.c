/* Connects a widget's handlers to the state objects that it was given. */
#include "ui/widgets/common/panel.h"

#include "ui/base/object.h"

#define READING_INTERVAL_MS 100

enum {
  PROP_DOCUMENT = 1,
  PROP_RUNS,
  PROP_PLAYBACK,
  N_PROPS
};

/* What the words beside a picture are about. Its pointers are only compared. */
typedef struct {
  const WgTrace *trace;
  const WgEvent *event;
  uint32_t phase;
  uint64_t selected_block;
} Subject;

typedef struct {
  void *objects[N_PROPS]; /* the value of each property */
  guint reading_source;
  gboolean behind; /* the playback has changed since the widget was last told */
  Subject subject;
} WgPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WgPanel, wg_panel, GTK_TYPE_WIDGET)

static void *
get_object (WgPanel *self, guint id)
{
  const WgPanelPrivate *priv = wg_panel_get_instance_private (self);
  return priv->objects[id];
}

WgDocument *
wg_panel_get_document (void *self)
{
  return get_object (self, PROP_DOCUMENT);
}

WgRunController *
wg_panel_get_runs (void *self)
{
  return get_object (self, PROP_RUNS);
}

WgPlayback *
wg_panel_get_playback (void *self)
{
  return get_object (self, PROP_PLAYBACK);
}

static gboolean
on_interval_over (void *data)
{
  WgPanel *self = data;
  WgPanelPrivate *priv = wg_panel_get_instance_private (self);
  if (!priv->behind) {
    priv->reading_source = 0;
    return G_SOURCE_REMOVE;
  }

  priv->behind = FALSE;
  WG_PANEL_GET_CLASS (self)->playback_changed_slowly (self, priv->objects[PROP_PLAYBACK]);
  return G_SOURCE_CONTINUE;
}

static Subject
find_subject (WgPlayback *playback)
{
  const WgStage *stage = wg_playback_get_stage (playback);
  const WgViewState *view = wg_playback_get_view (playback);

  if (stage == NULL)
    return (Subject){ 0 };
  return (Subject){ stage->trace, wg_timeline_find_event (stage, view), view->playhead.phase,
                    view->selection.block };
}

/* Another block or access is passed on at once, so that words and picture change in the same frame. */
static void
pass_on_slowly (WgPanel *self, WgPlayback *playback)
{
  WgPanelPrivate *priv = wg_panel_get_instance_private (self);
  Subject before = priv->subject;
  Subject now = find_subject (playback);

  priv->subject = now;
  priv->behind = priv->reading_source != 0 && now.trace == before.trace && now.event == before.event &&
                 now.phase == before.phase && now.selected_block == before.selected_block;
  if (priv->behind)
    return;

  if (priv->reading_source == 0)
    priv->reading_source = g_timeout_add (READING_INTERVAL_MS, on_interval_over, self);
  WG_PANEL_GET_CLASS (self)->playback_changed_slowly (self, playback);
}

static void
watch (WgPanel *self, guint id, const char *signal, GCallback handler)
{
  if (handler == NULL)
    return;

  g_signal_connect_swapped (get_object (self, id), signal, handler, self);
  ((void (*) (WgPanel *, void *)) handler) (self, get_object (self, id));
}

static void
wg_panel_constructed (GObject *object)
{
  WgPanel *self = WG_PANEL (object);
  const WgPanelClass *class = WG_PANEL_GET_CLASS (self);

  G_OBJECT_CLASS (wg_panel_parent_class)->constructed (object);
  watch (self, PROP_DOCUMENT, "changed", G_CALLBACK (class->document_changed));
  watch (self, PROP_PLAYBACK, "run-changed", G_CALLBACK (class->run_shown));
  watch (self, PROP_RUNS, "changed", G_CALLBACK (class->runs_changed));
  watch (self, PROP_PLAYBACK, "changed", G_CALLBACK (class->playback_changed));
  watch (self, PROP_PLAYBACK, "changed",
         class->playback_changed_slowly == NULL ? NULL : G_CALLBACK (pass_on_slowly));
}

static void
wg_panel_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec G_GNUC_UNUSED)
{
  WgPanelPrivate *priv = wg_panel_get_instance_private (WG_PANEL (object));
  priv->objects[id] = g_value_dup_object (value);
}

static void
wg_panel_dispose (GObject *object)
{
  WgPanelPrivate *priv = wg_panel_get_instance_private (WG_PANEL (object));
  g_clear_handle_id (&priv->reading_source, g_source_remove);
  for (guint id = PROP_DOCUMENT; id < N_PROPS; id++)
    if (priv->objects[id] != NULL)
      g_signal_handlers_disconnect_by_data (priv->objects[id], object);

  GtkWidget *child;
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (wg_panel_parent_class)->dispose (object);
}

static void
wg_panel_finalize (GObject *object)
{
  WgPanelPrivate *priv = wg_panel_get_instance_private (WG_PANEL (object));
  for (guint id = PROP_DOCUMENT; id < N_PROPS; id++)
    g_clear_pointer (&priv->objects[id], g_object_unref);
  G_OBJECT_CLASS (wg_panel_parent_class)->finalize (object);
}

static void
wg_panel_class_init (WgPanelClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  object_class->set_property = wg_panel_set_property;
  object_class->constructed = wg_panel_constructed;
  object_class->dispose = wg_panel_dispose;
  object_class->finalize = wg_panel_finalize;

  wg_object_add_link (class, PROP_DOCUMENT, "document", WG_TYPE_DOCUMENT);
  wg_object_add_link (class, PROP_RUNS, "runs", WG_TYPE_RUN_CONTROLLER);
  wg_object_add_link (class, PROP_PLAYBACK, "playback", WG_TYPE_PLAYBACK);
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (class), GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
wg_panel_init (WgPanel *self G_GNUC_UNUSED)
{
}
