#include "sim/traffic/judgement.h"

#include "sim/model/policy.h"

#include <string.h>

enum { BUDGET_PERCENT = 10 };

static const double NEGLIGIBLE_GAP = 0.001; /* of the requests lost */

/* The shorter queue takes this share of the timeout, which leaves the rest for the call itself. */
static const double QUEUE_SHARE = 0.5;

Set traffic_collapses(const TrafficStudy *study, size_t stack)
{
    Set faults = 0;
    for (size_t fault = 0; fault < study->fault_count; fault++)
        faults |= (Set)(traffic_case(study, fault, stack)->metrics[TRAFFIC_COLLAPSED].mean > 0)
                  << fault;
    return faults;
}

size_t traffic_first_collapse(const TrafficStudy *study)
{
    size_t stack = 0;
    while (stack + 1 < study->stack_count && !traffic_collapses(study, stack))
        stack++;
    return stack;
}

bool traffic_fails_already(const TrafficCase *traffic_case)
{
    const Moments *before = &traffic_case->metrics[TRAFFIC_SUCCESS_BEFORE];
    return before->count > 0 && before->mean < (1 - traffic_case->traffic.failure_rate) / 2;
}

static double total(const TrafficStudy *study, Set faults, size_t stack, TrafficMetric metric)
{
    double sum = 0;
    for (size_t fault = 0; fault < study->fault_count; fault++)
        sum += faults >> fault & 1 ? traffic_case(study, fault, stack)->metrics[metric].mean : 0;
    return sum;
}

static bool ranks_before(const TrafficStudy *study, Set faults, size_t a, size_t b)
{
    const bool is_level =
        total(study, faults, a, TRAFFIC_COLLAPSED) == total(study, faults, b, TRAFFIC_COLLAPSED);
    const TrafficMetric metric = is_level ? TRAFFIC_LOST : TRAFFIC_COLLAPSED;
    return total(study, faults, a, metric) < total(study, faults, b, metric);
}

void traffic_rank(const TrafficStudy *study, Set faults, size_t *order)
{
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        size_t place = stack;
        for (; place > 0 && ranks_before(study, faults, stack, order[place - 1]); place--)
            order[place] = order[place - 1];
        order[place] = stack;
    }
}

/* Run n has the same arrivals in both, so their difference varies far less than either does. */
double traffic_lost_over(const TrafficStudy *study, size_t fault, size_t a, size_t b)
{
    const Estimate gap =
        moments_estimate(&traffic_case(study, fault, MAX(a, b))->lost_over[MIN(a, b)]);
    const double lost = traffic_case(study, fault, b)->metrics[TRAFFIC_LOST].mean;
    if (a == b || fabs(gap.mean) < NEGLIGIBLE_GAP * lost || (gap.low <= 0 && gap.high >= 0))
        return 0;
    return a > b ? gap.mean : -gap.mean;
}

Set traffic_leaders(const TrafficStudy *study, size_t fault)
{
    size_t order[MOST_STACKS] = {0};
    traffic_rank(study, (Set)1 << fault, order);
    Set leaders = 0;
    for (size_t stack = 0; stack < study->stack_count; stack++)
        if ((traffic_collapses(study, stack) >> fault & 1) ==
                (traffic_collapses(study, order[0]) >> fault & 1) &&
            traffic_lost_over(study, fault, stack, order[0]) <= 0)
            leaders |= (Set)1 << stack;
    return leaders;
}

static char *spell(const Traffic *traffic, bool as_doubling)
{
    GString *specs = g_string_new("");
    for (size_t i = 0; i < traffic->layer_count; i++) {
        fibretry_policy layer = traffic->layers[i];
        if (as_doubling && layer.family == FIBRETRY_FIBONACCI)
            layer.family = FIBRETRY_EXPONENTIAL;
        policy_spell(specs, &layer);
        g_string_append_c(specs, '>');
    }
    return g_string_free(specs, false);
}

