/* Tells which launches are alike, and counts the memory of those that are kept. */
#include "gpu/programs/groups.h"

#include <glib/gi18n.h>

/* After this many groups, launches are alike whatever their arguments. */
#define MAX_EXACT_GROUPS 200
#define MAX_IDLE_LAUNCHES 8
#define MAX_SHOWN_NUMBERS 4

typedef struct {
  WgLaunch *launch;
  WgCoverage *coverage;
} IdleLaunch;

struct WgLaunchGroups {
  GPtrArray *groups;
  GHashTable *indices;     /* from what makes launches alike to 1 + their group's index */
  GHashTable *kept_chunks; /* the GBytes that count against the budget */
  uint64_t kept_bytes;
  GHashTable *idle;    /* from a group to its latest IdleLaunch, if running that changed nothing */
  GHashTable *writers; /* from a buffer's address to a GArray like those of a group */
};

static void
free_idle_launch (void *data)
{
  g_autofree IdleLaunch *idle = data;
  wg_launch_unref (idle->launch);
  wg_coverage_unref (idle->coverage);
}

WgLaunchGroups *
wg_launch_groups_new (WgExecution *execution)
{
  WgLaunchGroups *self = g_new0 (WgLaunchGroups, 1);
  self->groups = execution->launches;
  self->indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->kept_chunks = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) g_bytes_unref, NULL);
  self->idle = g_hash_table_new_full (NULL, NULL, NULL, free_idle_launch);
  self->writers = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  return self;
}

void
wg_launch_groups_free (WgLaunchGroups *self)
{
  g_hash_table_unref (self->indices);
  g_hash_table_unref (self->kept_chunks);
  g_hash_table_unref (self->idle);
  g_hash_table_unref (self->writers);
  g_free (self);
}

/* The number that @field holds in the value of @parameter. */
static uint64_t
read_field (const WgLaunch *launch, uint32_t parameter, const WgField *field)
{
  if (field->offset + wg_element_bytes (field->element) > launch->kernel->entry->parameters[parameter]->bytes)
    return 0;
  return wg_element_read (field->element, launch->parameters[parameter].value + field->offset, 0);
}

/* A pointer counts by where it leads in its buffer, so that two buffers which swap places make one group. */
static char *
make_key (const WgLaunchGroups *self, const WgLaunch *launch, const WgDeviceMemory *memory)
{
  GString *key = g_string_new (NULL);
  g_string_printf (key, "%s %p", launch->kernel->entry->name,
                   (const void *) wg_location_intern (launch->location));
  if (self->groups->len >= 2 * MAX_EXACT_GROUPS)
    return g_string_free (key, FALSE);

  g_autofree char *grid = wg_dim3_format_size (launch->grid);
  g_autofree char *block = wg_dim3_format_size (launch->block);
  g_string_append_printf (key, " %s,%s,%" G_GUINT64_FORMAT, grid, block, launch->dynamic_shared_bytes);
  for (guint i = 0; self->groups->len < MAX_EXACT_GROUPS && i < launch->kernel->signature->len; i++) {
    /* Field by field, because the padding in a struct holds anything. */
    const WgType *type = launch->kernel->signature->pdata[i];
    for (guint j = 0; j < type->fields->len; j++) {
      uint64_t bits = read_field (launch, i, &g_array_index (type->fields, WgField, j));
      const WgAllocation *target = wg_device_memory_find (memory, bits, 0);
      g_string_append_printf (key, " %" G_GINT64_MODIFIER "x",
                              target != NULL ? bits - target->address + (target->bytes << 24) : bits);
    }
  }
  return g_string_free (key, FALSE);
}

