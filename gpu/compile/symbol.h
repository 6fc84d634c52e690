/* What the mangled name of a kernel or a variable tells. */
#pragma once

#include "gpu/compile/type.h"

/* "scale<float, 16>" or "maths::add". */
char *wg_symbol_format_kernel (const char *symbol);
/* "tile", without its function or namespace. */
char *wg_symbol_format_variable (const char *symbol);

/* A WgType for each parameter; a struct or an enum has only its name. Empty for an extern "C" kernel. */
GPtrArray *wg_symbol_read_parameters (const char *symbol);
/* @symbol without what tells apart the files of a program. */
char *wg_symbol_dup_plain (const char *symbol);
