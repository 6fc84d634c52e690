/* Handles the program's faults. Warpglass protects the pages on which it wants to see what host code does, so
 * a fault there is passed on to it, and the program carries on. Any other is a crash, which is reported. */
#include "link.h"

#include <errno.h>
#include <link.h> /* NOLINT(readability-duplicate-include): the system's, not ours */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define SIGNAL_STACK_BYTES 131072

__thread sigjmp_buf *wg_recovery;
static __thread WgHostUse *current_use;
static __thread int is_handling;
/* Every page that has ever been protected lies between these. */
static uint64_t lowest_watched = UINT64_MAX;
static uint64_t highest_watched;
static uint64_t n_protections;

void
wg_protect (uint64_t address, uint64_t bytes, int protection)
{
  if (address < lowest_watched)
    __atomic_store_n (&lowest_watched, address, __ATOMIC_RELAXED);
  if (address + bytes > highest_watched)
    __atomic_store_n (&highest_watched, address + bytes, __ATOMIC_RELAXED);
  n_protections++;
  wg_forget_steps (address, address + bytes);
  mprotect ((void *) address, bytes, protection);
}

static int
may_be_watched (uint64_t address, uint64_t bytes)
{
  return address < __atomic_load_n (&highest_watched, __ATOMIC_RELAXED) &&
         address + bytes > __atomic_load_n (&lowest_watched, __ATOMIC_RELAXED);
}

static uint64_t program_start;
static uint64_t program_end;

/* The first object is the program itself. */
static int
find_own_code (struct dl_phdr_info *object, size_t bytes, void *unused)
{
  for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
    if (part->p_type == PT_LOAD && (part->p_flags & PF_X)) {
      program_start = object->dlpi_addr + part->p_vaddr;
      program_end = program_start + part->p_memsz;
    }
  }
  return 1;
}

static int
is_own_code (uint64_t code)
{
  return code >= program_start && code < program_end;
}

static const WgHostRange *
find_range (uint64_t address)
{
  for (int i = 0; current_use != NULL && i < 2; i++) {
    if (address - (uint64_t) current_use->ranges[i].start < current_use->ranges[i].bytes)
      return &current_use->ranges[i];
  }
  return NULL;
}

/* The program's line is looked for from the instruction that faulted. Frames hold the address after a call.
 */
static void
find_faulting_frames (uint64_t *frames, const void *context)
{
  wg_find_frames (frames);
  for (int i = 0; i < WG_REQUEST_FRAMES && frames[i] != 0; i++)
    frames[i] += frames[i] == wg_context_get_code (context);
}

static WgTouchAnswer
ask_about_touch (const void *context, uint64_t address, int writes, int may_step)
{
  uint64_t code = wg_context_get_code (context);
  const WgHostRange *range = find_range (address);
  WgMessage message = { { WG_REQUEST_TOUCH } };
  uint64_t *numbers = message.request.numbers;
  numbers[WG_TOUCH_ADDRESS] = address;
  numbers[WG_TOUCH_START] = range != NULL ? (uint64_t) range->start : address;
  numbers[WG_TOUCH_BYTES] = range != NULL ? range->bytes : 1;
  numbers[WG_TOUCH_WRITES] = (uint64_t) (writes || (range != NULL && range->writes));
  numbers[WG_TOUCH_SOURCE] = range != NULL        ? current_use->source
                             : is_own_code (code) ? WG_TOUCH_BY_PROGRAM
                                                  : WG_TOUCH_BY_LIBRARY;
  /* A library may go on to a system call, as puts does after it has measured its text. */
  numbers[WG_TOUCH_CAN_RECLOSE] =
      (uint64_t) (range != NULL ? wg_is_one_thread () : is_own_code (code) && may_step && wg_can_step ());
  numbers[WG_TOUCH_IS_ONE_THREAD] = (uint64_t) wg_is_one_thread ();
  numbers[WG_TOUCH_N_STEPS] = wg_take_step_count ();
  find_faulting_frames (message.request.frames, context);
  wg_ask (NULL, &message);

  const uint64_t *answer = message.reply.numbers;
  if (answer[0] == WG_TOUCH_STEP)
    wg_allow_steps (answer[1], answer[2], writes, (int) answer[3]);
  if (answer[0] == WG_TOUCH_LENT)
    current_use->has_borrowed = 1;
  return (WgTouchAnswer) answer[0];
}

