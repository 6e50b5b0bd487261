/*
 * Products by Kronecker substitution at two points. Take the places of a and b as coefficients of
 * polynomials, and let h be their product. GMP multiplies out h(X) and h(-X) for X = 2^64. Then
 *
 *     (h(X) + h(-X)) / 2 = h[0]   + h[2] X^2 + ...
 *     (h(X) - h(-X)) / 2 = h[1] X + h[3] X^3 + ...
 *
 * so h[i] is limbs i and i + 1 of one or the other, provided that it is below X^2 = 2^128.
 *
 * The bound. Let B be the base, and L the places of the shorter factor. A coefficient is a sum of
 * at most L products of two places, so h[i] <= L (B - 1)^2. The carry into it is at most L (B - 1),
 * by induction: the first is 0, h[i] + carry <= L (B - 1)^2 + L (B - 1) = L (B - 1) B, and the next
 * carry is that sum divided by B. So nothing overflows if L (B - 1) B < 2^128. Factors that are all
 * nines reach the bound on h[L - 1].
 */
#include "decimal.h"

#include "threads.h"

#include <stdlib.h>
#include <string.h>

#if FIB_HAS_DECIMAL

__extension__ typedef unsigned __int128 Wide;

static uint64_t base_of(unsigned width)
{
    uint64_t base = 1;
    for (unsigned i = 0; i < width; i++)
        base *= 10;
    return base;
}

static mp_size_t places_of(mpz_srcptr limbs)
{
    return (mp_size_t)mpz_size(limbs);
}

void fib_decimal_init(FibDecimal *number, unsigned width, unsigned value)
{
    mpz_init_set_ui(number->limbs, value);
    number->width = width;
}

void fib_decimal_clear(FibDecimal *number)
{
    mpz_clear(number->limbs);
}

uint64_t fib_decimal_most_places(unsigned width)
{
    const Wide base = base_of(width);
    const Wide most = ~(Wide)0 / base / (base - 1);
    return most < UINT64_MAX ? (uint64_t)most : UINT64_MAX;
}

void fib_decimal_combine(FibDecimal *result, int x, const FibDecimal *a, int y, const FibDecimal *b,
                         int constant)
{
    const int64_t base = (int64_t)base_of(a->width);
    const mp_size_t a_places = places_of(a->limbs);
    const mp_size_t b_places = places_of(b->limbs);
    const mp_size_t count = (a_places > b_places ? a_places : b_places) + 1;
    mp_limb_t *places = mpz_limbs_modify(result->limbs, count);
    int64_t carry = constant;
    for (mp_size_t i = 0; i < count; i++) {
        /* Dividing before the carry is added keeps the division off the loop's critical path. */
        const int64_t sum =
            x * (int64_t)mpz_getlimbn(a->limbs, i) + y * (int64_t)mpz_getlimbn(b->limbs, i);
        const int64_t below_zero = sum % base < 0;
        int64_t place = sum % base + below_zero * base + carry;
        carry = sum / base - below_zero;
        if (place < 0 || place >= base) {
            carry += place < 0 ? -1 : 1;
            place += place < 0 ? base : -base;
        }
        places[i] = (mp_limb_t)place;
    }
    mpz_limbs_finish(result->limbs, count);
}

/* The polynomial at -X, which is its value at X less twice the odd terms. */
static void evaluate_at_minus(mpz_ptr value, mpz_srcptr limbs)
{
    const mp_size_t count = places_of(limbs);
    mp_limb_t *odd_terms = mpz_limbs_write(value, count + 1);
    for (mp_size_t i = 0; i < count; i++)
        odd_terms[i] = i % 2 == 0 ? 0 : 2 * mpz_getlimbn(limbs, i);
    mpz_limbs_finish(value, count);
    mpz_sub(value, limbs, value);
}

typedef struct {
    mpz_srcptr a, b;
    bool at_minus;
    mpz_t value; /* h(X) or h(-X) */
} Point;

static void multiply_at_minus(Point *point)
{
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    evaluate_at_minus(a, point->a);
    if (point->b != point->a)
        evaluate_at_minus(b, point->b);
    mpz_mul(point->value, a, point->b == point->a ? a : b);
    mpz_clears(a, b, NULL);
}

static void *multiply_at(void *argument)
{
    Point *point = argument;
    if (point->at_minus)
        multiply_at_minus(point);
    else
        mpz_mul(point->value, point->a, point->b);
    return NULL;
}

/* Turns the coefficients into places. They overwrite `even`, behind the limbs still to be read. */
static void propagate_carries(mpz_ptr even, mpz_srcptr odd, mp_size_t count, uint64_t base)
{
    mp_limb_t *places = mpz_limbs_modify(even, count);
    Wide carry = 0;
    for (mp_size_t i = 0; i < count; i++) {
        mpz_srcptr terms = i % 2 == 0 ? even : odd;
        const Wide sum = carry + ((Wide)mpz_getlimbn(terms, i + 1) << 64 | mpz_getlimbn(terms, i));
        carry = sum / base;
        places[i] = (mp_limb_t)(sum - carry * base);
    }
    mpz_limbs_finish(even, count);
}

void fib_decimal_multiply(FibDecimal *result, const FibDecimal *a, const FibDecimal *b,
                          bool two_threads)
{
    const mp_size_t count = places_of(a->limbs) + places_of(b->limbs) + 1;
    const mp_bitcnt_t room = (mp_bitcnt_t)count * GMP_NUMB_BITS;
    Point plus = {.a = a->limbs, .b = b->limbs, .at_minus = false};
    Point minus = {.a = a->limbs, .b = b->limbs, .at_minus = true};
    mpz_init2(plus.value, room);
    mpz_init2(minus.value, room);
    fib_run_both(multiply_at, &minus, &plus, two_threads, mpz_size(a->limbs));

    mpz_ptr even = plus.value;
    mpz_ptr odd = minus.value;
    mpz_sub(odd, plus.value, minus.value);
    mpz_tdiv_q_2exp(odd, odd, 1);
    mpz_sub(even, plus.value, odd);
    propagate_carries(even, odd, count, base_of(a->width));
    mpz_swap(result->limbs, even);
    mpz_clears(plus.value, minus.value, NULL);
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

char *fib_decimal_text(const FibDecimal *number, bool negative)
{
    const mp_size_t top = mpz_sgn(number->limbs) == 0 ? 0 : places_of(number->limbs) - 1;
    char *text = malloc((size_t)(top + 1) * number->width + sizeof "-");
    if (text == NULL)
        return NULL;
    unsigned width = 1;
    for (uint64_t rest = mpz_getlimbn(number->limbs, top); rest >= 10; rest /= 10)
        width++;
    char *end = text;
    if (negative)
        *end++ = '-';
    for (mp_size_t i = top; i >= 0; i--) {
        write_place(end, mpz_getlimbn(number->limbs, i), width);
        end += width;
        width = number->width;
    }
    *end = '\0';
    return text;
}

#endif
