/* The machine's locale and the user's own words change nothing but labels. */
#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

TestSuite(text_faults, .init = scratch_enter, .fini = scratch_leave);

#define GERMAN "LOCPATH=$PWD LC_ALL=de_DE.UTF-8 TZ=CET-1CEST,M3.5.0,M10.5.0/3 "

static void make_german_locale(void)
{
    shell_ok("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    cr_assert_str_eq(shell_ok(GERMAN "env printf %%.1f 1"), "1,0");
}

Test(text_faults, decimal_commas_and_a_time_zone_give_the_same_report)
{
    static const char *const commands[] = {
        "run --trials 100 --policy exponential:factor=1.5 --history", "advise --history", "history",
        "fleet --clients 20 --runs 2 --policy grpc --history"};
    make_german_locale();
    shell_ok("printf '%%s\\n' start,end '2025-03-30 01:30:00.5,2025-03-30 03:30:00' "
             "'2025-10-26 01:00:00,2025-10-26 04:00:00' > clock-changes.csv");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        shell_ok("LC_ALL=C TZ=UTC fibsim %s clock-changes.csv --out r && rm -rf plain && mv r "
                 "plain && " GERMAN "fibsim %s clock-changes.csv --out r && diff -r plain r",
                 commands[i], commands[i]);
}

Test(text_faults, the_library_ignores_its_host_programs_locale)
{
    make_german_locale();
    setenv("LOCPATH", "work", 1);
    cr_assert_not_null(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
    static const char spec[] = "exponential:base=1.5s,factor=1.25,jitter=12.5%";
    const fibretry_policy policy = policy_of(spec);
    char printed[64];
    fibretry_policy_format(&policy, printed, sizeof printed);
    setlocale(LC_NUMERIC, "C");
    cr_assert(policy.factor == 1.25 && strcmp(printed, spec) == 0, "%s", printed);
}

Test(text_faults, names_stay_text_in_plots_pages_and_spreadsheets)
{
    static const char *const names[] = {
        "=1+1 \"a\" 'b' <script>中文",      "`touch hit` $(touch hit)",
        "a\nsystem('touch hit')\n#",        "\\\";system 'touch hit';#",
        "<touch hit @name %s%n_{x}^2 \xff",
    };
    static const char *const commands[] = {"run --trials 100 --history", "advise --history",
                                           "history", "libraries --trials 100 --history",
                                           "fleet --clients 5,6 --runs 1 --policy grpc --history"};
    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(commands); i++) {
        const size_t name = i / COUNT_OF(commands);
        const size_t command = i % COUNT_OF(commands);
        if (name > 0 && command > 0 && name != command) /* each pair would take a minute */
            continue;
        setenv("NAME", names[name], 1);
        shell_ok(
            "printf 'duration_s\\n5\\n70\\n' > \"$NAME\" && fibsim %s \"$NAME\" --out \"out "
            "$NAME\" "
            "&& cd \"out $NAME\" && for script in *.gp; do gnuplot $script || exit; done && "
            "! grep -l '<script' *.html *.svg && iconv -f UTF-8 -t UTF-8 *.html *.svg > /dev/null",
            commands[command]);
        cr_assert_str_empty(shell_ok("find . -name hit"));
    }
    setenv("NAME", names[0], 1);
    const char *csv = shell_ok(
        "fibsim run --trials 100 --history \"$NAME\" --out r > /dev/null && cat r/summary.csv");
    cr_assert_str_eq(csv_cell(csv, 0, "scenario"), "'=1+1 \"a\" 'b' <script>中文");
    shell_ok("grep -q '&lt;script>中文' r/cost.svg && grep -q '&lt;script&gt;中文' r/report.html");
}
