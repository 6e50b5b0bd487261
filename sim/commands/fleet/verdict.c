#include "sim/commands/fleet/report.h"

#include "common/report/quote.h"
#include "common/units.h"
#include "sim/model/walk.h"

#include <math.h>

/* A peak of this many times capacity is a herd. */
enum { HERD_LOAD = 2, MOST_GROUPS_TOLD = 6 };

typedef bool Trait(const FleetCase *fleet_case);

static bool collapses(const FleetCase *fleet_case)
{
    return fleet_case->metrics[FLEET_COLLAPSED].mean > 0;
}

static bool herds(const FleetCase *fleet_case)
{
    return !collapses(fleet_case) && fleet_case->metrics[FLEET_PEAK_LOAD].mean >= HERD_LOAD;
}

static bool gives_up(const FleetCase *fleet_case)
{
    return fleet_case->metrics[FLEET_GAVE_UP].mean > 0;
}

/* Labels have commas of their own, so they are quoted. */
static void add_name(GString *out, const Policy *policy)
{
    g_string_append(out, "“");
    quote_plain(out, policy->label);
    g_string_append(out, "”");
}

static void add_fleet(GString *out, const char *before, const FleetCase *fleet_case,
                      const char *after)
{
    g_string_append(out, before);
    quote_plain(out, fleet_group_name(fleet_case).text);
    g_string_append(out, after);
}

/* The range of a metric over the policies with the trait. */
static Moments range_of(const Fleet *fleet, const FleetCase *const *order, Trait *trait,
                        FleetMetric metric)
{
    Moments range = {0};
    for (size_t p = 0; p < fleet->policy_count; p++)
        if (trait(order[p]))
            moments_add(&range, order[p]->metrics[metric].mean);
    return range;
}

/* Lists those policies, and returns that range. */
static Moments add_those(GString *out, const Fleet *fleet, const FleetCase *const *order,
                         Trait *trait, FleetMetric metric)
{
    const Moments range = range_of(fleet, order, trait, metric);
    for (size_t p = 0, listed = 0; p < fleet->policy_count; p++) {
        if (trait(order[p])) {
            g_string_append(out, list_separator(listed++, (size_t)range.count, " and "));
            add_name(out, order[p]->policy);
        }
    }
    return range;
}

static void add_giving_up(GString *out, const Fleet *fleet, const FleetCase *const *order)
{
    const Moments lost = add_those(out, fleet, order, gives_up, FLEET_GAVE_UP);
    if (lost.count > 0)
        g_string_append_printf(out, " give%s up on %s%s of the clients.\n",
                               lost.count > 1 ? "" : "s", lost.min < lost.max ? "as many as " : "",
                               show_share(lost.max).text);
}

/* The load that a search was held to, if any. */
static void add_load_limit(GString *out, const FleetStudy *study)
{
    if (study->max_load > 0)
        g_string_append_printf(out, " within a load of %s times capacity",
                               show_number(study->max_load).text);
}

static void add_failure(GString *out, const Fleet *fleet, const FleetCase *first)
{
    const bool is_alone = fleet->policy_count == 1;
    if (is_alone)
        g_string_append(out, fleet->searches ? "No cap makes this policy work"
                                             : "This policy does not work");
    else
        g_string_append_printf(out, "None of these policies works%s",
                               fleet->searches ? ", at any cap," : "");
    add_fleet(out, " for ", first, "");
    add_load_limit(out, &fleet->study);
    g_string_append(out, ". ");
    const Label horizon = show_duration(fleet->study.service.horizon);
    if (fleet_lost(first) == 1) {
        g_string_append_printf(out, "No client is back %s after the outage ends.", horizon.text);
        return;
    }
    g_string_append(out, is_alone ? "With " : "Even with ");
    add_name(out, first->policy);
    const double peak = first->metrics[FLEET_PEAK_LOAD].max;
    if (fleet->study.max_load > 0 && peak > fleet->study.max_load)
        g_string_append_printf(out, ", the load reaches %s times capacity.",
                               show_number(peak).text);
    else if (collapses(first) && fleet_lost(first) < 0.01)
        g_string_append_printf(out, ", the service collapses in %s of runs.",
                               show_share(first->metrics[FLEET_COLLAPSED].mean).text);
    else
        g_string_append_printf(out, ", %s of them are not back %s after the outage ends%s.",
                               show_share(fleet_lost(first)).text, horizon.text,
                               fleet_lost(first) < 0.01 ? ", and over 1% in some runs" : "");
}

