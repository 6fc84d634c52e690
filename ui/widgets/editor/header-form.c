/* Shows a proposal as fields, each of which edits one of its strings, above the header that they make. */
#include "ui/widgets/editor/header-form.h"

#include "gpu/jobs/proposal/proposal.h"
#include "ui/base/task.h"

#include <glib/gi18n.h>

#define TEXT_KEY "proposal-text"

struct _WgHeaderForm {
  AdwWindow parent_instance;

  GtkDropDown *kernels;
  GtkWidget *template_row;
  GtkEditable *template_arguments;
  GtkWidget *guesses;
  GtkBox *launch;
  GtkBox *arguments;
  GtkLabel *preview;
  GtkLabel *problem;

  GFile *file;
  char *source;
  WgProposal *proposal;
  GCancellable *cancellable;
  gboolean filling;
};

G_DEFINE_FINAL_TYPE (WgHeaderForm, wg_header_form, ADW_TYPE_WINDOW)

/* NULL allows the header to be written. */
static void
show_problem (WgHeaderForm *self, const char *problem)
{
  wg_widget_show_text (self->problem, problem);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "form.write", problem == NULL);
}

/* Drops the file and line from a message, since the header is not in the file yet. */
static const char *
skip_place (const char *message)
{
  static const char separator[] = ": error: ";
  const char *found = g_strrstr (message, separator);
  return found == NULL ? message : found + strlen (separator);
}

static void
show_header (WgHeaderForm *self)
{
  g_autofree char *header = g_strchomp (wg_proposal_format_header (self->proposal));
  g_autoptr (GError) error = NULL;
  G_GNUC_UNUSED g_autoptr (WgExperiment) experiment = wg_experiment_parse (self->file, header, NULL, &error);
  wg_widget_update_label (self->preview, header);
  show_problem (self, error == NULL ? NULL : skip_place (error->message));
}

/* Fields */

static void
store (WgHeaderForm *self, void *field, const char *value)
{
  char **text = g_object_get_data (field, TEXT_KEY);
  g_free (*text);
  *text = g_strdelimit (g_strdup (value), "\r\n", ' ');
  show_header (self);
}

static void
on_entry_changed (WgHeaderForm *self, GtkEditable *entry)
{
  store (self, entry, gtk_editable_get_text (entry));
}

static void
on_choice_changed (WgHeaderForm *self, GParamSpec *spec G_GNUC_UNUSED, GtkDropDown *choice)
{
  store (self, choice, gtk_string_object_get_string (gtk_drop_down_get_selected_item (choice)));
}

static void
add_field (GtkBox *row, GtkWidget *field, const char *label, char **text)
{
  g_object_set_data (G_OBJECT (field), TEXT_KEY, text);
  gtk_widget_add_css_class (field, "code");
  gtk_accessible_update_property (GTK_ACCESSIBLE (field), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_box_append (row, field);
}

static void
add_entry (WgHeaderForm *self, GtkBox *row, const char *name, const char *explanation, char **text)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "name", name, "text", *text, "hexpand", TRUE,
                                   "width-chars", 8, "tooltip-text", explanation, NULL);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_entry_changed), self);
  add_field (row, entry, name, text);
}

static void
add_choice (WgHeaderForm *self, GtkBox *row, const char *explanation, const char *const *words, char **text)
{
  GtkWidget *choice = gtk_drop_down_new_from_strings (words);
  for (guint i = 0; words[i] != NULL; i++) {
    if (g_str_equal (words[i], *text))
      gtk_drop_down_set_selected (GTK_DROP_DOWN (choice), i);
  }
  gtk_widget_set_tooltip_text (choice, explanation);
  gtk_widget_set_size_request (choice, 92, -1);
  g_signal_connect_swapped (choice, "notify::selected", G_CALLBACK (on_choice_changed), self);
  add_field (row, choice, explanation, text);
}

static GtkBox *
add_row (GtkBox *list, const char *title, const char *detail)
{
  g_autofree char *markup =
      g_markup_printf_escaped ("%s <span size='small' alpha='60%%'>%s</span>", title, detail);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0, "width-request", 170,
                    "max-width-chars", 1, "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-markup", markup, NULL);
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  gtk_box_append (row, label);
  gtk_box_append (list, GTK_WIDGET (row));
  return row;
}

static void
add_argument (WgHeaderForm *self, WgProposedArgument *argument)
{
  static const char *const elements[] = { "f32", "f64", "f16", "i8",  "u8",  "i16",
                                          "u16", "i32", "u32", "i64", "u64", NULL };
  static const char *const fills[] = { "random", "iota", "ones", "zeros", "out", "digits", NULL };
  GtkBox *row = add_row (self->arguments, argument->name, argument->type_name);
  if (argument->element == NULL) {
    add_entry (self, row, argument->name, _ ("Its value"), &argument->value);
    return;
  }

  add_choice (self, row, _ ("The type of its elements"), elements, &argument->element);
  add_entry (self, row, argument->name, _ ("Its shape: a length, or rows and columns with a comma between"),
             &argument->value);
  add_choice (self, row, _ ("What it holds at first: “iota” counts up, and “out” is for the kernel to fill"),
              fills, &argument->fill);
}

