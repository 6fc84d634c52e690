/* The runtime's streams and events. Both are only numbers here. Warpglass does work as it is queued, which
 * every arrangement of streams allows, and keeps track of what has been waited for. */
#include "graph.h"

#define EVENT_FLAGS (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)
#define LEAST_PRIORITY 0
#define GREATEST_PRIORITY (-5)

static cudaError_t
ask_about_stream (const char *call, WgRequestKind kind, cudaStream_t stream, cudaEvent_t event)
{
  int waits = kind == WG_REQUEST_WAIT_FOR_STREAM || kind == WG_REQUEST_WAIT_FOR_EVENT ||
              kind == WG_REQUEST_BEGIN_HOST_FUNCTION;
  return wg_ask (call, &(WgMessage){ { kind, (uint32_t) waits, .stream = (uint64_t) stream,
                                       .numbers = { (uint64_t) event } } });
}

static cudaError_t
create_stream (const char *call, cudaStream_t *stream, unsigned flags, int priority)
{
  if (stream == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  if (flags & ~cudaStreamNonBlocking)
    return wg_refuse (call, WG_REFUSAL_FLAGS, flags);
  priority = priority > LEAST_PRIORITY      ? LEAST_PRIORITY
             : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                                            : priority;
  WgMessage message = { { WG_REQUEST_CREATE_STREAM, .numbers = { flags, (uint64_t) priority } } };
  cudaError_t status = wg_ask (call, &message);
  if (status == cudaSuccess)
    *stream = (cudaStream_t) message.reply.numbers[0];
  return status;
}

static cudaError_t
describe_stream (const char *call, cudaStream_t stream, int which, int *value)
{
  if (value == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  WgMessage message = { { WG_REQUEST_DESCRIBE_STREAM, .is_question = 1, .stream = (uint64_t) stream } };
  cudaError_t status = wg_ask (call, &message);
  if (status == cudaSuccess)
    *value = (int) message.reply.numbers[which];
  return status;
}

static cudaError_t
create_event (const char *call, cudaEvent_t *event, unsigned flags)
{
  if (event == NULL)
    return wg_refuse (call, WG_REFUSAL_NULL_RESULT, 0);
  if ((flags & ~EVENT_FLAGS) || ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming)))
    return wg_refuse (call, WG_REFUSAL_FLAGS, flags);
  WgMessage message = { { WG_REQUEST_CREATE_EVENT, .numbers = { flags } } };
  cudaError_t status = wg_ask (call, &message);
  if (status == cudaSuccess)
    *event = (cudaEvent_t) message.reply.numbers[0];
  return status;
}

cudaError_t
cudaStreamCreate (cudaStream_t *stream)
{
  return create_stream (__func__, stream, 0, 0);
}

cudaError_t
cudaStreamCreateWithFlags (cudaStream_t *stream, unsigned flags)
{
  return create_stream (__func__, stream, flags, 0);
}

cudaError_t
cudaStreamCreateWithPriority (cudaStream_t *stream, unsigned flags, int priority)
{
  return create_stream (__func__, stream, flags, priority);
}

cudaError_t
cudaStreamGetFlags (cudaStream_t stream, unsigned *flags)
{
  return describe_stream (__func__, stream, 0, (int *) flags);
}

cudaError_t
cudaStreamGetPriority (cudaStream_t stream, int *priority)
{
  return describe_stream (__func__, stream, 1, priority);
}

cudaError_t
cudaStreamDestroy (cudaStream_t stream)
{
  return ask_about_stream (__func__, WG_REQUEST_DESTROY_STREAM, stream, NULL);
}

cudaError_t
cudaStreamSynchronize (cudaStream_t stream)
{
  return ask_about_stream (__func__, WG_REQUEST_WAIT_FOR_STREAM, stream, NULL);
}

/* The work is done, so the answer is always "ready", and the program may rely on that as on a wait. */
cudaError_t
cudaStreamQuery (cudaStream_t stream)
{
  return ask_about_stream (__func__, WG_REQUEST_WAIT_FOR_STREAM, stream, NULL);
}

cudaError_t
cudaStreamWaitEvent (cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
  return flags & ~cudaEventWaitExternal ? wg_refuse (__func__, WG_REFUSAL_FLAGS, flags)
                                        : ask_about_stream (__func__, WG_REQUEST_FOLLOW_EVENT, stream, event);
}

