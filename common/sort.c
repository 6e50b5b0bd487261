#include "common/sort.h"

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

/* One byte of the value's bits, which are flipped so that they order as the values do. */
static size_t byte_of(double value, unsigned shift)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 63 ? ~bits : bits | UINT64_C(1) << 63) >> shift & UINT8_MAX;
}

/* A radix sort, since qsort() takes a sixth of the time to read a long history. */
void sort_doubles(double *values, size_t count)
{
    g_autofree double *spare = g_new(double, count);
    double *const sides[] = {values, spare};
    for (unsigned pass = 0; pass < sizeof *values; pass++) {
        const double *from = sides[pass % 2];
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[byte_of(from[i], 8 * pass) + 1]++;
        for (size_t byte = 0; byte < UINT8_MAX; byte++)
            starts[byte + 1] += starts[byte];
        for (size_t i = 0; i < count; i++)
            sides[1 - pass % 2][starts[byte_of(from[i], 8 * pass)]++] = from[i];
    }
}
