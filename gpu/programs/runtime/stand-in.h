/* Lets the runtime stand in for a function of a library, for the program and its libraries alike. */
#pragma once

#define WG_STAND_IN(Result, name, parameters)                                                                \
  Result stand_in_##name parameters __asm__(#name);                                                          \
  Result stand_in_##name parameters

/* Defines a function of a library whose header we do without. */
#define WG_EXPORT(Result, name, parameters)                                                                  \
  Result name parameters;                                                                                    \
  Result name parameters
