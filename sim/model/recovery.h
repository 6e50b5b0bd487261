/* The distribution of T, the time at which a failed service recovers. Times are in seconds. */
#ifndef SIM_MODEL_RECOVERY_H
#define SIM_MODEL_RECOVERY_H

#include "common/error.h"
#include "common/units.h"
#include "sim/model/random.h"

#include <glib.h>

/* About 146 years. Two times up to this can be added in an int64_t. */
#define LONGEST_NS 0x1p62

/* About 52 days. Up to here, sums of doubles keep every nanosecond. */
#define EXACT_NS 0x1p52

/* Samples stop here, so that their squares stay finite. Only an infinite mean comes near it. */
#define LONGEST_RECOVERY 1e120

/* A tail with this share of the outages is left out. */
#define NEGLIGIBLE_SHARE 1e-20

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

typedef struct Distribution Distribution;
typedef struct Remainder Remainder;

typedef struct {
    const Distribution *kind;
    double parameters[2]; /* in the order of the kind's keys */
    const char *source;   /* of a built-in fit, such as "GitHub's incidents"; otherwise NULL */

    /* A history: durations in ascending order, which the caller keeps, and their resolution. */
    const double *durations;
    size_t duration_count;
    double resolution;

    /* What is left of another recovery: see remainder.c. */
    Remainder *remainder;
} Recovery;

typedef struct {
    double weight; /* those of a whole add up to 1 */
    Recovery recovery;
} Part;

/* What numerical integration needs to know about a density. */
typedef struct {
    double start, end; /* equal for a constant */
    double scale;      /* over which the density can change much; infinite within a range */
    bool is_flat;      /* it does not change at all */
    bool has_steps;    /* it is smooth only in pieces */
} Extent;

/* Reads a spec such as "uniform:max=10m" or "github-incidents". */
bool recovery_parse(Recovery *recovery, const char *spec, Error *error);

/* Appends a spec for it, with six significant digits. Not for a history. */
void recovery_spell(GString *out, const Recovery *recovery);

/* Picks one of the durations, then spreads it over ± half the resolution. */
Recovery recovery_of_history(const double *sorted_durations, size_t count, double resolution);

Recovery recovery_constant(double time);

/* P(from < T <= to), and E[T; from < T <= to]. `to` may be infinite. Histories are not spread. */
double recovery_probability(const Recovery *recovery, double from, double to);
double recovery_partial_mean(const Recovery *recovery, double from, double to);

/* The least t with P(T <= t) >= share, or with P(T > t) <= share. Each is precise in its tail. */
double recovery_quantile(const Recovery *recovery, double share);
double recovery_tail_quantile(const Recovery *recovery, double share);

/* A time past which nothing is ever sampled, and nothing counts towards a mean. */
double recovery_reach(const Recovery *recovery);

/*
 * Steps through the parts that it is a mixture of, each of which has a smooth density or a single
 * value. Most are their own only part. `*cursor` starts at 0.
 */
bool recovery_next_part(const Recovery *recovery, size_t *cursor, Part *part);

/* Of a part that recovery_next_part() gave. */
Extent recovery_extent(const Recovery *part);

/* The time at which it ends abruptly, as a range or a constant does; NaN if it tails off. */
double recovery_sharp_end(const Recovery *recovery);

/* E[T^p] is finite for p below this. */
double recovery_tail_index(const Recovery *recovery);

/* A given or recorded duration in whole nanoseconds, so that a retry can meet it exactly. */
double recovery_whole_ns(double seconds);

/* Draws times in nanoseconds, above zero. */
void recovery_sample_ns(const Recovery *recovery, Random *random, double *times_ns, size_t count);

#define RECOVERY_HELP                                                                              \
    "Recovery times are NAME[:key=value,...]:\n"                                                   \
    "  uniform, loguniform    min, max        lognormal    median, sigma\n"                        \
    "  weibull, gamma         shape, scale    pareto       shape, min\n"                           \
    "  exponential            mean            constant     time\n"                                 \
    "  github-incidents, heroku-incidents     lognormal fits to public status pages\n"

enum { MOST_POLICIES = 64, MOST_SCENARIOS = 64 }; /* in one study */

/* A recovery distribution under the name that the user gave it: a spec, or a history's path. */
typedef struct {
    const char *name;
    Recovery recovery;
    double weight;   /* where scenarios are mixed */
    char label[256]; /* for people: "outages up to 10 min" */
} Scenario;

#endif
