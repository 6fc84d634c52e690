/* A lesson's text as cmark's tree, from which prose.h makes markup and HTML. Any thread may call this. */
#pragma once

#include "ui/lessons/prose.h"

#include <cmark.h>

/* Its figures are filled in, in bold. It has no raw HTML and no soft breaks. Its links may all be opened, and
 * its images are all among the step's and can be shown. It fails as prose.h says. The caller frees it. */
cmark_node *wg_prose_tree_parse (const char *text, const WgLessonStep *step, const WgStepRuns *step_runs,
                                 WgProseSources *sources, GError **error);

/* The nodes of @type under @root, in the order of the text. */
GPtrArray *wg_prose_tree_find (cmark_node *root, cmark_node_type type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_node, cmark_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_iter, cmark_iter_free)
