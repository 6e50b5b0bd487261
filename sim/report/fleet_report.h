/* What `fibsim fleet` says. */
#ifndef SIM_REPORT_FLEET_REPORT_H
#define SIM_REPORT_FLEET_REPORT_H

#include "sim/fleet/cap_search.h"
#include "sim/report/findings.h"
#include "sim/report/labels.h"

/*
 * Cases come in groups of policy_count, one for each scenario and number of clients. Case c has
 * policy c % policy_count or, after a search, what searches[c] found.
 */
typedef struct {
    FleetStudy study;
    const Policy *policies;
    size_t policy_count;
    CapSearch *searches; /* NULL without --find-cap */
} Fleet;

/* fleet_tables.c */
Table fleet_table(const Fleet *fleet);
Table fleet_overview(const Fleet *fleet);

/* Fills `order` with a group's cases, the best first. */
void fleet_rank(const Fleet *fleet, size_t group, const FleetCase **order);

/* "10,000 clients on uniform:max=1m" */
Caption fleet_group_name(const FleetCase *fleet_case);

/* fleet_verdict.c: paragraphs. */
void fleet_verdict(const Fleet *fleet, Text *out);
void fleet_warnings(const Fleet *fleet, Text *out);

/* Appends, for a verdict about one client, the command that tries this policy on many. */
void fleet_suggest(const Policy *policy, Text *out);

/* fleet_plots.c */
void fleet_plots(const Fleet *fleet, Report *report);

#endif
