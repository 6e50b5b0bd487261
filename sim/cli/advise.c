#include "sim/cli/commands.h"

#include "sim/cli/study.h"
#include "sim/report/advice_report.h"

#include <math.h>

static const char *const DEFAULT_RECOVERIES[] = {"github-incidents", NULL};
static const double DEFAULT_PRICE = 30;

static bool find(void *subject, const Execution *execution, Findings *findings, Error *error)
{
    Advice *advice = subject;
    if (!advice_work_out(advice, execution, error))
        return false;
    findings->title = "Which retry policy should I use?";
    findings->main = advice_table(advice);
    findings->overview = advice_overview(advice);
    advice_verdict(advice, &findings->verdict);
    advice_details(advice, &findings->details);
    advice_warnings(advice, &findings->warnings);
    return true;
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

/* `asked` is by GoalKind, and NaN where the option was not given. */
static bool choose_goal(const double asked[3], Goal *goal, Error *error)
{
    *goal = (Goal){.kind = GOAL_PRICE,
                   .price = isnan(asked[GOAL_PRICE]) ? DEFAULT_PRICE : asked[GOAL_PRICE]};
    int given = 0;
    for (GoalKind kind = GOAL_PRICE; kind <= GOAL_LAG; kind++) {
        if (!isnan(asked[kind])) {
            given++;
            goal->kind = kind;
            goal->limit = asked[kind];
        }
    }
    return given <= 1 ||
           fail_input(error, "--retry-price, --mean-retries and --mean-lag conflict; keep one");
}

bool command_advise(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/advise"};
    double asked[] = {NAN, NAN, NAN};
    CommandLine line = {
        .usage = "fibsim advise [OPTION]...",
        .summary = "Recommends a retry policy for your outages, with its distance from the best\n"
                   "possible schedule, and writes a report to results/advise. It minimises mean\n"
                   "lag + price × mean retries. Any --policy is scored beside the advice.",
        .details = RECOVERY_HELP
        "\nExamples:\n"
        "  fibsim advise --history incidents.csv\n"
        "  fibsim advise --history incidents.csv --mean-lag 2m --policy grpc\n"
        "  fibsim advise --recovery exponential:mean=5s --weight 9 --history incidents.csv",
        .options = {{"retry-price", "D", "the lag that one retry is worth (30s)", option_duration,
                     &asked[GOAL_PRICE], 1e-9, 1e9},
                    {"mean-retries", "N", "or: the least lag with this many retries", option_real,
                     &asked[GOAL_RETRIES], 0, 0},
                    {"mean-lag", "D", "or: the fewest retries with this lag", option_duration,
                     &asked[GOAL_LAG], 0, 0},
                    {"weight", "W", "of the recovery or history before it (1)", option_weight,
                     &request, 0, 1e15}},
        .option_count = 4,
    };
    Advice advice = {.belief.scenarios = request.scenarios, .given = request.policies};
    bool ok = request_parse(&request, &line,
                            WITH_POLICIES | WITH_RECOVERIES | WITH_SAMPLING | WITH_REPORT, argc,
                            argv, error) &&
              request_default_recoveries(&request, DEFAULT_RECOVERIES, error) &&
              choose_goal(asked, &advice.goal, error);
    advice.belief.count = request.scenario_count;
    advice.inputs = text_string(&request.inputs);
    advice.given_count = request.policy_count;
    ok = ok &&
         study_conduct(&(Study){"advice.csv", find, trace, illustrate}, &advice, &request, error);
    advice_free(&advice);
    request_free(&request);
    return ok;
}
