/* The members of a results file, as tables that its writer and its reader share. */
#pragma once

#include "gpu/model/estimate.h"
#include "gpu/model/report.h"

#define WG_RESULTS_FORMAT 1

typedef enum {
  WG_MEMBER_TEXT, /* left out if NULL */
  WG_MEMBER_NAME, /* the same, but interned */
  WG_MEMBER_FLAG,
  WG_MEMBER_MARK, /* a flag that is left out if false */
  WG_MEMBER_U32,
  WG_MEMBER_U64,
  WG_MEMBER_I64,
  WG_MEMBER_REAL,
  WG_MEMBER_DIM3,
  WG_MEMBER_INDEX,  /* a uint32_t, left out if it is UINT32_MAX */
  WG_MEMBER_CHOICE, /* an enum, by its name */
  WG_MEMBER_OBJECT,
  WG_MEMBER_SPARSE_OBJECT, /* its members are left out where they are 0 */
  WG_MEMBER_LIST,          /* a GArray of objects */
  /* Each of the rest serves one member. */
  WG_MEMBER_OUTPUT,
  WG_MEMBER_OPTIONS,
  WG_MEMBER_CONSTANTS,
  WG_MEMBER_FINDINGS,
  WG_MEMBER_SAMPLES,
  WG_MEMBER_TIMING,
  WG_MEMBER_ESTIMATE, /* left out if NULL */
} WgMemberKind;

/* A table ends in an entry without a name. */
typedef struct WgMember WgMember;
struct WgMember {
  const char *name;
  WgMemberKind kind;
  size_t offset;
  const WgMember *members;
  const char *const *choices;
};

extern const WgMember wg_report_members[];
extern const WgMember wg_location_members[];
/* But for its kind, severity, lines and locations. */
extern const WgMember wg_finding_members[];
/* But for its method. */
extern const WgMember wg_timing_members[];
extern const WgMember wg_estimate_members[];
