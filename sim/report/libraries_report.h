/* What `fibsim libraries` says about a comparison of presets. */
#ifndef SIM_REPORT_LIBRARIES_REPORT_H
#define SIM_REPORT_LIBRARIES_REPORT_H

#include "sim/compare/comparison.h"
#include "sim/report/findings.h"

Table presets_table(void);

void libraries_findings(const Comparison *comparison, Findings *findings);
void libraries_illustrate(const Comparison *comparison, const Findings *findings, Report *report);

#endif
