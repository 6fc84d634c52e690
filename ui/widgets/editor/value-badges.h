/* Badges that stand within the lines of a text view, each after a value that is written there, and give the
 * value that is in force. They are only drawn: the text and its history of edits know nothing of them. */
#pragma once

#include <gtk/gtk.h>
#include <stdint.h>

typedef struct WgValueBadges WgValueBadges;

/* @view must outlive it. */
WgValueBadges *wg_value_badges_new (GtkTextView *view);
void wg_value_badges_free (WgValueBadges *self);

typedef struct {
  GtkTextIter start; /* of the written value */
  GtkTextIter end;
  gboolean is_replaced; /* strikes the written value out */
  const char *text;
  const char *explanation;
} WgValueBadge;

/* It copies the strings. */
void wg_value_badges_add (WgValueBadges *self, const WgValueBadge *value);
void wg_value_badges_clear (WgValueBadges *self);
/* The explanations of the badges on a line, which counts from 1; or NULL. The caller frees it. */
char *wg_value_badges_explain (WgValueBadges *self, uint32_t line);
/* For the view's layer above the text. */
void wg_value_badges_snapshot (WgValueBadges *self, GtkSnapshot *snapshot);
