/*
 * libfibretry: retry policies, and a timer that says when to retry.
 *
 * It needs only POSIX libc, allocates nothing and has no global state. Times are nanoseconds in an
 * int64_t, and saturate at INT64_MAX (292 years) instead of overflowing. Retries count from 1; the
 * first call is not a retry. Pointers must not be NULL unless a comment allows it.
 *
 * Threads: any number may read one policy, or use one budget or breaker. A backoff, a request or a
 * notifier belongs to one thread at a time.
 */
#ifndef FIBRETRY_H
#define FIBRETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define FIBRETRY_API __attribute__((visibility("default")))
#else
#define FIBRETRY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FIBRETRY_MILLISECOND INT64_C(1000000)
#define FIBRETRY_SECOND INT64_C(1000000000)

/* As a cap, a deadline or a time limit: none. */
#define FIBRETRY_NEVER INT64_MAX

/* As a number of retries: no limit. */
#define FIBRETRY_UNLIMITED UINT64_MAX

/* What the fibretry command and fibretry_call() run when they are given no policy. */
#define FIBRETRY_DEFAULT_SPEC "fibonacci:jitter=equal,retries=10"

typedef enum fibretry_status {
    FIBRETRY_OK,
    FIBRETRY_INVALID, /* a bad spec, policy or argument */
    FIBRETRY_NO_ROOM  /* a list has more delays than the storage given for it */
} fibretry_status;

/* One line that names the value, the cause and the remedy. NULL is accepted in its place. */
typedef struct fibretry_error {
    char message[256];
} fibretry_error;

/* ---- Policies ------------------------------------------------------------------------------- */

/* The nominal delay d before retry k is min(cap, g(k)), where g(k) is: */
typedef enum fibretry_family {
    FIBRETRY_FIXED,       /* base */
    FIBRETRY_LINEAR,      /* base * k */
    FIBRETRY_EXPONENTIAL, /* base * factor^(k - 1) */
    FIBRETRY_FIBONACCI,   /* base * F(k + start - 1) */
    FIBRETRY_LIST         /* delays_ns[k - 1]; the last one repeats */
} fibretry_family;

/* The actual delay is: */
typedef enum fibretry_jitter {
    FIBRETRY_JITTER_NONE,         /* d */
    FIBRETRY_JITTER_FULL,         /* uniform on [0, d] */
    FIBRETRY_JITTER_EQUAL,        /* uniform on [d/2, d] */
    FIBRETRY_JITTER_PERCENT,      /* uniform on [d(1 - P), min(cap, d(1 + P))] */
    FIBRETRY_JITTER_DECORRELATED, /* min(cap, uniform on [base, 3 * previous]), for any family */
    FIBRETRY_JITTER_ONCE          /* uniform on [0, d] for the first retry, and d after that */
} fibretry_jitter;

/* A budget starts with `burst` tokens and holds no more. A retry that it cannot pay is refused. */
typedef enum fibretry_budget_rule {
    FIBRETRY_BUDGET_NONE,
    FIBRETRY_BUDGET_PERCENT, /* a request adds budget_percent / 100, and a retry takes 1 */
    FIBRETRY_BUDGET_GRPC,    /* a failure takes 1, a success adds token_ratio; retry if over half */
    FIBRETRY_BUDGET_AWS, /* a retry takes 5, or 10 after a timeout; a success returns it, or 1 */
    FIBRETRY_BUDGET_AWS_2026 /* the same, but a retry takes 14, or 5 after throttling */
} fibretry_budget_rule;

enum { FIBRETRY_LONGEST_WINDOW = 1024 }; /* of a breaker, in attempts */

typedef struct fibretry_budget fibretry_budget;
typedef struct fibretry_breaker fibretry_breaker;

