/* printf and assert, which a GPU's driver supplies. */
#include "gpu/engine/sim/block/block.h"

#include "gpu/engine/sim/block/values.h"
#include "gpu/model/printing.h"

#define MAX_STRING_BYTES 4096
/* What printing counts for against the limit on instructions: it takes that much longer to simulate. */
#define INSTRUCTIONS_A_PRINT 128

/* One lane's call. */
typedef struct {
  WgBlock *block;
  WgWarp *warp;
  uint32_t lane;
  uint64_t next; /* the address of printf's next argument */
  uint32_t n_taken;
  const WgOp *call;
} Caller;

static uint64_t
call_argument (const Caller *caller, const WgOp *call, uint32_t index)
{
  if (index >= call->n_arguments || call->arguments[index].bytes != sizeof (uint64_t))
    return 0;
  const uint8_t *frame = wg_warp_stack (caller->warp, caller->lane) + caller->warp->frames[caller->lane];
  return wg_bits_read (frame + call->arguments[index].offset, sizeof (uint64_t), FALSE);
}

static char *
read_string (const Caller *caller, uint64_t address)
{
  GString *text = g_string_new (address == 0 ? "(null)" : NULL);
  uint64_t byte = 0;
  while (text->len < MAX_STRING_BYTES &&
         wg_warp_peek (caller->block, caller->warp, caller->lane, address++, 1, &byte) && byte != 0)
    g_string_append_c (text, (char) byte);
  return g_string_free (text, FALSE);
}

/* The arguments lie packed, each aligned to its size. */
static uint64_t
take_number (void *user_data, uint32_t bytes)
{
  Caller *caller = user_data;
  uint64_t bits = 0;
  caller->next = (caller->next + bytes - 1) / bytes * bytes;
  wg_warp_peek (caller->block, caller->warp, caller->lane, caller->next, bytes, &bits);
  int64_t local = wg_warp_find_local (caller->block, caller->warp, caller->lane, caller->next, bytes);
  if (caller->block->values != NULL && local >= 0)
    wg_values_use_local (caller->block->values, caller->warp, caller->call, caller->lane, (uint32_t) local,
                         bytes);
  caller->next += bytes;
  caller->n_taken++;
  return bits;
}

static char *
take_string (void *caller)
{
  return read_string (caller, take_number (caller, sizeof (uint64_t)));
}

void
wg_warp_print (WgBlock *block, WgWarp *self, const WgOp *call, uint32_t lanes)
{
  WG_FOR_EACH_LANE (lane, lanes) {
    Caller caller = { block, self, lane, .call = call };
    caller.next = call_argument (&caller, call, 1);
    g_autofree char *format = read_string (&caller, call_argument (&caller, call, 0));
    size_t kept = block->output->len;

    wg_print_call (block->output, format, &(WgPrintArguments){ take_number, take_string, &caller });
    if (kept > WG_MAX_OUTPUT_BYTES)
      g_string_truncate (block->output, kept);

    /* CUDA's printf returns how many arguments it took. */
    if (call->n_returns != 1 || call->arguments[call->n_arguments].bytes != sizeof (uint32_t))
      continue;
    uint32_t result = self->frames[lane] + call->arguments[call->n_arguments].offset;
    wg_bits_write (wg_warp_stack (self, lane) + result, sizeof (uint32_t), caller.n_taken);
    if (block->values != NULL)
      wg_values_define_local (block->values, self, lane, result, sizeof (uint32_t));
  }
  block->n_instructions += (uint64_t) INSTRUCTIONS_A_PRINT * wg_lanes_count (lanes);
  self->turn_budget -= self->turn_budget >= 0 ? WG_POLL_COST / 8 : 0;
}

void
wg_warp_fail_assertion (WgBlock *block, WgWarp *self, const WgOp *call, uint32_t lanes)
{
  Caller caller = { block, self, wg_lanes_first (lanes) };
  g_autofree char *bytes = read_string (&caller, call_argument (&caller, call, 0));
  g_autofree char *condition = g_utf8_make_valid (bytes, -1);
  wg_halts_report_assertion (&block->log, self->index, lanes, wg_warp_line (self, call), condition);
}