static Label cap_of(const CapSearch *search)
{
    return show_duration((double)search->found.rule.cap_ns / NS_PER_SECOND);
}

/* Who wins in one group, or that none does. */
static void add_finding(GString *out, const Fleet *fleet, size_t group, const FleetCase *first)
{
    const FleetCase *winner = fleet_winner(fleet, group);
    if (!winner) {
        add_failure(out, fleet, first);
        return;
    }
    const bool is_contest = fleet->policy_count > 1;
    const Label back = show_duration(winner->metrics[FLEET_RECOVERED_99].mean);
    add_fleet(out, "For ", winner, ", ");
    if (fleet->searches) {
        const CapSearch *search = &fleet->searches[winner - fleet->study.cases];
        g_string_append(out, "the smallest safe cap for ");
        add_name(out, search->asked);
        add_load_limit(out, &fleet->study);
        g_string_append_printf(
            out,
            " is %s, with no margin. It then has 99%% of them back %s after the outage ends%s.",
            cap_of(search).text, back.text,
            is_contest ? ", with the shortest lag of the safe policies" : "");
        const double peak = winner->metrics[FLEET_PEAK_LOAD].max;
        g_string_append_printf(out, " At that cap the load reaches %s times capacity%s.",
                               show_number(peak).text,
                               peak > 1 && fleet->study.max_load == 0
                                   ? "; --max-load 80% asks for a cap with room to spare"
                                   : "");
        return;
    }
    add_name(out, winner->policy);
    g_string_append_printf(out, " %s: 99%% are back %s after the outage ends.",
                           is_contest ? "gets clients back soonest" : "works", back.text);
}

static void add_tie(GString *out, const Fleet *fleet, const FleetCase *const *order)
{
    if (fleet->policy_count == 1 || collapses(order[1]) ||
        fleet_lost(order[1]) != fleet_lost(order[0]))
        return;
    if (fleet_estimate(&fleet->study, order[1], FLEET_LAG).low <=
        fleet_estimate(&fleet->study, order[0], FLEET_LAG).high) {
        g_string_append(out, " These runs cannot tell it from ");
        add_name(out, order[1]->policy);
        g_string_append(out, ".");
    }
}

/* One sentence that counts what goes wrong. The details have the names. */
static void add_harms(GString *out, const Fleet *fleet, const FleetCase *const *order)
{
    static const struct {
        Trait *trait;
        const char *verb, *rest;
    } harms[] = {{collapses, "collapse", " the service"},
                 {herds, "overload", " the service with a herd of retries"},
                 {gives_up, "give", " up on clients"}};
    size_t counts[COUNT_OF(harms)];
    size_t kinds = 0;
    for (size_t h = 0; h < COUNT_OF(harms); h++) {
        counts[h] = (size_t)range_of(fleet, order, harms[h].trait, FLEET_PEAK_LOAD).count;
        kinds += counts[h] > 0;
    }
    if (kinds == 0)
        return;
    if (fleet->policy_count > 1)
        g_string_append_printf(out, " Of the %zu policies, ", fleet->policy_count);
    else
        g_string_append(out, " It ");
    for (size_t h = 0, told = 0; h < COUNT_OF(harms); h++) {
        if (counts[h] == 0)
            continue;
        g_string_append(out, list_separator(told++, kinds, " and "));
        if (fleet->policy_count > 1)
            g_string_append_printf(out, "%zu ", counts[h]);
        g_string_append_printf(out, "%s%s%s", harms[h].verb, counts[h] == 1 ? "s" : "",
                               harms[h].rest);
        if (fleet->policy_count == 1 && harms[h].trait == collapses)
            g_string_append_printf(out, " in %s of runs",
                                   show_share(order[0]->metrics[FLEET_COLLAPSED].mean).text);
    }
    g_string_append(out, ".");
}

static void add_culprits(GString *out, const Fleet *fleet, const FleetCase *const *order)
{
    const Moments herd = add_those(out, fleet, order, herds, FLEET_PEAK_LOAD);
    if (herd.count > 0)
        g_string_append_printf(out, " come%s back as a herd, at up to %s times capacity.\n",
                               herd.count > 1 ? "" : "s", show_number(herd.max).text);
    const Moments collapse = add_those(out, fleet, order, collapses, FLEET_COLLAPSED);
    if (collapse.count > 0)
        g_string_append_printf(
            out,
            " collapse%s the service, in %s%s of runs: long after the fault is gone, it is "
            "busy with calls whose clients have timed out.\n",
            collapse.count > 1 ? "" : "s", collapse.min < collapse.max ? "up to " : "",
            show_share(collapse.max).text);
    add_giving_up(out, fleet, order);
}

