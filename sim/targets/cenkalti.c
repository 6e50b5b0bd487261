/*
 * cenkalti/backoff, for Go. The delays and limits are a BackOff of our own, which can run any
 * schedule and serves every version. They differ only in how Retry is called.
 */
#include "sim/targets/writing.h"

static const Language GO = {
    .min = "math.Min", .pow = "math.Pow", .list = "[]float64{", .list_end = "}[int"};

const Target CENKALTI = {
    .name = "cenkalti",
    .file_name = "retry_policy.go",
    .comment = "//",
    .no_limit = "never",
    .language = &GO,
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
};

const Target CENKALTI_V5 = {
    .name = "cenkalti-v5",
    .file_name = "retry_policy.go",
    .comment = "//",
    .no_limit = "never",
    .language = &GO,
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
};
