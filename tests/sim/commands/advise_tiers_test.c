/* Advice that an engineer would ship: its tiers, its assumptions and what it leads with. */
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#define PAYMENT "--attempt-time 2s --max-time 30s "
#define HISTORY "--history \"$SOURCE/docs/examples/invented-incidents.csv\" "

enum { RECOMMENDED, OPTIMAL, GIVEN = 6 };

TestSuite(advise_tiers, .init = scratch_enter, .fini = scratch_leave);

static const char *advise(const char *options)
{
    return shell_ok("fibsim advise --csv %s", options);
}

static const char *said(const char *options)
{
    return shell_ok("fibsim advise %s | tr -s ' \\n' ' '", options);
}

static void assert_ordinary(const char *spec)
{
    cr_assert(g_regex_match_simple("jitter=(equal|20%|10%)", spec, 0, 0), "%s", spec);
    cr_assert_not(g_regex_match_simple("deadline|factor=(?!(1\\.5|3|4),)", spec, 0, 0), "%s", spec);
    cr_assert_not(g_regex_match_simple("[1-9]\\.?[0-9]\\.?[0-9]*[1-9]", spec, 0, 0), "%s", spec);
    const fibretry_policy policy = policy_of(spec);
    cr_assert_geq(policy.base_ns, SECOND / 10, "%s", spec);
    for (size_t i = 1; i < policy.delay_count; i++)
        cr_assert_geq(policy.delays_ns[i], policy.delays_ns[i - 1], "%s", spec);
}

Test(advise_tiers, known_values)
{
    static const struct {
        const char *question, *ordinary;
        double optimum, objective;
    } cases[] = {{"--attempt-time 2s --failure-rate 1% --max-time 30s",
                  "exponential:base=100ms,jitter=equal,retries=3", 27.60, 27.73},
                 {"--attempt-time 2s --failure-rate 2% --max-time 60s",
                  "fibonacci:base=100ms,jitter=equal,retries=3", 29.15, 29.37},
                 {"--recovery github-incidents --recovery exponential:mean=5s --weight 9",
                  "exponential:base=15s,cap=15m,jitter=20%", 114.6, 125.6},
                 {"--recovery heroku-incidents --failure-rate 2% --max-retries 11 --max-time 3d",
                  "list:delays=1s/10m/1h/2h/3h/4h/5h/8h/11h/14h/17h,jitter=10%,retries=11", 2160,
                  2476}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *csv =
            shell_ok("fibsim advise --csv %s --policy %s", cases[i].question, cases[i].ordinary);
        assert_near(csv_number(csv, OPTIMAL, "objective_s"), cases[i].optimum, 5e-4, "optimum");
        assert_near(csv_number(csv, GIVEN, "objective_s"), cases[i].objective, 1e-3, "ordinary");
        cr_assert_leq(csv_number(csv, RECOMMENDED, "objective_s"), 1.01 * cases[i].objective);
        cr_assert_str_eq(csv_cell(csv, GIVEN, "verdict"), "fine");
        assert_ordinary(csv_cell(csv, RECOMMENDED, "policy"));
    }
}

Test(advise_tiers, a_later_tier_is_taken_only_if_it_gains)
{
    assert_contains(csv_cell(advise(PAYMENT), RECOMMENDED, "policy"),
                    "exponential:base=100ms,jitter=equal,");
    assert_contains(csv_cell(advise(""), RECOMMENDED, "policy"), "factor=");
    assert_contains(csv_cell(advise("--recovery heroku-incidents --max-retries 11 --max-time 3d"),
                             RECOMMENDED, "policy"),
                    "list:");
}

Test(advise_tiers, records_get_the_cautious_assumptions_and_a_stated_distribution_none)
{
    cr_assert_str_eq(advise(PAYMENT), advise(PAYMENT "--availability 99.9% --failure-rate 2%"));
    cr_assert_str_eq(advise("--caller request"), advise("--failure-rate 2%"));
    const char *assumed = advise("");
    const char *stated =
        advise("--recovery github-incidents --recovery exponential:mean=5s --weight 9");
    cr_assert_str_eq(csv_cell(assumed, RECOMMENDED, "policy"),
                     csv_cell(stated, RECOMMENDED, "policy"));
    cr_assert_gt(policy_of(csv_cell(advise("--failure-rate 0"), RECOMMENDED, "policy")).base_ns,
                 120 * SECOND);
    cr_assert_str_eq(
        advise(PAYMENT "--recovery uniform:min=1m,max=1h"),
        advise(PAYMENT "--recovery uniform:min=1m,max=1h --caller connection --failure-rate 0"));
    cr_assert_str_eq(advise("--mean-lag 1m"), advise("--mean-lag 1m --failure-rate 0"));
}

