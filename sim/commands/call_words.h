/* What several reports say about calls and their retries. */
#ifndef SIM_COMMANDS_CALL_WORDS_H
#define SIM_COMMANDS_CALL_WORDS_H

#include "common/report/chart.h"
#include "sim/client/evaluate.h"

/* Sentences on the kind of caller that was assumed, and the option for the other kind. */
void words_of_caller(GString *out, const Calls *calls);

/* "retries at 1 s, 3 s and 7 s, then gives up", from the first failure. Jitter is at its mean. */
void words_of_schedule(GString *out, const fibretry_policy *policy, double attempt_time);

/* A share that may be close to 1, with enough digits to show what is missing: 95.2%, 99.98%. */
Label show_fine_share(double share);

typedef struct {
    const char *label, *colour;
    Style style;
    const Elapsed *elapsed;
    double gave_up;
} ThroughLine;

/* The plot of the share of failed calls that is through, against time. */
void through_draw(Report *report, const ThroughLine *lines, size_t count);

#endif
