/* Reports the calls that fail, with their reasons, and tells those that were only tried from mistakes. */
#include "gpu/programs/server.h"

#include "gpu/base/error.h"

#include <glib/gi18n.h>

/* A loop that looks for the largest allocation fails often, but from few lines. */
#define MAX_ATTEMPTS 256

typedef struct {
  cudaError_t status;
  gboolean is_attempt;
  const char *reason; /* it may take the request's number as %.0f */
} Refusal;

/* clang-format off */
static const Refusal refusals[WG_N_REFUSALS] = {
  [WG_REFUSAL_NULL_RESULT] = { cudaErrorInvalidValue, FALSE,
    N_("it is given a null pointer for its result; pass the address of a variable, with &") },
  [WG_REFUSAL_FLAGS] = { cudaErrorInvalidValue, FALSE,
    N_("%.0f is no combination of flags that it takes") },
  [WG_REFUSAL_DEVICE] = { cudaErrorInvalidDevice, TRUE,
    N_("there is no device %.0f; the only one is 0") },
  [WG_REFUSAL_PEER] = { cudaErrorInvalidDevice, TRUE,
    N_("there is only one device, and so no peer") },
  [WG_REFUSAL_PLACE] = { cudaErrorInvalidValue, FALSE,
    N_("its location is neither the host nor device 0") },
  [WG_REFUSAL_KERNEL] = { cudaErrorInvalidDeviceFunction, FALSE,
    N_("it is given something that is no __global__ function of this program") },
  [WG_REFUSAL_CONFIGURATION] = { cudaErrorMissingConfiguration, FALSE,
    N_("a kernel is called like a plain function; give it a grid and a block with <<< >>>") },
  [WG_REFUSAL_SYMBOL] = { cudaErrorInvalidSymbol, FALSE,
    N_("its symbol is no __device__ or __constant__ variable; give the variable’s bare name, with no &, cast, offset or quotes") },
  [WG_REFUSAL_SYMBOL_OFFSET] = { cudaErrorInvalidValue, FALSE,
    N_("its offset lies past the end of the variable, which has %.0f bytes") },
  [WG_REFUSAL_SYMBOL_DIRECTION] = { cudaErrorInvalidMemcpyDirection, FALSE,
    N_("its direction takes the variable for host memory; leave the direction out") },
  [WG_REFUSAL_SLICE_HEIGHT] = { cudaErrorInvalidPitchValue, FALSE,
    N_("its extent has more rows than a slice, whose ysize is %.0f") },
  [WG_REFUSAL_BOX] = { cudaErrorInvalidValue, FALSE,
    N_("its position and extent reach outside a row or a slice; widths are in bytes") },
  [WG_REFUSAL_NOT_PINNED] = { cudaErrorInvalidValue, TRUE,
    N_("the memory is not from cudaHostAlloc or cudaMallocHost, and has not been registered") },
  [WG_REFUSAL_HANDLE] = { cudaErrorInvalidValue, FALSE,
    N_("it is given a handle that was never created, or has been destroyed") },
  [WG_REFUSAL_ARRAY_FORMAT] = { cudaErrorInvalidChannelDescriptor, FALSE,
    N_("a texel has 1, 2 or 4 channels of one size: 8, 16 or 32 bits") },
  [WG_REFUSAL_ARRAY_SIZE] = { cudaErrorInvalidValue, FALSE,
    N_("the array is empty or too large; its width counts texels") },
  [WG_REFUSAL_ARRAY_BOX] = { cudaErrorInvalidValue, FALSE,
    N_("the copy reaches outside the array; a width counts texels for cudaMemcpy3D, and bytes for the other copies") },
  [WG_REFUSAL_NOT_SURFACE] = { cudaErrorInvalidValue, FALSE,
    N_("a surface needs an array from cudaMallocArray or cudaMalloc3DArray") },
  [WG_REFUSAL_WHILE_CAPTURING] = { cudaErrorStreamCaptureUnsupported, FALSE,
    N_("it would wait or allocate while a stream is being captured; move it before cudaStreamBeginCapture or after cudaStreamEndCapture") },
  [WG_REFUSAL_DEFAULT_WHILE_CAPTURING] = { cudaErrorStreamCaptureImplicit, FALSE,
    N_("it uses the default stream while another is being captured; give it that stream") },
  [WG_REFUSAL_CAPTURING_ALREADY] = { cudaErrorIllegalState, FALSE,
    N_("its stream is being captured already") },
  [WG_REFUSAL_CAPTURING_DEFAULT] = { cudaErrorStreamCaptureUnsupported, FALSE,
    N_("the default stream cannot be captured; make one with cudaStreamCreate") },
  [WG_REFUSAL_NOT_CAPTURING] = { cudaErrorIllegalState, FALSE,
    N_("no capture was begun on its stream") },
  [WG_REFUSAL_CAPTURE_BROKEN] = { cudaErrorStreamCaptureInvalidated, FALSE,
    N_("an earlier call has spoilt the capture") },
  [WG_REFUSAL_CAPTURE_UNJOINED] = { cudaErrorStreamCaptureUnjoined, FALSE,
    N_("its stream has not waited for all the others that joined the capture; record an event in each, and wait for it") },
  [WG_REFUSAL_CAPTURE_ISOLATION] = { cudaErrorStreamCaptureIsolation, FALSE,
    N_("a stream that is being captured waits for an event from outside the capture") },
  [WG_REFUSAL_NODE] = { cudaErrorInvalidValue, FALSE,
    N_("it is given a node that is null, of another kind, or of another graph") },
  [WG_REFUSAL_CYCLE] = { cudaErrorInvalidValue, FALSE,
    N_("the graph’s dependencies go round in a circle") },
  [WG_REFUSAL_OTHER_GRAPH] = { cudaErrorGraphExecUpdateFailure, TRUE,
    N_("the new graph has other nodes than the old one") },
  [WG_REFUSAL_CUBEMAP] = { cudaErrorNotSupported, FALSE,
    N_("Warpglass does not have cube maps. As it is, the program runs only on a GPU, built without Warpglass.") },
  [WG_REFUSAL_TEXTURE_KIND] = { cudaErrorNotSupported, FALSE,
    N_("Warpglass does not have textures with sRGB, a resource view or a compressed format. As it is, the program runs only on a GPU, built without Warpglass.") },
  [WG_REFUSAL_NODE_KIND] = { cudaErrorNotSupported, FALSE,
    N_("Warpglass does not have graph nodes of type %.0f. As it is, the program runs only on a GPU, built without Warpglass.") },
  [WG_REFUSAL_NO_CURAND] = { cudaErrorNotSupported, FALSE,
    N_("NVIDIA’s libcurand.so.10 was not found. Name the folder that holds it in LD_LIBRARY_PATH.") },
};
/* clang-format on */

