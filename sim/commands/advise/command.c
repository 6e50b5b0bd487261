#include "sim/commands/commands.h"

#include "sim/commands/advise/report.h"
#include "sim/commands/fleet/options.h"
#include "sim/commands/study.h"

#include <stdio.h>
#include <string.h>

static const char *const DEFAULT_RECOVERIES[] = {"github-incidents", NULL};
static const char *const FLEET_RECOVERIES[] = {"loguniform:min=1s,max=1h", NULL};

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Advice *advice = subject;
    if (!advice_work_out(advice, execution, error))
        return false;
    findings->main = advice_table(advice);
    advice_warnings(advice, findings->warnings);
    return true;
}

static void conclude(const void *advice, Findings *findings)
{
    findings->title = "Which retry policy should I use?";
    findings->overview = advice_overview(advice);
    advice_verdict(advice, findings->verdict);
    advice_details(advice, findings->details);
    advice_settings(advice, findings);
}

static bool trace(void *advice, const Execution *execution, Error *error)
{
    return advice_trace(advice, execution, error);
}

static void illustrate(const void *advice, const Findings *findings, Report *report)
{
    advice_plots(advice, findings, report);
}

static bool option_weight(const Option *option, const char *value, Error *error)
{
    Request *request = option->target;
    if (request->scenario_count == 0)
        return fail_input(error,
                          "--weight %.40s has nothing to weigh; put it after a --recovery or "
                          "--history",
                          value);
    Option weight = *option;
    weight.target = &request->scenarios[request->scenario_count - 1].weight;
    return option_real(&weight, value, error);
}

static bool option_jitter(const Option *option, const char *value, Error *error)
{
    Question *question = option->target;
    char spec[128];
    snprintf(spec, sizeof spec, "fixed:jitter=%.80s", value);
    fibretry_policy policy;
    fibretry_error problem = {"give one kind, such as full, equal or 20%"};
    if (strchr(value, ',') ||
        fibretry_policy_parse(&policy, spec, NULL, 0, &problem) != FIBRETRY_OK)
        return fail_input(error, "--jitter '%.80s': %s", value, problem.message);
    question->has_jitter = true;
    question->jitter = policy.jitter;
    question->jitter_percent = policy.jitter_percent;
    return true;
}

static bool option_target(const Option *option, const char *value, Error *error)
{
    return target_choose(option->target, value, error);
}

bool command_advise(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/advise"};
    Advice advice = {.question = NOTHING_ASKED,
                     .outages.scenarios = request.scenarios,
                     .given = request.policies};
    Question *question = &advice.question;
    CommandLine line = {
        .usage = "fibsim advise [OPTION]...",
        .summary =
            "Recommends a retry policy for your outages, calls and limits, with its distance\n"
            "from the best possible schedule, and writes a report to results/advise. Any\n"
            "--policy is scored beside the advice.",
        .details =
            RECOVERY_HELP "\nTargets are " TARGET_NAMES ".\n\nExamples:\n"
                          "  fibsim advise --clients 200000 --capacity 2000 --for tenacity\n"
                          "  fibsim advise --history incidents.csv --attempt-time 2s "
                          "--failure-rate 2% --max-time 30s\n"
                          "  fibsim advise --history incidents.csv --availability 99.9% "
                          "--max-retries 11 --max-time 3d\n"
                          "  fibsim advise --history incidents.csv --mean-lag 2m --policy grpc",
    };
    const Option own[] = {
        {"max-retries", "N", "the most retries of one call", option_count, &question->max_retries,
         1, 1e12},
        {"max-time", "D", "for the whole call, all attempts included", option_duration,
         &question->max_time, 1e-9, 1e9},
        {"for", "TARGET", "only what this client can run, with its settings", option_target,
         &question->target, 0, 0},
        {"clients", "N", "that fail together", option_count, &question->clients, 1,
         MOST_LIVE_CLIENTS},
        {"capacity", "R", "calls a second that their service accepts", option_real,
         &question->capacity, 1e-3, 1e9},
        {"max-load", "L", "the share of it that retries may take (0.8)", option_load,
         &question->max_load, 1e-6, 0},
        {"jitter", "KIND", "to tune with: none, full, equal, once, 20%...", option_jitter, question,
         0, 0},
        {"min-delay", "D", "the least first delay (100ms with --failure-rate)", option_duration,
         &question->min_delay, 1e-9, 1e8},
        {"retry-price", "D", "the lag that one retry is worth (30s, or max-time/100)",
         option_duration, &question->retry_price, 1e-9, 1e9},
        {"mean-retries", "N", "or: the least lag with this many retries", option_real,
         &question->mean_retries, 0, 0},
        {"mean-lag", "D", "or: the fewest retries with this lag", option_duration,
         &question->mean_lag, 0, 0},
        {"give-up-price", "D", "the lag that giving up is worth (10 x max-time)", option_duration,
         &question->give_up_price, 0, 0},
        {"weight", "W", "of the recovery or history before it (1)", option_weight, &request, 0,
         1e15},
    };
    options_add(&line, own, COUNT_OF(own));
    bool ok =
        request_parse(&request, &line,
                      WITH_POLICIES | WITH_RECOVERIES | WITH_CALLS | WITH_SAMPLING | WITH_REPORT,
                      argc, argv, error) &&
        request_default_recoveries(
            &request, question->clients > 0 ? FLEET_RECOVERIES : DEFAULT_RECOVERIES, error);
    question->calls = request.calls;
    advice.outages.count = request.scenario_count;

    advice.force = request.force;
    advice.given_count = request.policy_count;
    ok = ok && study_conduct(&(Study){"advice.csv", find, trace, illustrate, conclude}, &advice,
                             &request, error);
    advice_free(&advice);
    request_free(&request);
    return ok;
}
