/* The public functions: the table of algorithms, and the checks that all of them share. */
#include "algorithm.h"

#include "places.h"
#include "plan.h"
#include "product.h"

#include <stdlib.h>

static const FibAlgorithm *const algorithms[] = {
    [FIB_AUTO] = &fib_auto_algorithm,           [FIB_RECURSIVE] = &fib_recursive_algorithm,
    [FIB_ITERATIVE] = &fib_iterative_algorithm, [FIB_MEMOIZED] = &fib_memoized_algorithm,
    [FIB_MATRIX] = &fib_matrix_algorithm,       [FIB_DOUBLING] = &fib_doubling_algorithm,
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

static fib_status admit(FibPlan *plan, fib_algorithm algorithm, int64_t n, int base,
                        unsigned threads)
{
    const FibAlgorithm *method = find(algorithm);
    if (method == NULL)
        return FIB_INVALID;
    if (magnitude(n) > method->max_index)
        return FIB_TOO_LARGE;
    *plan = fib_plan(method, (uint32_t)magnitude(n), base, threads);
    return fib_plan_fit(plan) ? FIB_OK : FIB_NO_MEMORY;
}

/* Into `text`, or into `integer` if that is NULL. False if there is no memory. */
static bool compute_in_places(mpz_ptr integer, char **text, const FibPlan *plan, bool negative)
{
    const FibBase base = fib_doubling_base(plan->n, plan->radix);
    FibTeam *team = fib_team_start(plan->threads);
    FibNumber term = {0};
    const bool computed = fib_doubling_places(&term, plan->n, &base, team);
    if (computed && text != NULL)
        *text = fib_places_text(&term, negative, plan->base, &base, team);
    else if (computed)
        fib_places_to_mpz(integer, &term, &base, team);
    fib_team_stop(team);
    free(term.places);
    return computed;
}

static fib_status compute(mpz_ptr result, const FibPlan *plan, bool negative)
{
    /* Text does not show which arithmetic made it, so one word serves where it is enough. */
    const bool in_one_word = plan->base != FIB_NO_TEXT && plan->n <= FIB_MAX_INDEX_U64;
    bool computed = true;
    if (plan->n == 0)
        mpz_set_ui(result, 0);
    else if (in_one_word)
        fib_word_to_mpz(result, plan->method->word(plan->n));
    else if (plan->radix == 2)
        computed = compute_in_places(result, NULL, plan, false);
    else
        computed = plan->method->big(result, plan->n);
    if (!computed)
        return FIB_NO_MEMORY;
    if (negative)
        mpz_neg(result, result);
    return FIB_OK;
}

/* NULL if malloc() fails. */
static char *compute_text(const FibPlan *plan, bool negative)
{
    char *digits = NULL;
    if (fib_plan_writes_text(plan))
        return compute_in_places(NULL, &digits, plan, negative) ? digits : NULL;
    mpz_t value;
    mpz_init(value);
    if (compute(value, plan, negative) == FIB_OK)
        digits = malloc(mpz_sizeinbase(value, plan->base) + sizeof "-");
    if (digits != NULL)
        mpz_get_str(digits, plan->base, value);
    mpz_clear(value);
    return digits;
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
    FibPlan plan;
    const fib_status status =
        result == NULL ? FIB_INVALID : admit(&plan, algorithm, n, FIB_NO_TEXT, threads);
    return status == FIB_OK ? compute(result, &plan, term_is_negative(n)) : status;
}

fib_status fib_text(char **text, fib_algorithm algorithm, int64_t n, int base, unsigned threads)
{
    FibPlan plan;
    const fib_status status =
        text == NULL || !is_base(base) ? FIB_INVALID : admit(&plan, algorithm, n, base, threads);
    if (status != FIB_OK)
        return status;
    char *digits = compute_text(&plan, term_is_negative(n));
    if (digits == NULL)
        return FIB_NO_MEMORY;
    *text = digits;
    return FIB_OK;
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
    const FibAlgorithm *method = find(algorithm);
    if (method == NULL || magnitude(n) > method->max_index ||
        (base != FIB_NO_TEXT && !is_base(base)))
        return UINT64_MAX;
    const FibPlan plan = fib_plan(method, (uint32_t)magnitude(n), base, threads);
    return fib_plan_bytes(&plan);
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
