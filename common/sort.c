#include "common/sort.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_by_first(void *items, size_t count, size_t item_size)
{
    if (count > 1)
        qsort(items, count, item_size, compare_doubles);
}

void sort_doubles(double *values, size_t count)
{
    sort_by_first(values, count, sizeof *values);
}