static void add_queue_note(GString *out, const FleetStudy *study)
{
    const Service *service = &study->service;
    bool any_collapse = false;
    for (size_t c = 0; c < study->case_count; c++)
        any_collapse |= collapses(&study->cases[c]);
    const double capacity = service_capacity(service);
    const double safe_queue = floor(0.8 * service->timeout * capacity);
    if (service->arrival_rate >= capacity) {
        g_string_append_printf(out,
                               "Arrivals alone are %s of capacity, which no retry policy can mend.",
                               show_share(service->arrival_rate / capacity).text);
    } else if (service->service_time >= service->timeout / 2) {
        g_string_append_printf(
            out,
            "A call takes %s on average, so many time out even without a queue; raise "
            "--timeout from %s.",
            show_duration(service->service_time).text, show_duration(service->timeout).text);
    } else if (service->cancel_on_timeout) {
        g_string_append(out, "This server drops a call when it times out, so it cannot collapse.");
    } else {
        g_string_append_printf(
            out,
            "Collapse needs a queue that outlasts the timeout. This one holds %s of work, "
            "and the timeout is %s.",
            show_duration((double)service->queue / capacity).text,
            show_duration(service->timeout).text);
        if (any_collapse && safe_queue < (double)service->queue)
            g_string_append_printf(out, " Try --queue %.0f%s.", safe_queue,
                                   isnan(service->budget) ? ", or a retry budget with --budget 0.1"
                                                          : "");
    }
    if (any_collapse)
        g_string_append(out,
                        " A server that drops abandoned calls, as HAProxy does with abortonclose, "
                        "does not collapse: try --cancel-on-timeout.");
    g_string_append(
        out,
        "\nPeak load is a run's busiest second, over capacity: the mean of the runs, and beside it "
        "the worst. A policy works if 99% of the first clients come back and the service does not "
        "collapse. Policies rank first by the clients that are not back, since a collapsed service "
        "has a short lag for its lucky few.\n");
}

static void add_caps(GString *out, const Fleet *fleet)
{
    for (size_t c = 0; c < fleet->study.case_count; c++) {
        const CapSearch *search = &fleet->searches[c];
        g_string_append(out, search->found.spec ? "The smallest safe cap for " : "No cap makes ");
        add_name(out, search->asked);
        if (search->found.spec)
            g_string_append_printf(
                out, " is %s (load up to %s times capacity)", cap_of(search).text,
                show_number(fleet->study.cases[c].metrics[FLEET_PEAK_LOAD].max).text);
        g_string_append(out, search->found.spec ? "" : " safe");
        if (fleet->study.case_count > fleet->policy_count)
            add_fleet(out, " with ", &fleet->study.cases[c], "");
        g_string_append(out, ". ");
    }
    g_string_append_printf(
        out,
        "\nSafe means that in at least 95%% of the %s runs, 99%% of the first clients come "
        "back and the service does not collapse%s. The smallest such cap has no margin, so leave "
        "some. The other figures are at the caps that were found.\n",
        show_number((double)fleet->study.runs).text,
        fleet->study.max_load > 0 ? ", and that no run passes --max-load" : "");
}

