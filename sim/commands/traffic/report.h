/* What `fibsim traffic` says. */
#ifndef SIM_COMMANDS_TRAFFIC_REPORT_H
#define SIM_COMMANDS_TRAFFIC_REPORT_H

#include "sim/commands/findings.h"
#include "sim/commands/traffic/options.h"
#include "sim/traffic/judgement.h"

/* A study, with the names of its faults and stacks. */
typedef struct {
    const TrafficStudy *study;
    const char *const *faults;
    const char *const *stacks;
} NamedStudy;

/* tables.c */
Table traffic_table(NamedStudy named);
Table traffic_overview(NamedStudy named, const char *kind);

/* verdict.c. `stack` is the one that the remedies were tried on. */
void traffic_warn(NamedStudy named, GString *warnings);
void traffic_words(NamedStudy named, NamedStudy remedies, size_t stack, Findings *findings);

/* plots.c */
void traffic_plot(NamedStudy named, size_t fault, const char *name, Report *report);

#endif
