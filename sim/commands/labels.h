/* The names and colours by which a report tells policies and scenarios apart. */
#ifndef SIM_COMMANDS_LABELS_H
#define SIM_COMMANDS_LABELS_H

#include "common/report/caption.h"
#include "sim/model/policy.h"
#include "sim/model/recovery.h"

/* The labels of one command stay apart when label_fit cuts them to this many columns, or more. */
enum { NARROWEST_LABEL = 30 };

/* Appends a label to a sentence: on one line, and not too long. */
void label_add(GString *out, const char *name);

/* "outages up to 10 min". Not for a history. */
Caption label_of_recovery(const Recovery *recovery);

/* A file's name, without its folders; "-" is standard input. */
Caption label_of_file(const char *path);

/* "Fibonacci", "fixed"... */
const char *label_of_family(fibretry_family family);

const char *colour_of_family(fibretry_family family);

/* The first policy of each family has the family's colour, and the rest have their own. */
const char *colour_of_policy(const Policy *policies, size_t index);

#endif
