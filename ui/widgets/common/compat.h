/* Everything that differs between GTK 4.8 with libadwaita 1.2 and their current releases. Main thread only.
 */
#pragma once

#include <adwaita.h>

typedef enum {
  WG_CHOOSE_FILE_TO_OPEN,
  WG_CHOOSE_FILE_TO_SAVE,
  WG_CHOOSE_FOLDER,
} WgFileChoice;

/* Not called if the user cancels, or if @parent is gone by then. */
typedef void (*WgFileChosenFunction) (GtkWidget *parent, GFile *file);

/* @name is proposed for a file to save. Both it and @filter may be NULL. */
void wg_compat_choose_file (GtkWidget *parent, WgFileChoice choice, const char *title, const char *name,
                            GtkFileFilter *filter, WgFileChosenFunction chosen);

/* A new filter for file names that end in one of @suffixes, which is NULL-terminated: "cu". */
GtkFileFilter *wg_compat_new_file_filter (const char *name, const char *const *suffixes);

typedef struct {
  const char *id;
  const char *label;
  AdwResponseAppearance appearance;
} WgAnswer;

/* Asks a modal question in plain text. @answers ends with an empty one; Escape gives the first, and Enter the
 * suggested one. @answered gets @parent and the answer's id, unless @parent is gone by then. */
void wg_compat_ask (GtkWidget *parent, const char *heading, const char *body, const WgAnswer *answers,
                    void (*answered) (void *parent, const char *id));

void wg_compat_show_about (GtkWindow *parent);

void wg_compat_add_style (GdkDisplay *display, GtkCssProvider *style);

/* The colour that its style gives to text. */
GdkRGBA wg_compat_get_colour (GtkWidget *widget);
