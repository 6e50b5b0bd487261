/* What a retry client can do. A target is one file with one of these, and one row in target.c. */
#ifndef SIM_TARGETS_DESCRIPTOR_H
#define SIM_TARGETS_DESCRIPTOR_H

#include "sim/model/policy.h"

enum { MOST_METHODS = 256 };

/* Which calls may be repeated, although they may have been carried out. Zeroed, none. */
typedef struct {
    bool is_idempotent;                /* all of them */
    const char *methods[MOST_METHODS]; /* gRPC's, as SERVICE/METHOD or SERVICE */
    size_t method_count;
} Safety;

/*
 * The two times are in seconds, and 0 for none. They become the client's timeouts if it has any.
 * The policy's own timeout= and max-time= are stricter: a client that cannot keep to them refuses.
 */
typedef struct {
    fibretry_policy policy;
    double attempt_time; /* the longest that one attempt takes */
    double max_time;     /* that the policy's worst case must fit */
    Safety safety;
    bool may_need_newest; /* version of the client; advice does not assume that */
} Export;

/* What happens to jitter that reaches the cap. */
typedef enum {
    CAP_AS_OURS,    /* whichever the spec says */
    CAP_IS_PASSED,  /* as with overshoot=yes */
    CAP_CUTS_JITTER /* delays bunch there, which none of our policies does */
} CapRule;

/* What a template is filled with: see writing.h. */
typedef GHashTable Fields;

#define BIT(value) (1U << (value))

typedef struct {
    const char *name;
    const char *file_name; /* for its settings, and of their template in templates/ */
    const char *comment;   /* what starts one; NULL if the format has none */
    const char *no_limit;  /* its word for that; NULL if the retries must be a number */

    /* Set if it would repeat any call, and cannot be told to spare a POST: why, and the remedy. */
    const char *hazard;
    bool takes_methods;

    unsigned families, jitters;       /* a BIT for each that it can run */
    double only_factor, only_percent; /* 0 for any */
    CapRule cap_rule;
    int64_t unit_ns; /* its durations are whole multiples of this, and not 0; or 0 for anything */
    int64_t older_unit_ns; /* of the base, in versions that are still common; 0 if it is the same */
    double longest;        /* delay, in seconds; 0 for any */
    uint64_t most_retries; /* 0 for any number */
    bool has_deadline, lacks_timeout, lacks_max_time, has_breaker;
    double shortest_timeout, longest_timeout; /* in seconds, of either kind; 0 for any */
    fibretry_budget_rule budget;

    /* Changes what the fields above cannot describe, and says what, or returns NULL. Optional. */
    const char *(*adapt)(fibretry_policy *policy);

    /* Adds the fields that only its template has, for a policy that it can run. Optional. */
    void (*fill)(Fields *fields, const Export *export);
} Target;

#endif
