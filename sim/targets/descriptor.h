/* What a retry client can do. A target is one file with one of these, and one row in target.c. */
#ifndef SIM_TARGETS_DESCRIPTOR_H
#define SIM_TARGETS_DESCRIPTOR_H

#include "sim/model/policy.h"

typedef struct {
    fibretry_policy policy;
    double attempt_time,
        max_time; /* timeouts in seconds, for one attempt and for all; 0 for none */
} Export;

/* What happens to jitter that reaches the cap. */
typedef enum {
    CAP_AS_OURS,    /* whichever the spec says */
    CAP_IS_PASSED,  /* as with overshoot=yes */
    CAP_CUTS_JITTER /* delays bunch there, which none of our policies does */
} CapRule;

#define BIT(value) (1U << (value))

typedef struct {
    const char *name;
    const char *checked; /* how we know that it behaves so */

    unsigned families, jitters;       /* a BIT for each that it can run */
    double only_factor, only_percent; /* 0 for any */
    CapRule cap_rule;
    int64_t unit_ns; /* base and cap are whole multiples of this, and not 0; or 0 for anything */
    double longest;  /* delay, in seconds; 0 for any */
    uint64_t most_retries; /* 0 for any number */
    bool has_deadline;

    /* May be NULL. Changes what the fields above cannot describe, and says what; or returns NULL.
     */
    const char *(*adapt)(fibretry_policy *policy);

    /* For a policy that it can run. Remarks are sentences, one a line. */
    void (*write)(const Export *export, GString *out, GString *remarks);
} Target;

#endif