/* Start from fibretry_policy_of() or fibretry_policy_parse(), and check it if you change it. */
typedef struct fibretry_policy {
    fibretry_family family;
    fibretry_jitter jitter;
    int64_t base_ns;          /* 0 or more; a list's first delay */
    int64_t cap_ns;           /* base_ns or more, or FIBRETRY_NEVER */
    int64_t deadline_ns;      /* no retry comes later than this after the first failure */
    uint64_t retries;         /* gives up after this many have failed; 0 never retries */
    double factor;            /* 1 or more */
    uint64_t start;           /* 1 or more; 1 gives 1, 1, 2, 3, 5 */
    double jitter_percent;    /* P, from 0 to 100 */
    const int64_t *delays_ns; /* the caller's; must outlive the policy and its copies */
    size_t delay_count;
    int64_t timeout_ns;  /* over 0; an attempt is ended after this, and has failed */
    int64_t max_time_ns; /* over 0; the whole call, from the first attempt's start */
    bool overshoot;      /* lets percent jitter pass the cap, as gRPC's does */
    fibretry_budget_rule budget;
    double budget_percent;          /* 0 or more */
    double burst;                   /* 1 or more; 10, or 500 in a spec with one of AWS's rules */
    double token_ratio;             /* over 0; 0.1 */
    double breaker_percent;         /* of the window that must fail, up to 100; 0 for no breaker */
    uint64_t breaker_window;        /* 1 to FIBRETRY_LONGEST_WINDOW attempts; 100 */
    int64_t breaker_open_ns;        /* 0 or more; 5 s */
    fibretry_budget *shared_budget; /* NULL until fibretry_policy_share() */
    fibretry_breaker *shared_breaker; /* likewise */
} fibretry_policy;

/* The family's defaults: base 1 s, factor 2, a cap of 1 h if it grows, no jitter and no limits. */
FIBRETRY_API fibretry_policy fibretry_policy_of(fibretry_family family);

/* FIBRETRY_INVALID if a field is out of range. The functions below need a policy that passes. */
FIBRETRY_API fibretry_status fibretry_policy_check(const fibretry_policy *policy,
                                                   fibretry_error *error);

/*
 * Reads a spec such as "fibonacci:cap=1m,jitter=full" or "grpc:retries=5", the same in every
 * locale. The values of `delays=` go into `storage`, which has room for `capacity` of them; other
 * specs can pass NULL and 0. On failure, the policy and the storage are untouched.
 */
FIBRETRY_API fibretry_status fibretry_policy_parse(fibretry_policy *policy, const char *spec,
                                                   int64_t *storage, size_t capacity,
                                                   fibretry_error *error);

/* The capacity that fibretry_policy_parse() needs for this spec: 0 unless it has valid delays. */
FIBRETRY_API size_t fibretry_storage_needed(const char *spec);

/*
 * Writes a spec that parses to the same policy, leaving out what is default. As with snprintf, it
 * returns the full length, and cuts the text short if `size` is not more than that.
 */
FIBRETRY_API size_t fibretry_policy_format(const fibretry_policy *policy, char *buffer,
                                           size_t size);

/* The name in a spec, such as "fibonacci". NULL past the last family. */
FIBRETRY_API const char *fibretry_family_name(fibretry_family family);

/* A real library's defaults. Its name stands in a spec where a family's does. */
typedef struct fibretry_preset {
    const char *name;
    const char *spec;
    const char *source; /* the code that it was taken from, with its version */
    const char *note;   /* how the real one differs; empty if it does not */
} fibretry_preset;

/* In static storage. NULL past the last. */
FIBRETRY_API const fibretry_preset *fibretry_preset_at(size_t index);

/* ---- A spec's values, for your own flags and settings --------------------------------------- */

/*
 * Each reads all `length` bytes of `text`, blanks around them aside, the same in every locale. It
 * returns NULL, or static words to print after the text: "is negative; give zero or more".
 *
 *   duration  250ms, 1.5s, 1h30m, 2d, or bare seconds; from 0 to INT64_MAX ns
 *   count     1000 or 1e6; from 0 to UINT64_MAX
 *   real      1.5 or 2e-3; finite and not negative
 */
FIBRETRY_API const char *fibretry_read_duration(const char *text, size_t length, int64_t *ns);
FIBRETRY_API const char *fibretry_read_count(const char *text, size_t length, uint64_t *value);
FIBRETRY_API const char *fibretry_read_real(const char *text, size_t length, double *value);

