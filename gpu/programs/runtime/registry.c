/* What nvcc's own host code calls to register kernels and variables, and for <<< >>>. */
#include "link.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NESTED_LAUNCHES 16
/* Of the wrapper that stands for all of a program's relocatable files. */
#define LINKED_VERSION 2

typedef struct {
  int magic;
  int version;
  const void *data;
} FatBinaryWrapper;

/* A kernel or a variable, by the address that stands for it on the host. */
typedef struct Entity Entity;
struct Entity {
  const void *host;
  char *name;
  Entity *next;
};

static Entity *entities;
/* An argument of one launch may be a call that makes another. */
static __thread WgConfiguration configurations[MAX_NESTED_LAUNCHES];
static __thread unsigned n_configurations;

/* nvcc chose these names, and declares them for C++ only. */
void **register_binary (void *binary) __asm__("__cudaRegisterFatBinary");
void end_binary (void **handle) __asm__("__cudaRegisterFatBinaryEnd");
void unregister_binary (void **handle) __asm__("__cudaUnregisterFatBinary");
char init_module (void **handle) __asm__("__cudaInitModule");
void register_kernel (void **handle, const void *host, char *device,
                      const char *name) __asm__("__cudaRegisterFunction");
void register_variable (void **handle, const void *host, char *device,
                        const char *name) __asm__("__cudaRegisterVar");
void register_managed (void **handle, void **host, char *device,
                       const char *name) __asm__("__cudaRegisterManagedVar");
unsigned push_configuration (dim3 grid, dim3 block, size_t shared_bytes,
                             cudaStream_t stream) __asm__("__cudaPushCallConfiguration");
cudaError_t pop_configuration (dim3 *grid, dim3 *block, size_t *shared_bytes,
                               cudaStream_t *stream) __asm__("__cudaPopCallConfiguration");
cudaError_t get_kernel (const void **kernel, const void *host) __asm__("__cudaGetKernel");

const char *
wg_find_name (const void *host)
{
  const Entity *entity = __atomic_load_n (&entities, __ATOMIC_ACQUIRE);
  while (entity != NULL && entity->host != host)
    entity = entity->next;
  return entity == NULL ? NULL : entity->name;
}

static char *
qualify (void **handle, const char *name)
{
  char *qualified = NULL;
  if (asprintf (&qualified, "%" PRIu64 ":%s", *(const uint64_t *) handle, name) < 0)
    wg_give_up (WG_SAY_NO_MEMORY);
  return qualified;
}

/* Takes @name. */
static void
add_entity (const void *host, char *name)
{
  Entity *entity = wg_resize (NULL, sizeof *entity);
  wg_lock ();
  *entity = (Entity){ host, name, entities };
  __atomic_store_n (&entities, entity, __ATOMIC_RELEASE);
  wg_unlock ();
}

WgConfiguration *
wg_get_configuration (void)
{
  return &configurations[n_configurations % MAX_NESTED_LAUNCHES];
}

/* Warpglass has the device code from the build already, and only needs to know which file's this is. */
void **
register_binary (void *binary)
{
  const FatBinaryWrapper *wrapper = binary;
  uint64_t *fingerprint = wg_resize (NULL, sizeof *fingerprint);
  *fingerprint = wrapper->version == LINKED_VERSION ? 0 : wg_fingerprint (wrapper->data);
  return (void **) fingerprint;
}

void
end_binary (void **handle)
{
}

void
unregister_binary (void **handle)
{
  free (handle);
}

char
init_module (void **handle)
{
  return 1;
}

void
register_kernel (void **handle, const void *host, char *device, const char *name)
{
  add_entity (host, qualify (handle, name));
}

void
register_variable (void **handle, const void *host, char *device, const char *name)
{
  add_entity (host, qualify (handle, name));
}

void
register_managed (void **handle, void **host, char *device, const char *name)
{
  char *qualified = qualify (handle, name);
  WgMessage message = { { WG_REQUEST_SYMBOL, .numbers = { 1 }, .n_bytes = strlen (qualified) }, qualified };
  if (wg_ask (NULL, &message) == cudaSuccess)
    *host = (void *) message.reply.numbers[0];
  add_entity (*host, qualified);
}

cudaError_t
wg_find_symbol (const char *call, const void *symbol, char **address, size_t *bytes)
{
  const char *name = wg_find_name (symbol);
  if (name == NULL)
    return wg_refuse (call, WG_REFUSAL_SYMBOL, 0);
  WgMessage message = { { WG_REQUEST_SYMBOL, .n_bytes = strlen (name) }, name };
  if (wg_ask (NULL, &message) != cudaSuccess)
    return wg_refuse (call, WG_REFUSAL_SYMBOL, 0);
  *address = (char *) message.reply.numbers[0];
  *bytes = message.reply.numbers[1];
  return cudaSuccess;
}

unsigned
push_configuration (dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
  WgConfiguration *configuration = &configurations[n_configurations++ % MAX_NESTED_LAUNCHES];
  *configuration = (WgConfiguration){ grid, block, shared_bytes, stream };
  wg_find_frames (configuration->frames);
  return 0;
}

cudaError_t
pop_configuration (dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream)
{
  if (n_configurations == 0)
    return wg_refuse ("cudaLaunchKernel", WG_REFUSAL_CONFIGURATION, 0);
  const WgConfiguration *configuration = &configurations[--n_configurations % MAX_NESTED_LAUNCHES];
  *grid = configuration->grid;
  *block = configuration->block;
  *shared_bytes = configuration->shared_bytes;
  *stream = configuration->stream;
  return cudaSuccess;
}

cudaError_t
get_kernel (const void **kernel, const void *host)
{
  *kernel = host;
  return cudaSuccess;
}
