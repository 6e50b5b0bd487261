/* What `fibsim traffic` says. */
#ifndef SIM_COMMANDS_TRAFFIC_REPORT_H
#define SIM_COMMANDS_TRAFFIC_REPORT_H

#include "sim/commands/study.h"
#include "sim/traffic/judgement.h"

/* tables.c */
Table traffic_table(const TrafficStudy *study);
Table traffic_overview(const TrafficStudy *study, const char *kind);

/* verdict.c */
void traffic_warn(const TrafficStudy *study, GString *warnings);
void traffic_words(const TrafficStudy *study, const TrafficStudy *remedies, Findings *findings);

/* plots.c */
void traffic_plot(const TrafficStudy *study, size_t fault, const char *name, Report *report);

#endif
