/* Makes the -G build of a run ready for stepping. */
#include "gpu/inspect/debuggee.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

/* A block that runs more is taken for endless. */
#define MAX_INSTRUCTIONS ((uint64_t) 1 << 26)

static void
clear_debuggee (void *data)
{
  WgDebuggee *self = data;
  g_clear_pointer (&self->scopes, wg_scopes_free);
  g_clear_pointer (&self->code, wg_code_free);
  wg_layout_unref (self->layout);
  wg_launch_unref (self->launch);
  wg_run_unref (self->run);
}

static WgLaunch *
make_launch (const WgRun *run)
{
  WgKernel *kernel = run->launch->kernel;
  if (kernel->is_debug && g_hash_table_contains (kernel->module->sections, ".debug_info"))
    return wg_launch_ref (run->launch);

  WgKernel *unoptimised = wg_kernel_get_unoptimised (kernel, run->experiment);
  return unoptimised != NULL ? wg_launch_copy_for (run->launch, unoptimised) : NULL;
}

WgDebuggee *
wg_debuggee_new (WgRun *run, GError **error)
{
  if (run->maps == NULL) {
    g_set_error_literal (error, WG_ERROR, WG_ERROR_USAGE, _ ("The launch is illegal, so no block ran."));
    return NULL;
  }
  WgLaunch *launch = make_launch (run);
  if (launch == NULL) {
    g_set_error_literal (
        error, WG_ERROR, WG_ERROR_UNSUPPORTED,
        _ ("Variables come from a build with -G, and none fits this launch. Turn optimisation off, and run it again."));
    return NULL;
  }

  g_autoptr (WgDebuggee) self = g_atomic_rc_box_new0 (WgDebuggee);
  *self = (WgDebuggee){ wg_run_ref (run), launch, wg_layout_new (launch) };
  self->layout->keeps_registers = TRUE;
  self->code = wg_code_new (self->layout, error);
  if (self->code == NULL)
    return NULL;
  self->scopes = wg_scopes_new (self->code);
  return g_steal_pointer (&self);
}

WgDebuggee *
wg_debuggee_ref (WgDebuggee *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
wg_debuggee_unref (WgDebuggee *self)
{
  g_atomic_rc_box_release_full (self, clear_debuggee);
}

gboolean
wg_debuggee_replay (const WgDebuggee *self, uint64_t block, void (*on_begin) (WgBlock *, void *),
                    void (*on_end) (WgBlock *, void *), void *user_data, GCancellable *cancellable,
                    GError **error)
{
  WgReplay replay = {
    block,  self->run->seed, self->run->blocks_interact, MAX_INSTRUCTIONS, cancellable, on_begin,
    on_end, user_data
  };
  return wg_replay_run (&replay, self->code, error);
}

WgLocation
wg_debuggee_find_code (const WgDebuggee *self, WgLocation location)
{
  WgLocation found = WG_NOWHERE;

  for (uint32_t i = 0; i < self->scopes->n_routines; i++) {
    const WgRoutineScopes *routine = &self->scopes->routines[i];
    for (uint32_t j = 0; routine->instructions != NULL && j < routine->function->n_instructions; j++) {
      WgLocation own = routine->function->instructions[j].location;
      if (routine->instructions[j].has_line && own.file == location.file && own.line >= location.line &&
          (found.line == 0 || own.line < found.line))
        found = (WgLocation){ own.file, own.line };
    }
  }
  return found;
}
