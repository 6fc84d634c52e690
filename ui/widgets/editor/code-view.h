/* Code whose lines can be tinted, and can carry a figure in the gutter and a tooltip. Lines count from 1.
 * It emits "line-chosen" (guint line) for a click on a line, or for Enter. */
#pragma once

#include "ui/widgets/editor/value-badges.h"

#include <gtksourceview/gtksource.h>
#include <stdint.h>

#define WG_TYPE_CODE_VIEW (wg_code_view_get_type ())
G_DECLARE_FINAL_TYPE (WgCodeView, wg_code_view, WG, CODE_VIEW, GtkSourceView)

/* Later ones win. */
typedef enum {
  WG_TINT_RELATED,
  WG_TINT_ADVICE,
  WG_TINT_ERROR,
  WG_TINT_CURRENT,
  WG_N_TINTS,
} WgTint;

/* @language is GtkSourceView's name for it. It returns whether the text changed. */
gboolean wg_code_view_set_code (WgCodeView *self, const char *language, const char *text);
/* Enter and Space then type, and "line-chosen" needs Alt+Enter. */
void wg_code_view_allow_editing (WgCodeView *self, const char *language);

/* While the user steps through the code, a click in the gutter chooses no line, and the focus alone does not
 * mean that they are typing. */
void wg_code_view_set_stepping (WgCodeView *self, gboolean is_stepping);
/* Whether it can be edited and has the focus. While stepping, the user must also have changed the text, or
 * moved the cursor with a key, since their last click or Escape. */
gboolean wg_code_view_is_typing (WgCodeView *self);

void wg_code_view_tint (WgCodeView *self, uint32_t line, WgTint tint);
void wg_code_view_clear_tint (WgCodeView *self, WgTint tint);
/* Scrolls no further than it has to. */
void wg_code_view_reveal (WgCodeView *self, uint32_t line);

/* Tints a line as an error or as advice, marks it in the gutter, and adds to its tooltip. */
void wg_code_view_add_problem (WgCodeView *self, uint32_t line, WgTint tint, const char *message);
void wg_code_view_add_figure (WgCodeView *self, uint32_t line, const char *figure, const char *explanation);
/* Draws a bar for the line's estimated @share of the time, and adds to its tooltip. */
void wg_code_view_add_cost (WgCodeView *self, uint32_t line, double share, const char *explanation);
void wg_code_view_clear_notes (WgCodeView *self);
/* The text of a line's tooltip, or NULL. */
const char *wg_code_view_get_note (WgCodeView *self, uint32_t line);

/* They belong to the view, add to its tooltips, and stay when the notes are cleared. */
WgValueBadges *wg_code_view_get_badges (WgCodeView *self);
