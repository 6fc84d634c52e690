/* A program's streams and events, and its calls that wait. */
#pragma once

#include "gpu/programs/server.h"

WgStreams *wg_streams_new (WgWorkOrder *order);
void wg_streams_free (WgStreams *self);
/* Whether all work so far has gone to the default stream, where none can race. */
gboolean wg_streams_are_unused (const WgStreams *self);

/* Sets the question's stream, or fails it. */
cudaError_t wg_server_find_stream (WgServer *self, WgQuestion *question);
/* Works out when a GPU would carry out @call, which has just been answered. */
void wg_server_place_call (WgServer *self, WgRuntimeCall *call);
/* From now on the host knows that all which @clock covers is over. */
void wg_server_wait (WgServer *self, const WgWorkClock *clock);

cudaError_t wg_server_create_stream (WgServer *self, WgQuestion *question);
cudaError_t wg_server_destroy_stream (WgServer *self, WgQuestion *question);
cudaError_t wg_server_describe_stream (WgServer *self, WgQuestion *question);
cudaError_t wg_server_wait_for_stream (WgServer *self, WgQuestion *question);
cudaError_t wg_server_wait_for_device (WgServer *self, WgQuestion *question);
cudaError_t wg_server_begin_host_function (WgServer *self, WgQuestion *question);
cudaError_t wg_server_end_host_function (WgServer *self, WgQuestion *question);

cudaError_t wg_server_create_event (WgServer *self, WgQuestion *question);
cudaError_t wg_server_destroy_event (WgServer *self, WgQuestion *question);
cudaError_t wg_server_record_event (WgServer *self, WgQuestion *question);
cudaError_t wg_server_wait_for_event (WgServer *self, WgQuestion *question);
cudaError_t wg_server_follow_event (WgServer *self, WgQuestion *question);
cudaError_t wg_server_measure_events (WgServer *self, WgQuestion *question);
/* Reports a time that was asked for too early, unless the program went on asking until it came. */
void wg_server_judge_early_time (WgServer *self, const WgQuestion *next);
