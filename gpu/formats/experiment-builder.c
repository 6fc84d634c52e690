/* Gives each key of a header its meaning. Settings come before `sizes`, and `sizes` before the rest. */
#include "gpu/formats/experiment-builder.h"

#include "gpu/base/cxx-text.h"
#include "gpu/base/error.h"
#include "gpu/base/text.h"
#include "gpu/formats/arguments.h"
#include "gpu/formats/compiler-options.h"
#include "gpu/formats/expression.h"
#include "gpu/formats/header.h"
#include "gpu/model/image.h"

#include <glib/gi18n.h>

/* It seeds the random values of variables apart from those of any parameter. */
#define FIRST_VARIABLE_POSITION 1024

typedef struct {
  WgExperiment *experiment;
  GFile *file;      /* that holds the header; its paths start from there */
  const char *code; /* the kernel's source without comments and strings */
  const WgSettings *settings;
  const WgHeader *header;
  GArray *names; /* of WgConstant: what expressions can use so far */
  uint32_t line; /* that is being worked on, and is blamed for an error */
} Builder;

typedef gboolean (*EntryFunction) (Builder *builder, const WgHeaderEntry *entry, GError **error);

static const char *const launch_names[] = { "grid", "block", "shared", "kernel", NULL };

static gboolean
for_each_entry (Builder *builder, WgHeaderKey key, EntryFunction function, GError **error)
{
  for (const WgHeaderEntry *entry = NULL; (entry = wg_header_next (builder->header, key, entry)) != NULL;) {
    builder->line = entry->line;
    if (entry->value[0] == '\0') {
      g_set_error (error, WG_ERROR, WG_ERROR_HEADER, _ ("“%s=” needs a value."), entry->name);
      return FALSE;
    }
    if (!function (builder, entry, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_word (const char *text, const char *word)
{
  return text != NULL && g_ascii_strcasecmp (text, word) == 0;
}

static gboolean
fail_unknown_name (const char *name, const char *const *known, GError **error)
{
  g_autofree char *suggestion = wg_text_suggest (name, known);
  g_set_error (error, WG_ERROR, WG_ERROR_HEADER, _ ("“%s” means nothing on this line. %s"), name, suggestion);
  return FALSE;
}

static gboolean
fail_repeated (const char *name, GError **error)
{
  g_set_error (error, WG_ERROR, WG_ERROR_HEADER, _ ("“%s” is given twice. Remove or rename one."), name);
  return FALSE;
}

static gboolean
add_constant (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  if (wg_constant_list_find (builder->names, entry->name) != NULL)
    return fail_repeated (entry->name, error);

  const WgHeaderEntry *chosen = entry;
  for (const WgHeaderEntry *size = NULL;
       (size = wg_header_next (builder->header, WG_KEY_SIZES, size)) != NULL;) {
    if (builder->settings->large && g_str_equal (size->name, entry->name))
      chosen = size;
  }
  builder->line = chosen->line;

  const WgConstant *setting = wg_constant_list_find (builder->settings->constants, entry->name);
  int64_t value = setting == NULL ? 0 : setting->value;
  if (setting == NULL && !wg_expression_evaluate_whole (chosen->value, builder->names, &value, error))
    return FALSE;
  wg_constant_list_set (builder->names, entry->name, value);

  WgExperiment *self = builder->experiment;
  self->constants = g_renew (WgConstant, self->constants, self->n_constants + 1);
  self->constants[self->n_constants++] = (WgConstant){ g_strdup (entry->name), value };
  return TRUE;
}

static GStrv
list_constants (const WgExperiment *self)
{
  GStrv names = g_new0 (char *, self->n_constants + 1);
  for (uint32_t i = 0; i < self->n_constants; i++)
    names[i] = g_strdup (self->constants[i].name);
  return names;
}

static gboolean
check_set_constants (Builder *builder, GError **error)
{
  const GArray *constants = builder->settings->constants;
  builder->line = 0;
  for (guint i = 0; constants != NULL && !builder->settings->skips_unknown_constants && i < constants->len;
       i++) {
    const char *name = g_array_index (constants, WgConstant, i).name;
    if (wg_constant_list_find (builder->names, name) != NULL)
      continue;
    g_auto (GStrv) known = list_constants (builder->experiment);
    g_autofree char *suggestion = known[0] == NULL ? g_strdup (_ ("It has no “// let:” line."))
                                                   : wg_text_suggest (name, (const char *const *) known);
    g_set_error (error, WG_ERROR, WG_ERROR_USAGE, _ ("The header has no constant “%s” to set. %s"), name,
                 suggestion);
    return FALSE;
  }
  return TRUE;
}

static gboolean
check_launch_name (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  if (entry->key == WG_KEY_LAUNCH)
    builder->experiment->launch_line = entry->line;
  for (const char *const *name = launch_names; *name != NULL; name++) {
    if (is_word (entry->name, *name))
      return TRUE;
  }
  return fail_unknown_name (entry->name, launch_names, error);
}

static gboolean
check_size_name (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  builder->experiment->has_large_sizes = TRUE;
  if (wg_constant_list_find (builder->names, entry->name) != NULL || check_launch_name (builder, entry, NULL))
    return TRUE;
  g_auto (GStrv) known = list_constants (builder->experiment);
  return fail_unknown_name (entry->name, known[0] != NULL ? (const char *const *) known : launch_names,
                            error);
}

/* The value of the launch's @name, or NULL. */
static const char *
find_launch_value (Builder *builder, const char *name)
{
  const WgHeaderEntry *entry = wg_header_find (builder->header, WG_KEY_LAUNCH, name);
  for (const WgHeaderEntry *size = NULL;
       (size = wg_header_next (builder->header, WG_KEY_SIZES, size)) != NULL;) {
    /* In `sizes`, BLOCK is the constant if there is one. */
    if (builder->settings->large && is_word (size->name, name) &&
        wg_constant_list_find (builder->names, size->name) == NULL)
      entry = size;
  }
  builder->line = entry == NULL ? builder->experiment->launch_line : entry->line;
  return entry == NULL ? NULL : entry->value;
}

/* Lets expressions use block.x, and blockDim.x as the kernel would. */
static void
name_dims (Builder *builder, const char *name, WgDim3 dims)
{
  const uint64_t sizes[] = { dims.x, dims.y, dims.z };
  for (size_t axis = 0; axis < G_N_ELEMENTS (sizes); axis++) {
    g_autofree char *short_name = g_strdup_printf ("%s.%c", name, "xyz"[axis]);
    g_autofree char *cuda_name = g_strdup_printf ("%sDim.%c", name, "xyz"[axis]);
    /* A size of 0 is to be explained as an invalid launch, not as a division by zero. */
    int64_t size = (int64_t) CLAMP (sizes[axis], 1, INT64_MAX);
    wg_constant_list_set (builder->names, short_name, size);
    wg_constant_list_set (builder->names, cuda_name, size);
  }
}

static gboolean
set_block (Builder *builder, GError **error)
{
  WgExperiment *self = builder->experiment;
  const char *text = find_launch_value (builder, "block");
  self->block = builder->settings->block;
  if (!builder->settings->has_block && text == NULL) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_HEADER,
        self->launch_line != 0
            ? _ ("The launch needs a block size, such as block=256.")
            : _ ("Nothing says how to launch the kernel. Add lines such as “// launch: grid=4 block=256” and “// args: in=f32[1024]:random out=f32[1024]:out”."));
    return FALSE;
  }
  if (!builder->settings->has_block &&
      !wg_expression_evaluate_dims (text, builder->names, &self->block, error))
    return FALSE;
  name_dims (builder, "block", self->block);
  return TRUE;
}

/* A grid that is to be fitted has to wait for the buffers. */
static gboolean
set_given_grid (Builder *builder, GError **error)
{
  WgExperiment *self = builder->experiment;
  const WgSettings *settings = builder->settings;
  const char *text = find_launch_value (builder, "grid");
  self->grid = settings->grid;
  self->grid_is_fitted =
      settings->fit_grid || (!settings->has_grid && (text == NULL || is_word (text, "auto")));
  if (!self->grid_is_fitted && !settings->has_grid &&
      !wg_expression_evaluate_dims (text, builder->names, &self->grid, error))
    return FALSE;
  if (!self->grid_is_fitted)
    name_dims (builder, "grid", self->grid);
  return TRUE;
}

static uint64_t
count_blocks (uint64_t elements, uint64_t threads)
{
  return (elements - 1) / MAX (threads, 1) + 1;
}

/* Whether the threads of a 2-D block take whole colour pixels of @output, and not its single channels. */
static gboolean
has_thread_for_each_pixel (const WgExperiment *self, const WgArray *output)
{
  gboolean has_pixels = output->element == WG_ELEMENT_U8;
  for (uint32_t i = 0; i < self->n_buffers; i++)
    has_pixels |= self->buffers[i].image.channels > 0;
  return has_pixels && wg_image_of_shape (output).pixel_step > 1 && self->block.x > output->shape[2] &&
         self->block.y > 1 && self->block.z == 1;
}

static gboolean
fit_grid (Builder *builder, GError **error)
{
  WgExperiment *self = builder->experiment;
  if (!self->grid_is_fitted)
    return TRUE;

  for (uint32_t i = 0; i < self->n_buffers; i++) {
    const uint64_t *shape = self->buffers[i].array.shape;
    if (self->buffers[i].initial.fill != WG_FILL_OUT)
      continue;
    const uint64_t pixels[] = { 1, shape[0], shape[1] };
    if (has_thread_for_each_pixel (self, &self->buffers[i].array))
      shape = pixels;
    self->grid = (WgDim3){ count_blocks (shape[2], self->block.x), count_blocks (shape[1], self->block.y),
                           count_blocks (shape[0], self->block.z) };
    name_dims (builder, "grid", self->grid);
    return TRUE;
  }
  builder->line = self->launch_line;
  g_set_error_literal (
      error, WG_ERROR, WG_ERROR_HEADER,
      _ ("An automatic grid covers the first “out” buffer, but there is none. Give the grid a size, such as grid=4."));
  return FALSE;
}

static gboolean
set_shared_bytes (Builder *builder, GError **error)
{
  const char *text = find_launch_value (builder, "shared");
  int64_t bytes = 0;
  if (text != NULL && !wg_expression_evaluate_whole (text, builder->names, &bytes, error))
    return FALSE;
  if (bytes < 0) {
    g_set_error (error, WG_ERROR, WG_ERROR_HEADER,
                 _ ("Shared memory cannot have a negative size, but “%s” is one."), text);
    return FALSE;
  }
  builder->experiment->dynamic_shared_bytes = bytes;
  return TRUE;
}

/* Unless it is also a macro, the compiler does not know the TILE of "product<float, TILE>". */
static char *
substitute_constants (const Builder *builder, const char *written)
{
  g_autofree char *kernel = wg_argument_unquote (written);
  const char *at = kernel + strcspn (kernel, "<");
  GString *text = g_string_new_len (kernel, at - kernel);
  while (*at != '\0') {
    g_autofree char *word = g_strndup (at, MAX (strspn (at, WG_NAME_CHARACTERS), 1));
    const WgConstant *constant = wg_constant_list_find (builder->names, word);
    if (constant != NULL)
      g_string_append_printf (text, "%" G_GINT64_FORMAT, constant->value);
    else
      g_string_append (text, word);
    at += strlen (word);
  }
  return g_string_free (text, FALSE);
}

static gboolean
add_shape (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  WgExperiment *self = builder->experiment;
  gboolean is_filled = entry->key == WG_KEY_ARGS || strchr (entry->value, ':') != NULL;
  WgBuffer buffer = { .array.name = entry->name, .initial.position = FIRST_VARIABLE_POSITION };
  for (guint i = 0; is_filled && i < self->shapes->len; i++) {
    const WgDeclaredShape *other = &g_array_index (self->shapes, WgDeclaredShape, i);
    if (other->is_filled && g_str_equal (other->array.name, entry->name))
      return fail_repeated (entry->name, error);
    buffer.initial.position += other->is_filled ? 1 : 0;
  }
  if (is_filled ? !wg_argument_parse_buffer (entry->value, builder->names, builder->file, &buffer, error)
                : !wg_argument_parse_shape (entry->value, builder->names, &buffer.array, error))
    return FALSE;

  WgDeclaredShape shape = { buffer.array, entry->line, is_filled, buffer.initial };
  shape.array.name = g_strdup (entry->name);
  g_array_append_val (self->shapes, shape);
  return TRUE;
}

/* Whether the source declares a __constant__ or __device__ variable @name that no kernel's parameter hides.
 * The source is asked because a header is read before anything is compiled. */
static gboolean
is_variable (const char *code, const char *name)
{
  g_autofree char *variable = g_strdup_printf (
      "\\b__(constant|device|managed)__\\b(?:[^;(){}=[]|\\[[^];]*\\]|__align__\\s*\\(\\w*\\))*?\\b%s\\s*[[;,=]",
      name);
  g_autofree char *parameter = g_strdup_printf ("\\b__global__\\b[^;{]*?\\b%s\\s*[[,)]", name);
  return g_regex_match_simple (variable, code, 0, 0) && !g_regex_match_simple (parameter, code, 0, 0);
}

static gboolean
add_argument (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  WgExperiment *self = builder->experiment;
  if (wg_argument_is_buffer (entry->value) && is_variable (builder->code, entry->name))
    return add_shape (builder, entry, error);
  for (uint32_t i = 0; i < self->n_arguments; i++) {
    if (g_str_equal (self->arguments[i].name, entry->name))
      return fail_repeated (entry->name, error);
  }

  uint32_t position = self->n_arguments++;
  self->arguments = g_renew (WgArgument, self->arguments, self->n_arguments);
  WgArgument *argument = &self->arguments[position];
  *argument = (WgArgument){ .name = g_strdup (entry->name), .buffer = WG_NO_ARRAY, .line = entry->line };
  if (!wg_argument_is_buffer (entry->value)) {
    for (uint32_t i = 0; i < self->n_constants; i++)
      self->constants[i].is_passed |= g_str_equal (self->constants[i].name, entry->value);
    argument->value = wg_argument_evaluate_scalar (entry->value, builder->names, error);
    return argument->value != NULL;
  }

  argument->buffer = self->n_buffers++;
  self->buffers = g_renew (WgBuffer, self->buffers, self->n_buffers);
  WgBuffer *buffer = &self->buffers[argument->buffer];
  *buffer = (WgBuffer){ .array = { .name = g_strdup (entry->name), .space = WG_SPACE_GLOBAL },
                        .initial.position = position };
  return wg_argument_parse_buffer (entry->value, builder->names, builder->file, buffer, error);
}

static gboolean
evaluate_amount (const Builder *builder, const char *text, double *amount, GError **error)
{
  WgNumber number = { 0 };
  if (!wg_expression_evaluate (text, builder->names, &number, error))
    return FALSE;
  *amount = number.real;
  if (isfinite (*amount) && *amount >= 0)
    return TRUE;
  g_set_error (error, WG_ERROR, WG_ERROR_HEADER, _ ("“%s” must be zero or more, and finite."), text);
  return FALSE;
}

static gboolean
set_work (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  if (is_word (entry->name, "flops"))
    return evaluate_amount (builder, entry->value, &builder->experiment->work_flops, error);
  if (is_word (entry->name, "bytes"))
    return evaluate_amount (builder, entry->value, &builder->experiment->work_bytes, error);
  return fail_unknown_name (entry->name, (const char *const[]){ "flops", "bytes", NULL }, error);
}

static gboolean
set_baseline (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  WgExperiment *self = builder->experiment;
  return wg_baseline_parse (entry->value, self->buffers, self->n_buffers, &self->baseline, error);
}

/* A later option replaces an earlier one that sets the same thing, so that a setting beats the header. */
static gboolean
add_option (WgExperiment *self, const char *written, GError **error)
{
  char *option = wg_compiler_option_check (written, error);
  if (option == NULL)
    return FALSE;

  size_t name_length = strcspn (option, "=");
  guint place = 0;
  while (self->options[place] != NULL && (strcspn (self->options[place], "=") != name_length ||
                                          strncmp (self->options[place], option, name_length) != 0))
    place++;
  if (self->options[place] == NULL) {
    self->options = g_renew (char *, self->options, place + 2);
    self->options[place + 1] = NULL;
  }
  g_free (self->options[place]);
  self->options[place] = option;
  return TRUE;
}

static gboolean
add_header_option (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  return add_option (builder->experiment, entry->value, error);
}

static gboolean
add_set_options (Builder *builder, GError **error)
{
  builder->line = 0;
  for (char **option = builder->settings->options; option != NULL && *option != NULL; option++) {
    if (!add_option (builder->experiment, *option, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_expected_buffer (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  WgExperiment *self = builder->experiment;
  uint32_t index = wg_experiment_find_buffer (self, entry->name);
  if (index == WG_NO_ARRAY) {
    g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
    g_strv_builder_add_many (names, "kernel", "grid", "block", "tolerance", NULL);
    for (uint32_t i = 0; i < self->n_buffers; i++)
      g_strv_builder_add (names, self->buffers[i].array.name);
    g_auto (GStrv) known = g_strv_builder_end (names);
    return fail_unknown_name (entry->name, (const char *const *) known, error);
  }

  WgBuffer expected = { .array = self->buffers[index].array, .initial.fill = WG_FILL_CONTENTS };
  g_autoptr (GError) cause = NULL;
  expected.initial.contents = wg_argument_load_file (builder->file, entry->value, &expected, &cause);
  if (expected.initial.contents == NULL) {
    if (self->reference->failure == NULL)
      self->reference->failure =
          g_strdup_printf ("%s:%u: %s", self->header_name, entry->line, cause->message);
    return TRUE;
  }
  expected.array.name = g_strdup (entry->name);
  g_array_append_val (self->reference->expected, expected);
  return TRUE;
}

static WgReference *
get_reference (WgExperiment *self, uint32_t line)
{
  if (self->reference != NULL)
    return self->reference;

  self->reference = g_new0 (WgReference, 1);
  self->reference->header_name = self->header_name;
  self->reference->line = line;
  self->reference->expected = g_array_new (FALSE, FALSE, sizeof (WgBuffer));
  self->reference->settings.skips_unknown_constants = TRUE;
  for (uint32_t i = 0; i < self->n_constants; i++)
    wg_settings_set_constant (&self->reference->settings, self->constants[i].name, self->constants[i].value);
  return self->reference;
}

/* A saved copy of a built-in kernel goes on using the built-in reference. */
static GFile *
find_reference_file (GFile *header_file, const char *path)
{
  g_autoptr (GFile) beside = wg_argument_resolve_file (header_file, path);
  g_autoptr (GFile) builtins = g_file_new_for_uri ("resource://" WG_BUILTIN_FOLDER);
  g_autoptr (GFile) builtin = g_file_resolve_relative_path (builtins, path);
  gboolean is_builtin =
      wg_file_query_type (beside) == G_FILE_TYPE_UNKNOWN && g_file_query_exists (builtin, NULL);
  return is_builtin ? g_steal_pointer (&builtin) : g_steal_pointer (&beside);
}

static gboolean
add_to_reference (Builder *builder, const WgHeaderEntry *entry, GError **error)
{
  WgExperiment *self = builder->experiment;
  WgReference *reference = get_reference (self, entry->line);
  WgSettings *settings = &reference->settings;
  if (entry->name == NULL) {
    g_clear_object (&reference->file);
    reference->file = find_reference_file (builder->file, entry->value);
    return TRUE;
  }
  if (is_word (entry->name, "kernel")) {
    g_free (settings->kernel);
    settings->kernel = substitute_constants (builder, entry->value);
    return TRUE;
  }
  if (is_word (entry->name, "grid")) {
    settings->fit_grid = is_word (entry->value, "auto");
    settings->has_grid = !settings->fit_grid;
    return settings->fit_grid ||
           wg_expression_evaluate_dims (entry->value, builder->names, &settings->grid, error);
  }
  if (is_word (entry->name, "block")) {
    settings->has_block = TRUE;
    return wg_expression_evaluate_dims (entry->value, builder->names, &settings->block, error);
  }
  if (is_word (entry->name, "tolerance"))
    return evaluate_amount (builder, entry->value, &reference->tolerance, error);
  return add_expected_buffer (builder, entry, error);
}

static gboolean
finish_reference (Builder *builder, GError **error)
{
  WgExperiment *self = builder->experiment;
  WgReference *reference = self->reference;
  if (reference == NULL)
    return TRUE;

  reference->settings.large = builder->settings->large;
  if (reference->file == NULL && reference->settings.kernel != NULL) {
    /* The kernel lies beside the header, so a submission cannot bring a reference of its own. */
    const WgSettings *settings = builder->settings;
    reference->file = g_object_ref (builder->file);
    reference->is_own = settings->header_file == NULL;
    wg_settings_set_header (&reference->settings, settings->header_file, settings->header_text);
  }
  if (reference->file != NULL || reference->expected->len > 0 || reference->failure != NULL)
    return TRUE;
  g_set_error_literal (error, WG_ERROR, WG_ERROR_HEADER,
                       _ ("Say what to compare with: a .cu file, kernel=NAME or BUFFER=FILE.npy."));
  return FALSE;
}

static void
set_names (Builder *builder)
{
  WgExperiment *self = builder->experiment;
  const WgHeaderEntry *title = wg_header_find (builder->header, WG_KEY_TITLE, NULL);
  /* Kernels that share a header are told apart by their names. */
  self->title =
      g_strdup (title != NULL && builder->settings->header_file == NULL ? title->value : self->name);

  const char *kernel = builder->settings->kernel;
  if (kernel == NULL)
    kernel = find_launch_value (builder, "kernel");
  self->kernel = kernel == NULL ? NULL : substitute_constants (builder, kernel);
}

static gboolean
build (Builder *builder, GError **error)
{
  if (!for_each_entry (builder, WG_KEY_LET, add_constant, error) || !check_set_constants (builder, error) ||
      !for_each_entry (builder, WG_KEY_LAUNCH, check_launch_name, error) ||
      !for_each_entry (builder, WG_KEY_SIZES, check_size_name, error))
    return FALSE;

  set_names (builder);
  return set_block (builder, error) && set_given_grid (builder, error) &&
         for_each_entry (builder, WG_KEY_ARGS, add_argument, error) && fit_grid (builder, error) &&
         set_shared_bytes (builder, error) && for_each_entry (builder, WG_KEY_SHAPE, add_shape, error) &&
         for_each_entry (builder, WG_KEY_WORK, set_work, error) &&
         for_each_entry (builder, WG_KEY_BASELINE, set_baseline, error) &&
         for_each_entry (builder, WG_KEY_OPTIONS, add_header_option, error) &&
         add_set_options (builder, error) &&
         for_each_entry (builder, WG_KEY_REFERENCE, add_to_reference, error) &&
         finish_reference (builder, error);
}

gboolean
wg_experiment_apply_header (WgExperiment *self, const WgSettings *settings, GError **error)
{
  gboolean is_apart = settings->header_file != NULL;
  GFile *file = is_apart ? settings->header_file : self->file;
  g_autofree char *name = wg_file_describe (file);
  self->header_name = g_intern_string (name);
  wg_settings_copy (settings, &self->settings);
  g_autoptr (WgHeader) header =
      wg_header_parse (is_apart ? settings->header_text : self->source, name, error);
  if (header == NULL)
    return FALSE;

  self->options = g_new0 (char *, 1);
  self->shapes = g_array_new (FALSE, FALSE, sizeof (WgDeclaredShape));
  g_autoptr (GArray) names = wg_constant_list_new ();
  g_autofree char *code = wg_cxx_keep_code (self->source);
  Builder builder = {
    .experiment = self, .file = file, .code = code, .settings = settings, .header = header, .names = names
  };
  g_autoptr (GError) cause = NULL;
  if (build (&builder, &cause))
    return TRUE;

  WgErrorCode kind = cause->domain == WG_ERROR ? (WgErrorCode) cause->code : WG_ERROR_HEADER;
  wg_set_error_at (error, kind, name, builder.line, "%s", cause->message);
  return FALSE;
}
