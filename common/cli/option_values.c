/* Readers for the kinds of value that options take. */
#include "common/cli/options.h"

#include "common/units.h"
#include "fib/retry/fibretry.h"

#include <string.h>

static bool check_value(const Option *option, const char *value, const char *problem, double number,
                        Label (*show)(double), Error *error)
{
    if (problem)
        return fail_input(error, "--%s '%.80s' %s", option->name, value, problem);
    if (number < option->min)
        return fail_input(error, "--%s '%.80s' is too small; the least is %s", option->name, value,
                          show(option->min).text);
    if (option->max > 0 && number > option->max)
        return fail_input(error, "--%s '%.80s' is too large; the limit is %s", option->name, value,
                          show(option->max).text);
    return true;
}

bool option_flag(const Option *option, const char *value, Error *error)
{
    (void)value;
    (void)error;
    *(bool *)option->target = true;
    return true;
}

bool option_text(const Option *option, const char *value, Error *error)
{
    if (!*value)
        return fail_input(error, "--%s is empty; write --%s %s", option->name, option->name,
                          option->placeholder);
    *(const char **)option->target = value;
    return true;
}

bool option_count(const Option *option, const char *value, Error *error)
{
    uint64_t *count = option->target;
    const char *problem = fibretry_read_count(value, strlen(value), count);
    return check_value(option, value, problem, (double)*count, show_number, error);
}

bool option_real(const Option *option, const char *value, Error *error)
{
    double *number = option->target;
    const char *problem = fibretry_read_real(value, strlen(value), number);
    return check_value(option, value, problem, *number, show_number, error);
}

bool option_duration(const Option *option, const char *value, Error *error)
{
    double *seconds = option->target;
    int64_t ns = 0;
    const char *problem = fibretry_read_duration(value, strlen(value), &ns);
    *seconds = (double)ns / 1e9;
    return check_value(option, value, problem, *seconds, show_duration, error);
}
