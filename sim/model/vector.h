/* A KERNEL is compiled for several instruction sets, of which the loader picks the widest. */
#ifndef SIM_MODEL_VECTOR_H
#define SIM_MODEL_VECTOR_H

#include <stdlib.h> /* defines __GLIBC__ */

/* Clones need glibc's indirect functions, which are resolved before ThreadSanitizer is ready. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && !defined(PORTABLE)
#define KERNEL static __attribute__((target_clones("default", "avx2", "avx512f")))
#else
#define KERNEL static
#endif

#endif
