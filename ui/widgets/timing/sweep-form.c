/* Turns two choices of what to vary, and some kernels, into a sweep. */
#include "ui/widgets/timing/sweep-form.h"

#include "gpu/jobs/library.h"
#include "gpu/model/titles.h"
#include "gpu/programs/building/build.h"
#include "ui/base/names.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

#define N_AXES 2

/* The first entries of each list of what to vary; the kernel's constants follow. */
typedef enum {
  CHOICE_NOTHING,
  CHOICE_BLOCK_X,
  CHOICE_BLOCK_Y,
  CHOICE_BLOCK,
  CHOICE_OPTIONS,
  CHOICE_FIRST_CONSTANT,
} Choice;

static const struct {
  const char *label;
  const char *name; /* as --over has it */
  const char *values;
} choices[CHOICE_FIRST_CONSTANT] = {
  { N_ ("Nothing"), "", "" },
  { N_ ("Block x"), "block.x", "4..256*2" },
  { N_ ("Block y"), "block.y", "1..32*2" },
  { N_ ("Whole block"), "block", "8x8, 16x16, 32x8, 32x32" },
  { N_ ("Compiler options"), "options", "none, -unroll=1, -dlcm=cg, --use_fast_math, -G" },
};

struct _WgSweepForm {
  AdwBin parent_instance;

  GtkDropDown *first_choice;
  GtkEditable *first_values;
  GtkDropDown *second_choice;
  GtkEditable *second_values;
  GtkStringList *labels;
  GtkWidget *kernels; /* a check button for each built-in, in the library's order */
  GtkCheckButton *baseline_button;
  GtkLabel *error_label;

  GArray *constants; /* of WgConstant */
  char *proposed_for;
};

G_DEFINE_FINAL_TYPE (WgSweepForm, wg_sweep_form, ADW_TYPE_BIN)

/* For a constant, this proposes a range that doubles from below its present value to above it. */
static char *
propose_values (const WgSweepForm *self, guint choice)
{
  const int64_t reach = 4;

  if (choice < CHOICE_FIRST_CONSTANT)
    return g_strdup (choices[choice].values);

  int64_t value = g_array_index (self->constants, WgConstant, choice - CHOICE_FIRST_CONSTANT).value;
  int64_t last = CLAMP (value, reach, INT64_MAX / reach) * (value <= 2 * reach ? 2 * reach : 2);
  return g_strdup_printf ("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT "*2", MAX (value / reach, 1), last);
}

static void
on_choice_changed (WgSweepForm *self, GParamSpec *spec G_GNUC_UNUSED, GtkDropDown *list)
{
  GtkEditable *entry = list == self->first_choice ? self->first_values : self->second_values;
  guint choice = gtk_drop_down_get_selected (list);
  if (choice >= CHOICE_FIRST_CONSTANT + self->constants->len)
    return;

  g_autofree char *values = propose_values (self, choice);
  gtk_editable_set_text (entry, values);
  gtk_widget_set_sensitive (GTK_WIDGET (entry), choice != CHOICE_NOTHING);
}

static void
list_constants (WgSweepForm *self, const WgExperiment *experiment)
{
  gtk_drop_down_set_selected (self->first_choice, CHOICE_NOTHING);
  gtk_drop_down_set_selected (self->second_choice, CHOICE_NOTHING);
  gtk_string_list_splice (self->labels, CHOICE_FIRST_CONSTANT, self->constants->len, NULL);
  g_array_set_size (self->constants, 0);
  for (uint32_t i = 0; i < experiment->n_constants; i++) {
    wg_constant_list_set (self->constants, experiment->constants[i].name, experiment->constants[i].value);
    gtk_string_list_append (self->labels, experiment->constants[i].name);
  }
}

static const char *
find_topic (const WgExperiment *experiment)
{
  const WgBuiltin *builtin = wg_names_find_builtin (experiment->name);

  return builtin != NULL && g_file_has_uri_scheme (experiment->file, "resource") ? builtin->topic : NULL;
}

/* A built-in is offered the others of its topic, and a user's kernel all of them. */
static void
list_kernels (WgSweepForm *self, const WgExperiment *experiment, gboolean ticked)
{
  uint32_t count;
  const WgBuiltin *builtins = wg_library_list (&count);
  const char *topic = find_topic (experiment);
  GtkWidget *button = gtk_widget_get_first_child (self->kernels);

  for (uint32_t i = 0; i < count; i++, button = gtk_widget_get_next_sibling (button)) {
    gboolean is_sibling =
        g_strcmp0 (builtins[i].topic, topic) == 0 && !g_str_equal (builtins[i].name, experiment->name);

    gtk_widget_set_visible (button, topic == NULL || is_sibling);
    gtk_check_button_set_active (GTK_CHECK_BUTTON (button), ticked && is_sibling);
  }
}

static char *
make_key (const WgExperiment *experiment, WgChartKind kind)
{
  GString *key = g_string_new (experiment->name);

  g_string_append_printf (key, " %s", wg_chart_kind_get_id (kind));
  for (uint32_t i = 0; i < experiment->n_constants; i++)
    g_string_append_printf (key, " %s", experiment->constants[i].name);
  return g_string_free (key, FALSE);
}

void
wg_sweep_form_propose (WgSweepForm *self, const WgExperiment *experiment, WgChartKind kind, gboolean has_gpu)
{
  g_autofree char *key = make_key (experiment, kind);

  gtk_widget_set_visible (GTK_WIDGET (self->error_label), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->baseline_button), has_gpu);
  if (g_strcmp0 (key, self->proposed_for) == 0)
    return;

  g_free (self->proposed_for);
  self->proposed_for = g_steal_pointer (&key);
  list_constants (self, experiment);
  list_kernels (self, experiment, kind == WG_CHART_COMPARE || kind == WG_CHART_ROOFLINE);

  if (kind == WG_CHART_SWEEP && experiment->n_constants > 0)
    gtk_drop_down_set_selected (self->first_choice, CHOICE_FIRST_CONSTANT + experiment->n_constants - 1);
  else if (kind == WG_CHART_SWEEP || kind == WG_CHART_SHAPES || wg_source_is_program (experiment->source))
    gtk_drop_down_set_selected (self->first_choice, CHOICE_BLOCK_X);
  else if (find_topic (experiment) == NULL)
    gtk_drop_down_set_selected (self->first_choice, CHOICE_OPTIONS);
  if (kind == WG_CHART_SHAPES && experiment->block.y > 1)
    gtk_drop_down_set_selected (self->second_choice, CHOICE_BLOCK_Y);
}