/* "copy(stride=8)": the kernel, with those of its first arguments that are plain numbers. */
static char *
format_call (const WgLaunch *launch)
{
  GString *text = g_string_new (launch->kernel->name);
  uint32_t n_shown = 0;
  for (guint i = 0; i < launch->kernel->signature->len && n_shown < MAX_SHOWN_NUMBERS; i++) {
    const WgType *type = launch->kernel->signature->pdata[i];
    if (type->kind != WG_TYPE_NUMBER)
      continue;
    const WgField *field = &g_array_index (type->fields, WgField, 0);
    if (launch->textures != NULL &&
        wg_textures_find (launch->textures, read_field (launch, i, field)) != NULL)
      continue;
    g_autofree char *value = wg_element_format_exactly (field->element, read_field (launch, i, field));
    g_string_append_printf (text, "%s%s=%s", n_shown++ == 0 ? "(" : ", ", launch->parameters[i].name, value);
  }
  return g_string_free (g_string_append (text, n_shown > 0 ? ")" : ""), FALSE);
}

char *
wg_launch_group_describe (const WgLaunchGroup *self)
{
  g_autofree char *call = self->launch != NULL ? format_call (self->launch) : g_strdup (self->report->kernel);
  g_autofree char *grid = wg_dim3_format_size (self->report->grid);
  g_autofree char *block = wg_dim3_format_size (self->report->block);
  return g_strdup_printf (ngettext ("%s, %s: grid %s, block %s, %.0f launch",
                                    "%s, %s: grid %s, block %s, %.0f launches", self->count),
                          call, wg_location_describe (self->location, self->report->file_name), grid, block,
                          (double) self->count);
}

uint32_t
wg_launch_groups_join (WgLaunchGroups *self, const WgLaunch *launch, const WgDeviceMemory *memory)
{
  g_autofree char *key = make_key (self, launch, memory);
  if (!g_hash_table_contains (self->indices, key)) {
    WgLaunchGroup *group = g_new0 (WgLaunchGroup, 1);
    group->location = launch->location;
    g_ptr_array_add (self->groups, group);
    g_hash_table_insert (self->indices, g_strdup (key), GUINT_TO_POINTER (self->groups->len));
  }
  uint32_t index = GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, key)) - 1;
  ((WgLaunchGroup *) self->groups->pdata[index])->count++;
  return index;
}

static GArray *
get_writers (WgLaunchGroups *self, const WgLaunchArray *buffer)
{
  void *key = GSIZE_TO_POINTER (buffer->address);
  if (!g_hash_table_contains (self->writers, key))
    g_hash_table_insert (self->writers, key, g_array_new (FALSE, FALSE, sizeof (uint32_t)));
  return g_hash_table_lookup (self->writers, key);
}

void
wg_launch_groups_note_writes (WgLaunchGroups *self, uint32_t index, const WgLaunch *launch,
                              const WgCoverage *coverage)
{
  const WgLaunchGroup *group = self->groups->pdata[index];
  gboolean is_like_kept = group->launch != NULL && wg_launch_is_repeat (launch, group->launch);

  for (uint32_t i = 0; i < launch->n_buffers; i++) {
    const WgRanges *writes = coverage->arrays[i].writes;
    if (writes != NULL && writes->len == 0)
      continue;

    GArray *writers = get_writers (self, &launch->arrays[i]);
    for (guint j = writers->len; j-- > 0;) {
      if (!is_like_kept || g_array_index (writers, uint32_t, j) == index)
        g_array_remove_index (writers, j);
    }
    g_array_append_vals (writers, &index, is_like_kept);
  }
}

