#include "fib/retry/fibretry.h"

#include <criterion/criterion.h>

Test(spec_values, are_read_up_to_the_given_length)
{
    int64_t ns = 0;
    uint64_t count = 0;
    double real = 0;
    cr_assert_null(fibretry_read_duration(" 1h30m,2d", 6, &ns));
    cr_assert_eq(ns, 5400 * FIBRETRY_SECOND);
    cr_assert_null(fibretry_read_count("1e67", 3, &count));
    cr_assert_eq(count, 1000000);
    cr_assert_null(fibretry_read_real("1.55", 3, &real));
    cr_assert_eq(real, 1.5);
    cr_assert_str_eq(fibretry_read_duration("-1s", 3, &ns), "is negative; give zero or more");
}

Test(spec_values, a_suggestion_is_the_first_of_the_nearest_names)
{
    cr_assert_null(fibretry_suggest("cap", 3, "deadline", NULL));
    cr_assert_str_eq(fibretry_suggest("EXP", 3, "exponential", NULL), "exponential");
    cr_assert_str_eq(fibretry_suggest("lisp", 4, "list", "last"), "list");
    cr_assert_str_eq(fibretry_suggest("lost", 4, "list", "last"), "last");
}
