/* The public functions: the table of algorithms, and the checks that all of them share. */
#include "algorithm.h"
#include "available.h"

#include <stdlib.h>

static const FibAlgorithm *const algorithms[] = {
    [FIB_AUTO] = &fib_auto_algorithm,           [FIB_RECURSIVE] = &fib_recursive_algorithm,
    [FIB_ITERATIVE] = &fib_iterative_algorithm, [FIB_MEMOIZED] = &fib_memoized_algorithm,
    [FIB_MATRIX] = &fib_matrix_algorithm,       [FIB_DOUBLING] = &fib_doubling_algorithm,
};

enum {
    NO_TEXT = 0,
    /* GMP's peak while it converts a number to text, the number included, in units of its size. */
    CONVERSION_COPIES = 10,
};

static const FibAlgorithm *find(fib_algorithm algorithm)
{
    const size_t index = (size_t)algorithm;
    return index < sizeof algorithms / sizeof algorithms[0] ? algorithms[index] : NULL;
}

static uint64_t magnitude(int64_t n)
{
    return n < 0 ? -(uint64_t)n : (uint64_t)n;
}

static bool term_is_negative(int64_t n)
{
    return n < 0 && n % 2 == 0;
}

static bool is_base(int base)
{
    return base >= 2 && base <= 36;
}

/* The peak of computing F(n) or of converting it to text, whichever is higher. */
static uint64_t peak_bytes(const FibAlgorithm *method, uint32_t n, int base)
{
    const uint64_t computing = method->peak_bytes(n);
    if (base == NO_TEXT)
        return computing;
    const unsigned bits_per_digit = (unsigned)__builtin_ctz(fib_top_bit((uint32_t)base));
    const bool power_of_two = (base & (base - 1)) == 0;
    const uint64_t converting =
        fib_bits(n) / bits_per_digit + (power_of_two ? 2 : CONVERSION_COPIES) * fib_bytes(n);
    return computing > converting ? computing : converting;
}

static fib_status admit(const FibAlgorithm *method, int64_t n, int base)
{
    if (method == NULL)
        return FIB_INVALID;
    if (magnitude(n) > method->max_index)
        return FIB_TOO_LARGE;
    const uint64_t needed = peak_bytes(method, (uint32_t)magnitude(n), base);
    return fib_memory_fits(needed) ? FIB_OK : FIB_NO_MEMORY;
}

static fib_status compute_big(mpz_ptr result, const FibAlgorithm *method, int64_t n)
{
    if (n == 0)
        mpz_set_ui(result, 0);
    else if (!method->big(result, (uint32_t)magnitude(n)))
        return FIB_NO_MEMORY;
    if (term_is_negative(n))
        mpz_neg(result, result);
    return FIB_OK;
}

/* Text does not show which arithmetic made it, so it comes from one word where that is enough. */
static fib_status compute_narrowest(mpz_ptr result, const FibAlgorithm *method, int64_t n)
{
    if (n == 0 || magnitude(n) > FIB_MAX_INDEX_U64)
        return compute_big(result, method, n);
    fib_word_to_mpz(result, method->word((uint32_t)magnitude(n)));
    if (term_is_negative(n))
        mpz_neg(result, result);
    return FIB_OK;
}

static fib_status convert(char **text, mpz_srcptr value, int base)
{
    char *digits = malloc(mpz_sizeinbase(value, base) + sizeof "-");
    if (digits == NULL)
        return FIB_NO_MEMORY;
    mpz_get_str(digits, base, value);
    *text = digits;
    return FIB_OK;
}

fib_status fib_u64(uint64_t *result, fib_algorithm algorithm, uint64_t n)
{
    const FibAlgorithm *method = find(algorithm);
    if (result == NULL || method == NULL)
        return FIB_INVALID;
    if (n > FIB_MAX_INDEX_U64)
        return FIB_OVERFLOW;
    if (n > method->max_index)
        return FIB_TOO_LARGE;
    *result = n == 0 ? 0 : method->word((uint32_t)n);
    return FIB_OK;
}

fib_status fib_i64(int64_t *result, fib_algorithm algorithm, int64_t n)
{
    if (result == NULL || find(algorithm) == NULL)
        return FIB_INVALID;
    if (magnitude(n) > FIB_MAX_INDEX_I64)
        return FIB_OVERFLOW;
    uint64_t value = 0;
    const fib_status status = fib_u64(&value, algorithm, magnitude(n));
    if (status == FIB_OK)
        *result = term_is_negative(n) ? -(int64_t)value : (int64_t)value;
    return status;
}

fib_status fib_mpz(mpz_ptr result, fib_algorithm algorithm, int64_t n, unsigned threads)
{
    (void)threads; /* One thread is within any allowance. */
    const FibAlgorithm *method = find(algorithm);
    const fib_status status = result == NULL ? FIB_INVALID : admit(method, n, NO_TEXT);
    return status == FIB_OK ? compute_big(result, method, n) : status;
}

fib_status fib_text(char **text, fib_algorithm algorithm, int64_t n, int base, unsigned threads)
{
    (void)threads;
    const FibAlgorithm *method = find(algorithm);
    fib_status status = text == NULL || !is_base(base) ? FIB_INVALID : admit(method, n, base);
    if (status != FIB_OK)
        return status;
    mpz_t value;
    mpz_init(value);
    status = compute_narrowest(value, method, n);
    if (status == FIB_OK)
        status = convert(text, value, base);
    mpz_clear(value);
    return status;
}

const char *fib_algorithm_name(fib_algorithm algorithm)
{
    const FibAlgorithm *method = find(algorithm);
    return method == NULL ? NULL : method->name;
}

int64_t fib_max_index(fib_algorithm algorithm)
{
    const FibAlgorithm *method = find(algorithm);
    return method == NULL ? -1 : (int64_t)method->max_index;
}

uint64_t fib_memory_needed(fib_algorithm algorithm, int64_t n, int base, unsigned threads)
{
    (void)threads;
    const FibAlgorithm *method = find(algorithm);
    if (method == NULL || magnitude(n) > method->max_index || (base != NO_TEXT && !is_base(base)))
        return UINT64_MAX;
    return peak_bytes(method, (uint32_t)magnitude(n), base);
}

const char *fib_status_text(fib_status status)
{
    switch (status) {
    case FIB_OK:
        return "success";
    case FIB_INVALID:
        return "invalid argument";
    case FIB_OVERFLOW:
        return "the result does not fit in 64 bits";
    case FIB_TOO_LARGE:
        return "the index is beyond the algorithm's limit";
    case FIB_NO_MEMORY:
        return "not enough memory";
    }
    return "unknown status";
}
