/* Runs a project's nvcc command so that each object carries its code, whatever GPU the command names. */
#include "gpu/programs/building/wrappers.h"

#include "gpu/compile/nvrtc.h"
#include "gpu/programs/building/cache.h"
#include "gpu/programs/building/object.h"

/* What an option is to us. */
typedef enum {
  ROLE_OTHER,
  ROLE_REAL_ONLY, /* the build with -G must not repeat it */
  ROLE_DROPPED,
  ROLE_ARCHITECTURE,
  ROLE_OUTPUT,
  ROLE_OUTPUT_FOLDER,
  ROLE_LANGUAGE,
  ROLE_COMPILE,
  ROLE_COMPILE_RELOCATABLE,
  ROLE_RELOCATABLE,
  ROLE_AFTER_COMPILING, /* it links or archives the objects */
  ROLE_NO_OBJECT,       /* it asks for something else, such as PTX or a version */
  ROLE_STANDARD,
  ROLE_DEBUG,
  ROLE_REGISTERS,
  ROLE_KEEP,
  ROLE_KEEP_FOLDER,
} Role;

typedef struct {
  const char *names; /* with a space before and after each */
  gboolean has_value;
  Role role;
} Option;

/* clang-format off */
static const Option options[] = {
  { " -arch --gpu-architecture -code --gpu-code -gencode --generate-code ", TRUE, ROLE_ARCHITECTURE },
  { " -o --output-file ", TRUE, ROLE_OUTPUT },
  { " -odir --output-directory ", TRUE, ROLE_OUTPUT_FOLDER },
  { " -x --x ", TRUE, ROLE_LANGUAGE },
  { " -c --compile -dw --device-w ", FALSE, ROLE_COMPILE },
  { " -dc --device-c ", FALSE, ROLE_COMPILE_RELOCATABLE },
  { " -rdc --relocatable-device-code ", TRUE, ROLE_RELOCATABLE },
  { " -lib --lib -link --link -run --run -dlink --device-link -shared --shared ", FALSE, ROLE_AFTER_COMPILING },
  { " -run-args --run-args ", TRUE, ROLE_AFTER_COMPILING },
  { " -ptx --ptx -cubin --cubin -fatbin --fatbin -cuda --cuda -E --preprocess -M --generate-dependencies -MM "
    "--generate-nonsystem-dependencies -dryrun --dryrun -optix-ir --optix-ir -ltoir --ltoir ", FALSE, ROLE_NO_OBJECT },
  { " -std --std ", TRUE, ROLE_STANDARD },
  { " -G --device-debug ", FALSE, ROLE_DEBUG },
  { " -maxrregcount --maxrregcount ", TRUE, ROLE_REGISTERS },
  { " -keep --keep -save-temps --save-temps ", FALSE, ROLE_KEEP },
  { " -keep-dir --keep-dir ", TRUE, ROLE_KEEP_FOLDER },
  { " -dlto --dlink-time-opt -lto --lto -lineinfo --generate-line-info ", FALSE, ROLE_DROPPED },
  { " -MF --dependency-output -MT --dependency-target-name -time --time ", TRUE, ROLE_REAL_ONLY },
  { " -MD --generate-dependencies-with-compile -MMD --generate-nonsystem-dependencies-with-compile -MP "
    "--generate-dependency-targets -v --verbose ", FALSE, ROLE_REAL_ONLY },
  { " -I --include-path -D --define-macro -U --undefine-macro -L --library-path -l --library -include "
    "--pre-include -isystem --system-include -ccbin --compiler-bindir -Xcompiler --compiler-options -Xlinker "
    "--linker-options -Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options -Xarchive --archive-options "
    "-optf --options-file ", TRUE, ROLE_OTHER },
};
/* clang-format on */

typedef struct {
  GPtrArray *common; /* nvcc, and what every step gets */
  GPtrArray *real_only;
  GPtrArray *rest; /* the inputs, and what only the last step gets */
  GArray *sources; /* of guint: the places of the CUDA files among those */
  uint32_t capability;
  gboolean has_other_inputs;
  uint32_t architecture; /* the newest that is asked for and fits; or 0 */
  gboolean names_architecture;
  gboolean is_specific;                     /* as sm_90a is */
  const char *values[ROLE_KEEP_FOLDER + 1]; /* of the latest option in each role */
} Command;

