/*
 * tenacity, for Python. It counts calls, and its own stop_after_delay overruns by a wait. Python
 * cannot interrupt a function, so that is told how long it has, as in fibretry_call.
 */
#include "sim/targets/writing.h"

const Target TENACITY = {
    .name = "tenacity",
    .file_name = "retry_policy.py",
    .comment = "#",
    .no_limit = "math.inf",
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
};
