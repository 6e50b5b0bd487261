/*
 * cenkalti/backoff, for Go. The delays and limits are a BackOff of our own, which can run any
 * schedule and serves every version. They differ only in how Retry is called.
 */
#include "sim/targets/writing.h"

#define GO_PACKAGE                                                                                 \
    .file_name = "retry_policy.go", .comment = "//", .no_limit = "never", .families = ~0U,         \
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED), .has_deadline = true

const Target CENKALTI = {.name = "cenkalti", GO_PACKAGE};
const Target CENKALTI_V5 = {.name = "cenkalti-v5", GO_PACKAGE};
