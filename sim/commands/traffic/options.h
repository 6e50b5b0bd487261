/* The options that only `fibsim traffic` has, and the study that they describe. */
#ifndef SIM_COMMANDS_TRAFFIC_OPTIONS_H
#define SIM_COMMANDS_TRAFFIC_OPTIONS_H

#include "common/cli/options.h"
#include "sim/model/policy.h"
#include "sim/traffic/study.h"

typedef struct {
    TrafficStudy study;
    Traffic settings;
    double capacity, service_time; /* 0 if not given */
    const char *latency;
    Policy layers[MOST_STACKS][MOST_STACK_LAYERS]; /* those in use have a spec */
    Fault faults[MOST_FAULTS];
} TrafficOptions;

/* Sets the defaults too. */
void traffic_options_add(CommandLine *line, TrafficOptions *options);

/* Takes what was left out from the default study, and lays out the cases. */
bool traffic_options_complete(TrafficOptions *options, Error *error);

void traffic_options_free(TrafficOptions *options);

#endif
