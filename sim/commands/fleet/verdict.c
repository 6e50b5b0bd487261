#include "sim/commands/fleet/report.h"

#include "common/report/quote.h"

enum { WIDEST_NAME = 80 };

static const char OUTAGE_METHOD[] =
    "A policy works if, in every run, 99% of the first clients come back and the service does not "
    "collapse: long after the fault is gone, it would still be busy with calls whose clients have "
    "timed out. Policies rank by collapses, then by the clients that are not back, then by lag. Of "
    "several fleets, the finding is for the one in which the fewest policies work.\n"
    "“Peak after” is the most calls in one second after the service is back, over capacity: the "
    "mean of the runs, and beside it the worst. The load during the outage can be far higher, as "
    "the timelines show. fleet.csv has 95% intervals, or says why the runs cannot support one.\n";

static const char SEARCH_METHOD[] =
    "A cap is safe if at least 95% of the runs work and none passes --max-load. The smallest such "
    "cap has no margin, so leave some. Each policy is shown at the cap that was found, or as it "
    "was given if none is safe.\n";

static const char CONTENTION_METHOD[] =
    "Each client must update one versioned row once, and a write fails if another got in since its "
    "read. This is the model of the AWS article “Exponential Backoff and Jitter”. Policies rank by "
    "the clients that give up, then by calls.\n";

/* Labels have commas of their own, so sentences quote them. */
static Caption name_of(const Policy *policy)
{
    return label_fit(policy->label, WIDEST_NAME);
}

/* The load that a search was held to, if any. */
static void add_load_limit(GString *out, const Fleet *fleet)
{
    if (fleet->max_load > 0)
        g_string_append_printf(out, " within a load of %s times capacity",
                               show_number(fleet->max_load).text);
}

static void add_failure(GString *out, const Fleet *fleet, const FleetCase *first)
{
    const bool is_alone = fleet->policy_count == 1;
    const double lost = fleet_lost(first);
    const double collapsed = fleet_harm(first, HARM_COLLAPSE);
    const double peak = first->metrics[FLEET_PEAK_LOAD].max;
    const Label horizon = show_duration(fleet->service.horizon);
    g_string_append_printf(out, "%s%s for %s",
                           is_alone ? "This policy does not work" : "None of these policies works",
                           fleet->find_cap ? ", at any cap," : "", fleet_group_name(first).text);
    add_load_limit(out, fleet);
    g_string_append_printf(out, ". %s “%s”, ", is_alone ? "With" : "Even with",
                           name_of(first->policy).text);
    if (fleet->model == MODEL_CONTENTION)
        g_string_append_printf(out, "%s of them give up.", show_share(lost).text);
    else if (fleet->max_load > 0 && peak > fleet->max_load)
        g_string_append_printf(out, "the load reaches %s times capacity.", show_number(peak).text);
    else if (collapsed > 0 && lost < TOLERATED_LOSS)
        g_string_append_printf(out, "the service collapses in %s of runs.",
                               show_share(collapsed).text);
    else
        g_string_append_printf(out, "%s of them are not back %s after the outage ends%s.",
                               show_share(lost).text, horizon.text,
                               lost < TOLERATED_LOSS ? ", and over 1% in some runs" : "");
}

static void add_cap(GString *out, const Fleet *fleet, const FleetCase *winner)
{
    const double peak = winner->metrics[FLEET_PEAK_LOAD].max;
    g_string_append_printf(out, "For %s, the smallest safe cap for “%s”",
                           fleet_group_name(winner).text, name_of(winner->asked).text);
    add_load_limit(out, fleet);
    g_string_append_printf(
        out,
        " is %s, with no margin. It then has 99%% of them back %s after the outage ends%s. At that "
        "cap the load reaches %s times capacity%s.",
        show_duration((double)winner->capped.rule.cap_ns / NS_PER_SECOND).text,
        show_duration(winner->metrics[FLEET_RECOVERED_99].mean).text,
        fleet->policy_count > 1 ? ", with the shortest lag of the safe policies" : "",
        show_number(peak).text,
        peak > 1 && fleet->max_load == 0 ? "; --max-load 80% asks for room to spare" : "");
}

static void add_winner(GString *out, const Fleet *fleet, const Ranking *ranking)
{
    const FleetCase *winner = ranking->winner;
    g_string_append_printf(out, "For %s, “%s” %s: 99%% are back %s after the outage ends.",
                           fleet_group_name(winner).text, name_of(winner->policy).text,
                           fleet->policy_count > 1 ? "gets clients back soonest" : "works",
                           show_duration(winner->metrics[FLEET_RECOVERED_99].mean).text);
    if (ranking->tied)
        g_string_append_printf(out, " These runs cannot tell it from “%s”.",
                               name_of(ranking->tied->policy).text);
}

