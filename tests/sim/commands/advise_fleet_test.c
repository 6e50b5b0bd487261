/* Advice for a fleet, and for a real client. */
#include "sim/targets/target.h"
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

#define FLEET "fibsim advise --clients 200000 --capacity 2000 "

TestSuite(advise_fleet, .init = scratch_enter, .fini = scratch_leave);

Test(advise_fleet, keeps_within_the_load_and_confirms_it_at_full_size)
{
    const char *said = shell_ok(
        FLEET
        "--policy fixed:base=125s,jitter=once --policy fixed:base=340s,jitter=full | tr '\\n' ' '");
    assert_contains(said, "99% of the clients are back");
    assert_contains(said, "from 130 s");
    const char *csv = shell_ok("cat results/advise/advice.csv");
    const size_t fastest = csv_rows(csv) - 1;
    cr_assert_leq(csv_number(csv, 0, "load"), 0.8);
    assert_contains(csv_cell(csv, 0, "policy"), "jitter=once");
    cr_assert_str_eq(csv_cell(csv, fastest, "kind"), "fastest");
    cr_assert_str_eq(csv_cell(csv, fastest, "policy"), "fixed:base=125s,jitter=once");
    assert_near(csv_number(csv, fastest, "lag_s"), 62.5, 1e-3, "lag");
    assert_near(csv_number(csv, fastest - 1, "load"), 0.8, 1e-3, "full jitter");
    const char *back = shell_ok("grep -e ^policy -e recovered_99 results/advise/fleet.csv");
    assert_near(csv_number(back, 1, "mean"), 124, 0.01, "99% back");
    shell_ok("test -s results/advise/timelines.png");
}

Test(advise_fleet, combines_with_other_options)
{
    static const char *const options[] = {
        "--jitter full",
        "--max-load 30% --max-time 1h",
        "--failure-rate 2% --max-retries 5",
        "--for cenkalti --max-time 20m",
        "--mean-lag 2m",
        "--history \"$SOURCE/docs/examples/invented-incidents.csv\""};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        cr_assert_leq(csv_number(shell_ok(FLEET "--csv %s", options[i]), 0, "load"),
                      (i == 1 ? 0.3 : 0.8) + 1e-8, "%s", options[i]);
}

Test(advise_fleet, says_what_to_relax_and_by_how_much)
{
    assert_refused(FLEET "--max-time 1m", 2, "--max-time 131s, or the load to --max-load 1.7");
    shell_ok(FLEET "--csv --max-time 131s; " FLEET "--csv --max-time 1m --max-load 1.7");
    assert_refused(FLEET "--jitter none", 2, "100 times capacity");
    assert_refused(FLEET "--mean-lag 30s", 2, "the nearest goal is --mean-lag 65.");
    assert_refused("fibsim advise --clients 10", 2, "--capacity");
    assert_refused("fibsim advise --max-load 0.5", 2, "needs a fleet");
}

Test(advise_fleet, every_target_accepts_the_advice_made_for_it)
{
    static const char *const jobs[][2] = {{"--attempt-time 2s --max-time 30s", "--failure-rate 2%"},
                                          {"--max-time 3d", "--max-retries 11 --jitter full"},
                                          {"", "--recovery exponential:mean=1m"}};
    for (const Target *const *target = TARGETS; *target; target++) {
        for (size_t i = 0; i < COUNT_OF(jobs); i++) {
            const char *csv = shell_ok("fibsim advise --csv --idempotent --for %s %s %s",
                                       (*target)->name, jobs[i][0], jobs[i][1]);
            shell_ok("fibsim export %s --idempotent --to %s %s", csv_cell(csv, 0, "policy"),
                     (*target)->name, jobs[i][0]);
        }
    }
    const Target *grpc = NULL;
    cr_assert(target_choose(&grpc, "grpc", &(Error){0}));
    const char *said = shell_ok("fibsim advise --method shop.Stock/Count --for grpc %s %s",
                                jobs[0][0], jobs[0][1]);
    assert_contains(said, shell_ok("cat results/advise/%s", grpc->file_name));
    assert_refused("fibsim advise --for curl", 2, "--idempotent");
    assert_contains(said, "\"timeout\": \"30s\"");
    assert_contains(said, "no timeout for one attempt");
}
