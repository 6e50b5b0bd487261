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
