/* Points out where a kernel file's header does not give its kernel the values that it expects. */
#include "gpu/base/cxx-text.h"
#include "gpu/jobs/verdicts/verdicts.h"

#include <glib/gi18n.h>

/* A pointer to a number, to one of CUDA's vectors or to rows of either: "float4 const*", "int (*) [8]". */
#define PLAIN_POINTER                                                                                        \
  "^([a-z0-9_ ]+?)(?:(?<![0-9])([1-4])(?:_\\d+a)?)?(?: const| volatile)*(?:\\*| \\(\\*\\) [][0-9]+)(?: restrict)?$"

typedef struct {
  WgElement element;
  uint32_t n_parts; /* of a vector, or else 1 */
} Pointee;

static gboolean
read_element (const char *name, WgElement *element)
{
  /* Only the names of vectors spell these so. */
  static const char *const spellings[][2] = { { "longlong", "i64" },
                                              { "ulonglong", "u64" },
                                              { "ulong", "u64" } };
  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++) {
    if (g_str_equal (name, spellings[i][0]))
      return wg_element_from_name (spellings[i][1], element);
  }
  return wg_element_from_name (name, element);
}

/* FALSE for void and for structs, which any buffer may serve. */
static gboolean
read_pointee (const WgType *type, Pointee *pointee)
{
  g_autoptr (GRegex) regex = g_regex_new (PLAIN_POINTER, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (type->name == NULL || !g_regex_match (regex, type->name, 0, &match))
    return FALSE;
  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  pointee->n_parts = parts[2] == NULL ? 1 : g_ascii_digit_value (parts[2][0]);
  return read_element (parts[1], &pointee->element);
}

static gboolean
serves (const WgLaunchArray *buffer, Pointee pointee)
{
  uint32_t given_bytes = wg_element_bytes (buffer->array.element);
  uint32_t wanted_bytes = wg_element_bytes (pointee.element);
  gboolean wants_floats = wg_element_is_float (pointee.element);
  gboolean is_blank = buffer->initial.fill == WG_FILL_ZEROS || buffer->initial.fill == WG_FILL_OUT;

  /* Anything may be seen as bytes, and an int4 is the usual way to move 16 of them. */
  if (wanted_bytes == 1 || (!wants_floats && wanted_bytes * pointee.n_parts >= 16))
    return TRUE;
  /* Bytes may be packed pixels or bits, or plain room. */
  if (given_bytes == 1)
    return !wants_floats || is_blank;
  /* C has no half, so its bits often travel in a short. */
  return given_bytes == wanted_bytes &&
         (given_bytes == 2 || wg_element_is_float (buffer->array.element) == wants_floats);
}

static void
judge_argument (const WgExperiment *experiment, const WgLaunch *launch, uint32_t index, WgReport *report)
{
  const WgArgument *argument = &experiment->arguments[index];
  const WgType *type = g_ptr_array_index (launch->kernel->signature, index);
  Pointee pointee = { 0 };
  if (argument->buffer == WG_NO_ARRAY || !read_pointee (type, &pointee) ||
      serves (&launch->arrays[argument->buffer], pointee))
    return;

  WgFinding finding =
      wg_finding_make (WG_FINDING_TYPE_MISMATCH, wg_location_make (experiment->header_name, argument->line));
  finding.array = argument->buffer;
  finding.message = g_strdup_printf (
      _ ("“%s” is %s in the header, but its parameter is %s, and nothing converts the values; make it %s, or change the parameter"),
      argument->name, wg_element_name (launch->arrays[argument->buffer].array.element), type->name,
      wg_element_name (pointee.element));
  wg_report_add_finding (report, finding);
}

/* PTX shows no initialiser that is all zeros, so the source is asked. */
static gboolean
is_declared_with_values (const GPtrArray *sources, const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern =
      g_strdup_printf ("\\b__constant__\\b[^;]*?\\b%s\\b\\s*(\\[[^]]*\\]\\s*)*[={(]", escaped);
  for (guint i = 0; i < sources->len; i++) {
    g_autofree char *code = wg_cxx_keep_code (((const WgSourceFile *) sources->pdata[i])->text);
    if (g_regex_match_simple (pattern, code, 0, 0))
      return TRUE;
  }
  return FALSE;
}

static gboolean
names_variable (const WgPtxInstruction *instruction, const WgPtxVariable *variable)
{
  for (uint32_t i = 0; i < instruction->n_operands; i++) {
    const WgPtxOperand *operand = &instruction->operands[i];
    if (operand->kind == WG_PTX_ADDRESS)
      operand = &operand->items[0];
    if (operand->kind == WG_PTX_VARIABLE && operand->variable == variable)
      return TRUE;
  }
  return FALSE;
}

/* Nowhere if only a library's code uses it. */
static WgLocation
find_first_use (const WgReach *reach, const WgPtxVariable *variable)
{
  for (guint i = 0; i < reach->functions->len; i++) {
    const WgPtxFunction *function = g_ptr_array_index (reach->functions, i);
    for (uint32_t at = 0; at < function->n_instructions; at++) {
      const WgPtxInstruction *instruction = &function->instructions[at];
      if (instruction->location.line != 0 && names_variable (instruction, variable))
        return instruction->location;
    }
  }
  return WG_NOWHERE;
}

void
wg_judge_constant (const WgLaunch *launch, uint32_t index, WgReport *report)
{
  const WgLaunchArray *array = &launch->arrays[index];
  if (array->array.space != WG_SPACE_CONSTANT || array->variable->initial != NULL ||
      array->is_filled_by_header)
    return;
  WgLocation use = find_first_use (launch->kernel->reach, array->variable);
  if (use.line == 0 || is_declared_with_values (launch->kernel->module->sources, array->array.name))
    return;

  WgFinding finding = wg_finding_make (WG_FINDING_UNFILLED_CONSTANT, use);
  finding.array = index;
  finding.message = g_strdup_printf (
      !launch->is_last
          ? _ ("nothing has filled the __constant__ variable %s, so the kernel reads zeros; call cudaMemcpyToSymbol before the launch")
          : _ ("nothing fills the __constant__ variable %s, so the kernel reads zeros; a kernel file has no host code to call cudaMemcpyToSymbol, so give it an initialiser, or fill it on an “args” line like a buffer"),
      array->array.name);
  wg_report_add_finding (report, finding);
}

void
wg_judge_header (const WgExperiment *experiment, const WgLaunch *launch, WgReport *report)
{
  for (uint32_t i = 0; i < experiment->n_arguments; i++)
    judge_argument (experiment, launch, i, report);
  for (uint32_t i = launch->n_buffers; i < launch->n_arrays; i++)
    wg_judge_constant (launch, i, report);
}
