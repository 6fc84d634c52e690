// Locks that are tested by one access and taken by another, so that two threads can both find them free.
#include "scenario.cuh"

__device__ void add_one(int *total) {
  __threadfence();
  *total += 1;
  __threadfence();
}

__global__ void poll_then_exchange(int *lock, int *total) {
  while (*(volatile int *)lock) {}
  atomicExch(lock, 1);
  add_one(total);
  atomicExch(lock, 0);
}

__global__ void add_nothing_then_add(int *lock, int *total) {
  while (atomicAdd(lock, 0)) {}
  atomicAdd(lock, 1);
  add_one(total);
  atomicSub(lock, 1);
}

__global__ void poll_then_swap(int *lock, int *total) {
  do {
    while (*(volatile int *)lock) {}
  } while (atomicExch(lock, 1));
  add_one(total);
  atomicExch(lock, 0);
}

__global__ void swap_the_wrong_way(int *lock, int *total) {
  while (atomicCAS(lock, 1, 0) != 0) {}
  add_one(total);
  atomicExch(lock, 0);
}

__global__ void try_until_done(volatile int *lock, int *total) {
  for (bool done = false; !done;)
    if (*lock == 0) {
      atomicExch((int *)lock, 1);
      add_one(total);
      atomicExch((int *)lock, 0);
      done = true;
    }
}

__global__ void store_the_owner(volatile int *lock, int *total) {
  while (*lock != 0) {}
  *lock = blockIdx.x + 1;
  add_one(total);
  *lock = 0;
}

__global__ void hand_over(int *state, int *total) {
  if (blockIdx.x == 1) {
    add_one(total);
    atomicExch(state, 1);
    return;
  }
  while (atomicAdd(state, 0) != 1) {}
  atomicExch(state, 2);
  add_one(total);
  atomicExch(state, 0);
}

SCENARIO(ignore_what_the_exchange_found) {
  poll_then_exchange<<<8, 1>>>(cleared<int>(1), cleared<int>(1)); // anywhere, global-race: both can find the lock free
}

SCENARIO(ignore_what_the_addition_found) {
  add_nothing_then_add<<<8, 1>>>(cleared<int>(1), cleared<int>(1)); // anywhere, global-race: both can find the lock free
}

SCENARIO(test_inside_the_loop) {
  try_until_done<<<8, 1>>>(cleared<int>(1), cleared<int>(1)); // anywhere, global-race: both can find the lock free
}

SCENARIO(name_the_owner) {
  store_the_owner<<<8, 1>>>(cleared<int>(1), cleared<int>(1)); // anywhere, global-race: both can find the lock free
}

SCENARIO(never_take_it) {
  swap_the_wrong_way<<<8, 1>>>(cleared<int>(1), cleared<int>(1)); // anywhere, global-race: total[0]
}

SCENARIO(test_what_the_exchange_found) { // prints: 8
  int *total = cleared<int>(1);
  poll_then_swap<<<8, 1>>>(cleared<int>(1), total);
  printf("%d\n", fetch(total));
}

SCENARIO(let_one_thread_take_it) { // prints: 2
  int *total = cleared<int>(1);
  hand_over<<<2, 1>>>(cleared<int>(1), total);
  printf("%d\n", fetch(total));
}