cudaError_t
wg_question_fail (WgQuestion *self, cudaError_t status, char *reason)
{
  self->reason = reason;
  return status;
}

cudaError_t
wg_question_refuse (WgQuestion *self, char *reason)
{
  return wg_question_fail (self, cudaErrorInvalidValue, reason);
}

cudaError_t
wg_server_give_up (WgServer *self, const WgQuestion *question, const char *message)
{
  WgLocation location = question->call.location;
  wg_set_error_at (&self->execution->error, WG_ERROR_UNSUPPORTED,
                   location.line != 0 ? location.file : wg_server_get_file_name (self), location.line, "%s",
                   message);
  self->is_cut_off = TRUE;
  return cudaErrorNotSupported;
}

cudaError_t
wg_server_refuse (WgServer *self, WgQuestion *question)
{
  const uint64_t *numbers = question->request.numbers;
  if (numbers[0] >= WG_N_REFUSALS)
    return cudaErrorUnknown;
  const Refusal *refusal = &refusals[numbers[0]];
  question->is_attempt = refusal->is_attempt;
  question->is_echo = numbers[0] == WG_REFUSAL_CAPTURE_BROKEN;
  wg_question_fail (question, refusal->status,
                    g_strdup_printf (_ (refusal->reason), (double) (int64_t) numbers[1]));
  return numbers[0] >= WG_REFUSAL_CUBEMAP ? wg_server_give_up (self, question, question->reason)
                                          : refusal->status;
}

static WgTriedCall *
get_attempt (const WgServer *self, guint index)
{
  return &g_array_index (self->attempts, WgTriedCall, index);
}

/* Takes @message. */
static void
note_attempt (WgServer *self, WgLocation location, char *message, gboolean leaves_null)
{
  for (guint i = 0; i < self->attempts->len; i++) {
    if (wg_location_equal (get_attempt (self, i)->location, location)) {
      get_attempt (self, i)->leaves_null |= leaves_null;
      g_free (message);
      return;
    }
  }
  if (self->attempts->len < MAX_ATTEMPTS)
    g_array_append_val (self->attempts, ((WgTriedCall){ location, message, leaves_null }));
  else
    g_free (message);
}

void
wg_server_report_failure (WgServer *self, WgQuestion *question, cudaError_t status)
{
  question->call.failure =
      question->failure_name != NULL ? question->failure_name : cudaGetErrorName (status);
  /* A launch that is refused says why in its own report, and so does the kernel that has made all calls fail.
   */
  if (question->call.launch != WG_NO_LAUNCH || status == self->sticky || status == cudaErrorNotReady ||
      self->is_cut_off || question->is_echo || (question->has_null && wg_server_blame_allocation (self)))
    return;

  char *message = g_strdup_printf (_ ("%s fails with %s: %s"), question->call.name, question->call.failure,
                                   question->reason != NULL ? question->reason : cudaGetErrorString (status));
  if (question->is_attempt)
    note_attempt (self, question->call.location, message, status == cudaErrorMemoryAllocation);
  else
    wg_server_report (self, WG_FINDING_FAILED_CALL, question->call.location, message);
}

void
wg_server_note_allocation (WgServer *self, WgLocation location)
{
  for (guint i = 0; i < self->attempts->len; i++) {
    if (wg_location_equal (get_attempt (self, i)->location, location))
      get_attempt (self, i)->leaves_null = FALSE;
  }
}

gboolean
wg_server_blame_allocation (WgServer *self)
{
  gboolean is_found = FALSE;
  for (guint i = 0; i < self->attempts->len; i++) {
    WgTriedCall *attempt = get_attempt (self, i);
    is_found |= attempt->leaves_null;
    if (!attempt->leaves_null || attempt->message == NULL)
      continue;
    g_autofree char *message = g_steal_pointer (&attempt->message);
    wg_server_report (
        self, WG_FINDING_FAILED_CALL, attempt->location,
        g_strdup_printf (_ ("%s; the program goes on with the null pointer that it gets"), message));
  }
  return is_found;
}

void
wg_server_judge_attempts (WgServer *self)
{
  gboolean ends_well = self->execution->status == 0;
  for (guint i = 0; i < self->attempts->len; i++) {
    g_autofree char *message = g_steal_pointer (&get_attempt (self, i)->message);
    if (message != NULL)
      wg_server_report (self, ends_well ? WG_FINDING_HANDLED_FAILURE : WG_FINDING_FAILED_CALL,
                        get_attempt (self, i)->location,
                        ends_well ? g_strdup_printf (_ ("%s; the program gets by without it"), message)
                                  : g_steal_pointer (&message));
  }
}