enum { PROBES = 20000 };

/* Many outages of a probe or two and a few long ones, which hold most of the downtime. */
static void write_probes(bool is_down[PROBES], int interval)
{
    FILE *file = fopen("work/probes.csv", "w");
    cr_assert_not_null(file);
    for (int i = 0; i < PROBES; i++) {
        const int outage = i / 200;
        is_down[i] =
            i % 200 >= 50 && i % 200 < 50 + (outage % 16 == 0 ? 12 + outage / 4 : 1 + outage % 2);
        fprintf(file, "%d,%s\n", 1700000000 + interval * i, is_down[i] ? "down" : "up");
    }
    cr_assert_eq(fclose(file), 0);
}

/* The share that gets through, of requests that fail at random moments of the log. */
static double replay(const fibretry_policy *policy, const bool is_down[PROBES], int interval)
{
    Random random = random_stream(1, STREAM_JITTER, 0);
    double failed = 0;
    double saved = 0;
    for (int i = 0; i < 40 * PROBES; i++) {
        const double start = (i / 40.0 + 0.01) * interval;
        if (!is_down[i / 40])
            continue;
        failed++;
        int64_t elapsed_ns = 0;
        for (uint64_t retry = 1; retry <= policy->retries; retry++) {
            elapsed_ns += fibretry_actual_delay(policy, retry, 0, random_bits(&random));
            if (elapsed_ns < policy->max_time_ns &&
                !is_down[(int)((start + (double)elapsed_ns / 1e9) / interval)]) {
                saved++;
                break;
            }
        }
    }
    return saved / failed;
}

Test(advise_tiers, the_share_that_gets_through_agrees_with_a_replay_of_a_probe_log)
{
    static const int cases[][2] = {{10, 30}, {10, 120}, {60, 30}, {60, 300}};
    static bool is_down[PROBES];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_probes(is_down, cases[i][0]);
        const char *csv =
            shell_ok("fibsim advise --csv --history probes.csv --max-time %d", cases[i][1]);
        const fibretry_policy policy = policy_of(csv_cell(csv, RECOMMENDED, "policy"));
        cr_assert_float_eq(1 - csv_number(csv, RECOMMENDED, "gave_up"),
                           replay(&policy, is_down, cases[i][0]), 0.03, "case %zu", i);
    }
}

Test(advise_tiers, a_policy_has_the_same_held_out_score_when_it_is_given)
{
    static bool is_down[PROBES];
    write_probes(is_down, 10);
    static const char *const jobs[] = {"--history probes.csv --availability 99% --max-time 2m",
                                       "--history probes.csv --availability 99%",
                                       HISTORY "--availability 99.9%"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *csv = shell_ok("fibsim advise --csv %s --policy %s", jobs[i],
                                   csv_cell(advise(jobs[i]), RECOMMENDED, "policy"));
        assert_near(csv_number(csv, RECOMMENDED, "heldout_s"), csv_number(csv, GIVEN, "heldout_s"),
                    0.05, jobs[i]);
        assert_near(csv_number(csv, RECOMMENDED, "objective_s"),
                    csv_number(csv, GIVEN, "objective_s"), 0, jobs[i]);
    }
}

/* A request meets the 990 s outage 11 times as often as all nine of 10 s. It retries every second.
 */
Test(advise_tiers, held_out_folds_count_by_their_downtime)
{
    shell_ok("printf '%%s\\n' duration_s 10 10 10 10 10 10 10 10 10 990 > ten.csv");
    const char *csv = advise(
        "--history ten.csv --availability 99% --failure-rate 0 --retry-price 1 --policy fixed");
    assert_near(csv_number(csv, GIVEN, "heldout_s"), (9 * 10 * 6 + 990 * 496) / 1080.0, 1e-3,
                "held out");
}

Test(advise_tiers, a_looser_goal_never_gives_a_worse_lag)
{
    const char *tight = advise("--mean-retries 1e6");
    const char *loose = advise("--mean-retries 1e9");
    for (size_t row = 0; row < csv_rows(tight); row++)
        cr_assert_leq(csv_number(loose, row, "lag_s"), csv_number(tight, row, "lag_s"));
}