cudaError_t
cudaStreamGetId (cudaStream_t stream, unsigned long long *id)
{
  *id = (uint64_t) wg_resolve_stream (__func__, stream);
  return describe_stream (__func__, stream, 0, &(int){ 0 });
}

/* A stream's attributes are wishes about speed. */
cudaError_t
cudaStreamSetAttribute (cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue *value)
{
  return describe_stream (__func__, stream, 0, &(int){ 0 });
}

cudaError_t
cudaStreamAddCallback (cudaStream_t stream, cudaStreamCallback_t callback, void *user_data, unsigned flags)
{
  if (flags != 0)
    return wg_refuse (__func__, WG_REFUSAL_FLAGS, flags);
  cudaError_t status = ask_about_stream (__func__, WG_REQUEST_BEGIN_HOST_FUNCTION, stream, NULL);
  if (status == cudaErrorInvalidResourceHandle)
    return status;
  callback (stream, status, user_data);
  return ask_about_stream (NULL, WG_REQUEST_END_HOST_FUNCTION, NULL, NULL);
}

cudaError_t
wg_run_host_function (const char *call, cudaStream_t stream, cudaHostFn_t function, void *user_data)
{
  cudaError_t status = ask_about_stream (call, WG_REQUEST_BEGIN_HOST_FUNCTION, stream, NULL);
  if (status != cudaSuccess)
    return status;
  function (user_data);
  return ask_about_stream (NULL, WG_REQUEST_END_HOST_FUNCTION, NULL, NULL);
}

cudaError_t
cudaLaunchHostFunc (cudaStream_t stream, cudaHostFn_t function, void *user_data)
{
  return wg_capture_take_function (wg_resolve_stream (__func__, stream),
                                   (struct cudaHostNodeParams){ function, user_data })
             ? cudaSuccess
             : wg_run_host_function (__func__, stream, function, user_data);
}

cudaError_t
cudaDeviceGetStreamPriorityRange (int *least, int *greatest)
{
  if (least != NULL)
    *least = LEAST_PRIORITY;
  if (greatest != NULL)
    *greatest = GREATEST_PRIORITY;
  return wg_note (__func__);
}

cudaError_t
cudaEventCreate (cudaEvent_t *event)
{
  return create_event (__func__, event, 0);
}

cudaError_t
cudaEventCreateWithFlags (cudaEvent_t *event, unsigned flags)
{
  return create_event (__func__, event, flags);
}

cudaError_t
cudaEventRecord (cudaEvent_t event, cudaStream_t stream)
{
  return ask_about_stream (__func__, WG_REQUEST_RECORD_EVENT, stream, event);
}

cudaError_t
cudaEventRecordWithFlags (cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
  return flags & ~cudaEventRecordExternal
             ? wg_refuse (__func__, WG_REFUSAL_FLAGS, flags)
             : ask_about_stream (__func__, WG_REQUEST_RECORD_EVENT, stream, event);
}

cudaError_t
cudaEventSynchronize (cudaEvent_t event)
{
  return ask_about_stream (__func__, WG_REQUEST_WAIT_FOR_EVENT, NULL, event);
}

cudaError_t
cudaEventQuery (cudaEvent_t event)
{
  return ask_about_stream (__func__, WG_REQUEST_WAIT_FOR_EVENT, NULL, event);
}

cudaError_t
cudaEventElapsedTime (float *elapsed_ms, cudaEvent_t start, cudaEvent_t end)
{
  if (elapsed_ms == NULL)
    return wg_refuse (__func__, WG_REFUSAL_NULL_RESULT, 0);
  WgMessage message = { { WG_REQUEST_ELAPSED_TIME, .numbers = { (uint64_t) start, (uint64_t) end } } };
  cudaError_t status = wg_ask (__func__, &message);
  if (status == cudaSuccess)
    *elapsed_ms = (float) ((double) (int64_t) message.reply.numbers[0] / 1e6);
  return status;
}

cudaError_t
cudaEventDestroy (cudaEvent_t event)
{
  return ask_about_stream (__func__, WG_REQUEST_DESTROY_EVENT, NULL, event);
}
