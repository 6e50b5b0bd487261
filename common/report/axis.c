/* Axes whose labels are round numbers and durations, not powers of ten. */
#include "common/report/plot.h"

#include "common/error.h"
#include "common/units.h"

#include <assert.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { MOST_TICS = 700, MINUTE = 60, HOUR = 3600, DAY = 86400, YEAR = 31557600 };

/* Rank 0 marks the roundest values. An axis takes as many ranks as it has room for. */
typedef struct {
    double value;
    int rank;
} Tic;

enum { LAST_RANK = 3 };

typedef struct {
    double low, high;
    Tic tics[MOST_TICS];
    size_t count;
} Axis;

static void offer(Axis *axis, double value, int rank)
{
    if (value >= axis->low && value <= axis->high && axis->count < MOST_TICS)
        axis->tics[axis->count++] = (Tic){value, rank};
}

static void offer_decades(Axis *axis, double unit, int first, int last)
{
    for (int exponent = first; exponent <= last; exponent++) {
        const double decade = unit * pow(10, exponent);
        offer(axis, decade, exponent % 3 != 0);
        offer(axis, 2 * decade, 2);
        offer(axis, 3 * decade, 3);
        offer(axis, 5 * decade, 2);
        offer(axis, 7 * decade, 3);
    }
}

static void offer_durations(Axis *axis)
{
    static const Tic clock_tics[] = {
        {10, 1},         {20, 3},         {30, 2},          {MINUTE, 0},      {2 * MINUTE, 2},
        {3 * MINUTE, 3}, {5 * MINUTE, 2}, {10 * MINUTE, 1}, {20 * MINUTE, 3}, {30 * MINUTE, 2},
        {HOUR, 0},       {2 * HOUR, 2},   {3 * HOUR, 3},    {6 * HOUR, 1},    {12 * HOUR, 2},
        {DAY, 0},        {2 * DAY, 2},    {3 * DAY, 3},     {7 * DAY, 1},     {14 * DAY, 2},
        {30 * DAY, 1},   {90 * DAY, 2},
    };
    offer_decades(axis, 1, -12, 0);
    for (size_t i = 0; i < COUNT_OF(clock_tics); i++)
        offer(axis, clock_tics[i].value, clock_tics[i].rank);
    offer_decades(axis, YEAR, 0, 100);
}

static size_t count_up_to(const Axis *axis, int rank)
{
    size_t count = 0;
    for (size_t i = 0; i < axis->count; i++)
        count += axis->tics[i].rank <= rank;
    return count;
}

/* Keeps the roundest tics that fit, and spaces those out if they are still too many. */
static void thin_out(Axis *axis, size_t most_tics)
{
    assert(most_tics > 0);
    int rank = LAST_RANK;
    while (rank > 0 && count_up_to(axis, rank) > most_tics && count_up_to(axis, rank - 1) >= 2)
        rank--;
    const size_t stride = 1 + (count_up_to(axis, rank) - 1) / most_tics;
    size_t kept = 0;
    for (size_t i = 0, seen = 0; i < axis->count; i++)
        if (axis->tics[i].rank <= rank && seen++ % stride == 0)
            axis->tics[kept++] = axis->tics[i];
    axis->count = kept;
}

static void choose_log_tics(Axis *axis, Scale scale, size_t most_tics)
{
    /* An empty or unknown range still has to draw. */
    axis->high = isfinite(axis->high) && axis->high > 0 ? axis->high : 10;
    axis->low = axis->low > 0 && axis->low <= axis->high ? axis->low : axis->high / 10;
    if (axis->high < axis->low * 1.05) {
        axis->low /= 1.5;
        axis->high *= 1.5;
    }
    if (scale == SCALE_LOG)
        offer_decades(axis, 1, -30, 100);
    else
        offer_durations(axis);
    if (axis->count < 2) {
        axis->count = 0;
        offer(axis, axis->low, 0);
        offer(axis, axis->high, 0);
    }
    thin_out(axis, most_tics);
}

