/* The other half of the default study's answer: when growing intervals win. */
#ifndef SIM_COMMANDS_RUN_FAMILIES_H
#define SIM_COMMANDS_RUN_FAMILIES_H

#include "common/report/report.h"
#include "sim/compare/families.h"

/* For the verdict, and for below the results. */
void families_verdict(const Families *families, GString *out);
void families_details(const Families *families, GString *out);

/* The plot, and families.csv. */
void families_illustrate(const Families *families, Report *report);

#endif
