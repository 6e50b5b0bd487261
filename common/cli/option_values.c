/* Readers for the kinds of value that options take. */
#include "common/cli/options.h"

#include "common/units.h"
#include "fib/retry/fibretry.h"

#include <stdio.h>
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

/* Unlike a share, a load may be 1.5. */
bool option_load(const Option *option, const char *value, Error *error)
{
    return (strchr(value, '%') ? option_share : option_real)(option, value, error);
}

bool option_duration(const Option *option, const char *value, Error *error)
{
    double *seconds = option->target;
    int64_t ns = 0;
    const char *problem = fibretry_read_duration(value, strlen(value), &ns);
    *seconds = (double)ns / 1e9;
    return check_value(option, value, problem, *seconds, show_duration, error);
}

static Label show_percent(double share)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%g%%", 100 * share);
    return label;
}

bool option_share(const Option *option, const char *value, Error *error)
{
    double *share = option->target;
    const size_t length = strlen(value);
    const bool is_percent = length > 0 && value[length - 1] == '%';
    const char *problem = fibretry_read_real(value, length - is_percent, share);
    if (!problem && !is_percent && *share > 1 && *share <= 100 * option->max)
        return fail_input(error, "--%s '%.80s' is too large for a share; write %.80s%%",
                          option->name, value, value);
    *share = is_percent ? *share * 1e6 / 1e8 : *share; /* so that 99.9% is 0.999 to the last bit */
    return check_value(option, value, problem, *share, show_percent, error);
}

bool option_rate(const Option *option, const char *value, Error *error)
{
    static const char *const units[] = {"/s", "/m", "/min", "/h", "/d"};
    static const double seconds[] = {1, 60, 60, 3600, 86400};
    double *rate = option->target;
    const size_t length = strcspn(value, "/");
    const char *unit = value[length] ? value + length : units[0];
    const char *problem = fibretry_read_real(value, length, rate);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (choose_matches(unit, strlen(unit), units[i])) {
            *rate /= seconds[i];
            return check_value(option, value, problem, *rate, show_number, error);
        }
    }
    return fail_input(error, "--%s '%.80s' has an unknown unit; write 500, 500/s, 500/m or 500/h",
                      option->name, value);
}