/* Not every system says whether a fault was a write. It is first let through as a read, and if the same
 * instruction then faults again at the same place, it was one. */
static int
let_through (void *context, uint64_t address)
{
  static __thread uint64_t last_code, last_address, last_n_protections;
  static __thread int was_stepped;
  uint64_t code = wg_context_get_code (context);

  wg_lock ();
  int repeats = code == last_code && address == last_address && n_protections == last_n_protections &&
                was_stepped == wg_is_stepping ();
  int writes = wg_context_is_write (context) || repeats;
  int is_worn_out = 0;
  WgTouchAnswer answer = WG_TOUCH_STEP;
  if (!is_own_code (code) || find_range (address) != NULL ||
      !wg_step (context, address, writes, &is_worn_out)) {
    answer = ask_about_touch (context, address, writes, !is_worn_out);
    if (answer == WG_TOUCH_STEP)
      wg_step (context, address, writes, &is_worn_out);
  }
  last_code = code;
  last_address = address;
  last_n_protections = n_protections;
  was_stepped = wg_is_stepping ();
  wg_unlock ();
  /* Another thread may just have ended the watching of that page, so a fault is tried twice. */
  return answer != WG_TOUCH_NOT_OURS || !repeats;
}

static void
report_crash (int number, const siginfo_t *details, const void *context)
{
  wg_set_handler (number, NULL);
  if (!is_handling && !wg_is_asking () && wg_try_lock ()) {
    WgMessage message = { { WG_REQUEST_CRASH, .numbers = { (uint64_t) details->si_addr } } };
    find_faulting_frames (message.request.frames, context);
    wg_ask (NULL, &message);
  }
  raise (number);
}

static void
on_fault (int number, siginfo_t *details, void *context)
{
  uint64_t address = (uint64_t) details->si_addr;
  int is_fault = number != SIGFPE && details->si_code > 0;
  /* To jump into data faults at the instruction's own address, however the page is opened. */
  int is_access = is_fault && number == SIGSEGV && address != wg_context_get_code (context);
  if (is_access && !is_handling && !wg_is_asking () && may_be_watched (address, 1)) {
    int saved_errno = errno;
    is_handling = 1;
    int goes_on = let_through (context, address);
    is_handling = 0;
    errno = saved_errno;
    if (goes_on)
      return;
  }
  if (is_fault && wg_recovery != NULL)
    siglongjmp (*wg_recovery, 1);
  report_crash (number, details, context);
}

void
wg_catch_faults (void)
{
  static char stack[SIGNAL_STACK_BYTES];
  uint64_t frames[WG_REQUEST_FRAMES];
  dl_iterate_phdr (find_own_code, NULL);
  /* The first use loads a library, which a handler must not. */
  wg_find_frames (frames);
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  wg_set_handler (SIGSEGV, on_fault);
  wg_set_handler (SIGBUS, on_fault);
  wg_set_handler (SIGFPE, on_fault);
  wg_set_up_stepping ();
  /* A child could not ask, as the line is its parent's. */
  pthread_atfork (wg_stop_watching, NULL, NULL);
}

void
wg_stop_watching (void)
{
  static int has_stopped;
  if (wg_shared_head != NULL && !wg_is_asking () && !__atomic_exchange_n (&has_stopped, 1, __ATOMIC_RELAXED))
    wg_ask (NULL, &(WgMessage){ { WG_REQUEST_STOP_WATCHING } });
}

void
wg_begin_use (WgHostUse *use)
{
  use->outer = current_use;
  current_use = use;
}

void
wg_open_pages (WgHostUse *use, WgHostRange range)
{
  if (!may_be_watched ((uint64_t) range.start, range.bytes))
    return;
  use->ranges[0] = range;
  sigjmp_buf recovery;
  sigjmp_buf *outer = wg_recovery;
  if (sigsetjmp (recovery, 0) == 0) {
    wg_recovery = &recovery;
    uint64_t page_bytes = (uint64_t) getpagesize ();
    uint64_t start = (uint64_t) range.start;
    for (uint64_t at = start; at - start < range.bytes; at += page_bytes - at % page_bytes) {
      if (range.writes)
        __atomic_fetch_or ((volatile char *) at, 0, __ATOMIC_RELAXED);
      else
        (void) *(const volatile char *) at;
    }
  }
  wg_recovery = outer;
}

void
wg_end_use (WgHostUse *use)
{
  current_use = use->outer;
  if (use->has_borrowed)
    wg_note (NULL);
}