static void add_contention(GString *out, const Fleet *fleet, const FleetCase *const *order)
{
    const FleetCase *quickest = order[0];
    for (size_t p = 0; p < fleet->policy_count; p++)
        if (fleet_lost(order[p]) == fleet_lost(order[0]) &&
            order[p]->metrics[FLEET_COMPLETION].mean < quickest->metrics[FLEET_COMPLETION].mean)
            quickest = order[p];

    const size_t last = fleet->policy_count - 1;
    const Moments *calls = &order[0]->metrics[FLEET_CALLS];
    const bool is_contest = calls->mean != order[last]->metrics[FLEET_CALLS].mean;
    if (fleet_lost(order[0]) > 0.01) {
        g_string_append(out,
                        last > 0 ? "None of these policies works" : "This policy does not work");
        add_fleet(out, " for ", order[0], last > 0 ? ". Even " : ". ");
        add_name(out, order[0]->policy);
        g_string_append_printf(out, " gives up on %s of them.\n",
                               show_share(fleet_lost(order[0])).text);
        return;
    }
    add_fleet(out, "With ", order[0], " competing for one row, ");
    add_name(out, order[0]->policy);
    g_string_append_printf(out, " makes %s%s%s, done in %s.",
                           is_contest ? "the fewest calls: " : "", show_number(calls->mean).text,
                           is_contest         ? ""
                           : calls->mean == 1 ? " call"
                                              : " calls",
                           show_duration(order[0]->metrics[FLEET_COMPLETION].mean).text);
    if (quickest != order[0]) {
        g_string_append(out, " The soonest done is ");
        add_name(out, quickest->policy);
        g_string_append_printf(out, ", in %s with %s calls.",
                               show_duration(quickest->metrics[FLEET_COMPLETION].mean).text,
                               show_number(quickest->metrics[FLEET_CALLS].mean).text);
    }
    g_string_append(out, fleet_lost(order[last]) > fleet_lost(order[0])
                             ? " Policies that give up on more clients are not counted.\n"
                             : "\n");
}

void fleet_verdict(const Fleet *fleet, GString *out)
{
    const size_t group = fleet_hardest_group(fleet);
    const FleetCase *order[MOST_POLICIES];
    fleet_rank(fleet, group, order);
    if (fleet->study.model == MODEL_CONTENTION) {
        add_contention(out, fleet, order);
        return;
    }
    add_finding(out, fleet, group, order[0]);
    if (!fleet->searches && fleet_winner(fleet, group) == order[0])
        add_tie(out, fleet, order);
    add_harms(out, fleet, order);
    g_string_append(out, "\n");
}

static void add_missing_intervals(GString *out, const FleetStudy *study)
{
    for (size_t c = 0; c < study->case_count; c++) {
        for (FleetMetric metric = 0; metric < FLEET_METRIC_COUNT; metric++) {
            const Estimate estimate = fleet_estimate(study, &study->cases[c], metric);
            if (FLEET_METRICS[metric].in_model[study->model] && metric != FLEET_PEAK_LOAD_MAX &&
                !isnan(estimate.mean) && isnan(estimate.low)) {
                g_string_append(out,
                                "Where the runs cannot support a 95% interval, fleet.csv leaves it "
                                "out and says why.\n");
                return;
            }
        }
    }
}

void fleet_details(const Fleet *fleet, GString *out)
{
    const size_t groups = fleet->study.case_count / fleet->policy_count;
    const size_t hardest = fleet_hardest_group(fleet);
    const FleetCase *order[MOST_POLICIES];
    fleet_rank(fleet, hardest, order);
    if (groups > 1)
        g_string_append_printf(out, "The verdict is for the hardest of the %zu fleets.\n", groups);
    if (fleet->study.model == MODEL_CONTENTION) {
        add_giving_up(out, fleet, order);
        g_string_append(
            out, "Each client must update one versioned row once, and a write fails if another "
                 "got in since its read. This is the model of the AWS article \"Exponential "
                 "Backoff and Jitter\".\n");
    } else {
        add_culprits(out, fleet, order);
        for (size_t group = 0; group < groups && group < MOST_GROUPS_TOLD; group++) {
            if (group == hardest)
                continue;
            fleet_rank(fleet, group, order);
            add_finding(out, fleet, group, order[0]);
            add_harms(out, fleet, order);
            g_string_append(out, "\n");
        }
        if (fleet->searches)
            add_caps(out, fleet);
        add_queue_note(out, &fleet->study);
    }
    add_missing_intervals(out, &fleet->study);
    fleet_warnings(fleet, out);
}

void fleet_warnings(const Fleet *fleet, GString *out)
{
    const Service *service = &fleet->study.service;
    if (fleet->searches && fleet->study.runs < RUNS_FOR_A_CAP)
        g_string_append_printf(
            out, "So few runs can pass a cap that often fails; use --runs %d or more.\n",
            RUNS_FOR_A_CAP);
    const double needed = 30 * (double)service->queue / service_capacity(service);
    if (fleet->study.model == MODEL_OUTAGE && !service->cancel_on_timeout &&
        service->horizon < needed)
        g_string_append_printf(
            out,
            "A horizon of %s is too short to tell a collapse from a backlog; use --horizon "
            "%.0fs or more.\n",
            show_duration(service->horizon).text, ceil(needed));
}
