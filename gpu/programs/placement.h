/* When a GPU would carry out one of a program's calls. call-planner.h works that out. */
#pragma once

#include "gpu/model/timing.h"

/* What a call has the GPU do. */
typedef enum {
  WG_TASK_NONE,
  WG_TASK_KERNEL, /* also a library's */
  WG_TASK_UPLOAD,
  WG_TASK_DOWNLOAD,
  WG_TASK_DEVICE_COPY,
  WG_TASK_MEMSET,
  WG_TASK_EVENT, /* it records one, or makes its stream wait for one */
} WgGpuTask;

typedef enum {
  WG_TIME_UNKNOWN, /* it is placed as if it took none */
  WG_TIME_ESTIMATED,
  WG_TIME_MEASURED,
} WgTimeSource;

/* Times count from the program's first call, and leave out what host code does between its calls. */
typedef struct {
  WgGpuTask task;
  gboolean is_pageable; /* a copy whose end on the host is not pinned */
  uint32_t stream;      /* 0 is the default stream; the others count up as they are created */
  WgTimeSource source;  /* of the length of @gpu; where that starts is always worked out */
  WgSpan gpu;           /* only if there is a task */
  WgSpan host;          /* from the call until it returns */
  gboolean host_waits;  /* for the GPU, during that */
} WgCallPlacement;
