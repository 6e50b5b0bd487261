#include "sim/traffic/judgement.h"

#include "sim/model/policy.h"

#include <stdio.h>

enum { USUAL_BUDGET_PERCENT = 10 };

/* The shorter queue takes this share of the timeout, which leaves the rest for the call itself. */
static const double QUEUE_SHARE = 0.5;

bool traffic_fails_already(const TrafficCase *traffic_case)
{
    const Moments *before = &traffic_case->metrics[TRAFFIC_SUCCESS_BEFORE];
    return before->count > 0 && before->mean < (1 - traffic_case->traffic.failure_rate) / 2;
}

static bool ranks_before(const TrafficCase *a, const TrafficCase *b)
{
    const bool is_level = a->metrics[TRAFFIC_COLLAPSED].mean == b->metrics[TRAFFIC_COLLAPSED].mean;
    const TrafficMetric metric = is_level ? TRAFFIC_LOST : TRAFFIC_COLLAPSED;
    return a->metrics[metric].mean < b->metrics[metric].mean;
}

void traffic_rank(const TrafficStudy *study, size_t fault, size_t *order)
{
    const TrafficCase *cases = traffic_case(study, fault, 0);
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        size_t place = stack;
        for (; place > 0 && ranks_before(&cases[stack], &cases[order[place - 1]]); place--)
            order[place] = order[place - 1];
        order[place] = stack;
    }
}

/* Run n has the same arrivals in both, so their difference varies far less than either does. */
double traffic_lost_over(const TrafficStudy *study, size_t fault, size_t a, size_t b)
{
    const Estimate gap =
        moments_estimate(&traffic_case(study, fault, MAX(a, b))->lost_over[MIN(a, b)]);
    if (a == b || (gap.low <= 0 && gap.high >= 0))
        return 0;
    return a > b ? gap.mean : -gap.mean;
}

uint32_t traffic_leaders(const TrafficStudy *study, size_t fault)
{
    size_t order[MOST_STACKS] = {0};
    traffic_rank(study, fault, order);
    const TrafficCase *cases = traffic_case(study, fault, 0);
    uint32_t leaders = 0;
    for (size_t stack = 0; stack < study->stack_count; stack++)
        if (traffic_collapses(&cases[stack]) == traffic_collapses(&cases[order[0]]) &&
            traffic_lost_over(study, fault, stack, order[0]) <= 0)
            leaders |= UINT32_C(1) << stack;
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

/* Makes one change and names it, or returns false if there is nothing to change. */
typedef bool Remedy(Traffic *traffic, Label *name);

static bool add_budgets(Traffic *traffic, Label *name)
{
    bool changed = false;
    for (size_t i = 0; i < traffic->layer_count; i++) {
        fibretry_policy *layer = &traffic->layers[i];
        if (layer->retries > 0 && (layer->budget != FIBRETRY_BUDGET_PERCENT ||
                                   layer->budget_percent > USUAL_BUDGET_PERCENT)) {
            layer->budget = FIBRETRY_BUDGET_PERCENT;
            layer->budget_percent = USUAL_BUDGET_PERCENT;
            layer->burst = fibretry_policy_of(layer->family).burst;
            changed = true;
        }
    }
    snprintf(name->text, sizeof name->text, "budget=%d%%", USUAL_BUDGET_PERCENT);
    return changed;
}

/* The innermost that retries keeps doing so, as it is nearest to the failure. */
static bool retry_in_one_layer(Traffic *traffic, Label *name)
{
    size_t retrying = 0;
    for (size_t i = traffic->layer_count; i-- > 0;) {
        if (traffic->layers[i].retries > 0 && retrying++ == 0)
            snprintf(name->text, sizeof name->text, "retries in layer %zu only", i + 1);
        else
            traffic->layers[i].retries = 0;
    }
    return retrying > 1;
}

static bool shorten_queue(Traffic *traffic, Label *name)
{
    const double places = round(QUEUE_SHARE * traffic_timeout(traffic) * traffic_capacity(traffic));
    if (places >= (double)traffic->queue)
        return false;
    traffic->queue = (uint64_t)places;
    snprintf(name->text, sizeof name->text, "--queue %.0f", places);
    return true;
}

static bool cancel(Traffic *traffic, Label *name)
{
    const bool changed = !traffic->cancels && isfinite(traffic_timeout(traffic));
    traffic->cancels = true;
    *name = (Label){"--cancel-on-timeout"};
    return changed;
}

static bool double_workers(Traffic *traffic, Label *name)
{
    traffic->workers *= 2;
    snprintf(name->text, sizeof name->text, "--workers %.0f", (double)traffic->workers);
    return true;
}

bool traffic_try_remedies(const TrafficStudy *study, const Execution *execution, Remedies *remedies,
                          Error *error)
{
    static Remedy *const all[REMEDY_COUNT] = {add_budgets, retry_in_one_layer, shorten_queue,
                                              cancel, double_workers};
    *remedies = (Remedies){.study.runs = study->runs};
    TrafficStudy *trial = &remedies->study;
    for (size_t stack = 0; stack < study->stack_count && trial->fault_count == 0; stack++) {
        remedies->stack = stack;
        for (size_t fault = 0; fault < study->fault_count; fault++)
            if (traffic_collapses(traffic_case(study, fault, stack)))
                remedies->faults[trial->fault_count++] = fault;
    }
    if (trial->fault_count == 0)
        return true;

    Traffic changed[REMEDY_COUNT];
    for (size_t r = 0; r < REMEDY_COUNT; r++) {
        changed[trial->stack_count] = study->cases[remedies->stack].traffic;
        trial->stack_count +=
            all[r](&changed[trial->stack_count], &remedies->names[trial->stack_count]);
    }
    trial->cases = g_new0(TrafficCase, trial->fault_count * trial->stack_count);
    for (size_t fault = 0; fault < trial->fault_count; fault++) {
        for (size_t r = 0; r < trial->stack_count; r++) {
            changed[r].fault = traffic_case(study, remedies->faults[fault], 0)->traffic.fault;
            traffic_case(trial, fault, r)->traffic = changed[r];
        }
    }
    return traffic_study_run(trial, execution, error);
}
