#include "sim/report/fleet_report.h"

#include "common/quote.h"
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

/* Lists the policies with the trait, and returns the range of a metric over them. */
static Moments add_those(Text *out, const Fleet *fleet, const FleetCase *const *order, Trait *trait,
                         FleetMetric metric)
{
    Moments range = {0};
    for (size_t p = 0; p < fleet->policy_count; p++)
        if (trait(order[p]))
            moments_add(&range, order[p]->metrics[metric].mean);
    for (size_t p = 0, listed = 0; p < fleet->policy_count; p++) {
        if (trait(order[p])) {
            text_add_separator(out, listed++, (size_t)range.count, " and ");
            label_add(out, order[p]->policy->spec);
        }
    }
    return range;
}

static void add_giving_up(Text *out, const Fleet *fleet, const FleetCase *const *order)
{
    const Moments lost = add_those(out, fleet, order, gives_up, FLEET_GAVE_UP);
    if (lost.count > 0)
        text_format(out, " give%s up on %s%s of the clients.\n", lost.count > 1 ? "" : "s",
                    lost.min < lost.max ? "as many as " : "", show_share(lost.max).text);
}

static void add_best(Text *out, const Fleet *fleet, const FleetCase *const *order)
{
    const FleetStudy *study = &fleet->study;
    const FleetCase *best = order[0];
    const double back = fleet_estimate(study, best, FLEET_RECOVERED_99).mean;
    text_add(out, "For ");
    quote_plain(out, fleet_group_name(best).text);
    if (fleet_lost(best) == 1) {
        text_add(out, ", no policy brings any of them back.\n");
        return;
    }
    text_add(out, ", ");
    label_add(out, best->policy->spec);
    text_add(out, fleet->policy_count > 1 ? " does best. It" : "");
    if (isnan(back))
        text_format(out,
                    " leaves %s of the first clients without a reply %s after the service is back",
                    show_share(fleet_lost(best)).text, show_duration(study->service.horizon).text);
    else
        text_format(out, " has 99%% of them back %s after the service is",
                    show_duration(back).text);
    text_format(out, ", with a peak load of %s times capacity.",
                show_number(best->metrics[FLEET_PEAK_LOAD].mean).text);
    if (fleet->policy_count > 1 && fleet_lost(order[1]) == fleet_lost(best) &&
        fleet_estimate(study, order[1], FLEET_LAG).low <=
            fleet_estimate(study, best, FLEET_LAG).high) {
        text_add(out, " The lag of ");
        label_add(out, order[1]->policy->spec);
        text_add(out, " is the same within the intervals.");
    }
    text_add(out, "\n");
}

static void add_outage_group(Text *out, const Fleet *fleet, const FleetCase *const *order)
{
    add_best(out, fleet, order);
    const Moments herd = add_those(out, fleet, order, herds, FLEET_PEAK_LOAD);
    if (herd.count > 0)
        text_format(out, " come%s back as a herd, at up to %s times capacity.\n",
                    herd.count > 1 ? "" : "s", show_number(herd.max).text);
    const Moments collapse = add_those(out, fleet, order, collapses, FLEET_COLLAPSED);
    if (collapse.count > 0)
        text_format(out,
                    " collapse%s the service, in %s%s of runs: long after the fault is gone, it is "
                    "busy with calls whose clients have timed out.\n",
                    collapse.count > 1 ? "" : "s", collapse.min < collapse.max ? "up to " : "",
                    show_share(collapse.max).text);
    add_giving_up(out, fleet, order);
}

static void add_queue_note(Text *out, const FleetStudy *study)
{
    const Service *service = &study->service;
    bool any_collapse = false;
    for (size_t c = 0; c < study->case_count; c++)
        any_collapse |= collapses(&study->cases[c]);
    const double capacity = service_capacity(service);
    const double safe_queue = floor(0.8 * service->timeout * capacity);
    if (service->arrival_rate >= capacity) {
        text_format(out, "Arrivals alone are %s of capacity, which no retry policy can mend.",
                    show_share(service->arrival_rate / capacity).text);
    } else if (service->service_time >= service->timeout / 2) {
        text_format(out,
                    "A call takes %s on average, so many time out even without a queue; raise "
                    "--timeout from %s.",
                    show_duration(service->service_time).text,
                    show_duration(service->timeout).text);
    } else {
        text_format(out,
                    "Collapse needs a queue that outlasts the timeout. This one holds %s of work, "
                    "and the timeout is %s.",
                    show_duration((double)service->queue / capacity).text,
                    show_duration(service->timeout).text);
        if (any_collapse && safe_queue < (double)service->queue)
            text_format(out, " Try --queue %.0f%s.", safe_queue,
                        isnan(service->budget) ? ", or a retry budget with --budget 0.1" : "");
    }
    text_add(out,
             " Policies rank first by the clients that are not back, since a collapsed service "
             "has a short lag for its lucky few.\n");
}

