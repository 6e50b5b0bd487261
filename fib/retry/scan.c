/* Numbers and durations, read exactly. */
#include "policy.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 40, LARGEST_EXPONENT = 9999 };

static const char NEGATIVE[] = "is negative; give zero or more";

/* digits × 10^exponent. Kept in decimal, so that 0.1s is exactly 100,000,000 ns. */
typedef struct {
    char digits[MOST_DIGITS + 1];
    int count;
    long exponent;
} Decimal;

typedef struct {
    const char *name;
    int64_t ns;
    int decimals; /* when it is written; 0 for a unit that is written only whole */
} Unit;

/* Longest first. Of two names for one unit, the first is written. */
static const Unit UNITS[] = {{"d", 86400 * FIBRETRY_SECOND, 0},
                             {"h", 3600 * FIBRETRY_SECOND, 0},
                             {"m", 60 * FIBRETRY_SECOND, 0},
                             {"min", 60 * FIBRETRY_SECOND, 0},
                             {"s", FIBRETRY_SECOND, 9},
                             {"ms", FIBRETRY_MILLISECOND, 6},
                             {"us", 1000, 3},
                             {"\xC2\xB5s", 1000, 3},
                             {"ns", 1, 0}};

/* 0 past the end. */
static int peek(fibretry_span span, size_t offset)
{
    return offset < span.length ? (unsigned char)span.start[offset] : 0;
}

static void skip(fibretry_span *span, size_t count)
{
    span->start += count;
    span->length -= count;
}

static long take_exponent(fibretry_span *span)
{
    const int sign = peek(*span, 1);
    const size_t prefix = sign == '+' || sign == '-' ? 2 : 1;
    if ((peek(*span, 0) != 'e' && peek(*span, 0) != 'E') || !isdigit(peek(*span, prefix)))
        return 0;
    long exponent = 0;
    for (skip(span, prefix); isdigit(peek(*span, 0)); skip(span, 1))
        if (exponent < LARGEST_EXPONENT)
            exponent = exponent * 10 + (peek(*span, 0) - '0');
    return sign == '-' ? -exponent : exponent;
}

static bool take_decimal(fibretry_span *span, Decimal *number)
{
    *number = (Decimal){.count = 0};
    bool seen_digit = false;
    bool seen_point = false;
    for (;; skip(span, 1)) {
        const int c = peek(*span, 0);
        if (c == '.' && !seen_point) {
            seen_point = true;
            continue;
        }
        if (!isdigit(c))
            break;
        seen_digit = true;
        number->exponent -= seen_point;
        if (number->count == MOST_DIGITS)
            number->exponent++;
        else if (number->count > 0 || c != '0')
            number->digits[number->count++] = (char)c;
    }
    number->exponent += take_exponent(span);
    return seen_digit;
}

static bool is_whole(const Decimal *number)
{
    for (int i = 0; i < number->count; i++)
        if (i >= number->count + number->exponent && number->digits[i] != '0')
            return false;
    return true;
}

/* number × unit, rounded to the nearest integer. False if that does not fit. */
static bool scale_to_integer(const Decimal *number, int64_t unit, uint64_t *result)
{
    enum { CARRY_DIGITS = 14 }; /* those of the longest unit */
    uint64_t product[MOST_DIGITS + CARRY_DIGITS] = {0};
    const int length = number->count + CARRY_DIGITS;
    uint64_t carry = 0;
    for (int i = length - 1; i >= 0; i--) {
        if (i >= CARRY_DIGITS)
            carry += (uint64_t)((number->digits[i - CARRY_DIGITS] - '0') * unit);
        product[i] = carry % 10;
        carry /= 10;
    }

    const long whole_digits = length + number->exponent;
    uint64_t value = 0;
    for (long i = 0; i < whole_digits; i++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, i < length ? product[i] : 0, &value))
            return false;
    const bool round_up = whole_digits >= 0 && whole_digits < length && product[whole_digits] >= 5;
    return !__builtin_add_overflow(value, round_up ? 1 : 0, result);
}

const char *fibretry_read_real(const char *text, size_t length, double *value)
{
    fibretry_span span = fibretry_span_trim((fibretry_span){text, length});
    Decimal number;
    if (peek(span, 0) == '-')
        return NEGATIVE;
    if (!take_decimal(&span, &number) || span.length > 0)
        return "is not a number; write it like 1.5";

    /* Without a decimal mark, strtod reads the same in every locale. */
    char plain[MOST_DIGITS + 32];
    snprintf(plain, sizeof plain, "0%se%ld", number.digits, number.exponent);
    const double parsed = strtod(plain, NULL);
    if (parsed > DBL_MAX)
        return "is too large; numbers end near 1e308";
    *value = parsed;
    return NULL;
}

const char *fibretry_read_count(const char *text, size_t length, uint64_t *value)
{
    fibretry_span span = fibretry_span_trim((fibretry_span){text, length});
    Decimal number;
    if (peek(span, 0) == '-')
        return NEGATIVE;
    if (!take_decimal(&span, &number) || span.length > 0 || !is_whole(&number))
        return "is not a whole number; write it like 1000 or 1e6";
    if (!scale_to_integer(&number, 1, value))
        return "is too large; counts end at 2^64 - 1";
    return NULL;
}

static const Unit *take_unit(fibretry_span *span, bool may_be_bare)
{
    *span = fibretry_span_trim(*span);
    fibretry_span name = {span->start, 0};
    while (name.length < span->length && !isdigit(peek(*span, name.length)) &&
           peek(*span, name.length) != ' ')
        name.length++;
    skip(span, name.length);
    *span = fibretry_span_trim(*span);
    if (name.length == 0 && span->length == 0 && may_be_bare)
        name = fibretry_span_of("s");
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++)
        if (fibretry_span_is(name, UNITS[i].name))
            return &UNITS[i];
    return NULL;
}

const char *fibretry_read_duration(const char *text, size_t length, int64_t *ns)
{
    fibretry_span span = fibretry_span_trim((fibretry_span){text, length});
    if (peek(span, 0) == '-')
        return NEGATIVE;

    uint64_t total = 0;
    bool any_nonzero = false;
    const Unit *previous = NULL;
    do {
        Decimal number;
        const Unit *unit = take_decimal(&span, &number) ? take_unit(&span, !previous) : NULL;
        if (!unit || (previous && unit <= previous))
            return "is not a duration; write it like 250ms, 1.5s, 10m, 1h30m or 2d";
        uint64_t part = 0;
        if (!scale_to_integer(&number, unit->ns, &part) || part > INT64_MAX - total)
            return "is too long; durations end at 2^63 - 1 ns, about 292 years";
        total += part;
        any_nonzero |= number.count > 0;
        previous = unit;
    } while (span.length > 0);

    if (any_nonzero && total == 0)
        return "is too short; durations are kept to the nanosecond";
    *ns = (int64_t)total;
    return NULL;
}

fibretry_word fibretry_spell_duration(int64_t ns)
{
    fibretry_word word = {"0s"};
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        int64_t fraction = ns % UNITS[i].ns;
        int decimals = UNITS[i].decimals;
        if (ns < UNITS[i].ns || (fraction != 0 && decimals == 0))
            continue;
        for (; decimals > 0 && fraction % 10 == 0; decimals--)
            fraction /= 10;
        snprintf(word.text, sizeof word.text, "%" PRId64 "%s%.*" PRId64 "%s", ns / UNITS[i].ns,
                 decimals > 0 ? "." : "", decimals, fraction, UNITS[i].name);
        break;
    }
    return word;
}
