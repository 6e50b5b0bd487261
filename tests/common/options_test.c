#include "common/cli/options.h"

#include <criterion/criterion.h>
#include <string.h>

Test(options, the_last_that_fits_is_read_and_one_more_is_refused)
{
    bool other = false;
    bool last = false;
    CommandLine line = {.usage = "test"};
    for (size_t i = 1; i < MOST_OPTIONS; i++)
        options_add(&line, &(Option){.name = "other", .read = option_flag, .target = &other}, 1);
    options_add(&line, &(Option){.name = "last", .read = option_flag, .target = &last}, 1);
    Error error = {0};
    cr_assert(options_parse(&line, 2, (char *[]){"test", "--last", NULL}, &error));
    cr_assert(last && !other);

    options_add(&line, &(Option){.name = "extra"}, 1);
    cr_assert_not(options_parse(&line, 1, (char *[]){"test", NULL}, &error));
    cr_assert(strstr(error.message, "too many options"));
}
