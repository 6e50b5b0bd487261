/* A name that the user picks from a list. */
#ifndef COMMON_CHOOSE_H
#define COMMON_CHOOSE_H

#include "common/error.h"

#include <stddef.h>

/* Whether `length` bytes of `word` are the name, in any letter case. */
bool choose_matches(const char *word, size_t length, const char *name);

/* Finds `word` among `names`, or fails with the nearest; `what` is "algorithm", "suite"... */
bool choose_name(const char *what, const char *word, const char *const *names, size_t count,
                 size_t *index, Error *error);

#endif
