#include "sim/commands/traffic/report.h"

#include "common/report/chart.h"

enum { CAPACITY = FLOW_COUNT, FAULT }; /* the series that follow the flows */

static const double HEADROOM = 1.08;

static void add_panel(Chart *chart, const TrafficCase *traffic_case, const char *title, double top)
{
    const Traffic *traffic = &traffic_case->traffic;
    const double start = traffic->warm_up;
    const double repair = start + traffic->fault_time;
    const double end = repair + traffic->horizon;
    const double usual = traffic_capacity(traffic);
    const Conditions fault = traffic_conditions(traffic, true);
    const double reduced = fault.is_down ? 0 : usual / fault.slowdown;
    const double shade[][2] = {{start, 0}, {start, top}, {repair, top}, {repair, 0}};
    const double capacity[][2] = {{0, usual},        {start, usual},  {start, reduced},
                                  {repair, reduced}, {repair, usual}, {end, usual}};
    chart_panel(chart, title, (ChartAxis){"Time", SCALE_CLOCK, 0, end},
                (ChartAxis){"Each second", SCALE_LINEAR, 0, top});
    for (size_t i = 0; i < COUNT_OF(shade); i++)
        chart_point(chart, FAULT, shade[i][0], shade[i][1]);
    for (size_t i = 0; i < COUNT_OF(capacity); i++)
        chart_point(chart, CAPACITY, capacity[i][0], capacity[i][1]);
    for (size_t flow = 0; flow < FLOW_COUNT; flow++)
        for (size_t slot = 0; slot < TRAFFIC_SLOTS; slot++)
            chart_point(chart, flow, ((double)slot + 0.5) * end / TRAFFIC_SLOTS,
                        traffic_case->timeline.rates[flow][slot]);
}

void traffic_plot(const TrafficStudy *study, size_t fault, const char *name, Report *report)
{
    const TrafficCase *cases = traffic_case(study, fault, 0);
    double highest = cases->traffic.rate;
    for (size_t stack = 0; stack < study->stack_count; stack++)
        for (size_t slot = 0; slot < TRAFFIC_SLOTS; slot++)
            highest = fmax(highest, fmax(cases[stack].timeline.rates[FLOW_CALLS][slot],
                                         cases[stack].timeline.rates[FLOW_REQUESTS][slot]));

    g_autofree char *title = g_strdup_printf(
        "%s of %.40s, at %s of capacity", show_setting(cases->traffic.fault_time, FEW_DIGITS).text,
        study->faults[fault],
        show_share(cases->traffic.rate / traffic_capacity(&cases->traffic)).text);
    Chart chart;
    chart_begin(&chart, report, name, title);
    chart_series(&chart, "requests", "#332288", STYLE_LINE);
    chart_series(&chart, "calls to the service", "#d55e00", STYLE_LINE);
    chart_series(&chart, "successes", "#56b4e9", STYLE_AREA);
    chart_series(&chart, "capacity", "#1d2329", STYLE_DASHED);
    chart_series(&chart, "", "#66717c", STYLE_BAND);
    for (size_t stack = 0; stack < study->stack_count; stack++)
        add_panel(&chart, &cases[stack], study->labels[stack], HEADROOM * highest);
    chart_finish(
        &chart,
        "The first run, with the fault shaded. Calls that stay above capacity after it, with "
        "hardly any successes, are a collapse.");
}
