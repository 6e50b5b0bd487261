/* The options that fibsim's commands share, and what they ask for. */
#ifndef SIM_COMMANDS_REQUEST_H
#define SIM_COMMANDS_REQUEST_H

#include "common/cli/options.h"
#include "sim/compare/comparison.h"
#include "sim/history/history.h"

typedef struct {
    GString *command; /* as it was typed, to reproduce a report */
    const char *out;
    bool csv, force;
    uint64_t seed, threads, trials;
    Calls calls;

    Policy policies[MOST_POLICIES];
    size_t policy_count;
    Scenario scenarios[MOST_SCENARIOS];
    bool is_history[MOST_SCENARIOS];
    History histories[MOST_SCENARIOS];
    HistoryOptions history_options;
    size_t scenario_count;

    char *unnamed; /* the label that a --name would replace; NULL if there is none */
} Request;

/* Groups of options. A command takes those that mean something to it. */
enum {
    WITH_POLICIES = 1,
    WITH_RECOVERIES = 2,
    WITH_SAMPLING = 4,
    WITH_TRIALS = 8,
    WITH_REPORT = 16,
    WITH_EVERYTHING = 31,
    WITH_HISTORY_OPTIONS = 32, /* WITH_RECOVERIES brings them too */
    WITH_CALLS = 64,
    WITH_ATTEMPT_TIME = 128, /* WITH_CALLS brings it too */
};

/* Adds the groups to the command's own options, parses, and reads the histories. */
bool request_parse(Request *request, CommandLine *line, unsigned groups, int argc, char **argv,
                   Error *error);

bool request_add_policy(Request *request, const char *spec, Error *error);

/* Each list ends with NULL, and applies only if the user gave none of its kind. */
bool request_default_policies(Request *request, const char *const *specs, Error *error);
bool request_default_recoveries(Request *request, const char *const *specs, Error *error);

/* The comparison that was asked for, if it can be run. */
bool request_comparison(const Request *request, Comparison *comparison, Error *error);

/* The share of its probes that were up, if the only scenario is a probe log; otherwise 0. */
double request_probed_availability(const Request *request);

void request_free(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_free)

#endif
