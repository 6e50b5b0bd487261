#include "common/array.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 16 };

void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    size_t grown = *capacity < SMALLEST_CAPACITY ? SMALLEST_CAPACITY : *capacity * 2;
    if (grown < needed)
        grown = needed;
    void *moved = grown <= SIZE_MAX / item_size ? realloc(items, grown * item_size) : NULL;
    if (moved)
        *capacity = grown;
    return moved;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void array_sort_by_first(void *items, size_t count, size_t item_size)
{
    if (count > 1)
        qsort(items, count, item_size, compare_doubles);
}

void array_sort(double *values, size_t count)
{
    array_sort_by_first(values, count, sizeof *values);
}
