/* What `fibsim explain` says. */
#ifndef SIM_REPORT_EXPLAIN_REPORT_H
#define SIM_REPORT_EXPLAIN_REPORT_H

#include "sim/client/explanation.h"
#include "sim/report/findings.h"

void explain_findings(const Explanation *explanation, Findings *findings);
void explain_illustrate(const Explanation *explanation, const Findings *findings, Report *report);

#endif