static gboolean
add_axis (WgSweepForm *self, WgSweep *sweep, guint choice, const char *values, GError **error)
{
  if (choice == CHOICE_NOTHING)
    return TRUE;

  const char *name = choice < CHOICE_FIRST_CONSTANT ? choices[choice].name
                                                    : gtk_string_list_get_string (self->labels, choice);
  g_autofree char *text = g_strconcat (name, "=", values, NULL);
  return wg_sweep_add_axis (sweep, text, error);
}

static void
add_kernels (WgSweepForm *self, WgSweep *sweep, WgDocument *document)
{
  const WgSetup *setup = wg_document_get_setup (document);
  uint32_t count;
  const WgBuiltin *builtins = wg_library_list (&count);
  GtkWidget *button = gtk_widget_get_first_child (self->kernels);

  const char *source = setup->source != NULL ? setup->source : wg_document_get_source (document);
  if (wg_setup_get_captured (setup, source) != NULL)
    wg_sweep_add_captured (sweep, setup->file, source, setup->captured);
  else
    wg_sweep_add_kernel (sweep, setup->file, setup->source);
  for (uint32_t i = 0; i < count; i++, button = gtk_widget_get_next_sibling (button)) {
    g_autoptr (GFile) file = wg_library_get_file (builtins[i].name);

    if (gtk_check_button_get_active (GTK_CHECK_BUTTON (button)))
      wg_sweep_add_kernel (sweep, file, NULL);
  }
}

static WgChartKind
choose_chart (const guint *chosen, WgChartKind shown)
{
  for (guint i = 0; i < N_AXES; i++)
    if (chosen[i] >= CHOICE_FIRST_CONSTANT)
      return WG_CHART_SWEEP;
  for (guint i = 0; i < N_AXES; i++)
    if (chosen[i] != CHOICE_NOTHING && chosen[i] != CHOICE_OPTIONS)
      return shown == WG_CHART_SWEEP ? shown : WG_CHART_SHAPES;
  return shown == WG_CHART_ROOFLINE ? shown : WG_CHART_COMPARE;
}

WgSweep *
wg_sweep_form_make_sweep (WgSweepForm *self, WgDocument *document, WgChartKind *kind)
{
  const WgSetup *setup = wg_document_get_setup (document);
  const guint chosen[N_AXES] = { gtk_drop_down_get_selected (self->first_choice),
                                 gtk_drop_down_get_selected (self->second_choice) };
  g_auto (WgSettings) settings = { 0 };
  g_autoptr (GError) error = NULL;

  wg_setup_get_settings (setup, &settings);
  g_autoptr (WgSweep) sweep = wg_sweep_new (&settings, NULL);
  if (!add_axis (self, sweep, chosen[0], gtk_editable_get_text (self->first_values), &error) ||
      !add_axis (self, sweep, chosen[1], gtk_editable_get_text (self->second_values), &error)) {
    wg_widget_show_text (self->error_label, error->message);
    return NULL;
  }

  add_kernels (self, sweep, document);
  if (gtk_widget_get_visible (GTK_WIDGET (self->baseline_button)) &&
      gtk_check_button_get_active (self->baseline_button))
    wg_sweep_add_baselines (sweep);
  *kind = choose_chart (chosen, *kind);
  return g_steal_pointer (&sweep);
}

static void
on_entry_activated (GtkWidget *self)
{
  gtk_widget_activate_action (self, "timing.start-sweep", NULL);
}

static void
wg_sweep_form_finalize (GObject *object)
{
  WgSweepForm *self = WG_SWEEP_FORM (object);

  g_array_unref (self->constants);
  g_free (self->proposed_for);
  G_OBJECT_CLASS (wg_sweep_form_parent_class)->finalize (object);
}

static void
wg_sweep_form_class_init (WgSweepFormClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = wg_sweep_form_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/sweep-form.ui");
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, first_choice);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, first_values);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, second_choice);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, second_values);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, labels);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, kernels);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, baseline_button);
  gtk_widget_class_bind_template_child (widget_class, WgSweepForm, error_label);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_activated);
}

static void
wg_sweep_form_init (WgSweepForm *self)
{
  uint32_t count;
  const WgBuiltin *builtins = wg_library_list (&count);

  self->constants = wg_constant_list_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    gtk_string_list_append (self->labels, _ (choices[i].label));
  for (uint32_t i = 0; i < count; i++)
    gtk_box_append (GTK_BOX (self->kernels),
                    gtk_check_button_new_with_label (wg_title_translate (builtins[i].title)));
}
