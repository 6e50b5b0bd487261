#include "plan.h"

#include "available.h"
#include "doubling.h"
#include "product.h"
#include "threads.h"

/* GMP's peak while it converts a number to text, the number included, in units of its size. */
enum { CONVERSION_COPIES = 10 };

FibPlan fib_plan(const FibAlgorithm *method, uint32_t n, int base, unsigned threads)
{
    FibPlan plan = {.method = method, .n = n, .base = base};
    if (method != &fib_auto_algorithm && method != &fib_doubling_algorithm)
        return plan;
    /* In binary, FIB_DOUBLING keeps to the multiplication that the other algorithms use. */
    if (base == 10 && n >= FIB_DECIMAL_FROM && fib_product_supported())
        plan.radix = 10;
    else if (method == &fib_auto_algorithm && n >= FIB_BINARY_FROM && fib_product_supported())
        plan.radix = 2;
    plan.two_threads = n >= (plan.radix == 0 ? FIB_GMP_THREADS_FROM : FIB_TRANSFORM_THREADS_FROM) &&
                       fib_allows_two_threads(threads);
    return plan;
}

static uint64_t conversion_bytes(uint32_t n, int base)
{
    if (base == FIB_NO_TEXT)
        return 0;
    const unsigned bits_per_digit = (unsigned)__builtin_ctz(fib_top_bit((uint32_t)base));
    const bool power_of_two = (base & (base - 1)) == 0;
    return fib_bits(n) / bits_per_digit + (power_of_two ? 2 : CONVERSION_COPIES) * fib_bytes(n);
}

static uint64_t computing_bytes(const FibPlan *plan)
{
#if FIB_HAS_TRANSFORM
    if (plan->radix != 0) {
        const FibBase base = fib_doubling_base(plan->n, plan->radix);
        return fib_doubling_places_bytes(plan->n, &base, plan->two_threads);
    }
#endif
    return plan->two_threads ? fib_doubling_bytes(plan->n, true)
                             : plan->method->peak_bytes(plan->n);
}

/* The peak of computing F(n) or of converting it to text, whichever is higher. */
static uint64_t allocated_bytes(const FibPlan *plan)
{
    const uint64_t computing = computing_bytes(plan);
    const uint64_t converting = plan->radix == 10 ? 0 : conversion_bytes(plan->n, plan->base);
    return computing > converting ? computing : converting;
}

uint64_t fib_plan_bytes(const FibPlan *plan)
{
    return allocated_bytes(plan) + (plan->two_threads ? FIB_THREAD_BYTES : 0);
}

bool fib_plan_fit(FibPlan *plan)
{
    if (plan->two_threads && fib_memory_fits(fib_plan_bytes(plan)))
        return true;
    plan->two_threads = false;
    if (plan->radix != 0 && fib_memory_fits(fib_plan_bytes(plan)))
        return true;
    plan->radix = 0;
    return fib_memory_fits(fib_plan_bytes(plan));
}
