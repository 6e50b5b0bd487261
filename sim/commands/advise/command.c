#include "sim/commands/commands.h"

#include "sim/advice/advice.h"
#include "sim/commands/advise/report.h"
#include "sim/commands/study.h"

#include <stdio.h>
#include <string.h>

static const char *const DEFAULT_RECOVERIES[] = {"github-incidents", NULL};
static const char *const FLEET_RECOVERIES[] = {"loguniform:min=1s,max=1h", NULL};

static bool find(void *context, const Execution *execution, Findings *findings, Error *error)
{
    Advice *advice = context;
    if (!advice_work_out(advice, execution, error))
        return false;
    held_out_score(advice, execution);
    findings->main = advice_table(advice);
    advice_warnings(advice, findings->warnings);
    return true;
}

static bool elaborate(void *context, const Execution *execution, Findings *findings, Error *error)
{
    Advice *advice = context;
    if (!advice_trace(advice, execution, error))
        return false;
    findings->title = "Which retry policy should I use?";
    findings->overview = advice_overview(advice);
    advice_words(advice, findings);
    if (advice->question.target)
        target_write(advice->question.target, &advice->export, findings->settings,
                     findings->details);
    g_string_append(findings->settings, advice->question.target ? "\n" : "");
    return true;
}

static bool option_caller(const Option *option, const char *value, Error *error)
{
    size_t index = 0;
    const bool ok =
        choose_name("caller", value, (const char *[]){"request", "connection"}, 2, &index, error);
    *(Caller *)option->target = index == 0 ? CALLER_REQUEST : CALLER_CONNECTION;
    return ok;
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
    question->jitter = (Jitter){policy.jitter, policy.jitter_percent};
    return true;
}

static bool option_target(const Option *option, const char *value, Error *error)
{
    return target_choose(option->target, value, error);
}

bool command_advise(int argc, char **argv, Error *error)
{
    g_auto(Request) request = {.out = "results/advise"};
    Advice advice = {.question = NOTHING_ASKED,
                     .outages.scenarios = request.scenarios,
                     .given = request.policies};
    Question *question = &advice.question;
    double failure_rate = NAN;
    CommandLine line = {
        .usage = "fibsim advise [OPTION]...",
        .summary =
            "Recommends a retry policy for your outages, calls and limits, and writes a report to\n"
            "results/advise. With --policy, it says whether yours is fine as it is.",
        .details = RECOVERY_HELP
        "\nTargets:\n  " TARGET_NAMES ".\n\nExamples:\n"
        "  fibsim advise --attempt-time 2s --max-time 30s --rate 50 --policy aws-standard\n"
        "  fibsim advise --history incidents.csv --max-retries 11 --max-time 3d\n"
        "  fibsim advise --clients 200000 --capacity 2000 --for cenkalti",
    };
    const Option own[] = {
        {"max-retries", "N", "the most retries of one call", option_count, &question->max_retries,
         1, 1e12},
        {"max-time", "D", "for the whole call, all attempts included", option_duration,
         &question->max_time, 1e-9, 1e9},
        {"caller", "KIND", "request (at random moments) or connection (held open)", option_caller,
         &question->caller, 0, 0},
        {"rate", "R", "calls a second, to count those lost a day", option_rate, &question->rate,
         1e-9, 1e12},
        {"failure-rate", "P", "of attempts while the service is up, such as 2%; 0 for no blips",
         option_share, &failure_rate, 0, 0.999},
        {"availability", "A", "for requests (99.9%, or as a probe log found)", option_share,
         &question->calls.availability, 1e-6, 1},
        {"for", "TARGET", "only what this client can run, with its settings", option_target,
         &question->target, 0, 0},
        {"clients", "N", "that fail together", option_count, &question->clients, 1,
         MOST_LIVE_CLIENTS},
        {"capacity", "R", "calls a second that their service accepts", option_rate,
         &question->capacity, 1e-3, 1e9},
        {"max-load", "L", "the share of it that retries may take (0.8)", option_load,
         &question->max_load, 1e-6, 0},
        {"jitter", "KIND", "in place of the best: none, full, equal, once, 20%...", option_jitter,
         question, 0, 0},
        {"min-delay", "D", "the least first delay (100ms)", option_duration, &question->min_delay,
         1e-9, 1e8},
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
    safety_add_options(&line, &advice.export.safety);
    bool ok = request_parse(&request, &line,
                            WITH_POLICIES | WITH_RECOVERIES | WITH_ATTEMPT_TIME | WITH_SAMPLING |
                                WITH_REPORT,
                            argc, argv, error) &&
              safety_check(&advice.export.safety, question->target, error);
    advice.assumed.outages = request.scenario_count == 0;
    ok = ok && request_default_recoveries(
                   &request, question->clients > 0 ? FLEET_RECOVERIES : DEFAULT_RECOVERIES, error);
    question->calls.attempt_time = request.calls.attempt_time;
    question->has_failure_rate = !isnan(failure_rate);
    question->calls.failure_rate = question->has_failure_rate ? failure_rate : 0;
    question->probed_availability = request_probed_availability(&request);
    advice.outages.count = request.scenario_count;
    advice.force = request.force;
    advice.given_count = request.policy_count;
    ok = ok && study_conduct(&(Study){"advice.csv", find, elaborate, advice_plots}, &advice,
                             &request, error);
    advice_free(&advice);
    return ok;
}