/*
 * For "did you mean": whichever of `best` and `name` a mistyped word is nearer to, or NULL if it is
 * close to neither. Call it for each lower-case name, with `best` NULL at first and then the last
 * result. `best` wins a tie.
 */
FIBRETRY_API const char *fibretry_suggest(const char *word, size_t length, const char *name,
                                          const char *best);

/* ---- Delays, without state ------------------------------------------------------------------ */

typedef struct fibretry_window {
    int64_t low_ns, high_ns; /* both included */
} fibretry_window;

typedef enum fibretry_decision {
    FIBRETRY_RETRY,
    FIBRETRY_OUT_OF_RETRIES,
    FIBRETRY_PAST_DEADLINE,
    FIBRETRY_PAST_MAX_TIME,
    FIBRETRY_OUT_OF_BUDGET,
    FIBRETRY_BREAKER_OPEN,
    FIBRETRY_CANNOT_RUN /* from fibretry_call_why(): the policy is invalid, or not shared */
} fibretry_decision;

/* Static words for a log, such as "the retry budget is spent". NULL past the last decision. */
FIBRETRY_API const char *fibretry_decision_text(fibretry_decision decision);

/* min(cap, g(retry)), at any retry number. Retry 0 is read as 1. */
FIBRETRY_API int64_t fibretry_nominal_delay(const fibretry_policy *policy, uint64_t retry);

/* Where jitter can put that delay. For decorrelated jitter, the widest that it can be. */
FIBRETRY_API fibretry_window fibretry_delay_window(const fibretry_policy *policy, uint64_t retry);

/* The first retry from which the window never changes. UINT64_MAX if there is none before that. */
FIBRETRY_API uint64_t fibretry_steady_retry(const fibretry_policy *policy);

/*
 * The actual delay, from 64 random bits of the caller's. Only decorrelated jitter reads
 * `previous_ns`, the actual delay before this one, and not for the first retry.
 */
FIBRETRY_API int64_t fibretry_actual_delay(const fibretry_policy *policy, uint64_t retry,
                                           int64_t previous_ns, uint64_t random_bits);

/* Whether max-time lets a wait begin `spent_ns` after the first attempt's start. */
FIBRETRY_API bool fibretry_may_wait(const fibretry_policy *policy, int64_t spent_ns,
                                    int64_t delay_ns);

/* How long an attempt that starts then has, by timeout and max-time; or FIBRETRY_NEVER. */
FIBRETRY_API int64_t fibretry_attempt_limit(const fibretry_policy *policy, int64_t spent_ns);

/*
 * Whether the limits allow this retry after `delay_ns`, `elapsed_ns` after the first failure. To
 * count the first attempt's own length towards max-time, ask fibretry_may_wait() as well.
 */
FIBRETRY_API fibretry_decision fibretry_decide(const fibretry_policy *policy, uint64_t retry,
                                               int64_t elapsed_ns, int64_t delay_ns);

/* ---- Backoff: one delay after another ------------------------------------------------------- */

/* Its fields are private. */
typedef struct fibretry_backoff {
    fibretry_policy policy;
    uint64_t retry;
    uint64_t random[2];
    int64_t nominal_ns, previous_ns;
    double coarse_power;
} fibretry_backoff;

/* A seed that differs between calls and between processes, even those started together. */
FIBRETRY_API uint64_t fibretry_random_seed(void);

/* Copies the policy; the seed fixes the jitter. FIBRETRY_INVALID if the policy is. */
FIBRETRY_API fibretry_status fibretry_backoff_init(fibretry_backoff *backoff,
                                                   const fibretry_policy *policy, uint64_t seed);

/*
 * Call it after each failure, with the time since the first. On FIBRETRY_RETRY, wait `*delay_ns`
 * and try again. Otherwise give up; `*delay_ns` is then the delay that the limits refused. It sees
 * no attempts: for timeouts, budgets, breakers and max-time from the call's start, use a request.
 */
FIBRETRY_API fibretry_decision fibretry_backoff_next(fibretry_backoff *backoff, int64_t elapsed_ns,
                                                     int64_t *delay_ns);

/* Goes back to the first retry. The jitter does not repeat itself. */
FIBRETRY_API void fibretry_backoff_reset(fibretry_backoff *backoff);

