/* When each policy retries: a row of ticks for each. */
#include "sim/commands/run/report.h"

#include "common/report/caption.h"
#include "common/report/chart.h"
#include "common/units.h"
#include "sim/commands/labels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROW_HEIGHT = 46, FRAME_HEIGHT = 125, LETTER = 8 };

void run_schedule_plot(Report *report, const Comparison *comparison, const Curves *curves)
{
    const double horizon = curves->horizon;
    Plot plot = plot_begin(report, "schedule", "When each policy retries");
    plot_arrays(&plot, "row_label colour total solid_from", comparison->policy_count);

    double widest = 0;
    for (size_t p = 0; p < comparison->policy_count; p++) {
        const double *times = curves->policies[p].times;
        const size_t count = curves->policies[p].listed;
        const double total = curves->policies[p].retries;
        plot_block(&plot, "retry time_s");
        PLOT_ROW(&plot, 0, NAN);
        for (size_t i = 0; i < count; i++)
            PLOT_ROW(&plot, (double)i + 1, times[i]);

        const Caption label = label_fit(comparison->policies[p].label, 40);
        widest = fmax(widest, (double)display_width(label.text, strlen(label.text)));
        char text[96];
        snprintf(text, sizeof text, "%s%s %s", count == MOST_LISTED_RETRIES ? "~" : "",
                 total < 1e6 ? show_number(total).text : "1e6+", total == 1 ? "retry" : "retries");
        plot_string_at(&plot, "row_label", p, label.text);
        plot_string_at(&plot, "colour", p, colour_of_policy(comparison->policies, p));
        plot_string_at(&plot, "total", p, text);
        plot_number_at(&plot, "solid_from", p,
                       count == MOST_LISTED_RETRIES ? times[count - 1] : horizon);
    }
    plot_number(&plot, "horizon", horizon);
    g_autofree char *x_axis = axis_command("x", (ChartAxis){"", SCALE_CLOCK, 0, horizon},
                                           widest > NARROWEST_LABEL ? 7 : 10);
    plot_string(&plot, "x_axis", x_axis);
    plot_number(&plot, "left_margin", 30 + LETTER * widest);
    plot.height = FRAME_HEIGHT + ROW_HEIGHT * (int)comparison->policy_count;
    plot_finish(&plot, "schedule.gp",
                "Each tick is a retry of one client whose service stays down. With jitter, this is "
                "one draw. The gaps are how long a recovery can go unnoticed.");
}
