/* The product on vectors of four doubles: AVX2 with FMA, or 64-bit Arm. */
#include "kernel.h"

#if FIB_HAS_TRANSFORM
#define FIB_LANES 4
#include "convolution.h"

const FibKernel fib_kernel_4 = {prepare, multiply};
#else
const FibKernel fib_kernel_4 = {NULL, NULL}; /* never chosen */
#endif
