#include "scan.h"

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

/* A unit lasts multiplier × 10^exponent ns. */
typedef struct {
    const char *name;
    unsigned multiplier;
    int exponent;
} Unit;

static const Unit UNITS[] = {
    {"d", 864, 11}, {"h", 36, 11}, {"m", 6, 10},        {"min", 6, 10}, {"s", 1, 9},
    {"ms", 1, 6},   {"us", 1, 3},  {"\xC2\xB5s", 1, 3}, {"ns", 1, 0},
};

static char peek(fibretry_span span, size_t offset)
{
    if (offset >= span.length)
        return '\0';
    return span.start[offset];
}

static void skip(fibretry_span *span, size_t count)
{
    span->start += count;
    span->length -= count;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static long take_exponent(fibretry_span *span)
{
    const char sign = peek(*span, 1);
    const size_t prefix = sign == '+' || sign == '-' ? 2 : 1;
    if ((peek(*span, 0) != 'e' && peek(*span, 0) != 'E') || !is_digit(peek(*span, prefix)))
        return 0;
    long exponent = 0;
    for (skip(span, prefix); is_digit(peek(*span, 0)); skip(span, 1))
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
        const char c = peek(*span, 0);
        if (c == '.' && !seen_point) {
            seen_point = true;
            continue;
        }
        if (!is_digit(c))
            break;
        seen_digit = true;
        number->exponent -= seen_point;
        if (number->count == MOST_DIGITS)
            number->exponent++;
        else if (number->count > 0 || c != '0')
            number->digits[number->count++] = c;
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
static bool scale_to_integer(const Decimal *number, Unit unit, uint64_t *result)
{
    enum { CARRY_DIGITS = 3 };
    unsigned product[MOST_DIGITS + CARRY_DIGITS] = {0};
    const int length = number->count + CARRY_DIGITS;
    unsigned carry = 0;
    for (int i = length - 1; i >= 0; i--) {
        if (i >= CARRY_DIGITS)
            carry += (unsigned)(number->digits[i - CARRY_DIGITS] - '0') * unit.multiplier;
        product[i] = carry % 10;
        carry /= 10;
    }

    const long whole_digits = length + number->exponent + unit.exponent;
    uint64_t value = 0;
    for (long i = 0; i < whole_digits; i++) {
        const unsigned digit = i < length ? product[i] : 0;
        if (value > (UINT64_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    const bool round_up = whole_digits >= 0 && whole_digits < length && product[whole_digits] >= 5;
    *result = value + round_up;
    return *result >= value;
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
    if (!scale_to_integer(&number, (Unit){"", 1, 0}, value))
        return "is too large; counts end at 2^64 - 1";
    return NULL;
}

static const Unit *take_unit(fibretry_span *span, bool may_be_bare)
{
    *span = fibretry_span_trim(*span);
    fibretry_span name = {span->start, 0};
    while (name.length < span->length && !is_digit(peek(*span, name.length)) &&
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
        if (!scale_to_integer(&number, *unit, &part) || part > INT64_MAX - total)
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
    static const struct {
        const char *name;
        int64_t ns;
        int decimals; /* 0 for a unit that is used only whole */
    } units[] = {{"d", 86400 * FIBRETRY_SECOND, 0},
                 {"h", 3600 * FIBRETRY_SECOND, 0},
                 {"m", 60 * FIBRETRY_SECOND, 0},
                 {"s", FIBRETRY_SECOND, 9},
                 {"ms", FIBRETRY_MILLISECOND, 6},
                 {"us", 1000, 3},
                 {"ns", 1, 0}};

    fibretry_word word = {"0s"};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        int64_t fraction = ns % units[i].ns;
        int decimals = units[i].decimals;
        if (ns < units[i].ns || (fraction != 0 && decimals == 0))
            continue;
        for (; decimals > 0 && fraction % 10 == 0; decimals--)
            fraction /= 10;
        snprintf(word.text, sizeof word.text, "%" PRId64 "%s%.*" PRId64 "%s", ns / units[i].ns,
                 decimals > 0 ? "." : "", decimals, fraction, units[i].name);
        break;
    }
    return word;
}
