/* What `fibsim explain` says. */
#ifndef SIM_COMMANDS_EXPLAIN_REPORT_H
#define SIM_COMMANDS_EXPLAIN_REPORT_H

#include "sim/client/explanation.h"
#include "sim/commands/findings.h"

void explain_findings(const Explanation *explanation, Findings *findings);
void explain_illustrate(const Explanation *explanation, const Findings *findings, Report *report);

#endif
