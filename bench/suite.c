#include "bench/suite.h"

#include "common/cli/options.h"

static const Suite *const all_suites[] = {&word_suite,       &big_suite,   &speed_suite,
                                          &montecarlo_suite, &retry_suite, &huge_suite,
                                          &reach_suite,      &fleet_suite, &traffic_suite};
enum { SUITE_COUNT = sizeof all_suites / sizeof(const Suite *) };
_Static_assert(SUITE_COUNT <= (int)MOST_SUITES, "raise MOST_SUITES");

bool suites_choose(Suites *suites, const char *name, Error *error)
{
    const char *names[SUITE_COUNT];
    for (size_t i = 0; i < SUITE_COUNT; i++)
        names[i] = all_suites[i]->name;
    size_t chosen = 0;
    if (!choose_name("suite", name, names, SUITE_COUNT, &chosen, error))
        return false;
    for (size_t i = 0; i < suites->count; i++)
        if (suites->items[i] == all_suites[chosen])
            return true;
    suites->items[suites->count++] = all_suites[chosen];
    return true;
}

Suites suites_default(void)
{
    Suites suites = {0};
    for (size_t i = 0; i < SUITE_COUNT; i++)
        if (all_suites[i]->by_default)
            suites.items[suites.count++] = all_suites[i];
    return suites;
}

void suites_describe(GString *out)
{
    for (size_t i = 0; i < SUITE_COUNT; i++)
        g_string_append_printf(out, "  %-12s%s%s\n", all_suites[i]->name, all_suites[i]->title,
                               all_suites[i]->by_default ? "" : " (only with --suite)");
}
