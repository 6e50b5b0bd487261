/* What the parser, the printer and the check share. Private, and none of it reads the locale. */
#ifndef FIBRETRY_POLICY_H
#define FIBRETRY_POLICY_H

#include "fibretry.h"

/* Part of a longer string, with no terminator of its own. */
typedef struct {
    const char *start;
    size_t length;
} fibretry_span;

/* The arguments of "%.*s" that show a span in a message, shortened if it is long. */
#define FIBRETRY_SPAN_ARGS(span) (int)((span).length < 60 ? (span).length : 60), (span).start

fibretry_span fibretry_span_of(const char *text);
fibretry_span fibretry_span_trim(fibretry_span span);

/* Whether the span spells a lower-case word, in any letter case. */
bool fibretry_span_is(fibretry_span span, const char *word);

/* Takes the trimmed text before the next separator off `rest`. Its start is NULL after the last. */
fibretry_span fibretry_span_cut(fibretry_span *rest, char separator);

typedef struct {
    char text[32];
} fibretry_word;

/* The shortest exact spelling in one unit, such as 90s, 2m or 0.25ms. */
fibretry_word fibretry_spell_duration(int64_t ns);

/* The keys of a spec, in the order that they are written. */
enum { FIBRETRY_KEY_COUNT = 17 };

typedef struct {
    const char *name;
    enum {
        DURATION,
        TIME_LIMIT,
        REAL,
        COUNT,
        RETRIES,
        YES_OR_NO,
        DELAYS,
        JITTER,
        BUDGET,
        BREAKER
    } kind;
    size_t offset;         /* of its field in a policy */
    unsigned uses;         /* a bit for each family, budget or breaker that it has an effect on */
    const char *companion; /* what would give it one, in words; NULL if the family decides */
} fibretry_key;

extern const fibretry_key fibretry_keys[FIBRETRY_KEY_COUNT];

bool fibretry_key_applies(const fibretry_key *key, const fibretry_policy *policy);

/* The cap of a spec that names none. */
int64_t fibretry_default_cap(const fibretry_policy *policy);

/* The words in a spec. "%" stands for the kind that is written as a share. */
enum { FIBRETRY_JITTER_COUNT = 6, FIBRETRY_BUDGET_COUNT = 5 };
extern const char *const fibretry_jitter_names[FIBRETRY_JITTER_COUNT];
extern const char *const fibretry_budget_names[FIBRETRY_BUDGET_COUNT];

/* The burst of a spec that names none. */
double fibretry_default_burst(fibretry_budget_rule rule);

/* Gives the sidekiq preset a delay for each of its retries, and the 25 of its spec at least. */
void fibretry_follow_sidekiq(fibretry_policy *policy);

/* Describes a failure, if `error` is not NULL, and is false. */
bool fibretry_fail(fibretry_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
