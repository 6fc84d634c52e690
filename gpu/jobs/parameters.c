/* Fits each argument to its parameter, or says why it does not fit. */
#include "gpu/jobs/parameters.h"

#include "gpu/base/error.h"
#include "gpu/formats/expression.h"

#include <glib/gi18n.h>

typedef struct {
  const WgArgument *argument;
  const WgType *type;
  const char *type_name;
  const WgPtxVariable *parameter;
} Pairing;

static char *
format_signature (const WgKernel *kernel)
{
  GString *text = g_string_new (kernel->name);
  g_string_append_c (text, '(');
  for (guint i = 0; i < kernel->signature->len; i++) {
    const WgType *type = g_ptr_array_index (kernel->signature, i);
    g_string_append_printf (text, "%s%s", i == 0 ? "" : ", ", type->name != NULL ? type->name : "?");
  }
  g_string_append_c (text, ')');
  return g_string_free (text, FALSE);
}

static gboolean
check_count (const WgExperiment *experiment, const WgKernel *kernel, GError **error)
{
  uint32_t wanted = kernel->entry->n_parameters;
  uint32_t given = experiment->n_arguments;
  if (given == wanted)
    return TRUE;

  g_autofree char *signature = format_signature (kernel);
  uint32_t line = given == 0 ? experiment->launch_line : experiment->arguments[MIN (given - 1, wanted)].line;
  wg_set_error_at (
      error, WG_ERROR_ARGUMENTS, experiment->header_name, line,
      ngettext ("%s takes %u argument, but the header gives %u. List each after “// args:”, in order.",
                "%s takes %u arguments, but the header gives %u. List each after “// args:”, in order.",
                wanted),
      signature, wanted, given);
  return FALSE;
}

static gboolean
store_field (const Pairing *pairing, const WgField *field, const char *text, uint8_t *value, GError **error)
{
  gboolean is_null = g_str_equal (text, "nullptr");
  if (field->kind == WG_TYPE_POINTER && !is_null && !g_str_equal (text, "0")) {
    g_set_error (error, WG_ERROR, WG_ERROR_ARGUMENTS,
                 _ ("A pointer inside “%s” can only be nullptr. Pass the buffer as a parameter of its own."),
                 pairing->argument->name);
    return FALSE;
  }

  WgNumber number = { 0 };
  uint64_t bits = 0;
  if (!(is_null && field->kind == WG_TYPE_POINTER) && !wg_expression_evaluate (text, NULL, &number, error))
    return FALSE;
  if (!wg_number_to_element (number, field->element, &bits) || (field->is_bool && bits > 1)) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_ARGUMENTS,
        _ ("“%s” is given %s, which the type %s cannot hold. Change the value, or the parameter’s type."),
        pairing->argument->name, text, field->is_bool ? "bool" : wg_element_c_name (field->element));
    return FALSE;
  }
  uint32_t bytes = wg_element_bytes (field->element);
  if (field->offset + bytes <= pairing->parameter->bytes)
    memcpy (value + field->offset, &bits, bytes);
  return TRUE;
}

static gboolean
store_fields (const Pairing *pairing, uint8_t *value, GError **error)
{
  g_autofree char *list = g_strstrip (g_strdelimit (g_strdup (pairing->argument->value), "{}", ' '));
  g_auto (GStrv) texts = g_strsplit (list, ",", -1);
  const GArray *fields = pairing->type->fields;
  /* As in C++, {} is all zeros. */
  if (texts[0] == NULL)
    return TRUE;

  if (pairing->type->kind == WG_TYPE_UNKNOWN) {
    WgField guess = { WG_TYPE_NUMBER, wg_element_from_ptx_type (pairing->parameter->type) };
    if (!pairing->parameter->is_array && texts[1] == NULL) {
      /* PTX calls every whole number unsigned. */
      guess.element -= texts[0][0] == '-' && !wg_element_is_float (guess.element) &&
                       !wg_element_is_signed_integer (guess.element);
      return store_field (pairing, &guess, texts[0], value, error);
    }
    g_set_error (error, WG_ERROR, WG_ERROR_ARGUMENTS,
                 _ ("A header cannot give “%s” a value of the type %s. Pass its members one by one."),
                 pairing->argument->name, pairing->type_name);
    return FALSE;
  }
  if (g_strv_length (texts) != fields->len) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_ARGUMENTS,
        ngettext (
            "“%s” has the type %s, which takes %u number, but is given %u.",
            "“%s” has the type %s, which takes %u numbers, but is given %u. Write them in braces, as in {1,2.5}.",
            fields->len),
        pairing->argument->name, pairing->type_name, fields->len, g_strv_length (texts));
    return FALSE;
  }
  for (guint i = 0; i < fields->len; i++) {
    if (!store_field (pairing, &g_array_index (fields, WgField, i), texts[i], value, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
bind_argument (const Pairing *pairing, WgParameter *parameter, GError **error)
{
  const WgArgument *argument = pairing->argument;
  WgTypeKind kind = pairing->type->kind;
  parameter->name = g_strdup (argument->name);
  parameter->buffer = argument->buffer;
  if (argument->buffer != WG_NO_ARRAY) {
    if (kind == WG_TYPE_POINTER || (kind == WG_TYPE_UNKNOWN && pairing->parameter->type == WG_PTX_U64))
      return TRUE;
    g_set_error (
        error, WG_ERROR, WG_ERROR_ARGUMENTS,
        _ ("“%s” is a buffer, but the parameter in its place has the type %s, not a pointer. Check the order of the arguments."),
        argument->name, pairing->type_name);
    return FALSE;
  }
  if (kind == WG_TYPE_POINTER && !g_str_equal (argument->value, "nullptr")) {
    g_set_error (
        error, WG_ERROR, WG_ERROR_ARGUMENTS,
        _ ("“%1$s” is a number, but the parameter in its place is a pointer, %2$s. Give it a buffer such as %1$s=f32[256]:random, or check the order of the arguments."),
        argument->name, pairing->type_name);
    return FALSE;
  }

  return store_fields (pairing, parameter->value, error);
}

gboolean
wg_parameters_fill (const WgExperiment *experiment, WgLaunch *launch, GError **error)
{
  const WgKernel *kernel = launch->kernel;
  if (!check_count (experiment, kernel, error))
    return FALSE;

  for (uint32_t i = 0; i < experiment->n_arguments; i++) {
    const WgType *type = g_ptr_array_index (kernel->signature, i);
    Pairing pairing = { &experiment->arguments[i], type, type->name != NULL ? type->name : "?",
                        kernel->entry->parameters[i] };
    g_autoptr (GError) cause = NULL;
    if (!bind_argument (&pairing, &launch->parameters[i], &cause)) {
      wg_set_error_at (error, WG_ERROR_ARGUMENTS, experiment->header_name, pairing.argument->line, "%s",
                       cause->message);
      return FALSE;
    }
    if (pairing.argument->buffer != WG_NO_ARRAY)
      memcpy (launch->parameters[i].value, &launch->arrays[pairing.argument->buffer].address,
              MIN (pairing.parameter->bytes, sizeof (uint64_t)));
  }
  return TRUE;
}