/* The least of 1, 2 and 5 times a power of ten that is at least `rough`. */
static double round_step(double rough)
{
    const double decade = pow(10, floor(log10(rough)));
    const double times = rough / decade;
    if (times > 2.001)
        return decade * (times > 5.001 ? 10 : 5);
    return decade * (times > 1.001 ? 2 : 1);
}

/* The same for seconds, in the steps of a clock from 10 s to a day. */
static double clock_step(double rough)
{
    static const double steps[] = {10,   30,   MINUTE,   2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                   1800, HOUR, 2 * HOUR, 6 * HOUR,   DAY};
    for (size_t i = 0; rough > 5 && i < COUNT_OF(steps); i++)
        if (steps[i] >= rough)
            return steps[i];
    return rough > DAY ? DAY * round_step(rough / DAY) : round_step(rough);
}

static void choose_linear_tics(Axis *axis, Scale scale, size_t most_tics)
{
    const double rough = (axis->high - axis->low) / (double)most_tics;
    const double step = scale == SCALE_CLOCK ? clock_step(rough) : round_step(rough);
    const double first = ceil(axis->low / step) + 0.0; /* never "-0" */
    const double rounding = step * 1e-6;
    for (int i = 0; i == 0 || (i < MOST_TICS && (first + i) * step <= axis->high + rounding); i++)
        axis->tics[axis->count++].value = (first + i) * step;
}

static Label show_tic_duration(double seconds)
{
    Label label = show_duration(seconds);
    if (fmod(seconds, YEAR) == 0)
        snprintf(label.text, sizeof label.text, "%.40s y", show_number(seconds / YEAR).text);
    else if (fmod(seconds, DAY) == 0)
        snprintf(label.text, sizeof label.text, "%g d", seconds / DAY);
    else if (fmod(seconds, HOUR) == 0)
        snprintf(label.text, sizeof label.text, "%g h", seconds / HOUR);
    else if (fmod(seconds, MINUTE) == 0)
        snprintf(label.text, sizeof label.text, "%g min", seconds / MINUTE);
    return label;
}

static Label show_tic_number(double value)
{
    Label label = show_number(value);
    if (value >= 1e6)
        snprintf(label.text, sizeof label.text, "%.3g", value);
    if (value >= 1e6 && value <= 1e9)
        snprintf(label.text, sizeof label.text, "%.40s M", show_number(value / 1e6).text);
    return label;
}

char *axis_command(const char *name, ChartAxis axis, size_t most_tics)
{
    if (axis.scale == SCALE_BLANK)
        return g_strdup_printf("set %srange [-2:-1]; set %stics ('' -2)", name, name);
    if (axis.scale == SCALE_SHARE)
        return g_strdup_printf("set %srange [0:1.02]; set %stics ('0%%%%' 0, '25%%%%' .25, "
                               "'50%%%%' .5, '75%%%%' .75, '100%%%%' 1)",
                               name, name);
    GString *command = g_string_new("");
    Axis chosen = {.low = axis.low, .high = axis.high};
    if (axis.scale >= SCALE_LOG) {
        g_string_printf(command, "set logscale %s; ", name);
        choose_log_tics(&chosen, axis.scale, most_tics);
    } else {
        choose_linear_tics(&chosen, axis.scale, most_tics);
    }
    g_string_append_printf(command, "set %srange [%.9e:%.9e]; set %stics (", name, chosen.low,
                           chosen.high, name);
    const bool is_time = axis.scale == SCALE_CLOCK || axis.scale == SCALE_LOG_DURATION;
    for (size_t i = 0; i < chosen.count; i++) {
        const double value = chosen.tics[i].value;
        const Label label =
            is_time && value != 0 ? show_tic_duration(value) : show_tic_number(value);
        g_string_append_printf(command, "'%s' %.9e%s", label.text, value,
                               i + 1 < chosen.count ? ", " : ")");
    }
    return g_string_free(command, false);
}