bool traffic_find_rivals(const TrafficStudy *study, size_t *fibonacci, size_t *doubling)
{
    for (*fibonacci = 0; *fibonacci < study->stack_count; ++*fibonacci) {
        g_autofree char *own = spell(&study->cases[*fibonacci].traffic, false);
        g_autofree char *twin = spell(&study->cases[*fibonacci].traffic, true);
        for (*doubling = 0; *doubling < study->stack_count; ++*doubling) {
            g_autofree char *other = spell(&study->cases[*doubling].traffic, false);
            if (strcmp(twin, other) == 0 && strcmp(own, other) != 0)
                return true;
        }
    }
    return false;
}

/* Makes one change, and returns its name and setting; or NULL if there is nothing to change. */
typedef char *Remedy(Traffic *traffic);

static char *add_budgets(Traffic *traffic)
{
    bool changed = false;
    for (size_t i = 0; i < traffic->layer_count; i++) {
        fibretry_policy *layer = &traffic->layers[i];
        if (layer->retries > 0 &&
            (layer->budget != FIBRETRY_BUDGET_PERCENT || layer->budget_percent > BUDGET_PERCENT)) {
            layer->budget = FIBRETRY_BUDGET_PERCENT;
            layer->budget_percent = BUDGET_PERCENT;
            layer->burst = fibretry_policy_of(layer->family).burst;
            changed = true;
        }
    }
    return changed ? g_strdup_printf("a %d%% retry budget (budget=%d%%)", BUDGET_PERCENT,
                                     BUDGET_PERCENT)
                   : NULL;
}

/* The innermost that retries keeps doing so, as it is nearest to the failure. */
static char *retry_in_one_layer(Traffic *traffic)
{
    size_t kept = traffic->layer_count - 1;
    while (kept > 0 && traffic->layers[kept].retries == 0)
        kept--;
    bool changed = false;
    for (size_t i = 0; i < kept; traffic->layers[i++].retries = 0)
        changed |= traffic->layers[i].retries > 0;
    return changed ? g_strdup_printf("retries in layer %zu only", kept + 1) : NULL;
}

static char *shorten_queue(Traffic *traffic)
{
    const double places = round(QUEUE_SHARE * traffic_timeout(traffic) * traffic_capacity(traffic));
    if (places >= (double)traffic->queue)
        return NULL;
    traffic->queue = (uint64_t)places;
    return g_strdup_printf("a queue of %s (--queue %.0f)", show_number(places).text, places);
}

static char *cancel(Traffic *traffic)
{
    const bool changed = !traffic->cancels && isfinite(traffic_timeout(traffic));
    traffic->cancels = true;
    return changed ? g_strdup("cancelling timed-out calls (--cancel-on-timeout)") : NULL;
}

static char *double_workers(Traffic *traffic)
{
    traffic->workers *= 2;
    return g_strdup_printf("twice the capacity (%.0f workers)", (double)traffic->workers);
}

bool traffic_try_remedies(const TrafficStudy *study, const Execution *execution,
                          TrafficStudy *remedies, Error *error)
{
    static Remedy *const all[] = {add_budgets, retry_in_one_layer, shorten_queue, cancel,
                                  double_workers};
    const size_t stack = traffic_first_collapse(study);
    *remedies = (TrafficStudy){.runs = study->runs,
                               .cases = g_new0(TrafficCase, study->fault_count * COUNT_OF(all))};
    TrafficCase *next = remedies->cases;
    for (Set faults = traffic_collapses(study, stack); faults; faults &= faults - 1) {
        const size_t fault = (size_t)__builtin_ctz(faults);
        remedies->faults[remedies->fault_count++] = study->faults[fault];
        remedies->stack_count = 0; /* the same remedies apply under each fault */
        for (size_t r = 0; r < COUNT_OF(all); r++) {
            next->traffic = traffic_case(study, fault, stack)->traffic;
            g_autofree char *name = all[r](&next->traffic);
            char *label = remedies->labels[remedies->stack_count];
            if (name) {
                g_strlcpy(label, name, sizeof *remedies->labels);
                remedies->stacks[remedies->stack_count++] = label;
                next++;
            }
        }
    }
    return remedies->fault_count == 0 || traffic_study_run(remedies, execution, error);
}
