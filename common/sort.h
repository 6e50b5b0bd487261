#ifndef COMMON_SORT_H
#define COMMON_SORT_H

#include <stddef.h>

/* Sorts ascending. No value may be NaN. */
void sort_doubles(double *values, size_t count);

/* The same for structs, by the double that each starts with. */
void sort_by_first(void *items, size_t count, size_t item_size);

#endif
