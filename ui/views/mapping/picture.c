/* Puts Mapping's picture together from its parts. */
#include "ui/views/mapping/picture.h"

#include <glib/gi18n.h>

#define USUAL_SLICE_WIDTH 46
/* Past these, small buffers are drawn larger. */
#define USUAL_TEXT_SIZE 14
#define USUAL_WIDTH 700
#define USUAL_HEIGHT 600
#define MAX_ROOMINESS 1.6F

static char *
describe_shape (const WgSurvey *survey)
{
  g_autofree char *declared = wg_array_format_shape (survey->array);
  g_autoptr (GString) found = g_string_new (NULL);

  if (survey->layout.rank == survey->array->rank ||
      (survey->layout.rank < survey->array->rank && survey->image.channels == 0))
    return g_steal_pointer (&declared);
  for (uint32_t axis = WG_N_AXES - survey->layout.rank; axis < WG_N_AXES; axis++)
    g_string_append_printf (found, "%s%" G_GUINT64_FORMAT, found->len > 0 ? " × " : "",
                            survey->layout.shape[axis]);
  /* Translators: such as "50 float used as 5 × 10". */
  return g_strdup_printf (_ ("%s used as %s"), declared, found->str);
}

static const char *
describe_view (const WgMapping *self, gboolean solid)
{
  g_autofree char *shape = describe_shape (self->survey);
  const WgSurvey *survey = self->survey;

  if (solid)
    return wg_scene_printf (self->scene,
                            self->sheet->titled ? _ ("%s, under a 3-D grid")
                                                : _ ("%s, under a 3-D grid; drag to turn it"),
                            shape);
  if (!survey->written && self->by_owner)
    return wg_scene_printf (self->scene, _ ("%s, which the kernel only reads"), shape);
  return wg_scene_printf (
      self->scene,
      survey->fit.overlays ? _ ("%s, with the grid laid over it") : _ ("%s, with the grid beside it"), shape);
}

static void
draw_choice (WgMapping *self, WgRect rect, const char *text, gboolean chosen)
{
  const WgPalette *palette = self->palette;

  wg_scene_fill (self->scene, rect, 4, chosen ? palette->text : palette->neutral);
  wg_scene_add_label (self->scene,
                      (WgLabel){ text, wg_rect_centre (rect), 0.5F, self->sheet->small_size, rect.width,
                                 WG_FONT_PLAIN, chosen ? palette->background : palette->text });
}

static void
add_slice_hit (WgMapping *self, WgRect rect, int64_t first, uint64_t count)
{
  wg_scene_add_hit (self->scene, (WgHit){ .rect = rect,
                                          .target = { .kind = WG_PICK_SLICE, .element = first },
                                          .columns = count,
                                          .rows = 1 });
}

/* A button for each slice while they fit, and else a slider. */
static void
draw_slices (WgMapping *self, WgRect row, int64_t chosen)
{
  int64_t count = self->survey->size.slice;
  float size = self->sheet->small_size;
  float widest = wg_font_measure (wg_scene_printf (self->scene, "z = %" G_GINT64_FORMAT, count - 1), size,
                                  WG_FONT_PLAIN) +
                 8;
  float pitch = MIN (MAX (USUAL_SLICE_WIDTH, ceilf (widest + size / 2)), row.width / (float) count);

  row.width = pitch * (float) count;
  add_slice_hit (self, row, 0, (uint64_t) count);
  if (pitch >= widest) {
    for (int64_t slice = 0; slice < count; slice++)
      draw_choice (self,
                   (WgRect){ roundf (row.x + pitch * (float) slice), row.y, floorf (pitch) - 3, row.height },
                   count == 1 ? _ ("flat") : wg_scene_printf (self->scene, "z = %" G_GINT64_FORMAT, slice),
                   slice == chosen);
    return;
  }

  draw_choice (self, row, chosen < 0 ? _ ("or choose a slice along z") : NULL, FALSE);
  float centre = row.x + pitch * ((float) chosen + 0.5F);
  if (chosen >= 0)
    draw_choice (
        self,
        (WgRect){ CLAMP (centre - widest / 2, row.x, row.x + row.width - widest), row.y, widest, row.height },
        wg_scene_printf (self->scene, "z = %" G_GINT64_FORMAT, chosen), TRUE);
}

static void
add_slice_picker (WgMapping *self, gboolean solid)
{
  gboolean has_solid = self->grid.z > 1 || self->block.z > 1;
  if (!has_solid && self->survey->size.slice == 1)
    return;

  WgRect row = wg_sheet_take_top (self->sheet, self->sheet->small_size + 8);
  row.y = roundf (row.y);
  wg_sheet_take_top (self->sheet, self->sheet->spacing / 2);
  if (has_solid) {
    WgRect button = { row.x, row.y,
                      ceilf (wg_font_measure (_ ("solid"), self->sheet->small_size, WG_FONT_PLAIN)) + 18,
                      row.height };
    draw_choice (self, button, _ ("solid"), solid);
    add_slice_hit (self, button, -1, 1);
    row.x += button.width + 8;
    row.width = MAX (1, row.width - button.width - 8);
  }
  draw_slices (self, row, solid ? -1 : wg_mapping_data_slice (self->data, self->state));
}

void
wg_mapping_draw (WgSheet *sheet, const WgStage *stage, const WgViewState *state)
{
  if (wg_mapping_data_of (stage)->survey == NULL) {
    wg_sheet_add_status (
        sheet, _ ("This kernel has no buffer"),
        _ ("Give it a pointer parameter, and describe that in the “// args:” line, to see which thread touches which element."));
    return;
  }

  WgMapping mapping = wg_mapping_make (sheet, stage, state);
  gboolean solid = wg_mapping_is_solid (stage->run, state);

  float roominess = MIN (sheet->area.width / USUAL_WIDTH, sheet->area.height / USUAL_HEIGHT);
  mapping.growth = MAX (CLAMP (roominess, 1, MAX_ROOMINESS), sheet->text_size / USUAL_TEXT_SIZE);
  mapping.tag_size = sheet->small_size - 1.5F;
  mapping.tag_height = wg_mapping_tag_height (mapping.tag_size);

  if (!mapping.as_image) {
    wg_sheet_add_heading (sheet, mapping.survey->array->name, describe_view (&mapping, solid));
    add_slice_picker (&mapping, solid);
  }
  WgSheet legend_sheet = *sheet;
  wg_mapping_reserve_legend (&mapping);
  if (mapping.layer.hardware_order)
    wg_mapping_add_sms (&mapping);
  else if (mapping.by_owner || !mapping.as_image)
    wg_mapping_add_warps (&mapping);

  if (mapping.as_image)
    wg_mapping_draw_images (&mapping, sheet->area);
  else if (solid)
    wg_mapping_draw_solid (&mapping, sheet->area);
  else if (mapping.survey->fit.overlays)
    wg_mapping_draw_plane (&mapping, sheet->area);
  else
    wg_mapping_draw_beside (&mapping, sheet->area);
  wg_mapping_add_legend (&mapping, &legend_sheet);
}
