#include "places.h"

#include <stdlib.h>
#include <string.h>

#if FIB_HAS_TRANSFORM

typedef struct {
    int64_t base;
    double reciprocal;
    int64_t carry;
} Carrier;

static Carrier carrier_of(const FibBase *base, int constant)
{
    return (Carrier){base->value, 1 / (double)base->value, constant};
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

void fib_places_mix(FibNumber *a, FibNumber *b, FibSum to_a, FibSum to_b, const FibBase *base)
{
    const size_t count = (a->count > b->count ? a->count : b->count) + 1;
    int64_t *x = a->places;
    int64_t *y = b->places;
    memset(x + a->count, 0, (count - a->count) * sizeof *x);
    memset(y + b->count, 0, (count - b->count) * sizeof *y);
    Carrier first = carrier_of(base, to_a.constant);
    Carrier second = carrier_of(base, to_b.constant);
    for (size_t i = 0; i < count; i++) {
        const int64_t sum = to_b.x * x[i] + to_b.y * y[i];
        x[i] = next_place(&first, to_a.x * x[i] + to_a.y * y[i]);
        y[i] = next_place(&second, sum);
    }
    trim(a, count);
    trim(b, count);
}

void fib_places_carry(FibNumber *number, int constant, const FibBase *base)
{
    const size_t count = number->count;
    Carrier carrier = carrier_of(base, constant);
    for (size_t i = 0; i < count; i++)
        number->places[i] = next_place(&carrier, number->places[i]);
    trim(number, count);
}

/* Writes `width` digits, with leading zeros, two at a time. */
static void write_place(char *digits, uint64_t place, unsigned width)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; width >= 2; width -= 2, place /= 100)
        memcpy(digits + width - 2, pairs + 2 * (place % 100), 2);
    if (width == 1)
        digits[0] = (char)('0' + place);
}

char *fib_places_text(const FibNumber *number, bool negative, const FibBase *base)
{
    char *text = malloc(number->count * base->width + sizeof "-");
    if (text == NULL)
        return NULL;
    unsigned width = 1;
    for (int64_t rest = number->places[number->count - 1]; rest >= 10; rest /= 10)
        width++;
    char *end = text;
    if (negative)
        *end++ = '-';
    for (size_t i = number->count; i-- > 0;) {
        write_place(end, (uint64_t)number->places[i], width);
        end += width;
        width = base->width;
    }
    *end = '\0';
    return text;
}

/* mpz_import() can do this, but goes a byte at a time. */
void fib_places_to_mpz(mpz_ptr result, const FibNumber *number, const FibBase *base)
{
    const unsigned width = base->width;
    const mp_size_t size = (mp_size_t)(number->count * width / GMP_NUMB_BITS + 1);
    mp_limb_t *limbs = mpz_limbs_write(result, size);
    mp_limb_t limb = 0;
    unsigned filled = 0;
    for (size_t i = 0; i < number->count; i++) {
        const mp_limb_t place = (mp_limb_t)number->places[i];
        limb |= place << filled;
        filled += width;
        if (filled >= GMP_NUMB_BITS) {
            *limbs++ = limb;
            filled -= GMP_NUMB_BITS;
            limb = place >> (width - filled);
        }
    }
    *limbs = limb;
    mpz_limbs_finish(result, size);
}

#endif