/* Snapshots share the chunks that did not change between them, so only the others count. */
void
wg_launch_groups_keep (WgLaunchGroups *self, WgLaunchGroup *group, WgLaunch *launch)
{
  g_autoptr (GPtrArray) added = g_ptr_array_new ();
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < launch->n_arrays; i++) {
    const WgContents *contents = launch->arrays[i].initial.contents;
    for (uint64_t j = 0; contents != NULL && j < contents->n_chunks; j++) {
      GBytes *chunk = contents->chunks[j].values;
      if (chunk != NULL && !g_hash_table_contains (self->kept_chunks, chunk)) {
        g_ptr_array_add (added, chunk);
        bytes += g_bytes_get_size (chunk);
      }
    }
  }
  /* The first launch is kept whatever its size, as its memory is there already. */
  if (self->kept_bytes > 0 && bytes > 0 && self->kept_bytes + bytes > WG_CAPTURE_BUDGET_BYTES)
    return;

  self->kept_bytes += bytes;
  for (guint i = 0; i < added->len; i++)
    g_hash_table_add (self->kept_chunks, g_bytes_ref (added->pdata[i]));
  g_clear_pointer (&group->launch, wg_launch_unref);
  group->launch = wg_launch_ref (launch);
  g_clear_pointer (&group->writers, g_ptr_array_unref);
  group->writers = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  for (uint32_t i = 0; i < launch->n_buffers; i++)
    g_ptr_array_add (group->writers, g_array_copy (get_writers (self, &launch->arrays[i])));
}

void
wg_launch_groups_file (WgLaunchGroups *self, WgLaunchGroup *group, WgLaunch *launch, const WgReport *report)
{
  if (group->has_run && (wg_report_has_errors (group->report) || !wg_report_has_errors (report))) {
    wg_report_add_findings (group->report, report);
    group->report->complete &= report->complete || report->engine == WG_ENGINE_GPU;
    return;
  }
  g_autoptr (WgReport) before = g_steal_pointer (&group->report);
  group->report = wg_report_copy (report);
  wg_report_add_findings (group->report, before);
  group->has_run = TRUE;
  wg_launch_groups_keep (self, group, launch);
}

void
wg_launch_groups_note_idle (WgLaunchGroups *self, const WgLaunchGroup *group, WgLaunch *launch,
                            WgCoverage *coverage)
{
  if (g_hash_table_size (self->idle) >= MAX_IDLE_LAUNCHES)
    g_hash_table_remove_all (self->idle);
  IdleLaunch idle = { wg_launch_ref (launch), wg_coverage_ref (coverage) };
  g_hash_table_insert (self->idle, (void *) group, g_memdup2 (&idle, sizeof idle));
}

gboolean
wg_launch_is_repeat (const WgLaunch *self, const WgLaunch *other)
{
  const WgPtxFunction *entry = self->kernel->entry;
  gboolean is_same = entry == other->kernel->entry && self->n_arrays == other->n_arrays &&
                     wg_dim3_equal (self->grid, other->grid) && wg_dim3_equal (self->block, other->block) &&
                     self->dynamic_shared_bytes == other->dynamic_shared_bytes &&
                     self->stack_bytes == other->stack_bytes;
  for (uint32_t i = 0; is_same && i < entry->n_parameters; i++)
    is_same =
        memcmp (self->parameters[i].value, other->parameters[i].value, entry->parameters[i]->bytes) == 0;
  return is_same;
}

WgCoverage *
wg_launch_groups_find_idle (const WgLaunchGroups *self, const WgLaunchGroup *group, const WgLaunch *launch)
{
  const IdleLaunch *idle = g_hash_table_lookup (self->idle, group);
  gboolean is_same = idle != NULL && wg_launch_is_repeat (launch, idle->launch);
  for (uint32_t i = 0; is_same && i < launch->n_arrays; i++)
    is_same = idle->launch->arrays[i].initial.contents == launch->arrays[i].initial.contents;
  return is_same ? idle->coverage : NULL;
}

void
wg_launch_group_expect_output (WgLaunchGroup *self, uint64_t address)
{
  uint32_t buffer = self->launch == NULL ? WG_NO_ARRAY : wg_launch_find_address (self->launch, address);
  if (buffer == WG_NO_ARRAY || self->launch->arrays[buffer].initial.fill != WG_FILL_OUT)
    return;
  self->launch->arrays[buffer].is_output = TRUE;
  self->launch->arrays[buffer].output_location = self->location;
}
