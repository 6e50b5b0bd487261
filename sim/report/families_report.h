/* The other half of the default study's answer: when growing intervals win. */
#ifndef SIM_REPORT_FAMILIES_REPORT_H
#define SIM_REPORT_FAMILIES_REPORT_H

#include "common/report/report.h"
#include "sim/compare/families.h"

/* For the verdict, and for below the results. */
void families_verdict(const Families *families, Text *out);
void families_details(const Families *families, Text *out);

/* The plot, and families.csv. */
void families_illustrate(const Families *families, Report *report);

#endif
