/* Labels start short, and gain digits or folders only where two would be the same. */
#include "sim/commands/request.h"

#include "sim/commands/labels.h"

#include <string.h>

enum { MOST_FOLDERS = 16 };

static void set_label(char *label, const char *text)
{
    memcpy(label, label_fit(text, sizeof(Caption)).text, sizeof(Caption));
}

static void label_policy(Request *request, size_t p, size_t detail)
{
    Policy *policy = &request->policies[p];
    policy_describe(policy, detail ? ALL_DIGITS : FEW_DIGITS);
    if (request->policy_names[p]) {
        set_label(policy->label, request->policy_names[p]);
        policy->is_verbatim = true;
    }
}

static void label_scenario(Request *request, size_t s, size_t detail)
{
    Scenario *scenario = &request->scenarios[s];
    const char *name = request->scenario_names[s];
    scenario->is_verbatim = name || (request->is_history[s] && strcmp(scenario->name, "-") != 0);
    if (name)
        set_label(scenario->label, name);
    else if (request->is_history[s])
        set_label(scenario->label, label_of_file(scenario->name, detail).text);
    else
        label_recovery(scenario, detail ? ALL_DIGITS : FEW_DIGITS);
}

typedef void Labeller(Request *request, size_t index, size_t detail);

/* `sources` are the specs or paths: more detail cannot help where they too are the same. */
static void label_all(Request *request, Labeller *label, char *const *labels,
                      const char *const *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        label(request, i, 0);
    for (size_t detail = 1; detail <= MOST_FOLDERS; detail++) {
        bool is_shared[MOST_POLICIES + MOST_SCENARIOS] = {false};
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < i; j++)
                if (strcmp(labels[i], labels[j]) == 0 && strcmp(sources[i], sources[j]) != 0)
                    is_shared[i] = is_shared[j] = true;
        for (size_t i = 0; i < count; i++)
            if (is_shared[i])
                label(request, i, detail);
    }
    labels_tell_apart(labels, count, NARROWEST_LABEL);
}

void request_label(Request *request)
{
    char *labels[MOST_POLICIES + MOST_SCENARIOS] = {0};
    const char *sources[COUNT_OF(labels)] = {0};
    for (size_t p = 0; p < request->policy_count; p++) {
        labels[p] = request->policies[p].label;
        sources[p] = request->policies[p].spec;
    }
    label_all(request, label_policy, labels, sources, request->policy_count);
    for (size_t s = 0; s < request->scenario_count; s++) {
        labels[s] = request->scenarios[s].label;
        sources[s] = request->scenarios[s].name;
    }
    label_all(request, label_scenario, labels, sources, request->scenario_count);
}
