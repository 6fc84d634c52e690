/* Finds which block of the heap, or which frame of the stack, a host pointer lies in. For the former it
 * stands in for malloc, which new and std::vector come through too. */
#include "link.h"
#include "stand-in.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

/* A program that makes millions of small objects does not copy them one by one, and must not be slowed. */
#define MAX_BLOCKS 8192
#define MAX_SMALL_BLOCKS 2048
#define SMALL_BLOCK_BYTES 1024
#define LARGEST_STACK_BYTES (1U << 30)

void *libc_malloc (size_t bytes) __asm__("__libc_malloc");
void *libc_calloc (size_t count, size_t bytes) __asm__("__libc_calloc");
void *libc_realloc (void *start, size_t bytes) __asm__("__libc_realloc");
void *libc_memalign (size_t alignment, size_t bytes) __asm__("__libc_memalign");
void libc_free (void *start) __asm__("__libc_free");

typedef struct {
  uint64_t start;
  uint64_t bytes : 63;
  uint64_t has_own_pages : 1;
} Block;

static Block blocks[MAX_BLOCKS]; /* ascending */
static size_t n_blocks;
static int is_tracking;
/* Registered memory can be watched only on pages that it has to itself. So in a program that registers any,
 * blocks get pages of their own. */
static int separates_blocks;
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

static void
lock_heap (void)
{
  pthread_mutex_lock (&heap_lock);
}

static void
unlock_heap (void)
{
  pthread_mutex_unlock (&heap_lock);
}

static void
move_blocks (size_t to, size_t from)
{
  memmove (&blocks[to], &blocks[from], (n_blocks - from) * sizeof *blocks);
}

void
wg_track_heap (int gives_own_pages)
{
  separates_blocks = gives_own_pages;
  /* The first memmove looks the real one up, which may allocate, and so must not happen under the lock. */
  move_blocks (0, 0);
  pthread_atfork (lock_heap, unlock_heap, unlock_heap);
  is_tracking = 1;
}

/* The number of blocks that start at or before @address. */
static size_t
count_blocks_up_to (uint64_t address)
{
  size_t low = 0;
  for (size_t high = n_blocks; low < high;) {
    size_t middle = (low + high) / 2;
    if (blocks[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static int
has_room_for (size_t bytes)
{
  size_t count = __atomic_load_n (&n_blocks, __ATOMIC_RELAXED);
  return is_tracking && count < (bytes < SMALL_BLOCK_BYTES ? MAX_SMALL_BLOCKS : MAX_BLOCKS);
}

static void *
remember (void *start, size_t bytes, int has_own_pages)
{
  if (start == NULL || !has_room_for (bytes))
    return start;
  lock_heap ();
  if (n_blocks < MAX_BLOCKS) {
    size_t index = count_blocks_up_to ((uint64_t) start);
    move_blocks (index + 1, index);
    blocks[index] = (Block){ (uint64_t) start, bytes, has_own_pages != 0 };
    n_blocks++;
  }
  unlock_heap ();
  return start;
}

static void
forget (const void *start)
{
  if (start == NULL || !is_tracking)
    return;
  lock_heap ();
  size_t index = count_blocks_up_to ((uint64_t) start);
  if (index > 0 && blocks[index - 1].start == (uint64_t) start) {
    move_blocks (index - 1, index);
    n_blocks--;
  }
  unlock_heap ();
}

static int
wants_own_pages (size_t bytes)
{
  return separates_blocks && bytes < SIZE_MAX / 2 && has_room_for (bytes);
}

static void *
allocate_block (size_t alignment, size_t bytes)
{
  if (!wants_own_pages (bytes))
    return remember (alignment == 0 ? libc_malloc (bytes) : libc_memalign (alignment, bytes), bytes, 0);
  size_t page_bytes = (size_t) getpagesize ();
  size_t whole_bytes = (bytes + page_bytes - 1) / page_bytes * page_bytes;
  return remember (libc_memalign (alignment > page_bytes ? alignment : page_bytes, whole_bytes), bytes, 1);
}

WG_STAND_IN (void *, malloc, (size_t bytes))
{
  return allocate_block (0, bytes);
}

WG_STAND_IN (void *, memalign, (size_t alignment, size_t bytes))
{
  return allocate_block (alignment, bytes);
}

WG_STAND_IN (void *, aligned_alloc, (size_t alignment, size_t bytes))
{
  return allocate_block (alignment, bytes);
}

WG_STAND_IN (int, posix_memalign, (void **result, size_t alignment, size_t bytes))
{
  if (alignment < sizeof (void *) || (alignment & (alignment - 1)) != 0)
    return EINVAL;
  void *start = allocate_block (alignment, bytes);
  if (start == NULL)
    return ENOMEM;
  *result = start;
  return 0;
}

WG_STAND_IN (void *, calloc, (size_t count, size_t item_bytes))
{
  size_t bytes = 0;
  if (__builtin_mul_overflow (count, item_bytes, &bytes) || !wants_own_pages (bytes))
    return remember (libc_calloc (count, item_bytes), bytes, 0);
  void *start = allocate_block (0, bytes);
  return start == NULL ? NULL : memset (start, 0, bytes);
}

WG_STAND_IN (void *, realloc, (void *start, size_t bytes))
{
  forget (start);
  return remember (libc_realloc (start, bytes), bytes, 0);
}

WG_STAND_IN (void, free, (void *start))
{
  forget (start);
  libc_free (start);
}

/* The block that @address lies in or just after; its start is 0 if there is none. */
static Block
find_block (uint64_t address)
{
  lock_heap ();
  size_t index = count_blocks_up_to (address);
  Block block = index > 0 ? blocks[index - 1] : (Block){ 0 };
  unlock_heap ();
  return address - block.start <= block.bytes ? block : (Block){ 0 };
}

int
wg_ends_own_pages (uint64_t end)
{
  Block block = find_block (end - 1);
  return block.has_own_pages && block.start + block.bytes == end;
}

/* Each frame tells where the one that it called has its base. */
static _Unwind_Reason_Code
look_at_frame (struct _Unwind_Context *frame, void *data)
{
  WgHostPlace *place = data;
  if (_Unwind_GetCFA (frame) > place->address) {
    place->frame_base = _Unwind_GetCFA (frame);
    return _URC_END_OF_STACK;
  }
  place->frame_code = _Unwind_GetIP (frame) - 1;
  return _URC_NO_REASON;
}

WgHostPlace
wg_find_place (const void *pointer)
{
  Block block = find_block ((uint64_t) pointer);
  WgHostPlace place = { (uint64_t) pointer, block.start, block.bytes };
  if (block.start == 0 && place.address - (uint64_t) &place < LARGEST_STACK_BYTES)
    _Unwind_Backtrace (look_at_frame, &place);
  return place;
}
