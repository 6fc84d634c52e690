/* The names that captions, tooltips and the inspector give to the things in a script. Free each result. */
#pragma once

#include "ui/views/script/history.h"

char *wg_words_thread (const WgScript *script, uint32_t thread); /* "3,0" */
char *wg_words_block (const WgScript *script);
/* "in[]", which a sentence cannot mistake for one of its own words. */
char *wg_words_array (const WgArray *array);
char *wg_words_element (const WgScript *script, uint32_t array, int64_t element); /* "tile[0][3]" */
/* A value of @array. */
char *wg_words_bits (const WgScript *script, uint32_t array, uint64_t bits);
/* What a lane's access reaches, "a[4][6]" or "a[8]…[11]"; and its first value, or NULL. */
char *wg_words_target (const WgScript *script, const WgEvent *event, uint32_t lane);
char *wg_words_value (const WgScript *script, const WgEvent *event, uint32_t lane);
/* What a lane's store is a copy of, which may be a part of what was loaded; or NULL. */
char *wg_words_source (const WgScript *script, const WgEvent *event, uint32_t lane);
/* An element's value at the cursor, and who put it there; a sentence a line. */
char *wg_words_element_story (const WgScript *script, const WgCursor *cursor, uint32_t array,
                              uint64_t element);
/* "load", "use, store". */
char *wg_words_roles (WgPhaseRole roles);
/* What follows the word "line": "7", or "7 of tile.cuh". The text lives as long as the process. */
const char *wg_words_line (const WgScript *script, WgLocation location);
/* "31 + 4 × 8 = 63" where the numbers bear that out, and otherwise the operands and the value. */
char *wg_words_result (const WgScript *script, uint32_t timed);

/* Appends a sentence, after a space if there is one already. */
void wg_words_add_sentence (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);
