#include "sim/commands/commands.h"

#include "common/cli/options.h"
#include "common/report/console.h"
#include "common/units.h"
#include "sim/client/evaluate.h"
#include "sim/commands/study.h"
#include "sim/model/walk.h"
#include "sim/targets/reading/files.h"

#include <math.h>

enum { DEFAULT_COUNT = 20 };

static void add_time(Table *table, bool csv, double ns)
{
    if (!csv)
        table_text(table, show_duration(ns / NS_PER_SECOND).text);
    else if (isnan(ns) || ns < 1e12)
        table_number(table, ns / NS_PER_SECOND);
    else /* more digits than usual, to keep the nanoseconds */
        table_format(table, "%.15g", ns / NS_PER_SECOND);
}

/* Adds up to `count` retries, and returns what the policy makes of the one after. */
static fibretry_decision list_retries(Table *table, const fibretry_policy *policy, uint64_t count,
                                      bool csv)
{
    /* Decorrelated jitter has no nominal delay, so it is listed for as long as it might go on. */
    const bool has_nominal = policy->jitter != FIBRETRY_JITTER_DECORRELATED;
    for (Walk walk = walk_start(policy, has_nominal ? DELAYS_NOMINAL : DELAYS_SHORTEST, 0);;) {
        const fibretry_decision decision = walk_next(&walk);
        if (decision != FIBRETRY_RETRY || walk.retry > count)
            return decision;
        const fibretry_window window = fibretry_delay_window(policy, walk.retry);
        table_integer(table, walk.retry);
        add_time(table, csv, has_nominal ? walk.delay_ns : (double)NAN);
        add_time(table, csv, (double)window.low_ns);
        add_time(table, csv, (double)window.high_ns);
        add_time(table, csv, has_nominal ? walk.at_ns : (double)NAN);
    }
}

static void describe_ending(GString *out, const fibretry_policy *policy, fibretry_decision ending)
{
    static const char *const endings[] = {
        [FIBRETRY_RETRY] = "It goes on; --count shows more.",
        [FIBRETRY_OUT_OF_RETRIES] = "Then it gives up, with no retries left.",
        [FIBRETRY_PAST_DEADLINE] = "Then it gives up, as the next retry would pass the deadline.",
        [FIBRETRY_PAST_MAX_TIME] = "Then it gives up, as the next retry would pass max-time.",
    };
    /* Jitter changes how many retries fit a time limit, so the table's count is not a client's. */
    const bool varies =
        policy_is_random(policy) && policy_has_time_limit(policy) && !policy_stalls(policy);
    if (!varies || ending == FIBRETRY_RETRY)
        g_string_append_printf(out, "%s ", endings[ending]);
    if (varies) {
        const double mean = evaluate_retries_in_vain(policy);
        const double unit = pow(10, floor(log10(fmax(mean, 1))) - 1); /* two digits */
        g_string_append_printf(out, "With jitter, it gives up after about %s retries. ",
                               show_number(round(mean / unit) * unit).text);
    }
    if (policy->timeout_ns != FIBRETRY_NEVER)
        g_string_append(out, "Times are for attempts that each run to their timeout.");
    g_string_append(out, "\n");
}

static void print_schedule(const Policy *policy, uint64_t count, bool csv)
{
    g_auto(Table) table = table_make(csv ? "retry,delay_s,min_s,max_s,at_s"
                                         : ">Retry,>Delay,>Shortest,>Longest,>Time");
    const fibretry_decision ending = list_retries(&table, &policy->rule, count, csv);
    g_autoptr(GString) words = g_string_new("");
    if (!csv)
        describe_ending(words, &policy->rule, ending);
    findings_warn_of_traffic(words, policy, 1);
    if (csv) {
        findings_note_lines(words);
        console_csv(&table);
        return;
    }
    g_autoptr(GString) spec = g_string_new("");
    policy_spell(spec, &policy->rule);
    console_heading(spec->str);
    console_table(&table);
    console_paragraphs(words->str);
}

bool command_schedule(int argc, char **argv, Error *error)
{
    uint64_t count = DEFAULT_COUNT;
    bool csv = false;
    CommandLine line = {
        .usage = "fibsim schedule SPEC [OPTION]...",
        .summary = "Lists a policy's retries: the nominal delay, the window that jitter can move\n"
                   "it in, and the nominal time since the first failure.",
        .details = POLICY_HELP "\nExamples:\n"
                               "  fibsim schedule fibonacci:cap=1m\n"
                               "  fibsim schedule exponential:jitter=25%,retries=8 --csv",
        .most_operands = 1,
        .options = {{"count", "N", "the most retries to list (20)", option_count, &count, 0, 1e6},
                    {"csv", NULL, "print CSV", option_flag, &csv, 0, 0}},
        .option_count = 2,
    };
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "no policy given; try 'fibsim schedule fibonacci:cap=1m'");
    Policy policy;
    if (!policy_read(&policy, line.operands[0], error))
        return false;
    print_schedule(&policy, count, csv);
    policy_free(&policy);
    return true;
}