/* ---- Budgets and breakers, which a client's requests share ---------------------------------- */

/* Their fields are private. All users of one must read the same clock. */
struct fibretry_budget {
    double tokens, size, per_second, per_call;
    int64_t refilled_ns;
    fibretry_budget_rule rule;
    bool is_locked;
};

struct fibretry_breaker {
    int64_t open_ns, opened_ns;
    uint32_t epoch;
    uint16_t window, threshold, count, next, failures;
    uint8_t state;
    bool is_locked;
    uint64_t failed[FIBRETRY_LONGEST_WINDOW / 64];
};

/* What the policy's keys describe: full, and closed. Without those keys they refuse nothing. */
FIBRETRY_API fibretry_budget fibretry_budget_of(const fibretry_policy *policy);
FIBRETRY_API fibretry_breaker fibretry_breaker_of(const fibretry_policy *policy);

/*
 * Makes both, and points the policy at them: every call and notifier that is given the policy, or a
 * copy, then shares them. They must outlive that use. Either may be NULL if the policy has none.
 */
FIBRETRY_API void fibretry_policy_share(fibretry_policy *policy, fibretry_budget *budget,
                                        fibretry_breaker *breaker);

/*
 * A full bucket of `size` tokens, which gains `per_second` each second and `per_call` for each
 * first call. FIBRETRY_INVALID if one of the three is negative or not finite.
 */
FIBRETRY_API fibretry_status fibretry_budget_init(fibretry_budget *budget, double size,
                                                  double per_second, double per_call);

/* Counts a first call, whether it fails or not. Beginning a request or a notifier does this. */
FIBRETRY_API void fibretry_budget_note_call(fibretry_budget *budget);

/* Takes a token for a retry that is due; false if there is none. A notifier does this itself. */
FIBRETRY_API bool fibretry_budget_take(fibretry_budget *budget, int64_t now_ns);

/* Returns the token of a retry that succeeded. So does fibretry_notifier_succeed(). */
FIBRETRY_API void fibretry_budget_refund(fibretry_budget *budget);

/* ---- Request: one call with its retries, step by step, on the caller's clock ---------------- */

typedef enum fibretry_outcome {
    FIBRETRY_SUCCEEDED,
    FIBRETRY_TRY_AGAIN, /* a failure that a retry could mend */
    FIBRETRY_FAILED,    /* one that is final, or a cancellation; budgets and breakers ignore it */
    FIBRETRY_TIMED_OUT, /* TRY_AGAIN, for AWS's budgets, which price it apart */
    FIBRETRY_THROTTLED  /* likewise */
} fibretry_outcome;

/* Its fields are private. */
typedef struct fibretry_request {
    const fibretry_policy *policy;
    fibretry_budget *budget;
    fibretry_breaker *breaker;
    int64_t begun_ns, first_failure_ns, delay_ns;
    uint64_t retry;
    uint32_t epoch;
    uint8_t paid, outcome;
} fibretry_request;

/* It copies none of the three. `budget` and `breaker` replace the policy's, and may be NULL. */
FIBRETRY_API void fibretry_request_begin(fibretry_request *request, const fibretry_policy *policy,
                                         fibretry_budget *budget, fibretry_breaker *breaker,
                                         int64_t now_ns);

/*
 * Ask before every attempt, the first too. On FIBRETRY_RETRY, it has `*limit_ns`. Otherwise give
 * up: the breaker is open, or the wait overran max-time or the deadline.
 */
FIBRETRY_API fibretry_decision fibretry_request_attempt(fibretry_request *request, int64_t now_ns,
                                                        int64_t *limit_ns);

/* Call it once for each attempt that was allowed, even a cancelled one. */
FIBRETRY_API void fibretry_request_end(fibretry_request *request, int64_t now_ns,
                                       fibretry_outcome outcome);

/*
 * Ask after a failure that a retry could mend. On FIBRETRY_RETRY the budget has paid for it: wait
 * `*delay_ns`, which is never below `retry_after_ns`, a server's Retry-After or 0.
 */
