#ifndef COMMON_ARRAY_H
#define COMMON_ARRAY_H

#include <stddef.h>

/*
 * Makes room for `needed` items, at least doubling `*capacity` when it must grow.
 * Returns the array, or NULL when memory runs out; the old array is then untouched.
 */
void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

#endif
