#include "sim/commands/commands.h"

#include "common/report/console.h"
#include "common/units.h"

#include "sim/commands/request.h"
#include "sim/model/walk.h"
#include "sim/targets/reading/files.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DEFAULT_COUNT = 20 };

/* Clients that are followed to their deadline, and the retries that they may make together. */
enum { MOST_CLIENTS = 10000, FEWEST_CLIENTS = 100, MOST_STEPS = 10000000 };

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

/* Fills `retries` with what each client makes, and returns how many there was time for. */
static size_t follow_clients(const fibretry_policy *policy, double *retries)
{
    size_t clients = 0;
    for (size_t steps = 0; clients < MOST_CLIENTS; clients++) {
        fibretry_backoff backoff;
        (void)fibretry_backoff_init(&backoff, policy, clients);
        Walk walk = walk_start(policy, DELAYS_NOMINAL, 0);
        walk.backoff = &backoff;
        for (retries[clients] = 0; walk_next(&walk) == FIBRETRY_RETRY; retries[clients]++)
            if (++steps > MOST_STEPS)
                return clients;
    }
    return clients;
}

/* Jitter changes how many retries fit before a deadline, so the nominal count is not a client's. */
static void describe_real_clients(GString *out, const fibretry_policy *policy)
{
    static double retries[MOST_CLIENTS];
    const size_t clients = follow_clients(policy, retries);
    if (clients < FEWEST_CLIENTS) {
        const double rough =
            walk_retries_within(policy, 0, (double)policy->deadline_ns / NS_PER_SECOND);
        g_string_append_printf(
            out, "With jitter, a real client makes roughly %s retries before it gives up.",
            show_number(round(rough)).text);
        return;
    }
    gsl_sort(retries, 1, clients);
    const double mean = gsl_stats_mean(retries, 1, clients);
    const double low = retries[clients / 20];
    const double high = retries[clients - 1 - clients / 20];
    const double shown = mean < 9.95 ? round(mean * 10) / 10 : round(mean);
    g_string_append_printf(out, "With jitter, a real client makes %s%s %s before it gives up",
                           retries[0] < retries[clients - 1] ? "about " : "",
                           show_number(shown).text, shown == 1 ? "retry" : "retries");
    if (low < high)
        g_string_append_printf(out, "; nine in ten make %s to %s", show_number(low).text,
                               show_number(high).text);
    g_string_append(out, ".");
}

static void describe_ending(GString *out, const fibretry_policy *policy, fibretry_decision ending)
{
    static const char *const endings[] = {
        [FIBRETRY_RETRY] = "It goes on; --count shows more.",
        [FIBRETRY_OUT_OF_RETRIES] = "Then it gives up, with no retries left.",
        [FIBRETRY_PAST_DEADLINE] = "Then it gives up, as the next retry would pass the deadline.",
        [FIBRETRY_PAST_MAX_TIME] = "Then it gives up, as the next retry would pass max-time.",
    };
    const bool varies = policy_is_random(policy) && policy->deadline_ns != FIBRETRY_NEVER &&
                        !(policy_stalls(policy) && policy->retries == FIBRETRY_UNLIMITED);
    if (varies) {
        describe_real_clients(out, policy);
        g_string_append(out, "\n");
    }
    if (!varies || ending == FIBRETRY_RETRY)
        g_string_append(out, varies ? "The table goes on; --count shows more." : endings[ending]);
    else if (policy->jitter == FIBRETRY_JITTER_DECORRELATED)
        g_string_append(out, "The table lists every retry that the shortest delays would allow.");
    else
        g_string_append(out, "The table ends where it would give up without jitter.");
}

static void print_schedule(const Policy *policy, uint64_t count, bool csv)
{
    Table table = table_make(csv ? "retry,delay_s,min_s,max_s,at_s"
                                 : ">Retry,>Delay,>Shortest,>Longest,>Time");
    const fibretry_decision ending = list_retries(&table, &policy->rule, count, csv);
    if (csv) {
        console_csv(&table);
    } else {
        g_autoptr(GString) spec = g_string_new("");
        g_autoptr(GString) words = g_string_new("");
        policy_spell(spec, &policy->rule);
        describe_ending(words, &policy->rule, ending);
        console_heading(spec->str);
        console_table(&table);
        console_paragraphs(words->str);
    }
    table_free(&table);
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
