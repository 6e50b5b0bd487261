/* Fitted growth beside theory, and the crossovers: growth.csv, crossovers.csv and their sections.
 */
#ifndef BENCH_REPORT_SCALING_H
#define BENCH_REPORT_SCALING_H

#include "bench/suite.h"

void scaling_present(const Suites *suites, const Timings *timings, Output *output);

#endif
