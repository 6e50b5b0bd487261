#include "places.h"

#include <string.h>

typedef struct {
    int64_t base;
    double reciprocal;
    int64_t carry;
} Carrier;

static Carrier carrier_of(const FibBase *base, int64_t carry)
{
    return (Carrier){base->value, 1 / (double)base->value, carry};
}

/*
 * The next place, of a value under 2^56. Dividing before the carry is added keeps the division off
 * the loop's critical path. The quotient is the nearest one, so what is left is within about half
 * the base, and the carry, under 2^20, cannot take it past the base.
 */
static inline int64_t next_place(Carrier *carrier, int64_t value)
{
    enum { BIAS = 1 << 20 }; /* a cast rounds down only above zero */
    const int64_t quotient = (int64_t)((double)value * carrier->reciprocal + (BIAS + 0.5)) - BIAS;
    const int64_t place = value - quotient * carrier->base + carrier->carry;
    const int64_t borrow = -(int64_t)(place < 0);
    carrier->carry = quotient + borrow;
    return place + (carrier->base & borrow);
}

static void trim(FibNumber *number, size_t count)
{
    while (count > 0 && number->places[count - 1] == 0)
        count--;
    number->count = count;
}

/*
 * Threads take a chunk each, as if no carry came into it. One thread then adds those carries, each
 * of which nearly always stops within a place or two.
 */
enum { MOST_CHUNKS = 256 };

typedef struct {
    int64_t *x, *y; /* `y` is NULL if x is only to be carried */
    FibSum sums[2];
    const FibBase *base;
    size_t count, chunks;
    int64_t carries[2][MOST_CHUNKS]; /* out of each chunk */
} Sums;

static size_t chunk_start(const Sums *sums, size_t chunk)
{
    return chunk * sums->count / sums->chunks;
}

static void carry_chunks(void *context, size_t first_chunk, size_t end_chunk)
{
    Sums *sums = context;
    int64_t *x = sums->x;
    int64_t *y = sums->y;
    const FibSum to_x = sums->sums[0];
    const FibSum to_y = sums->sums[1];
    for (size_t chunk = first_chunk; chunk < end_chunk; chunk++) {
        Carrier first = carrier_of(sums->base, 0);
        Carrier second = first;
        const size_t end = chunk_start(sums, chunk + 1);
        for (size_t i = chunk_start(sums, chunk); i < end && y == NULL; i++)
            x[i] = next_place(&first, x[i]);
        for (size_t i = chunk_start(sums, chunk); i < end && y != NULL; i++) {
            const int64_t sum = to_y.x * x[i] + to_y.y * y[i];
            x[i] = next_place(&first, to_x.x * x[i] + to_x.y * y[i]);
            y[i] = next_place(&second, sum);
        }
        sums->carries[0][chunk] = first.carry;
        sums->carries[1][chunk] = second.carry;
    }
}

static void join_chunks(FibNumber *number, const Sums *sums, size_t which)
{
    for (size_t chunk = 0; chunk < sums->chunks; chunk++) {
        Carrier carrier = carrier_of(sums->base, chunk == 0 ? sums->sums[which].constant
                                                            : sums->carries[which][chunk - 1]);
        for (size_t i = chunk_start(sums, chunk); carrier.carry != 0 && i < sums->count; i++)
            number->places[i] = next_place(&carrier, number->places[i]);
    }
    trim(number, sums->count);
}

static void carry(FibNumber *a, FibNumber *b, Sums *sums, FibTeam *team)
{
    team = fib_team_for(team, sums->count / 2);
    sums->chunks = fib_team_slices(team) < MOST_CHUNKS ? fib_team_slices(team) : MOST_CHUNKS;
    fib_team_run(team, carry_chunks, sums, sums->chunks);
    join_chunks(a, sums, 0);
    if (b != NULL)
        join_chunks(b, sums, 1);
}

void fib_places_mix(FibNumber *a, FibNumber *b, FibSum to_a, FibSum to_b, const FibBase *base,
                    FibTeam *team)
{
    const size_t count = (a->count > b->count ? a->count : b->count) + 1;
    memset(a->places + a->count, 0, (count - a->count) * sizeof *a->places);
    memset(b->places + b->count, 0, (count - b->count) * sizeof *b->places);
    carry(a, b, &(Sums){a->places, b->places, {to_a, to_b}, base, .count = count}, team);
}

void fib_places_carry(FibNumber *number, int constant, const FibBase *base, FibTeam *team)
{
    carry(number, NULL,
          &(Sums){number->places, NULL, {{1, 0, constant}}, base, .count = number->count}, team);
}
