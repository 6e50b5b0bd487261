#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "common/report/table.h"

/* What the timings depend on: processor, load, system, compiler, flags. Take it before the run. */
Table machine_record(void);

#endif