Test(advise_tiers, jitter_is_no_reason_to_give_up_before_an_outage_ends)
{
    static const char *const jobs[] = {"--jitter full --max-time 3d", "--max-retries 20",
                                       "--max-time 100"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        cr_assert_lt(
            csv_number(shell_ok("fibsim advise --csv --recovery constant:time=90s %s", jobs[i]),
                       RECOMMENDED, "gave_up"),
            2e-3, "%s", jobs[i]);
}

Test(advise_tiers, judges_your_policy)
{
    static const char *const cases[][3] = {
        {PAYMENT, "aws-standard", "fine"},
        {PAYMENT, "exponential:base=100ms,retries=3", "no jitter"},
        {PAYMENT, "exponential:jitter=full,retries=1", "can be better"},
        {PAYMENT, "exponential:jitter=full,retries=5", "over the limits"},
        {"--max-retries 2", "exponential:jitter=full,retries=3", "over the limits"},
        {"", "aws-standard", "gives up"},
        {"--mean-lag 1m", "fixed:base=1h,jitter=full", "misses the goal"},
        {"--clients 1000 --capacity 10", "fixed:base=1m,jitter=once", "too much load"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_str_eq(
            csv_cell(shell_ok("fibsim advise --csv %s --policy %s", cases[i][0], cases[i][1]),
                     GIVEN, "verdict"),
            cases[i][2]);
    assert_contains(said(PAYMENT "--policy aws-standard"), "use? Your policy is fine as it is.");
}

Test(advise_tiers, your_policy_gives_the_time_limits_that_are_not_stated)
{
    static const char own[] = "--policy fixed:retries=1,timeout=2s,max-time=30s";
    cr_assert_str_eq(advise(own), shell_ok("fibsim advise --csv " PAYMENT "%s", own));
}

/* 0.1% of calls meet an outage, and one retry leaves 2% of the 1.998% that meet a blip. */
Test(advise_tiers, leads_with_the_calls_that_are_lost)
{
    const char *words = said(PAYMENT "--policy fixed:retries=1");
    assert_contains(words, "use? Change to ");
    assert_contains(words, "It loses 1,008 calls per million, against 1,400 today.");
    assert_contains(words, "(today 1 s)");
    assert_lacks(words, "bjective");
    assert_contains(shell_ok("cat results/advise/report.html"), "against 1,400 today");
    assert_contains(said(PAYMENT "--policy fixed:retries=1 --rate 600/m"),
                    "871 calls a day, against 1,209 today");
}

Test(advise_tiers, a_terminal_gets_at_most_25_lines)
{
    static const char *const jobs[] = {"", HISTORY PAYMENT "--policy aws-standard",
                                       "--recovery heroku-incidents --attempt-time 10s "
                                       "--max-retries 11 --max-time 3d --policy sidekiq",
                                       "--clients 2000 --capacity 20 --policy fixed"};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        shell_ok("test $(fibsim advise %s | wc -l) -le 25", jobs[i]);
}

Test(advise_tiers, a_list_of_times_that_is_shorter_than_the_count_says_why)
{
    assert_contains(
        shell_ok(
            "fibsim explain fixed:base=10s,jitter=equal,retries=11,deadline=80s | tr '\\n' ' '"),
        "1m 15s, then runs out of time; with shorter waits, up to 11 retries fit");
}

/* 38% of these outages are below 30 s, but they hold 0.3% of the downtime. The longest is 3.3 h. */
Test(advise_tiers, requests_get_an_early_retry_although_short_outages_are_on_record)
{
    const char *csv = advise(HISTORY "--max-retries 11 --max-time 3d");
    cr_assert_leq(policy_of(csv_cell(csv, RECOMMENDED, "policy")).base_ns, SECOND);
    cr_assert_lt(csv_number(csv, RECOMMENDED, "lost_per_million"), 5);
}

Test(advise_tiers, losses_that_no_policy_can_avoid_excuse_no_needless_wait)
{
    const char *csv = advise("--recovery exponential:mean=1m --recovery constant:time=9d "
                             "--max-time 3d --policy fixed:base=1h,jitter=10%,retries=1");
    cr_assert_lt(csv_number(csv, RECOMMENDED, "lag_s"), 5 * 60);
    cr_assert_str_eq(csv_cell(csv, GIVEN, "verdict"), "can be better");
}

Test(advise_tiers, decorrelated_jitter_does_as_well_in_every_family)
{
    const char *csv =
        advise("--recovery uniform:max=1m --max-retries 5 --max-time 2m --jitter decorrelated");
    for (size_t row = OPTIMAL + 1; row < GIVEN; row++) /* five waits of 12 s: 6 + 3 × 1.2 */
        assert_near(csv_number(csv, row, "objective_s"), 9.6, 0.005, "objective");
}

Test(advise_tiers, says_what_to_use_and_why_it_stops_early)
{
    const char *words = said(PAYMENT);
    assert_contains(words,
                    "Use at most 2 retries, with jittered waits that grow ×2 from 100 ms to");
    assert_contains(words, "It uses only 6.3 s of the 30 s");
}