FIBRETRY_API fibretry_decision fibretry_request_retry(fibretry_request *request, int64_t now_ns,
                                                      int64_t retry_after_ns, uint64_t random_bits,
                                                      int64_t *delay_ns);

/* ---- Notifier: a timer that says when to retry ---------------------------------------------- */

/*
 * A notifier owns no thread and no system timer. The caller passes the time, from any clock that
 * does not jump, asks when the next notification is due, and calls tick then. At most one is ever
 * pending. The action runs only inside tick, wait and run. It may call any function on its
 * notifier and, under tick alone, free it. Stop it first, as a breaker may await its trial.
 */
typedef struct fibretry_notifier fibretry_notifier;

typedef struct fibretry_event {
    fibretry_decision decision; /* FIBRETRY_RETRY, or why it gives up */
    uint64_t retry;             /* this retry's number; on giving up, the last one's */
    int64_t interval_ns;        /* the delay that led to this retry; 0 on giving up */
    int64_t elapsed_ns;         /* since the first failure */
    int64_t now_ns;             /* as given to tick */
    int64_t limit_ns;           /* how long this retry has, or FIBRETRY_NEVER; 0 on giving up */
} fibretry_event;

typedef void fibretry_action(fibretry_notifier *notifier, const fibretry_event *event,
                             void *context);

typedef enum fibretry_state { FIBRETRY_STOPPED, FIBRETRY_RUNNING, FIBRETRY_PAUSED } fibretry_state;

/* Its fields are private. */
struct fibretry_notifier {
    fibretry_policy policy;
    fibretry_request request;
    fibretry_action *action;
    void *context;
    fibretry_state state;
    fibretry_decision skipped;
    bool is_seeded, is_attempting;
    uint64_t random[2], bits;
    int64_t armed_ns, ended_ns, paused_ns, asked_ns;
};

/*
 * Makes a stopped notifier. The policy is copied; NULL means Fibonacci from 1 s, capped at 1 h.
 * `action` and `context` may be NULL. FIBRETRY_INVALID if the policy is, or if it has a budget or a
 * breaker that is not shared.
 */
FIBRETRY_API fibretry_status fibretry_notifier_init(fibretry_notifier *notifier,
                                                    const fibretry_policy *policy,
                                                    fibretry_action *action, void *context);

FIBRETRY_API void fibretry_notifier_set_action(fibretry_notifier *notifier, fibretry_action *action,
                                               void *context);

/* Fixes the jitter of later delays. Without it, each notifier has its own, even after fork(). */
FIBRETRY_API void fibretry_notifier_set_seed(fibretry_notifier *notifier, uint64_t seed);

/* Replaces the policy's budget. It must outlive its use here. NULL removes it. */
FIBRETRY_API void fibretry_notifier_set_budget(fibretry_notifier *notifier,
                                               fibretry_budget *budget);

/*
 * A retry that the budget or the breaker refuses is skipped without a notification, and counts
 * towards the policy's retries. This says why the latest was, or FIBRETRY_RETRY if it was not.
 */
FIBRETRY_API fibretry_decision fibretry_notifier_skipped(const fibretry_notifier *notifier);

/*
 * Stops, and asks whether a first attempt may start now: FIBRETRY_RETRY or FIBRETRY_BREAKER_OPEN.
 * Max-time runs from here, and the budget and the breaker count that attempt.
 */
FIBRETRY_API fibretry_decision fibretry_notifier_begin(fibretry_notifier *notifier, int64_t now_ns);

/* The first failure is now, and so is the call's start unless it was begun. Only if stopped. */
FIBRETRY_API void fibretry_notifier_start(fibretry_notifier *notifier, int64_t now_ns);

/*
 * The attempt that begin or a retry allowed has just failed: it runs, even if paused, and the next
 * delay starts now, or giving up is due now. No effect once it has been stopped or has given up.
 */
FIBRETRY_API void fibretry_notifier_fail(fibretry_notifier *notifier, int64_t now_ns);

/* From any state it runs from the first retry, with a new deadline. */
FIBRETRY_API void fibretry_notifier_reset(fibretry_notifier *notifier, int64_t now_ns);

/* Drops the pending notification, and any Retry-After. */
FIBRETRY_API void fibretry_notifier_stop(fibretry_notifier *notifier);

