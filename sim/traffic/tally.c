#include "sim/traffic/tally.h"

#include <assert.h>

static const uint64_t WINDOW_NS = 5 * FIBRETRY_SECOND;

/* Shares of the success before the fault. Below them a window is bad, or a run has collapsed. */
static const double RECOVERED_SHARE = 0.9;
static const double COLLAPSED_SHARE = 0.5;

/* A warm-up with fewer requests says too little, so the success of first attempts stands in. */
enum { FEWEST_BEFORE = 10 };

void tally_start(Tally *tally, const Traffic *traffic, TrafficTimeline *timeline)
{
    const uint64_t fault_ns = (uint64_t)llround(traffic->warm_up * NS_PER_SECOND);
    const uint64_t repair_ns = fault_ns + (uint64_t)llround(traffic->fault_time * NS_PER_SECOND);
    const uint64_t horizon_ns = (uint64_t)llround(traffic->horizon * NS_PER_SECOND);
    *tally = (Tally){.fault_ns = fault_ns,
                     .repair_ns = repair_ns,
                     .end_ns = repair_ns + horizon_ns,
                     .failure_rate = traffic->failure_rate,
                     .last_tenth_ns = repair_ns + horizon_ns - horizon_ns / 10,
                     .recovered_ns = repair_ns,
                     .before.end_ns = fault_ns,
                     .during.end_ns = repair_ns,
                     .latest = &tally->before,
                     .latencies = g_new0(Histogram, 1),
                     .latency_range.min = HUGE_VAL,
                     .timeline = timeline};
}

static void plot(Tally *tally, Flow flow, uint64_t now_ns)
{
    if (tally->timeline && now_ns < tally->end_ns) {
        const double slots_a_ns = TRAFFIC_SLOTS / (double)tally->end_ns;
        const size_t slot = (size_t)((double)now_ns * slots_a_ns);
        tally->timeline->rates[flow][MIN(slot, TRAFFIC_SLOTS - 1)] += slots_a_ns * NS_PER_SECOND;
    }
}

static bool has_ended(const Window *window)
{
    return window->succeeded + window->failed == window->begun;
}

static double success(const Window *window)
{
    return window->begun > 0 ? (double)window->succeeded / (double)window->begun : (double)NAN;
}

static double usual_success(const Tally *tally)
{
    return tally->before.begun >= FEWEST_BEFORE ? success(&tally->before) : 1 - tally->failure_rate;
}

/* Judges and frees the windows whose requests have all ended, once the warm-up's have. */
static void close_windows(Tally *tally)
{
    while (has_ended(&tally->before) && tally->windows.head &&
           has_ended(tally->windows.head->data)) {
        g_autofree Window *window = g_queue_pop_head(&tally->windows);
        if (success(window) < RECOVERED_SHARE * usual_success(tally))
            tally->recovered_ns = MIN(window->end_ns, tally->end_ns);
        tally->after.begun += window->begun;
        tally->after.succeeded += window->succeeded;
        tally->after.failed += window->failed;
    }
}

static Window *open_window(Tally *tally, uint64_t now_ns)
{
    if (now_ns < tally->repair_ns)
        return &tally->during;
    close_windows(tally);
    Window *window = g_new0(Window, 1);
    window->end_ns = now_ns - (now_ns - tally->repair_ns) % WINDOW_NS + WINDOW_NS;
    g_queue_push_tail(&tally->windows, window);
    return window;
}

Window *tally_begin(Tally *tally, uint64_t now_ns)
{
    if (now_ns >= tally->latest->end_ns)
        tally->latest = open_window(tally, now_ns);
    tally->latest->begun++;
    tally->last_tenth.begun += now_ns >= tally->last_tenth_ns;
    plot(tally, FLOW_REQUESTS, now_ns);
    return tally->latest;
}

void tally_end(Tally *tally, Window *window, uint64_t begun_ns, uint64_t now_ns, bool succeeded)
{
    assert(!has_ended(window));
    if (!succeeded) {
        window->failed++;
        return;
    }
    window->succeeded++;
    tally->last_tenth.succeeded += begun_ns >= tally->last_tenth_ns;
    plot(tally, FLOW_SUCCESSES, now_ns);
    if (window == &tally->during) {
        const double latency = (double)(now_ns - begun_ns) / NS_PER_SECOND;
        tally->latencies->counts[histogram_bucket(latency)]++;
        tally->latency_range.min = MIN(tally->latency_range.min, latency);
        tally->latency_range.max = MAX(tally->latency_range.max, latency);
        tally->latency_range.count++;
    }
}

void tally_call(Tally *tally, uint64_t now_ns)
{
    tally->calls++;
    tally->calls_during += tally_in_fault(tally, now_ns);
    plot(tally, FLOW_CALLS, now_ns);
}

TrafficOutcome tally_finish(Tally *tally)
{
    close_windows(tally);
    TrafficOutcome outcome = {.requests =
                                  tally->before.begun + tally->during.begun + tally->after.begun,
                              .calls = tally->calls};
    double *metrics = outcome.metrics;
    const bool collapsed = success(&tally->last_tenth) < COLLAPSED_SHARE * usual_success(tally);
    metrics[TRAFFIC_SUCCESS_BEFORE] = success(&tally->before);
    metrics[TRAFFIC_SUCCESS] = success(&tally->during);
    metrics[TRAFFIC_SUCCESS_AFTER] = success(&tally->after);
    metrics[TRAFFIC_LOST] = (double)(tally->during.failed + tally->after.failed);
    metrics[TRAFFIC_AMPLIFICATION] = tally->during.begun > 0
                                         ? (double)tally->calls_during / (double)tally->during.begun
                                         : (double)NAN;
    metrics[TRAFFIC_COLLAPSED] = collapsed;
    metrics[TRAFFIC_RECOVERY] =
        collapsed ? (double)NAN : (double)(tally->recovered_ns - tally->repair_ns) / NS_PER_SECOND;
    histogram_quantiles(tally->latencies, &tally->latency_range, false, (const double[]){0.5, 0.99},
                        &metrics[TRAFFIC_LATENCY_P50], 2);
    g_queue_clear_full(&tally->windows, g_free);
    g_free(tally->latencies);
    return outcome;
}
