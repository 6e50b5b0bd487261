/* Axes whose labels are round numbers and durations, not powers of ten. */
#include "common/report/plot.h"

#include "common/units.h"

#include <math.h>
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

static size_t count_up_to(const Axis *axis, int rank)
{
    size_t count = 0;
    for (size_t i = 0; i < axis->count; i++)
        count += axis->tics[i].rank <= rank;
    return count;
}

static void write_axis(Plot *plot, const char *variable, const char *name, Axis *axis,
                       size_t most_tics, Label (*show)(double))
{
    if (axis->count < 2) {
        axis->count = 0;
        offer(axis, axis->low, 0);
        offer(axis, axis->high, 0);
    }
    int rank = LAST_RANK;
    while (rank > 0 && count_up_to(axis, rank) > most_tics && count_up_to(axis, rank - 1) >= 2)
        rank--;
    const size_t count = count_up_to(axis, rank);
    const size_t stride = most_tics > 0 && count > most_tics ? 1 + (count - 1) / most_tics : 1;

    g_autoptr(GString) command = g_string_new("");
    g_string_append_printf(command, "set logscale %s; set %srange [%.9e:%.9e]; set %stics (", name,
                           name, axis->low, axis->high, name);
    for (size_t i = 0, taken = 0; i < axis->count; i++)
        if (axis->tics[i].rank <= rank && taken++ % stride == 0)
            g_string_append_printf(command, "%s'%s' %.9e", taken > 1 ? ", " : "",
                                   show(axis->tics[i].value).text, axis->tics[i].value);
    g_string_append(command, ")");
    plot_string(plot, variable, command->str);
}

/* An empty or unknown range still has to draw. */
static void set_range(Axis *axis, double low, double high)
{
    axis->count = 0;
    axis->high = isfinite(high) && high > 0 ? high : 10;
    axis->low = low > 0 && low <= axis->high ? low : axis->high / 10;
    if (axis->high < axis->low * 1.05) {
        axis->low /= 1.5;
        axis->high *= 1.5;
    }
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

void plot_duration_axis(Plot *plot, const char *variable, const char *axis, double low_seconds,
                        double high_seconds, size_t most_tics)
{
    static const Tic clock_tics[] = {
        {10, 1},         {20, 3},         {30, 2},          {MINUTE, 0},      {2 * MINUTE, 2},
        {3 * MINUTE, 3}, {5 * MINUTE, 2}, {10 * MINUTE, 1}, {20 * MINUTE, 3}, {30 * MINUTE, 2},
        {HOUR, 0},       {2 * HOUR, 2},   {3 * HOUR, 3},    {6 * HOUR, 1},    {12 * HOUR, 2},
        {DAY, 0},        {2 * DAY, 2},    {3 * DAY, 3},     {7 * DAY, 1},     {14 * DAY, 2},
        {30 * DAY, 1},   {90 * DAY, 2},
    };
    Axis scale;
    set_range(&scale, low_seconds, high_seconds);
    offer_decades(&scale, 1, -12, 0);
    for (size_t i = 0; i < COUNT_OF(clock_tics); i++)
        offer(&scale, clock_tics[i].value, clock_tics[i].rank);
    offer_decades(&scale, YEAR, 0, 100);
    write_axis(plot, variable, axis, &scale, most_tics, show_tic_duration);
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

void plot_number_axis(Plot *plot, const char *variable, const char *axis, double low, double high,
                      size_t most_tics)
{
    Axis scale;
    set_range(&scale, low, high);
    offer_decades(&scale, 1, -30, 100);
    write_axis(plot, variable, axis, &scale, most_tics, show_tic_number);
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

static void write_linear_axis(Plot *plot, const char *variable, const char *name, double low,
                              double high, double step, Label (*show)(double))
{
    g_autoptr(GString) command = g_string_new("");
    g_string_append_printf(command, "set %srange [%.9e:%.9e]; set %stics (", name, low, high, name);
    const double first = ceil(low / step) + 0.0; /* never "-0" */
    for (int i = 0; i == 0 || (first + i) * step <= high + step * 1e-6; i++)
        g_string_append_printf(command, "%s'%s' %.9e", i > 0 ? ", " : "",
                               show((first + i) * step).text, (first + i) * step);
    g_string_append(command, ")");
    plot_string(plot, variable, command->str);
}

void plot_linear_axis(Plot *plot, const char *variable, const char *axis, double low, double high,
                      size_t most_tics)
{
    write_linear_axis(plot, variable, axis, low, high, round_step((high - low) / (double)most_tics),
                      show_tic_number);
}

static Label show_tic_clock(double seconds)
{
    return seconds == 0 ? (Label){"0"} : show_tic_duration(seconds);
}

void plot_clock_axis(Plot *plot, const char *variable, const char *axis, double low_seconds,
                     double high_seconds, size_t most_tics)
{
    static const double steps[] = {10,   30,   MINUTE,   2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                   1800, HOUR, 2 * HOUR, 6 * HOUR,   DAY};
    const double rough = (high_seconds - low_seconds) / (double)most_tics;
    double step = rough > DAY ? DAY * round_step(rough / DAY) : round_step(rough);
    for (size_t i = COUNT_OF(steps); rough > 5 && i-- > 0;)
        step = steps[i] >= rough ? steps[i] : step;
    write_linear_axis(plot, variable, axis, low_seconds, high_seconds, step, show_tic_clock);
}

void plot_blank_axis(Plot *plot, const char *variable, const char *axis)
{
    char command[64];
    snprintf(command, sizeof command, "set %srange [-2:-1]; set %stics ('' -2)", axis, axis);
    plot_string(plot, variable, command);
}