static void
clear_command (Command *self)
{
  g_ptr_array_unref (self->common);
  g_ptr_array_unref (self->real_only);
  g_ptr_array_unref (self->rest);
  g_array_unref (self->sources);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Command, clear_command)

static Option
find_option (const char *word)
{
  g_autofree char *name = g_strdup_printf (" %.*s ", (int) strcspn (word, "="), word);
  for (size_t i = 0; i < G_N_ELEMENTS (options); i++) {
    if (strstr (options[i].names, name) != NULL)
      return options[i];
  }
  return (Option){ 0 };
}

/* As a GPU does, the program takes the newest code that the device can run. */
static void
consider_architectures (Command *self, const char *value)
{
  self->names_architecture = TRUE;
  for (const char *at = value; (at = strchr (at, '_')) != NULL; at++) {
    char *end = NULL;
    uint32_t number = (uint32_t) g_ascii_strtoull (at + 1, &end, 10);
    if (number < self->architecture || number > self->capability ||
        wg_nvrtc_nearest_architecture (number) != number)
      continue;
    self->is_specific =
        (self->is_specific && number == self->architecture) || (*end == 'a' && number == self->capability);
    self->architecture = number;
  }
}

static GPtrArray *
choose_list (const Command *self, Role role)
{
  switch (role) {
  case ROLE_OTHER:
  case ROLE_DEBUG:
  case ROLE_REGISTERS:
    return self->common;
  case ROLE_REAL_ONLY:
    return self->real_only;
  case ROLE_DROPPED:
  case ROLE_ARCHITECTURE:
  case ROLE_LANGUAGE:
  case ROLE_STANDARD:
    return NULL;
  default:
    return self->rest;
  }
}

/* Returns how many words it has taken. */
static guint
read_option (Command *self, const char *const *words)
{
  Option option = find_option (words[0]);
  const char *equals = strchr (words[0], '=');
  gboolean is_apart = option.has_value && equals == NULL && words[1] != NULL;
  self->values[option.role] = is_apart ? words[1] : equals != NULL ? equals + 1 : "";
  if (option.role == ROLE_ARCHITECTURE)
    consider_architectures (self, self->values[option.role]);

  GPtrArray *list = choose_list (self, option.role);
  if (list != NULL)
    wg_words_add (list, words[0], is_apart ? words[1] : NULL, NULL);
  return is_apart ? 2 : 1;
}

static gboolean
is_cuda (const Command *self, const char *input)
{
  const char *language = self->values[ROLE_LANGUAGE];
  return language != NULL
             ? g_str_equal (language, "cu") && !g_regex_match_simple ("\\.(o|a|so)$", input, 0, 0)
             : g_str_has_suffix (input, ".cu");
}

static void
read_command (Command *self, const char *const *words)
{
  g_autoptr (GArray) inputs = g_array_new (FALSE, FALSE, sizeof (guint));
  wg_words_add (self->common, *words++, NULL);
  for (gboolean follows_option = FALSE; *words != NULL;) {
    if (**words == '-') {
      follows_option = find_option (*words).names == NULL && strchr (*words, '=') == NULL;
      words += read_option (self, words);
      continue;
    }
    /* The value of an option that the table lacks, as in "-t 4", names no file. */
    gboolean is_value = follows_option && !g_file_test (*words, G_FILE_TEST_EXISTS);
    if (!is_value)
      g_array_append_val (inputs, self->rest->len);
    wg_words_add (is_value ? self->common : self->rest, *words++, NULL);
    follows_option = FALSE;
  }

  for (guint i = 0; i < inputs->len; i++) {
    if (is_cuda (self, self->rest->pdata[g_array_index (inputs, guint, i)]))
      g_array_append_val (self->sources, g_array_index (inputs, guint, i));
  }
  /* CUDA 13's own libraries, cooperative groups among them, need C++17. */
  const char *standard = self->values[ROLE_STANDARD];
  if (standard != NULL)
    wg_words_add (self->common, "-std",
                  g_regex_match_simple ("\\+(03|11|14)$", standard, 0, 0) ? "c++17" : standard, NULL);
  self->has_other_inputs = self->sources->len < inputs->len;
  uint32_t architecture =
      self->architecture != 0 ? self->architecture : wg_nvrtc_nearest_architecture (self->capability);
  if (self->names_architecture)
    g_ptr_array_add (self->common, self->is_specific
                                       ? g_strdup_printf ("-gencode=arch=compute_%ua,code=sm_%ua",
                                                          architecture, architecture)
                                       : g_strdup_printf ("-arch=sm_%u", architecture));
}