/* Stops, and tells the budget and the breaker. A bucket gets the last retry's token back. */
FIBRETRY_API void fibretry_notifier_succeed(fibretry_notifier *notifier);

/*
 * Pause holds what is left of the delay, and resume waits that out. The deadline runs on meanwhile.
 * Pause affects only a running notifier, and resume only a paused one.
 */
FIBRETRY_API void fibretry_notifier_pause(fibretry_notifier *notifier, int64_t now_ns);
FIBRETRY_API void fibretry_notifier_resume(fibretry_notifier *notifier, int64_t now_ns);

/*
 * In any state: the next retry comes no sooner than a server asked, whatever the cap, and no sooner
 * than it was due. Jitter spreads it after that. It gives up if the limits leave no time for it.
 */
FIBRETRY_API void fibretry_notifier_retry_after(fibretry_notifier *notifier, int64_t now_ns,
                                                int64_t delay_ns);

FIBRETRY_API fibretry_state fibretry_notifier_state(const fibretry_notifier *notifier);

/* When to call tick; FIBRETRY_NEVER unless it is running. */
FIBRETRY_API int64_t fibretry_notifier_due(const fibretry_notifier *notifier);

/* The same as a timeout for poll(): milliseconds, rounded up, or -1 unless it is running. */
FIBRETRY_API int fibretry_notifier_timeout_ms(const fibretry_notifier *notifier, int64_t now_ns);

/*
 * If a notification is due, fills `event` (which may be NULL), calls the action and returns true.
 * By then giving up has stopped the notifier, and a retry has armed the next notification, in case
 * its failure is not reported: one delay after now, or after its timeout if the policy has one.
 * After a stall, a retry that is past max-time, or 100 ms past the deadline, becomes giving up.
 */
FIBRETRY_API bool fibretry_notifier_tick(fibretry_notifier *notifier, int64_t now_ns,
                                         fibretry_event *event);

/* ---- Blocking, on the monotonic clock ------------------------------------------------------- */

/* CLOCK_MONOTONIC. A notifier that waits or runs must get all its times from here. */
FIBRETRY_API int64_t fibretry_now(void);

/*
 * Sleeps, through signals, until the next notification and delivers it as tick does. True if that
 * is a retry. False if it gives up, or at once, leaving `event` alone, if nothing is pending.
 * To wait is to report that the attempt under way has failed, so each delay runs from then.
 */
FIBRETRY_API bool fibretry_notifier_wait(fibretry_notifier *notifier, fibretry_event *event);

/* Waits again and again, until the action stops or pauses it, or it gives up. */
FIBRETRY_API void fibretry_notifier_run(fibretry_notifier *notifier);

typedef struct fibretry_attempt {
    uint64_t number;        /* from 1 */
    int64_t retry_after_ns; /* 0; set it to a server's Retry-After, which is never shortened */
    int64_t limit_ns;       /* how long it has, by timeout and max-time, or FIBRETRY_NEVER */
} fibretry_attempt;

typedef fibretry_outcome fibretry_operation(fibretry_attempt *attempt, void *context);

/*
 * Calls `operation` until it succeeds, fails for good, or a limit, the budget or the breaker
 * refuses an attempt: FIBRETRY_SUCCEEDED, FIBRETRY_FAILED or FIBRETRY_TRY_AGAIN. Each delay runs
 * from the failure, through signals. The operation keeps to its own time limit, as C cannot
 * interrupt it. A NULL policy means FIBRETRY_DEFAULT_SPEC. One that a notifier would refuse is
 * FIBRETRY_FAILED, with no call made. `context` may be NULL.
 */
FIBRETRY_API fibretry_outcome fibretry_call(const fibretry_policy *policy,
                                            fibretry_operation *operation, void *context);

/* The same. `*why` is what refused an attempt, or FIBRETRY_RETRY if nothing did. */
FIBRETRY_API fibretry_outcome fibretry_call_why(const fibretry_policy *policy,
                                                fibretry_operation *operation, void *context,
                                                fibretry_decision *why);

#ifdef __cplusplus
}
#endif

#endif