static void
add_fields (WgHeaderForm *self)
{
  WgProposal *proposal = self->proposal;
  add_entry (self, add_row (self->launch, _ ("Constants"), ""), "let",
             _ ("Named sizes, each of which gets a control"), &proposal->constants);
  add_entry (self, add_row (self->launch, _ ("Block"), _ ("threads")), "block",
             _ ("One to three sizes, x first"), &proposal->block);
  add_entry (self, add_row (self->launch, _ ("Grid"), _ ("blocks")), "grid",
             _ ("One to three sizes, x first, or “auto” to cover the output"), &proposal->grid);
  add_entry (self, add_row (self->launch, _ ("Shared memory"), _ ("bytes")), "shared",
             _ ("For an “extern __shared__” array"), &proposal->shared);
  for (guint i = 0; i < proposal->arguments->len; i++)
    add_argument (self, g_ptr_array_index (proposal->arguments, i));
}

/* Proposals */

static void
show_kernels (WgHeaderForm *self)
{
  self->filling = TRUE;
  if (gtk_drop_down_get_model (self->kernels) == NULL) {
    g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *const *) self->proposal->kernels);
    gtk_drop_down_set_model (self->kernels, G_LIST_MODEL (names));
  }
  if (!g_str_equal (gtk_editable_get_text (self->template_arguments), self->proposal->template_arguments))
    gtk_editable_set_text (self->template_arguments, self->proposal->template_arguments);
  gtk_widget_set_visible (self->template_row, self->proposal->template_arguments[0] != '\0');
  self->filling = FALSE;
}

static void
on_proposed (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *user_data)
{
  g_autoptr (WgHeaderForm) self = user_data;
  g_autoptr (GError) error = NULL;
  WgProposal *proposal = wg_task_finish (result, &error);
  if (proposal == NULL) {
    if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      show_problem (self, error->message);
    return;
  }

  wg_widget_clear_box (self->launch);
  wg_widget_clear_box (self->arguments);
  g_clear_pointer (&self->proposal, wg_proposal_free);
  self->proposal = proposal;
  show_kernels (self);
  gtk_widget_set_visible (self->guesses, proposal->failure == NULL);
  gtk_widget_set_sensitive (self->guesses, TRUE);
  if (proposal->failure != NULL) {
    show_problem (self, proposal->failure);
    return;
  }
  add_fields (self);
  show_header (self);
}

typedef struct {
  WgHeaderForm *form; /* its file and source never change, so the worker may read them */
  char *kernel;
} ProposalRequest;

static void *
propose_in_thread (void *input, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  const ProposalRequest *request = input;
  g_autofree char *kernel = request->kernel;

  return wg_proposal_new (request->form->file, request->form->source, kernel, error);
}

/* Takes @kernel, which may be NULL. */
static void
propose (WgHeaderForm *self, char *kernel)
{
  wg_task_cancel (&self->cancellable);
  self->cancellable = g_cancellable_new ();
  gtk_widget_set_sensitive (self->guesses, FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "form.write", FALSE);

  wg_task_start (propose_in_thread, g_memdup2 (&(ProposalRequest){ self, kernel }, sizeof (ProposalRequest)),
                 g_free, (GDestroyNotify) wg_proposal_free, self->cancellable, on_proposed,
                 g_object_ref (self));
}

static const char *
chosen_kernel (WgHeaderForm *self)
{
  return gtk_string_object_get_string (gtk_drop_down_get_selected_item (self->kernels));
}

static void
on_kernel_chosen (WgHeaderForm *self)
{
  if (!self->filling)
    propose (self, g_strdup (chosen_kernel (self)));
}

static void
on_template_changed (WgHeaderForm *self)
{
  const char *arguments = gtk_editable_get_text (self->template_arguments);
  if (!self->filling && arguments[0] != '\0')
    propose (self, g_strdup_printf ("%s<%s>", chosen_kernel (self), arguments));
}

static void
on_write (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
  g_autofree char *header = wg_proposal_format_header (WG_HEADER_FORM (widget)->proposal);
  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (widget))),
                              "file.add-header", "s", header);
  gtk_window_close (GTK_WINDOW (widget));
}

static void
wg_header_form_unmap (GtkWidget *widget)
{
  WgHeaderForm *self = WG_HEADER_FORM (widget);
  self->filling = TRUE;
  g_cancellable_cancel (self->cancellable);
  GTK_WIDGET_CLASS (wg_header_form_parent_class)->unmap (widget);
}

static void
wg_header_form_finalize (GObject *object)
{
  WgHeaderForm *self = WG_HEADER_FORM (object);
  g_object_unref (self->file);
  g_free (self->source);
  g_clear_pointer (&self->proposal, wg_proposal_free);
  g_object_unref (self->cancellable);
  G_OBJECT_CLASS (wg_header_form_parent_class)->finalize (object);
}

static void
wg_header_form_class_init (WgHeaderFormClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  G_OBJECT_CLASS (class)->finalize = wg_header_form_finalize;
  widget_class->unmap = wg_header_form_unmap;

  gtk_widget_class_install_action (widget_class, "form.write", NULL, on_write);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/warpglass/ui/header-form.ui");
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, kernels);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, template_row);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, template_arguments);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, guesses);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, launch);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, arguments);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, preview);
  gtk_widget_class_bind_template_child (widget_class, WgHeaderForm, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_kernel_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_template_changed);
}

static void
wg_header_form_init (WgHeaderForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

WgHeaderForm *
wg_header_form_new (GtkWindow *parent, WgDocument *document)
{
  WgHeaderForm *self = g_object_new (WG_TYPE_HEADER_FORM, "transient-for", parent, NULL);
  self->file = g_object_ref (wg_document_get_setup (document)->file);
  self->source = g_strdup (wg_document_get_source (document));
  propose (self, NULL);
  return self;
}