static void add_contention(GString *out, const Fleet *fleet, const Ranking *ranking)
{
    const FleetCase *winner = ranking->winner;
    const FleetCase *quickest = ranking->quickest;
    g_string_append_printf(out, "With %s competing for one row, “%s” makes %s: %s, done in %s.",
                           fleet_group_name(winner).text, name_of(winner->policy).text,
                           fleet->policy_count > 1 ? "the fewest calls" : "this many calls",
                           show_number(winner->metrics[FLEET_CALLS].mean).text,
                           show_duration(winner->metrics[FLEET_COMPLETION].mean).text);
    if (quickest != winner)
        g_string_append_printf(out, " The soonest done is “%s”, in %s with %s calls.",
                               name_of(quickest->policy).text,
                               show_duration(quickest->metrics[FLEET_COMPLETION].mean).text,
                               show_number(quickest->metrics[FLEET_CALLS].mean).text);
}

/* One sentence that counts what goes wrong. The table has the names. */
static void add_harms(GString *out, const Fleet *fleet, const Ranking *ranking)
{
    static const char *const words[HARM_COUNT][2] = {
        [HARM_COLLAPSE] = {"collapse", "the service"},
        [HARM_HERD] = {"overload", "the service with a herd of retries"},
        [HARM_GIVING_UP] = {"give", "up on clients"}};
    size_t counts[HARM_COUNT] = {0};
    size_t kinds = 0;
    for (Harm harm = 0; harm < HARM_COUNT; harm++) {
        for (size_t p = 0; p < fleet->policy_count; p++)
            counts[harm] += fleet_harm(ranking->order[p], harm) > 0;
        kinds += counts[harm] > 0;
    }
    if (kinds > 0 && fleet->policy_count > 1)
        g_string_append_printf(out, " Of the %zu policies, ", fleet->policy_count);
    else if (kinds > 0)
        g_string_append(out, " It ");
    for (size_t harm = 0, told = 0; harm < HARM_COUNT; harm++) {
        if (counts[harm] == 0)
            continue;
        g_string_append(out, list_separator(told++, kinds, " and "));
        if (fleet->policy_count > 1)
            g_string_append_printf(out, "%zu ", counts[harm]);
        g_string_append_printf(out, "%s%s %s%s", words[harm][0], counts[harm] == 1 ? "s" : "",
                               words[harm][1], told == kinds ? "." : "");
    }
}

static void add_diagnosis(Findings *findings, const Fleet *fleet)
{
    const Service *service = &fleet->service;
    const Diagnosis diagnosis = fleet_diagnose(fleet);
    GString *out = findings->details;
    if (diagnosis.arrival_load > 0) {
        g_string_append_printf(out, "Arrivals alone are %s of capacity, which no policy mends.\n",
                               show_share(diagnosis.arrival_load).text);
    } else if (diagnosis.tight_timeout > 0) {
        g_string_append_printf(
            out,
            "A call takes %s, so many time out even without a queue; raise the timeout of %s.\n",
            show_duration(service->service_time).text, show_duration(diagnosis.tight_timeout).text);
    } else if (diagnosis.collapses) {
        g_string_append(out, "Against a collapse, try --cancel-on-timeout");
        if (diagnosis.safe_queue > 0)
            g_string_append_printf(out, " or --queue %.0f", diagnosis.safe_queue);
        g_string_append(out, isnan(service->budget) ? " or --budget 0.1.\n" : ".\n");
    }
    if (fleet->find_cap && fleet->runs < RUNS_FOR_A_CAP)
        g_string_append_printf(findings->warnings,
                               "So few runs can pass a cap that often fails; use --runs %d.\n",
                               RUNS_FOR_A_CAP);
    if (diagnosis.needed_horizon > 0)
        g_string_append_printf(
            findings->warnings,
            "The horizon is too short to tell a collapse from a backlog; use --horizon %.0fs.\n",
            ceil(diagnosis.needed_horizon));
    g_string_append(out, findings->warnings->str);
}

void fleet_words(const Fleet *fleet, Findings *findings)
{
    const bool is_outage = fleet->model == MODEL_OUTAGE;
    const Ranking ranking = fleet_rank(fleet, fleet_hardest_group(fleet));
    g_autoptr(GString) verdict = g_string_new("");
    if (!ranking.winner)
        add_failure(verdict, fleet, ranking.order[0]);
    else if (fleet->find_cap)
        add_cap(verdict, fleet, ranking.winner);
    else
        (is_outage ? add_winner : add_contention)(verdict, fleet, &ranking);
    add_harms(verdict, fleet, &ranking);
    quote_plain(findings->verdict, verdict->str);
    g_string_append(findings->verdict, "\n");
    if (is_outage)
        add_diagnosis(findings, fleet);
    g_string_append(findings->method, is_outage ? OUTAGE_METHOD : CONTENTION_METHOD);
    g_string_append(findings->method, fleet->find_cap ? SEARCH_METHOD : "");
}
