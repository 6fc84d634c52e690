/* Stands in for cuRAND's host API. The real library has a twin of each generator that runs on the CPU and
 * gives the same numbers. Those are copied to the device, and so are checked like any copy. */
#include "link.h"
#include "stand-in.h"

#include <dlfcn.h>
#include <stdlib.h>

/* From curand.h. */
enum {
  RANDOM_SUCCESS = 0,
  RANDOM_NOT_INITIALIZED = 101,
  RANDOM_LAUNCH_FAILURE = 201,
};

typedef struct {
  void *real;
  int is_for_host;
  cudaStream_t stream;
} Generator;

#define REAL_CALL(name, Type) ((Type) find_in_curand (name))

/* Its own calls of its functions must not come back here. */
static void *
find_in_curand (const char *name)
{
  static void *library;
  if (__atomic_load_n (&library, __ATOMIC_ACQUIRE) == NULL)
    __atomic_store_n (&library, dlopen ("libcurand.so.10", RTLD_LAZY | RTLD_DEEPBIND), __ATOMIC_RELEASE);
  void *function = library == NULL ? NULL : dlsym (library, name);
  if (function == NULL)
    wg_refuse (name, WG_REFUSAL_NO_CURAND, 0);
  return function;
}

static int
check_generator (const char *call, const Generator *generator)
{
  return wg_handle_is (generator, WG_HANDLE_GENERATOR) ||
         wg_refuse (call, WG_REFUSAL_HANDLE, 0) == cudaSuccess;
}

static int
create_generator (Generator **generator, int kind, int is_for_host)
{
  void *real = NULL;
  int status = REAL_CALL ("curandCreateGeneratorHost", int (*) (void **, int)) (&real, kind);
  if (status == RANDOM_SUCCESS) {
    *generator = wg_handle_new (WG_HANDLE_GENERATOR, sizeof **generator);
    **generator = (Generator){ real, is_for_host };
  }
  return status;
}

WG_EXPORT (int, curandCreateGenerator, (Generator * *generator, int kind))
{
  return create_generator (generator, kind, 0);
}

WG_EXPORT (int, curandCreateGeneratorHost, (Generator * *generator, int kind))
{
  return create_generator (generator, kind, 1);
}

WG_EXPORT (int, curandDestroyGenerator, (Generator * generator))
{
  if (!check_generator (__func__, generator))
    return RANDOM_NOT_INITIALIZED;
  int status = REAL_CALL (__func__, int (*) (void *)) (generator->real);
  wg_handle_free (generator);
  return status;
}

WG_EXPORT (int, curandSetStream, (Generator * generator, cudaStream_t stream))
{
  if (!check_generator (__func__, generator))
    return RANDOM_NOT_INITIALIZED;
  generator->stream = stream;
  return RANDOM_SUCCESS;
}

/* Takes @made, unless that is @numbers. */
static int
deliver (const char *call, const Generator *generator, int status, void *numbers, void *made, size_t bytes)
{
  if (made == numbers)
    return status;
  WgRowCopy copy = {
    { numbers, bytes, numbers }, { made, bytes, made }, bytes, 1, cudaMemcpyHostToDevice, 1, generator->stream
  };
  if (status == RANDOM_SUCCESS && wg_copy_rows (call, copy) != cudaSuccess)
    status = RANDOM_LAUNCH_FAILURE;
  free (made);
  return status;
}

#define UNPACK(...) __VA_ARGS__
#define ADJUSTS(name, parameters, arguments)                                                                 \
  WG_EXPORT (int, curand##name, (const Generator *generator UNPACK parameters))                              \
  {                                                                                                          \
    return check_generator (__func__, generator)                                                             \
               ? REAL_CALL (__func__, int (*) (void *UNPACK parameters)) (generator->real UNPACK arguments)  \
               : RANDOM_NOT_INITIALIZED;                                                                     \
  }
#define GENERATES(name, Number, parameters, arguments)                                                       \
  WG_EXPORT (int, curandGenerate##name,                                                                      \
             (const Generator *generator, void *numbers, size_t count UNPACK parameters))                    \
  {                                                                                                          \
    if (!check_generator (__func__, generator))                                                              \
      return RANDOM_NOT_INITIALIZED;                                                                         \
    void *made = generator->is_for_host ? numbers : wg_resize (NULL, count * sizeof (Number));               \
    int status = REAL_CALL (__func__, int (*) (void *, void *, size_t UNPACK parameters)) (                  \
        generator->real, made, count UNPACK arguments);                                                      \
    return deliver (__func__, generator, status, numbers, made, count * sizeof (Number));                    \
  }
#define TELLS(name, parameters, arguments)                                                                   \
  WG_EXPORT (int, curandGet##name, parameters)                                                               \
  {                                                                                                          \
    return REAL_CALL (__func__, int (*) (UNPACK parameters)) arguments;                                      \
  }

/* clang-format off */
ADJUSTS (SetPseudoRandomGeneratorSeed, (, unsigned long long seed), (, seed))
ADJUSTS (SetGeneratorOffset, (, unsigned long long offset), (, offset))
ADJUSTS (SetGeneratorOrdering, (, int order), (, order))
ADJUSTS (SetQuasiRandomGeneratorDimensions, (, unsigned count), (, count))
ADJUSTS (GenerateSeeds, (), ())

GENERATES (, unsigned, (), ())
GENERATES (LongLong, unsigned long long, (), ())
GENERATES (Uniform, float, (), ())
GENERATES (UniformDouble, double, (), ())
GENERATES (Normal, float, (, float mean, float deviation), (, mean, deviation))
GENERATES (NormalDouble, double, (, double mean, double deviation), (, mean, deviation))
GENERATES (LogNormal, float, (, float mean, float deviation), (, mean, deviation))
GENERATES (LogNormalDouble, double, (, double mean, double deviation), (, mean, deviation))
GENERATES (Poisson, unsigned, (, double mean), (, mean))

TELLS (Version, (int *version), (version))
TELLS (Property, (int property, int *value), (property, value))
TELLS (DirectionVectors32, (void **vectors, int set), (vectors, set))
TELLS (DirectionVectors64, (void **vectors, int set), (vectors, set))
TELLS (ScrambleConstants32, (void **constants), (constants))
TELLS (ScrambleConstants64, (void **constants), (constants))
