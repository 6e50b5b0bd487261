/* What `fibsim libraries` says about a comparison of presets. */
#ifndef SIM_COMMANDS_LIBRARIES_REPORT_H
#define SIM_COMMANDS_LIBRARIES_REPORT_H

#include "sim/commands/findings.h"
#include "sim/compare/comparison.h"

Table presets_table(void);

void libraries_findings(const Comparison *comparison, Findings *findings);
void libraries_illustrate(const Comparison *comparison, const Findings *findings, Report *report);

#endif
