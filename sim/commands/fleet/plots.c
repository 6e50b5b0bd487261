#include "sim/commands/fleet/report.h"

#include "common/report/chart.h"

enum { CALLS, CAPACITY, USEFUL, WASTED, FIRST_WAITING, ALL_WAITING };
enum { WIDEST_TITLE = 80 };

static const char TIMELINE_CAPTION[] =
    "The first run. The service comes back at the dashed vertical line. Spikes of calls are a "
    "herd; wasted work that fills the capacity and never ends is a collapse. Calls are on a "
    "logarithmic axis, whose floor stands for that many or fewer.";

/* Of capacity. Calls during the outage can be a thousand times those that meet the service. */
static const double FEWEST_CALLS_SHOWN = 0.01;

static double slot_value(const Slot *slot, size_t series)
{
    const double values[] = {[CALLS] = slot->calls,
                             [USEFUL] = slot->useful + slot->wasted, /* stacked on the wasted */
                             [WASTED] = slot->wasted,
                             [FIRST_WAITING] = slot->first_waiting,
                             [ALL_WAITING] = slot->all_waiting};
    return values[series];
}

/* Areas are steps, so that a spike of one second keeps its height and its width. */
static void add_slots(Chart *chart, const Timeline *timeline, size_t series, double least)
{
    for (size_t i = 0; i < timeline->count; i++) {
        const double from = timeline->start + (double)i * timeline->width;
        const double value = fmax(slot_value(&timeline->slots[i], series), least);
        if (series < FIRST_WAITING || i == 0)
            chart_point(chart, series, fmax(from, 0), value);
        chart_point(chart, series, from + timeline->width, value);
    }
}

static void add_timeline_row(Chart *chart, const Service *service, const FleetCase *fleet_case,
                             bool is_titled)
{
    static const char *const labels[] = {"Calls a second", "Calls finished a second",
                                         "Clients still waiting"};
    const Timeline *timeline = fleet_case->timeline;
    const double capacity = service_capacity(service);
    const double end = timeline->start + (double)timeline->count * timeline->width;
    for (size_t column = 0; column < COUNT_OF(labels); column++) {
        Panel *panel = chart_panel(
            chart, is_titled && column == 1 ? fleet_case->policy->label : "",
            (ChartAxis){"Time", SCALE_CLOCK, 0, end},
            (ChartAxis){.label = labels[column], .scale = column == 0 ? SCALE_LOG : SCALE_LINEAR});
        panel->mark = " ";
        panel->mark_x = timeline->recovery;
        add_slots(chart, timeline, 2 * column, column == 0 ? FEWEST_CALLS_SHOWN * capacity : 0);
        if (column > 0)
            add_slots(chart, timeline, 2 * column + 1, 0);
        if (column < 2) {
            chart_point(chart, CAPACITY, 0, capacity);
            chart_point(chart, CAPACITY, end, capacity);
        }
    }
}

/* A row for each case, with its name unless it is the only one. */
static void draw_timelines(const Fleet *fleet, const FleetCase *const *rows, size_t count,
                           const char *title, Report *report)
{
    Chart chart;
    chart_begin(&chart, report, "timelines", title);
    chart.columns = 3;
    chart_series(&chart, "calls", "#66717c", STYLE_LINE);
    chart_series(&chart, "capacity", "#1d2329", STYLE_DASHED);
    chart_series(&chart, "useful", "#56b4e9", STYLE_AREA);
    chart_series(&chart, "wasted", "#882255", STYLE_AREA);
    chart_series(&chart, "first clients", "#332288", STYLE_LINE);
    chart_series(&chart, "with later arrivals", "#e69f00", STYLE_LINE);
    for (size_t r = 0; r < count; r++)
        add_timeline_row(&chart, &fleet->service, rows[r], count > 1);
    chart_finish(&chart, TIMELINE_CAPTION);
}

/* The policy ranked last, the worst herd of those between, and the one ranked first. */
static void draw_contrast(const Fleet *fleet, Report *report)
{
    /* The verdict's fleet, if all its cases have timelines; otherwise the first, which does. */
    const size_t group = fleet_hardest_group(fleet);
    const size_t last = fleet->policy_count - 1;
    const Ranking ranking =
        fleet_rank(fleet, fleet->cases[group * fleet->policy_count + last].timeline ? group : 0);
    const FleetCase *herd = NULL;
    for (size_t p = 1; p < last; p++)
        if (fleet_harm(ranking.order[p], HARM_HERD) > (herd ? fleet_harm(herd, HARM_HERD) : 0))
            herd = ranking.order[p];
    const FleetCase *rows[] = {ranking.order[last], herd ? herd : ranking.order[0],
                               ranking.order[0]};
    draw_timelines(fleet, rows, 1U + (last > 0) + (herd != NULL),
                   last > 0 ? "One outage, from the policy ranked last to the one ranked first"
                            : label_fit(rows[0]->policy->label, WIDEST_TITLE).text,
                   report);
}

static void draw_contention(const Fleet *fleet, Report *report)
{
    static const struct {
        FleetMetric metric;
        const char *title;
        ChartAxis axis;
    } panels[] = {{FLEET_CALLS, "Work", {"Calls, in all", SCALE_LINEAR, 0, 0}},
                  {FLEET_COMPLETION, "Time", {"Until the last success", SCALE_LOG_DURATION, 0, 0}}};
    Chart chart;
    chart_begin(&chart, report, "contention", "Clients competing to update one row");
    for (size_t p = 0; p < fleet->policy_count; p++) {
        bool gives_up = false;
        for (size_t c = p; c < fleet->case_count; c += fleet->policy_count)
            gives_up |= fleet_lost(&fleet->cases[c]) > 0;
        chart_series(&chart, fleet->policies[p].label, colour_of_policy(fleet->policies, p),
                     gives_up ? STYLE_RING : STYLE_BEADS);
    }
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        chart_panel(&chart, panels[i].title, (ChartAxis){.label = "Clients", .scale = SCALE_LINEAR},
                    panels[i].axis);
        for (size_t p = 0; p < fleet->policy_count; p++)
            for (size_t c = p; c < fleet->case_count; c += fleet->policy_count)
                chart_point(&chart, p, (double)fleet->cases[c].clients,
                            fleet->cases[c].metrics[panels[i].metric].mean);
    }
    chart_finish(&chart,
                 "Means over the runs; lower is better in both. Rings mark a policy that gives up, "
                 "which makes it look better than it is. The table has the intervals.");
}

void fleet_plot(const Fleet *fleet, Report *report)
{
    (fleet->model == MODEL_OUTAGE ? draw_contrast : draw_contention)(fleet, report);
}
