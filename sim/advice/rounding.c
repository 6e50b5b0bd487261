/* Durations that a person would write. */
#include "sim/advice/objective.h"

#include <math.h>

static const double DAY_NS = 86400e9;

double round_digits(double value, int digits, Direction direction)
{
    static const double DIVISION_ERROR = 1e-10; /* in units of the last digit */
    const double unit = pow(10, floor(log10(value)) + 1 - digits);
    return unit * (direction == UP ? ceil(value / unit - DIVISION_ERROR)
                                   : floor(value / unit + DIVISION_ERROR));
}

/* The largest of a second, a minute, an hour and a day that fits in `ns`, or else a nanosecond. */
static double unit_within(double ns)
{
    return ns >= DAY_NS ? DAY_NS : ns >= 3600e9 ? 3600e9 : ns >= 60e9 ? 60e9 : ns >= 1e9 ? 1e9 : 1;
}

static double round_to_list(double ns, Roundness roundness, Direction direction)
{
    static const double lists[][18] = {
        [VERY_ROUND] = {1, 2, 5, 10, 15, 20, 30, 60},
        [ROUND] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45, 60}};
    double unit = ns >= 60 * DAY_NS ? 60 * DAY_NS : unit_within(ns);
    if (unit == 1 || unit > DAY_NS) /* where no clock has units, powers of ten stand in */
        unit *= pow(10, floor(log10(ns / unit)));
    const double *above = lists[roundness] + 1;
    while (*above * unit <= ns)
        above++;
    if (direction == DOWN || above[-1] * unit == ns)
        return above[-1] * unit;
    return unit_within(*above * unit) == DAY_NS && ns < DAY_NS ? DAY_NS : *above * unit;
}

int64_t round_duration(double ns, Roundness roundness, Direction direction)
{
    ns = fmin(fmax(ns, 1), LONGEST_NS);
    /* Two digits of a unit that fits ten times are a whole number of it: 130 s, not 2.2 min. */
    const double unit = roundness == TWO_DIGITS ? unit_within(ns / 10) : 1;
    const double rounded =
        roundness < TWO_DIGITS
            ? round_to_list(ns, roundness, direction)
            : unit * round_digits(ns / unit, roundness == TWO_DIGITS ? 2 : 5, direction);
    return llround(fmin(rounded, LONGEST_NS));
}
