/* Times a suite: each contender at each of its sizes, all interleaved. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "bench/suite.h"

/* Appends the suite's rows to `timings`. Fails if any timed answer is wrong. */
bool run_suite(const Suite *suite, bool quick, Timings *timings, Error *error);

#endif
