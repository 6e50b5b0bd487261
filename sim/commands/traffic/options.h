/* The options that only `fibsim traffic` has, and the study that they describe. */
#ifndef SIM_COMMANDS_TRAFFIC_OPTIONS_H
#define SIM_COMMANDS_TRAFFIC_OPTIONS_H

#include "common/cli/options.h"
#include "common/report/caption.h"
#include "sim/model/policy.h"
#include "sim/traffic/study.h"

typedef struct {
    Policy layers[MOST_STACK_LAYERS];
    size_t layer_count;
    Caption label;
} StackOption;

typedef struct {
    Traffic settings;
    uint64_t runs;
    double capacity, service_time; /* 0 if not given */
    const char *latency;

    size_t stack_count, fault_count;
    StackOption stacks[MOST_STACKS];
    Fault faults[MOST_FAULTS];
    const char *stack_texts[MOST_STACKS], *fault_texts[MOST_FAULTS]; /* as typed */
    const char *stack_labels[MOST_STACKS];
} TrafficOptions;

/* Sets the defaults too. */
void traffic_options_add(CommandLine *line, TrafficOptions *options);

/* Takes what was left out from the default study, and lays out the cases. Free them afterwards. */
bool traffic_options_complete(TrafficOptions *options, TrafficStudy *study, Error *error);

void traffic_options_free(TrafficOptions *options);

#endif
