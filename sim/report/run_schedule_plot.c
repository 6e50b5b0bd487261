/* When each policy retries: a row of ticks for each. */
#include "sim/report/run_report.h"

#include "common/array.h"
#include "common/report/chart.h"
#include "common/units.h"
#include "common/utf8.h"
#include "sim/compare/sweeps.h"
#include "sim/report/labels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TICKS = 500, ROW_HEIGHT = 46, FRAME_HEIGHT = 125, LETTER = 8 };

/* A round time by which most outages of the middle scenario are over. */
static double horizon_of(const Comparison *comparison)
{
    static const double round_times[] = {1, 10, 30, 60, 300, 600, 1200, 1800, 3600, 21600, 86400};
    double ends[MOST_SCENARIOS];
    for (size_t s = 0; s < comparison->scenario_count; s++)
        ends[s] = recovery_quantile(&comparison->scenarios[s].recovery, 0.8);
    array_sort(ends, comparison->scenario_count);
    const double end = ends[(comparison->scenario_count - 1) / 2];
    for (size_t i = 0; end > 0.1 && i < COUNT_OF(round_times); i++)
        if (end <= round_times[i])
            return round_times[i];
    return fmin(end, 4e9);
}

void run_schedule_plot(Report *report, const Comparison *comparison, uint64_t seed)
{
    const double horizon = horizon_of(comparison);
    Plot plot = plot_begin(report, "schedule", "When each policy retries");
    static const char *const arrays[] = {"row_label", "colour", "total", "solid_from"};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        plot_array(&plot, arrays[i], comparison->policy_count);

    double widest = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        double times[MOST_TICKS];
        size_t count = 0;
        const double total = sweep_retry_times(&comparison->policies[p].rule, horizon, seed, times,
                                               MOST_TICKS, &count);
        plot_block(&plot, "retry time_s");
        PLOT_ROW(&plot, 0, NAN);
        for (size_t i = 0; i < count; i++)
            PLOT_ROW(&plot, (double)i + 1, times[i]);

        const Caption label = label_fit(comparison->policies[p].spec, 40);
        widest = fmax(widest, (double)utf8_width(label.text, strlen(label.text)));
        char text[96];
        snprintf(text, sizeof text, "%s%s %s", count == MOST_TICKS ? "~" : "",
                 total < 1e6 ? show_number(total).text : "1e6+", total == 1 ? "retry" : "retries");
        plot_string_at(&plot, "row_label", p, label.text);
        plot_string_at(&plot, "colour", p, colour_of_policy(comparison->policies, p));
        plot_string_at(&plot, "total", p, text);
        plot_number_at(&plot, "solid_from", p, count == MOST_TICKS ? times[count - 1] : horizon);
    }
    plot_number(&plot, "horizon", horizon);
    plot_clock_axis(&plot, "x_axis", "x", 0, horizon, 10);
    plot_number(&plot, "left_margin", 30 + LETTER * widest);
    plot.height = FRAME_HEIGHT + ROW_HEIGHT * (int)comparison->policy_count;
    plot_finish(&plot, "schedule.gp",
                "Each tick is a retry of one client whose service stays down. With jitter, this is "
                "one draw. The gaps are how long a recovery can go unnoticed.");
}
