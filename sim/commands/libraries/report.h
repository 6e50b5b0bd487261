/* What `fibsim libraries` says about a Comparison of the user's policies, then the presets. */
#ifndef SIM_COMMANDS_LIBRARIES_REPORT_H
#define SIM_COMMANDS_LIBRARIES_REPORT_H

#include "sim/commands/findings.h"
#include "sim/compare/comparison.h"

void libraries_findings(const Comparison *comparison, Findings *findings);
void libraries_illustrate(const void *subject, const Findings *findings, Report *report);

#endif
