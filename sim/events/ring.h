/* Numbered items in an array whose size is a power of two: item n is at n & (size - 1). */
#ifndef SIM_EVENTS_RING_H
#define SIM_EVENTS_RING_H

#include <glib.h>
#include <string.h>

/* With the full ring in both halves, every item is at its place whichever half that is in. */
static inline void *ring_doubled(void *ring, size_t size, size_t item_size)
{
    char *items = g_realloc_n(ring, MAX(2 * size, 1), item_size);
    memcpy(items + size * item_size, items, size * item_size);
    return items;
}

#endif
