/* The names and colours by which a report tells policies and scenarios apart. */
#ifndef SIM_REPORT_LABELS_H
#define SIM_REPORT_LABELS_H

#include "common/policy.h"
#include "common/report/caption.h"

/* Appends a spec or a file's name to a sentence: on one line, and not too long. */
void label_add(Text *out, const char *name);

/* "Fibonacci", "fixed"... */
const char *label_of_family(fibretry_family family);

const char *colour_of_family(fibretry_family family);

/* The first policy of each family has the family's colour, and the rest have their own. */
const char *colour_of_policy(const Policy *policies, size_t index);

#endif
