/* Runs the program on every kernel of tests/cases, and holds it against what an H100 made of them. */
#include "gpu/model/array.h"
#include "tests/support/support.h"

#include <json-glib/json-glib.h>

#define WEIGHT_PERIOD 251
#define MOST_FINDINGS_FOR_ONE_MISTAKE 4

typedef struct {
  const char *name;
  const char *engine;
  JsonObject *truth;
} Case;

static char *
find_kernel (const Case *self)
{
  g_autofree char *name = g_strconcat (self->name, ".cu", NULL);
  return g_test_build_filename (G_TEST_DIST, "cases", name, NULL);
}

static GList *
list_names (JsonObject *object, const char *member)
{
  return json_object_has_member (object, member)
             ? json_object_get_members (json_object_get_object_member (object, member))
             : NULL;
}

/* An answer is the start of the bytes' SHA-256, or a weighted sum where PTX leaves the last bits open. */
static void
check_buffer (const char *name, JsonNode *answer)
{
  g_autofree char *path = wg_test_scratch_path (name);
  g_autofree char *file = NULL;
  gsize length = 0;
  g_assert_true (g_file_get_contents (path, &file, &length, NULL));
  const uint8_t *data = (const uint8_t *) strchr (file + strlen ("\x93NUMPY") + 4, '\n') + 1;
  length -= data - (const uint8_t *) file;

  if (json_node_get_value_type (answer) == G_TYPE_STRING) {
    g_autofree char *hash = g_compute_checksum_for_data (G_CHECKSUM_SHA256, data, length);
    hash[strlen (json_node_get_string (answer))] = '\0';
    g_assert_cmpstr (hash, ==, json_node_get_string (answer));
    return;
  }
  WgElement element =
      memmem (file, data - (const uint8_t *) file, "<f8", 3) != NULL ? WG_ELEMENT_F64 : WG_ELEMENT_F32;
  double sum = 0;
  for (uint64_t i = 0; i < length / wg_element_bytes (element); i++)
    sum +=
        wg_element_to_double (element, wg_element_read (element, data, i)) * (double) (i % WEIGHT_PERIOD + 1);
  g_assert_cmpfloat_with_epsilon (sum / json_node_get_double (answer), 1, 2e-6);
}

static gboolean
is_advice (const char *kind)
{
  return g_str_has_prefix (kind, "uncoalesced") || g_str_has_prefix (kind, "bank-conflict") ||
         g_str_has_prefix (kind, "divergence");
}

/* The words after "// expect:", each a kind or kind@line; NULL for a kernel with no such line. */
static GStrv
read_expectations (const Case *self)
{
  g_autofree char *path = find_kernel (self);
  g_autofree char *source = NULL;
  g_assert_true (g_file_get_contents (path, &source, NULL, NULL));
  char *line = strstr (source, "// expect: ");
  if (line == NULL)
    return NULL;
  line[strcspn (line, "\n")] = '\0';
  return g_strsplit (line + strlen ("// expect: "), " ", -1);
}

static gboolean
is_allowed (const Case *self, char **expected, const char *kind)
{
  JsonNode *tolerated = json_object_get_member (self->truth, "tolerated");
  g_autofree char *tolerated_text = tolerated == NULL ? g_strdup ("") : json_to_string (tolerated, FALSE);
  if (strstr (tolerated_text, kind) != NULL || (expected == NULL && is_advice (kind)))
    return TRUE;
  for (; expected != NULL && *expected != NULL; expected++) {
    gboolean is_faulty = !g_str_equal (*expected, "clean") && !is_advice (*expected);
    if (g_str_has_prefix (*expected, kind) || (is_faulty && is_advice (kind)))
      return TRUE;
  }
  return FALSE;
}

