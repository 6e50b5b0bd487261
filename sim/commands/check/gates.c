#include "sim/commands/check/gates.h"

#include <math.h>

void gates_add_options(CommandLine *line, Gates *gates)
{
    const Option options[] = {
        {"max-calls", "N", "exit 1 if one request can make more calls", option_count,
         &gates->max_calls, 1, 0},
        {"max-time", "D", "exit 1 if one request can take longer", option_duration,
         &gates->max_time, 1e-9, 0},
    };
    options_add(line, options, COUNT_OF(options));
}

bool gates_pass(const Gates *gates, const WorstCase *worst, Error *error)
{
    if (gates->max_calls > 0 && worst->calls > (double)gates->max_calls)
        return fail_system(
            error, "the most calls (%s) are above --max-calls %s; allow fewer retries",
            show_calls(worst->calls).text, show_calls((double)gates->max_calls).text);
    if (gates->max_time > 0 && worst->longest > gates->max_time)
        return fail_system(error,
                           "the longest call (%s) is above --max-time %s; limit the whole call, "
                           "or shorten its attempts and waits",
                           (worst->longest < 2 * gates->max_time ? show_setting(worst->longest, 9)
                                                                 : show_longest(worst))
                               .text,
                           show_setting(gates->max_time, ALL_DIGITS).text);
    return true;
}

Label show_calls(double calls)
{
    return isinf(calls) ? (Label){"no limit"} : show_number(calls);
}

Label show_longest(const WorstCase *worst)
{
    if (worst->saturates)
        return (Label){"over 292 years"};
    return isinf(worst->longest) ? (Label){"no limit"} : show_duration(worst->longest);
}
