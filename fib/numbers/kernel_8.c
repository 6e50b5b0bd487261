/* The product on vectors of eight doubles: AVX-512. */
#include "kernel.h"

#if FIB_HAS_TRANSFORM && defined(__x86_64__)
#define FIB_LANES 8
#include "convolution.h"

const FibKernel fib_kernel_8 = {prepare, multiply};
#else
const FibKernel fib_kernel_8 = {NULL, NULL}; /* never chosen */
#endif