/* Returns how many are errors. */
static guint
check_findings (const Case *self, JsonArray *findings)
{
  g_auto (GStrv) expected = read_expectations (self);
  g_autoptr (GHashTable) found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add (found, g_strdup ("clean"));
  guint n_errors = 0;
  for (guint i = 0; i < json_array_get_length (findings); i++) {
    JsonObject *finding = json_array_get_object_element (findings, i);
    const char *kind = json_object_get_string_member (finding, "kind");
    /* The cases' labels are about counts, and say nothing of advice that rests on a time. */
    WgFindingKind known = 0;
    if (wg_finding_kind_from_name (kind, &known) && known >= WG_FINDING_SMALL_BLOCKS)
      continue;
    if (!is_allowed (self, expected, kind))
      g_test_fail_printf ("False alarm: %s", json_object_get_string_member (finding, "message"));
    g_assert_cmpstr (json_object_get_string_member (finding, "severity"), ==,
                     is_advice (kind) ? "advice" : "error");
    n_errors += !is_advice (kind);

    g_hash_table_add (found, g_strdup (kind));
    JsonArray *lines = json_object_get_array_member (finding, "lines");
    for (guint j = 0; j < json_array_get_length (lines); j++)
      g_hash_table_add (found, g_strdup_printf ("%s@%d", kind, (int) json_array_get_int_element (lines, j)));
  }
  for (char **word = expected; word != NULL && *word != NULL; word++) {
    if (!g_hash_table_contains (found, *word))
      g_test_fail_printf ("Missed: %s", *word);
  }
  g_assert_cmpuint (n_errors, <=, MOST_FINDINGS_FOR_ONE_MISTAKE);
  return n_errors;
}

static void
check_figures (const Case *self, JsonObject *report, JsonObject *launch)
{
  g_autoptr (GList) counters = list_names (self->truth, "counters");
  for (GList *name = counters; name != NULL; name = name->next) {
    gint64 expected =
        json_object_get_int_member (json_object_get_object_member (self->truth, "counters"), name->data);
    g_assert_cmpint (
        json_object_get_int_member (json_object_get_object_member (launch, "counters"), name->data), ==,
        expected);
  }

  const char *device =
      json_object_get_string_member (json_object_get_object_member (report, "device"), "name");
  gint64 warps =
      json_object_get_int_member (json_object_get_object_member (launch, "occupancy"), "warps_per_sm");
  if (strstr (device, "H100") != NULL && json_object_has_member (self->truth, "warps_per_sm"))
    g_assert_cmpint (warps, ==, json_object_get_int_member (self->truth, "warps_per_sm"));
}

static WgTestCommand
run_case (const Case *self, const GList *buffers)
{
  g_autofree char *kernel = find_kernel (self);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_strv_builder_add_many (words, "run", kernel, "--json", "--engine", self->engine, "--budget", "1000",
                           NULL);
  for (; buffers != NULL; buffers = buffers->next) {
    g_autofree char *path = wg_test_scratch_path (buffers->data);
    g_autofree char *request = g_strconcat (buffers->data, "=", path, NULL);
    g_strv_builder_add_many (words, "--save", request, NULL);
  }
  g_auto (GStrv) arguments = g_strv_builder_end (words);
  return wg_test_command_from_list ((const char *const *) arguments);
}

static void
test_case (const void *data)
{
  const Case *self = data;
  gboolean is_on_gpu = g_str_equal (self->engine, "gpu");
  if (is_on_gpu && !wg_test_needs_gpu ())
    return;

  g_autoptr (GList) buffers = list_names (self->truth, "buffers");
  g_auto (WgTestCommand) command = run_case (self, buffers);
  g_autoptr (JsonNode) root = json_from_string (command.output, NULL);
  if (root == NULL)
    g_error ("There is no report:\n%s", command.errors);
  JsonObject *report = json_node_get_object (root);
  JsonObject *launch = json_array_get_object_element (json_object_get_array_member (report, "launches"), 0);
  g_assert_cmpstr (json_object_get_string_member (report, "engine"), ==, self->engine);

  for (GList *name = buffers; name != NULL; name = name->next)
    check_buffer (name->data, json_object_get_member (json_object_get_object_member (self->truth, "buffers"),
                                                      name->data));
  guint n_errors = check_findings (self, json_object_get_array_member (launch, "findings"));
  g_assert_cmpint (command.status, ==, n_errors > 0);
  g_assert_cmpint (json_object_get_null_member (launch, "timing"), ==, !is_on_gpu || n_errors > 0);
  check_figures (self, report, launch);
}

static void
add_case (JsonObject *answers G_GNUC_UNUSED, const char *name, JsonNode *truth, void *engine)
{
  Case self = { name, engine, json_node_get_object (truth) };
  g_autofree char *path = g_strdup_printf ("/cases/%s/%s", self.engine, name);
  g_test_add_data_func_full (path, g_memdup2 (&self, sizeof self), test_case, g_free);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "cases", "h100.json", NULL);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_assert_true (json_parser_load_from_file (parser, path, NULL));
  JsonObject *answers = json_node_get_object (json_parser_get_root (parser));
  json_object_foreach_member (answers, add_case, "sim");
  json_object_foreach_member (answers, add_case, "gpu");
  return g_test_run ();
}
