#include "sim/commands/call_words.h"

#include "common/units.h"
#include "sim/model/walk.h"

#include <math.h>
#include <stdio.h>

Label show_fine_share(double share)
{
    if (!(share > 0.99 && share < 1))
        return show_share(share);
    Label label = {">99.9999%"};
    if (share <= 0.999999)
        snprintf(label.text, sizeof label.text, "%.*g%%", 1 - (int)floor(log10(1 - share) + 1e-6),
                 100 * share);
    return label;
}

void words_of_caller(GString *out, const Calls *calls)
{
    if (calls->availability == 0)
        g_string_append(out, "This is for a client that holds a connection. For requests, which "
                             "come at random moments, add --availability 99.9%.");
    else
        g_string_append_printf(
            out,
            "This is for requests at random moments to a service that is up "
            "%.10g%% of the time; figures are for the %s whose first attempt fails.",
            100 * calls->availability, show_share(calls_failing_share(calls)).text);
}

void words_of_schedule(GString *out, const fibretry_policy *policy, double attempt_time)
{
    enum { MOST_LISTED = 12, LISTED_OF_MANY = 5 };
    double times[MOST_LISTED + 1];
    size_t count = 0;
    fibretry_policy typical = *policy;
    if (policy->jitter == FIBRETRY_JITTER_DECORRELATED) { /* its mean delay grows by about half */
        typical.family = FIBRETRY_EXPONENTIAL;
        typical.jitter = FIBRETRY_JITTER_NONE;
        typical.factor = 1.5;
        typical.base_ns =
            policy->base_ns < policy->cap_ns / 2 ? 2 * policy->base_ns : policy->cap_ns;
    }
    for (Walk walk = walk_start(&typical, DELAYS_MEAN, attempt_time);
         count <= MOST_LISTED && walk_next(&walk) == FIBRETRY_RETRY;)
        times[count++] = walk.at_ns / NS_PER_SECOND;
    if (count == 0) {
        g_string_append(out, walk_most_retries(policy, attempt_time) > 0 ? "seldom retries"
                                                                         : "never retries");
        return;
    }
    const bool is_whole = count <= MOST_LISTED;
    g_string_append_printf(out, "retries at %s", policy_is_random(policy) ? "about " : "");
    for (size_t i = 0; i < (is_whole ? count : LISTED_OF_MANY); i++) {
        g_string_append(out, list_separator(i, count, " and "));
        g_string_append(out, show_duration(times[i]).text);
    }
    const double most = walk_most_retries(policy, attempt_time);
    if (is_whole && most > (double)count)
        g_string_append_printf(out,
                               ", then runs out of time; with shorter waits, up to %s retries fit",
                               show_number(most).text);
    else if (is_whole)
        g_string_append(out,
                        policy->retries > count ? ", then runs out of time" : ", then gives up");
    else if (policy_can_give_up(policy))
        g_string_append_printf(out, " and so on, for up to %s",
                               show_duration(walk_latest_retry(policy, attempt_time)).text);
    else
        g_string_append(out, " and so on, without end");
}

static void add_line(Chart *chart, size_t series, const ThroughLine *line, bool shows_the_rest)
{
    /* The very first and last calls of a sample would stretch the axis by chance. */
    for (size_t step = 1; step < ELAPSED_STEPS && !isnan(line->elapsed->quantiles[0]); step++) {
        const double through = (1 - line->gave_up) * (double)step / ELAPSED_STEPS;
        chart_point(chart, series, line->elapsed->quantiles[step],
                    shows_the_rest ? 100 * (1 - through) : through);
    }
}

void through_draw(Report *report, const ThroughLine *lines, size_t count)
{
    static const ChartAxis time = {.label = "Time since the first failure",
                                   .scale = SCALE_LOG_DURATION};
    Chart chart;
    chart_begin(&chart, report, "through", "How soon failed calls get through");
    for (size_t i = 0; i < count; i++)
        chart_series(&chart, lines[i].label, lines[i].colour, lines[i].style);
    chart_panel(&chart, "Through", time,
                (ChartAxis){.label = "Share of failed calls", .scale = SCALE_SHARE});
    for (size_t i = 0; i < count; i++)
        add_line(&chart, i, &lines[i], false);
    chart_panel(&chart, "Not yet through, magnified", time,
                (ChartAxis){.label = "Per cent of failed calls", .scale = SCALE_LOG});
    for (size_t i = 0; i < count; i++)
        add_line(&chart, i, &lines[i], true);
    chart_finish(&chart,
                 "Further left is sooner. A line ends when all but one in a thousand of the calls "
                 "that get through have done so; a policy that gives up loses the rest.");
}
