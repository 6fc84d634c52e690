/* Lays "Try It" and "Show Me" over a Why chart, and carries them out. */
#include "ui/widgets/timing/remedy-buttons.h"

#include "gpu/model/estimate-words.h"
#include "ui/widgets/common/widget.h"

#include <glib/gi18n.h>

#define END_MARGIN 8

void
wg_remedy_buttons_init (WgRemedyButtons *self, GtkWidget *view)
{
  for (uint32_t row = 0; row < WG_WHY_N_ROWS; row++) {
    self->buttons[row] = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Try It"), "visible", FALSE, NULL);
    gtk_actionable_set_action_target (GTK_ACTIONABLE (self->buttons[row]), "u", row);
    gtk_actionable_set_action_name (GTK_ACTIONABLE (self->buttons[row]), "timing.remedy");
    gtk_widget_set_parent (self->buttons[row], view);
  }
}

void
wg_remedy_buttons_clear (WgRemedyButtons *self)
{
  for (uint32_t row = 0; row < WG_WHY_N_ROWS; row++)
    g_clear_pointer (&self->buttons[row], gtk_widget_unparent);
}

static const WgRemedy *
get_remedy (const WgChart *chart, uint32_t row)
{
  return &g_array_index (wg_why_get_report (chart)->estimate->remedies, WgRemedy, row);
}

void
wg_remedy_buttons_update (WgRemedyButtons *self, const WgChart *chart)
{
  for (uint32_t row = 0; row < WG_WHY_N_ROWS; row++) {
    GtkWidget *button = self->buttons[row];
    const char *label = wg_why_get_button_label (chart, row);

    /* The focus stays on the chart when a remedy that was tried goes away. */
    if (label == NULL && gtk_widget_is_focus (button))
      gtk_widget_grab_focus (gtk_widget_get_parent (button));
    gtk_widget_set_visible (button, label != NULL);
    if (label == NULL)
      continue;

    g_autofree char *description =
        row == WG_WHY_LARGE_SIZE_ROW
            ? g_strdup (_ ("Run the kernel at its large size"))
            : wg_remedy_format (get_remedy (chart, row), wg_why_get_report (chart)->file_name);
    gtk_button_set_label (GTK_BUTTON (button), label);
    gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description,
                                    -1);
  }
}

void
wg_remedy_buttons_allocate (WgRemedyButtons *self, const WgScene *scene, float zoom)
{
  GtkRequisition size = { 0 };

  for (uint32_t row = 0; row < WG_WHY_N_ROWS; row++) {
    GtkRequisition own;

    gtk_widget_get_preferred_size (self->buttons[row], NULL, &own);
    size = (GtkRequisition){ MAX (size.width, own.width), MAX (size.height, own.height) };
  }

  for (guint i = 0; i < scene->hits->len; i++) {
    const WgHit *hit = &g_array_index (scene->hits, WgHit, i);
    uint32_t row = wg_why_get_row (hit);
    if (row == WG_WHY_N_ROWS)
      continue;

    GtkAllocation place = { (int) ((hit->rect.x + hit->rect.width) * zoom) - END_MARGIN - size.width,
                            (int) (wg_rect_centre (hit->rect).y * zoom) - size.height / 2, size.width,
                            size.height };
    gtk_widget_size_allocate (self->buttons[row], &place, -1);
  }
}

/* The action that shows what a remedy is about. No view draws what only the source shows. */
static const char *
choose_picture (WgRemedyKind kind)
{
  switch (kind) {
  case WG_REMEDY_COALESCE:
  case WG_REMEDY_SPREAD_BANKS:
  case WG_REMEDY_FILL_LANES:
  case WG_REMEDY_COMBINE_ATOMICS:
    return "view.page::memory";
  case WG_REMEDY_TILE:
  case WG_REMEDY_REUSE_IN_REGISTERS:
    return "view.page::tiles";
  case WG_REMEDY_KEEP_IN_REGISTERS:
  case WG_REMEDY_USE_FLOATS:
    return "source.show";
  default:
    return "view.page::mapping";
  }
}

static void
try_launch (const WgRemedy *remedy, WgDocument *document)
{
  g_autofree char *grid = wg_dim3_format_size (remedy->grid);
  g_autofree char *block = wg_dim3_format_size (remedy->block);
  WgSetup setup = *wg_document_get_setup (document);

  setup.settings.has_grid = setup.settings.has_block = TRUE;
  setup.settings.fit_grid = FALSE;
  setup.settings.grid = remedy->grid;
  setup.settings.block = remedy->block;
  wg_document_set_setup (document, &setup);
  wg_document_announce (document, _ ("Trying grid %s and block %s"), grid, block);
}

void
wg_remedy_buttons_follow (const WgChart *chart, uint32_t row, WgDocument *document, GtkWidget *widget)
{
  if (row >= WG_WHY_N_ROWS || wg_why_get_button_label (chart, row) == NULL)
    return;
  if (row == WG_WHY_LARGE_SIZE_ROW) {
    wg_widget_activate_detailed (widget, "launch.size::large");
    return;
  }

  WgRemedy remedy = *get_remedy (chart, row);
  if (remedy.has_launch) {
    try_launch (&remedy, document);
    return;
  }

  wg_widget_activate_detailed (widget, choose_picture (remedy.kind));
  if (remedy.location.line != 0)
    gtk_widget_activate_action (widget, "view.location", "(su)", remedy.location.file, remedy.location.line);
}
