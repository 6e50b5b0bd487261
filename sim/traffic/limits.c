/* What is refused before it runs. Each figure is an estimate from the settings alone. */
#include "sim/traffic/study.h"

#include "sim/model/walk.h"

/* About an hour on one core. */
static const double MOST_STEPS = 3e10;

enum { STEPS_TO_SET_UP = 1000 };

/* A collapse is judged on the horizon's last tenth, which should hold this many requests. */
enum { FEWEST_REQUESTS_JUDGED = 10 };

/* The horizon must outlast a backlog, or an open breaker, this many times. */
static const double HORIZON_MARGIN = 2;

/* The longest that any of its breakers stays open, in seconds; negative if it has none. */
static double breaker_time(const Traffic *traffic)
{
    double longest = -1;
    for (size_t i = 0; i < traffic->layer_count; i++)
        if (traffic->layers[i].breaker_percent > 0)
            longest = fmax(longest, (double)traffic->layers[i].breaker_open_ns / NS_PER_SECOND);
    return longest;
}

static bool check_layers(const Traffic *traffic, const char *name, Error *error)
{
    for (size_t i = 0; i < traffic->layer_count; i++) {
        const fibretry_policy *layer = &traffic->layers[i];
        const bool stalls = policy_stalls(layer); /* no time limit then ends a run of refusals */
        if (layer->retries == FIBRETRY_UNLIMITED && (stalls || !policy_has_time_limit(layer)))
            return fail_input(error, "layer %zu of '%.120s' never gives up%s", i + 1, name,
                              stalls ? ", as it repeats a zero delay; give it retries=N"
                                     : "; give it retries=N or max-time=D");
    }
    return true;
}

/* With failures at chance p and up to n calls, a request makes 1 + p + ... + p^(n - 1). */
static bool check_load(const Traffic *traffic, const char *name, Error *error)
{
    const double p = traffic->failure_rate;
    const double calls =
        breaker_time(traffic) >= 0 ? 1 : (1 - pow(p, traffic_most_calls(traffic))) / (1 - p);
    const double load = traffic->rate / traffic_capacity(traffic);
    if (!isfinite(load))
        return fail_input(error, "the service is overloaded before the fault, as --latency has an "
                                 "infinite mean; give it a lighter tail");
    if (load >= 1)
        return fail_input(error,
                          "the service is overloaded before the fault: %s requests a second meet a "
                          "capacity of %s; lower --rate, or raise --workers",
                          show_number(traffic->rate).text,
                          show_number(traffic_capacity(traffic)).text);
    return load * calls < 1 ||
           fail_input(
               error,
               "the service is overloaded before the fault: the retries of '%.120s' bring it to "
               "%.0f%% of capacity; lower --rate or --failure-rate, or raise --workers",
               name, 100 * load * calls);
}

/* The calls that wait at the fault's end, if each request makes this many. */
static double backlog(const Traffic *traffic, double calls)
{
    const Conditions fault = traffic_conditions(traffic, true);
    const double excess = fault.rate * calls - traffic_capacity(traffic) / fault.slowdown;
    return CLAMP(excess * traffic->fault_time, 0, (double)traffic->queue);
}

static bool check_horizon(const Traffic *traffic, const char *name, Error *error)
{
    const bool wastes_work = !traffic->cancels && isfinite(traffic_timeout(traffic));
    const double waste = wastes_work ? backlog(traffic, traffic_most_calls(traffic)) : 0;
    const double settling =
        fmax(waste / (traffic_capacity(traffic) - traffic->rate), breaker_time(traffic));
    const double needed =
        fmax(HORIZON_MARGIN * settling, 10 * FEWEST_REQUESTS_JUDGED / traffic->rate);
    return traffic->horizon >= needed ||
           fail_input(error,
                      "a horizon of %s is too short to tell a collapse from %s under '%.120s'; use "
                      "--horizon %.0fs or more",
                      show_duration(traffic->horizon).text,
                      needed > HORIZON_MARGIN * settling ? "chance" : "a slow recovery", name,
                      ceil(needed));
}

/* Those in service, in the queue or using up their retries, at the least. A run counts them too. */
static double under_way(const Traffic *traffic)
{
    const Conditions fault = traffic_conditions(traffic, true);
    const fibretry_policy *outer = &traffic->layers[0];
    const double busy = (double)traffic->workers * traffic->rate / traffic_capacity(traffic);
    if (breaker_time(traffic) >= 0)
        return busy;
    const double failing = fault.is_down ? 1 : pow(fault.failure_rate, traffic_most_calls(traffic));
    const double waits =
        outer->budget == FIBRETRY_BUDGET_NONE ? walk_latest_retry(outer, FAILS_AT_ONCE) / 2 : 0;
    return busy + fault.rate * failing * fmin(traffic->fault_time, waits) +
           (traffic->cancels ? 0 : backlog(traffic, 1));
}

static double steps_a_run(const Traffic *traffic)
{
    const double requests = traffic->rate * (traffic->warm_up + traffic->horizon) +
                            traffic_conditions(traffic, true).rate * traffic->fault_time;
    return requests * (traffic_most_calls(traffic) + (double)traffic->layer_count - 1) +
           (double)(traffic->clients * traffic->layer_count) + STEPS_TO_SET_UP;
}

bool traffic_study_check(const TrafficStudy *study, bool force, Error *error)
{
    double steps = 0;
    for (size_t c = 0; c < study->fault_count * study->stack_count; c++) {
        const Traffic *traffic = &study->cases[c].traffic;
        const char *name = study->stacks[c % study->stack_count];
        if (!check_layers(traffic, name, error) || !check_load(traffic, name, error))
            return false;
        if (under_way(traffic) > MOST_UNDER_WAY)
            return fail_input(error,
                              "about %.2g requests would be under way at once, past the limit of "
                              "10,000,000; lower --rate, --queue or --fault-time",
                              under_way(traffic));
        if (!check_horizon(traffic, name, error))
            return false;
        steps += steps_a_run(traffic) * (double)(study->runs + (study->runs > 1)); /* and a probe */
    }
    return force || steps <= MOST_STEPS ||
           fail_input(
               error,
               "the study may make %.2g calls, past the limit of %.0g (about an hour's work); "
               "use fewer --runs or retries, a lower --rate or a shorter --horizon, or add --force",
               steps, MOST_STEPS);
}
