#include "sim/commands/request.h"

#include "common/cli/terminal.h"
#include "common/parallel.h"
#include "common/report/quote.h"
#include "sim/commands/history/options.h"
#include "sim/commands/labels.h"
#include "sim/model/walk.h"
#include "sim/targets/reading/files.h"

#include <string.h>

static void number_alike_labels(Request *request)
{
    char *labels[MOST_POLICIES + MOST_SCENARIOS] = {0};
    for (size_t p = 0; p < request->policy_count; p++)
        labels[p] = request->policies[p].label;
    labels_tell_apart(labels, request->policy_count, NARROWEST_LABEL);
    for (size_t s = 0; s < request->scenario_count; s++)
        labels[s] = request->scenarios[s].label;
    labels_tell_apart(labels, request->scenario_count, NARROWEST_LABEL);
}

bool request_add_policy(Request *request, const char *spec, Error *error)
{
    if (request->policy_count == MOST_POLICIES)
        return fail_input(error, "too many policies; the limit is %d in one run", MOST_POLICIES);
    if (!policy_read(&request->policies[request->policy_count], spec, error))
        return false;
    request->unnamed = request->policies[request->policy_count++].label;
    number_alike_labels(request);
    return true;
}

static bool add_scenario(Request *request, const char *name, bool is_history, Error *error)
{
    if (request->scenario_count == MOST_SCENARIOS)
        return fail_input(error, "too many recoveries; the limit is %d in one run", MOST_SCENARIOS);
    request->is_history[request->scenario_count] = is_history;
    Scenario *scenario = &request->scenarios[request->scenario_count++];
    *scenario = (Scenario){.name = name, .weight = 1};
    if (!is_history && !recovery_parse(&scenario->recovery, name, error))
        return false;
    const Caption label = is_history ? label_of_file(name) : label_of_recovery(&scenario->recovery);
    g_strlcpy(scenario->label, label.text, sizeof scenario->label);
    request->unnamed = scenario->label;
    number_alike_labels(request);
    return true;
}

static bool option_policy(const Option *option, const char *value, Error *error)
{
    return request_add_policy(option->target, value, error);
}

static bool option_recovery(const Option *option, const char *value, Error *error)
{
    return add_scenario(option->target, value, false, error);
}

static bool option_history(const Option *option, const char *value, Error *error)
{
    return add_scenario(option->target, value, true, error);
}

static bool option_attempt_time(const Option *option, const char *value, Error *error)
{
    double *attempt_time = option->target;
    if (*attempt_time > 0 || signbit(*attempt_time))
        return fail_input(error, "--attempt-time is given twice; for a timeout of its own, add "
                                 "timeout= to each spec");
    if (!option_duration(option, value, error))
        return false;
    if (*attempt_time == 0)
        *attempt_time = FAILS_AT_ONCE;
    return true;
}

static bool option_name(const Option *option, const char *value, Error *error)
{
    Request *request = option->target;
    if (!request->unnamed)
        return fail_input(error,
                          "--name '%.80s' has nothing to name; put one after each --policy, "
                          "--recovery or --history",
                          value);
    if (value[strspn(value, " \t\r\n")] == '\0')
        return fail_input(error, "--name is empty; give some text, or leave it out");
    g_strlcpy(request->unnamed, label_fit(value, sizeof(Caption)).text, sizeof(Caption));
    request->unnamed = NULL;
    number_alike_labels(request);
    return true;
}

static bool read_histories(Request *request, Error *error)
{
    for (size_t s = 0; s < request->scenario_count; s++) {
        if (!request->is_history[s])
            continue;
        History *history = &request->histories[s];
        Scenario *scenario = &request->scenarios[s];
        if (!history_read(history, scenario->name, &request->history_options, error))
            return false;
        history_note(scenario->name, history);
        scenario->recovery =
            recovery_of_history(history->durations, history->count, history->resolution);
    }
    return true;
}

double request_probed_availability(const Request *request)
{
    const ProbeSummary *probes = &request->histories[0].probes;
    const bool is_measured =
        request->scenario_count == 1 && request->is_history[0] && probes->interval > 0;
    return is_measured ? (double)probes->ups / (double)probes->count : 0;
}

static void assume_availability(Request *request)
{
    const double probed = request_probed_availability(request);
    request->calls.availability = probed > 0 ? probed : 0.999;
    terminal_note(
        "with --failure-rate, calls come at random moments; assuming --availability %.6g%%%s",
        100 * request->calls.availability, probed > 0 ? ", as the probes found" : "");
}