static void add_caps(Text *out, const Fleet *fleet)
{
    for (size_t c = 0; c < fleet->study.case_count; c++) {
        const CapSearch *search = &fleet->searches[c];
        text_add(out, search->found.spec ? "The smallest safe cap for " : "No cap makes ");
        label_add(out, search->asked->spec);
        if (search->found.spec)
            text_format(out, " is %s",
                        show_duration((double)search->found.rule.cap_ns / NS_PER_SECOND).text);
        text_add(out, search->found.spec ? "" : " safe");
        if (fleet->study.case_count > fleet->policy_count) {
            text_add(out, " with ");
            quote_plain(out, fleet_group_name(&fleet->study.cases[c]).text);
        }
        text_add(out, ". ");
    }
    text_format(out,
                "\nSafe means that in at least 95%% of the %s runs, 99%% of the first clients come "
                "back and "
                "the service does not collapse. The smallest such cap has no margin, so leave "
                "some. The other figures are at the caps that were found.\n",
                show_number((double)fleet->study.runs).text);
}

static void add_contention(Text *out, const Fleet *fleet)
{
    size_t largest = 0;
    for (size_t group = 0; group < fleet->study.case_count / fleet->policy_count; group++)
        if (fleet->study.cases[group * fleet->policy_count].clients >
            fleet->study.cases[largest * fleet->policy_count].clients)
            largest = group;
    const FleetCase *order[MOST_POLICIES];
    fleet_rank(fleet, largest, order);
    const FleetCase *quickest = order[0];
    for (size_t p = 0; p < fleet->policy_count; p++)
        if (fleet_lost(order[p]) == fleet_lost(order[0]) &&
            order[p]->metrics[FLEET_COMPLETION].mean < quickest->metrics[FLEET_COMPLETION].mean)
            quickest = order[p];

    const FleetCase *const told[] = {order[0], quickest};
    const size_t last = fleet->policy_count - 1;
    const bool is_contest =
        last > 0 && order[0]->metrics[FLEET_CALLS].mean != order[last]->metrics[FLEET_CALLS].mean;
    text_format(out, "With %s, %s", fleet_group_name(order[0]).text,
                gives_up(order[last]) ? "and of the policies that give up least, " : "");
    for (size_t i = 0; i < (quickest == order[0] ? 1 : 2); i++) {
        label_add(out, told[i]->policy->spec);
        if (is_contest)
            text_add(out, i == 0 ? " makes the fewest calls: it" : " is done soonest: it");
        text_format(out, " makes %s calls in %s. ",
                    show_number(told[i]->metrics[FLEET_CALLS].mean).text,
                    show_duration(told[i]->metrics[FLEET_COMPLETION].mean).text);
    }
    text_add(out, "\n");
    add_giving_up(out, fleet, order);
    text_add(out,
             "Each client must update one versioned row once, and a write fails if another got "
             "in since its read. This is the model of the AWS article \"Exponential Backoff "
             "and Jitter\".\n");
}

void fleet_verdict(const Fleet *fleet, Text *out)
{
    if (fleet->study.model == MODEL_CONTENTION) {
        add_contention(out, fleet);
        return;
    }
    if (fleet->searches)
        add_caps(out, fleet);
    for (size_t group = 0;
         group < fleet->study.case_count / fleet->policy_count && group < MOST_GROUPS_TOLD;
         group++) {
        const FleetCase *order[MOST_POLICIES];
        fleet_rank(fleet, group, order);
        add_outage_group(out, fleet, order);
    }
    add_queue_note(out, &fleet->study);
    fleet_warnings(fleet, out);
}

void fleet_warnings(const Fleet *fleet, Text *out)
{
    const Service *service = &fleet->study.service;
    if (fleet->searches && fleet->study.runs < RUNS_FOR_A_CAP)
        text_format(out, "So few runs can pass a cap that often fails; use --runs %d or more.\n",
                    RUNS_FOR_A_CAP);
    const double needed = 30 * (double)service->queue / service_capacity(service);
    if (fleet->study.model == MODEL_OUTAGE && service->horizon < needed)
        text_format(out,
                    "A horizon of %s is too short to tell a collapse from a backlog; use --horizon "
                    "%.0fs or more.\n",
                    show_duration(service->horizon).text, ceil(needed));
}