static gboolean
only_compiles (const Command *self)
{
  return self->values[ROLE_COMPILE] != NULL || self->values[ROLE_COMPILE_RELOCATABLE] != NULL;
}

static char *
name_object (const Command *self, const char *source, const char *scratch)
{
  if (only_compiles (self) && self->values[ROLE_OUTPUT] != NULL)
    return g_strdup (self->values[ROLE_OUTPUT]);
  g_autofree char *name = g_path_get_basename (source);
  const char *dot = strrchr (name, '.');
  const char *folder = !only_compiles (self) ? scratch : self->values[ROLE_OUTPUT_FOLDER];
  return g_strdup_printf ("%s/%.*s.o", folder != NULL ? folder : ".",
                          (int) (dot != NULL ? dot - name : G_MAXINT), name);
}

static int
compile_source (const Command *self, const char *source, const char *object, const char *scratch,
                GError **error)
{
  const char *const *values = self->values;
  g_autoptr (GPtrArray) command = wg_words_new ();
  wg_words_add_all (command, (const char *const *) self->common->pdata);
  wg_words_add (command, "-x", "cu", NULL);
  const char *users_folder = values[ROLE_KEEP_FOLDER] != NULL ? values[ROLE_KEEP_FOLDER] : ".";
  WgObjectRecipe recipe = {
    command,
    self->real_only,
    source,
    object,
    .keep_folder = values[ROLE_KEEP] != NULL ? users_folder : scratch,
    .is_relocatable =
        values[ROLE_COMPILE_RELOCATABLE] != NULL || g_strcmp0 (values[ROLE_RELOCATABLE], "true") == 0,
    .is_debug = values[ROLE_DEBUG] != NULL,
    .max_registers =
        values[ROLE_REGISTERS] == NULL ? 0 : (uint32_t) g_ascii_strtoull (values[ROLE_REGISTERS], NULL, 10),
  };
  return wg_object_compile (&(WgToolPlace){ 0 }, &recipe, "", error);
}

static int
run_rest (const Command *self, gboolean has_sources, GError **error)
{
  g_autoptr (GPtrArray) command = wg_words_new ();
  wg_words_add_all (command, (const char *const *) self->common->pdata);
  wg_words_add_all (command, (const char *const *) self->real_only->pdata);
  for (guint i = 0; i < self->rest->len; i++)
    wg_words_add (command, self->rest->pdata[i], NULL);
  if (self->values[ROLE_LANGUAGE] != NULL && has_sources)
    wg_words_add (command, "-x", self->values[ROLE_LANGUAGE], NULL);
  return wg_tool_run (&(WgToolPlace){ 0 }, command, "", error);
}

/* Each CUDA file is compiled alone, and its object then takes its place in the command. */
static int
compile_and_go_on (Command *self, const char *scratch, GError **error)
{
  for (guint i = 0; i < self->sources->len; i++) {
    char **input = (char **) &self->rest->pdata[g_array_index (self->sources, guint, i)];
    g_autofree char *source = g_steal_pointer (input);
    g_autofree char *folder = g_strdup_printf ("%s/%u", scratch, i);
    g_autofree char *object = name_object (self, source, folder);
    g_mkdir_with_parents (folder, 0700);
    int status = compile_source (self, source, object, folder, error);
    if (status != 0)
      return status;
    *input = only_compiles (self) ? NULL : g_steal_pointer (&object);
  }
  return only_compiles (self) && !self->has_other_inputs ? 0 : run_rest (self, FALSE, error);
}

int
wg_wrap_nvcc (const char *const *command, uint32_t capability, GError **error)
{
  g_auto (Command) self = { wg_words_new (), wg_words_new (), wg_words_new (),
                            g_array_new (FALSE, FALSE, sizeof (guint)), capability };
  read_command (&self, command);
  if (self.sources->len == 0 || self.values[ROLE_NO_OBJECT] != NULL)
    return run_rest (&self, TRUE, error);

  g_autofree char *scratch = g_dir_make_tmp ("warpglass-XXXXXX", error);
  if (scratch == NULL)
    return -1;
  int status = compile_and_go_on (&self, scratch, error);
  wg_folder_clear (scratch, NULL);
  return status;
}