static bool complete_calls(Request *request, Error *error)
{
    const Calls *calls = &request->calls;
    if (calls->failure_rate > 0 && calls->availability == 0)
        assume_availability(request);
    for (size_t s = 0; calls->availability > 0 && s < request->scenario_count; s++)
        if (recovery_tail_index(&request->scenarios[s].recovery) <= 1)
            return fail_input(error,
                              "outages with an infinite mean leave the service no availability; "
                              "give the pareto a shape above 1");
    return calls->availability < 1 || calls->failure_rate > 0 ||
           fail_input(
               error,
               "at --availability 100%% no call ever fails; lower it, or add --failure-rate");
}

bool request_parse(Request *request, CommandLine *line, unsigned groups, int argc, char **argv,
                   Error *error)
{
    const struct {
        unsigned group;
        Option option;
    } shared[] = {
        {WITH_POLICIES,
         {"policy", "SPEC", "a retry policy; repeat it", option_policy, request, 0, 0}},
        {WITH_RECOVERIES,
         {"recovery", "SPEC", "how long outages last; repeat it", option_recovery, request, 0, 0}},
        {WITH_RECOVERIES,
         {"history", "FILE", "recorded outages, as a recovery", option_history, request, 0, 0}},
        {WITH_POLICIES | WITH_RECOVERIES,
         {"name", "TEXT", "names the policy, recovery or history before it", option_name, request,
          0, 0}},
        {WITH_CALLS | WITH_ATTEMPT_TIME,
         {"attempt-time", "D", "that a failed attempt takes (its timeout=, or 0)",
          option_attempt_time, &request->calls.attempt_time, 0, 1e9}},
        {WITH_CALLS,
         {"failure-rate", "P", "of attempts while the service is up, such as 2% (0)", option_share,
          &request->calls.failure_rate, 0, 0.999}},
        {WITH_CALLS,
         {"availability", "A", "for calls at random moments, such as 99.9%", option_share,
          &request->calls.availability, 1e-6, 1}},
        {WITH_TRIALS,
         {"trials", "N", "for each policy and recovery (1e6)", option_count, &request->trials, 1,
          1e12}},
        {WITH_SAMPLING,
         {"seed", "N", "fixes every result (1)", option_count, &request->seed, 0, 0}},
        {WITH_SAMPLING,
         {"threads", "N", "never changes a result (one a core)", option_count, &request->threads, 1,
          MOST_THREADS}},
        {WITH_SAMPLING,
         {"force", NULL, "run even if it may take hours", option_flag, &request->force, 0, 0}},
        {WITH_REPORT, {"out", "DIR", "the report's folder", option_text, &request->out, 0, 0}},
        {~0U,
         {"csv", NULL, "print the main table; write no files", option_flag, &request->csv, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (shared[i].group & groups)
            options_add(line, &shared[i].option, 1);
    request->command = g_string_new("fibsim ");
    if (groups & (WITH_RECOVERIES | WITH_HISTORY_OPTIONS))
        history_options_add(line, &request->history_options);

    request->seed = 1;
    request->trials = 1000000;
    request->threads = parallel_cores();
    quote_command(request->command, argv[0], argc, argv);
    return options_parse(line, argc, argv, error) &&
           history_options_check(&request->history_options, error) &&
           read_histories(request, error) && complete_calls(request, error);
}

bool request_default_policies(Request *request, const char *const *specs, Error *error)
{
    for (const bool wanted = request->policy_count == 0; wanted && *specs; specs++)
        if (!request_add_policy(request, *specs, error))
            return false;
    return true;
}

bool request_default_recoveries(Request *request, const char *const *specs, Error *error)
{
    for (const bool wanted = request->scenario_count == 0; wanted && *specs; specs++)
        if (!add_scenario(request, *specs, false, error))
            return false;
    return true;
}

bool request_comparison(const Request *request, Comparison *comparison, Error *error)
{
    *comparison = (Comparison){.policies = request->policies,
                               .policy_count = request->policy_count,
                               .scenarios = request->scenarios,
                               .scenario_count = request->scenario_count,
                               .trials = request->trials,
                               .calls = request->calls};
    return comparison_check(comparison, request->force, error);
}

void request_free(Request *request)
{
    for (size_t p = 0; p < request->policy_count; p++)
        policy_free(&request->policies[p]);
    for (size_t s = 0; s < request->scenario_count; s++)
        history_free(&request->histories[s]);
    if (request->command)
        g_string_free(request->command, true);
}
