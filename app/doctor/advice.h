/* Judges the facts of a computer, and says what to do about each gap. It asks the computer nothing. */
#pragma once

#include "app/doctor/facts.h"

typedef enum {
  WG_TOPIC_DRIVER,
  WG_TOPIC_GPU,
  WG_TOPIC_NVRTC,
  WG_TOPIC_NVCC,
  WG_TOPIC_CUBLAS,
  WG_TOPIC_GL,
  WG_TOPIC_INTEROP,
  WG_TOPIC_FFMPEG,
  WG_N_TOPICS,
} WgTopic;

typedef enum {
  WG_HEALTH_GOOD,
  WG_HEALTH_ABSENT, /* and there is nothing to do about it here */
  WG_HEALTH_GAP,    /* something is lost, but kernels still run */
  WG_HEALTH_BROKEN, /* no kernel can run */
} WgHealth;

typedef struct {
  WgHealth health;
  char *finding;
  char *advice;   /* or NULL */
  char *commands; /* lines to type, which the advice leads up to; or NULL */
} WgDiagnosis;

WgDiagnosis wg_diagnose (const WgFacts *facts, WgTopic topic);
void wg_diagnosis_clear (WgDiagnosis *self);

/* A row for each topic, and a verdict. */
char *wg_advice_format (const WgFacts *facts);

/* @failure, and how to get the CUDA that is missing. */
char *wg_advice_format_missing_cuda (const char *failure, uint32_t major);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WgDiagnosis, wg_diagnosis_clear)
