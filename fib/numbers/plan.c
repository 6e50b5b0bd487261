#include "plan.h"

#include "product.h"

/* GMP's peak while it converts a number to text, the number included, in units of its size. */
enum { CONVERSION_COPIES = 10 };

FibPlan fib_plan(const FibAlgorithm *method, uint32_t n, int base, unsigned threads)
{
    FibPlan plan = {.method = method, .n = n, .base = base, .threads = 1};
    const unsigned lanes = fib_product_lanes();
    if (lanes == 0 || (method != &fib_auto_algorithm && method != &fib_doubling_algorithm))
        return plan;
    const unsigned useful = n / FIB_INDEX_A_THREAD;
    if (useful > 1 && threads == FIB_ALL_THREADS)
        threads = fib_processors();
    if (useful > 1)
        plan.threads = threads < useful ? threads : useful;
    const uint32_t binary_from = lanes == 8 ? FIB_BINARY_FROM_ON_8_LANES : FIB_BINARY_FROM;
    /* On one thread in binary, FIB_DOUBLING keeps to the other algorithms' multiplication. */
    if (base == 10 && n >= FIB_DECIMAL_FROM)
        plan.radix = 10;
    else if (n >= binary_from && (method == &fib_auto_algorithm || plan.threads > 1))
        plan.radix = 2;
    return plan;
}

static bool is_power_of_two(int base)
{
    return base > 0 && (base & (base - 1)) == 0;
}

bool fib_plan_writes_text(const FibPlan *plan)
{
    return plan->radix == 10 || (plan->radix == 2 && is_power_of_two(plan->base));
}

static uint64_t conversion_bytes(uint32_t n, int base)
{
    if (base == FIB_NO_TEXT)
        return 0;
    const unsigned bits_per_digit = (unsigned)__builtin_ctz(fib_top_bit((uint32_t)base));
    return fib_bits(n) / bits_per_digit +
           (is_power_of_two(base) ? 2 : CONVERSION_COPIES) * fib_bytes(n);
}

static uint64_t computing_bytes(const FibPlan *plan)
{
    if (plan->radix == 0)
        return plan->method->peak_bytes(plan->n);
    const FibBase base = fib_doubling_base(plan->n, plan->radix);
    return fib_doubling_places_bytes(plan->n, &base);
}

/* The peak of computing F(n) or of converting it to text, whichever is higher, and the stacks. */
uint64_t fib_plan_bytes(const FibPlan *plan)
{
    const uint64_t computing = computing_bytes(plan);
    const uint64_t converting = plan->radix == 10 ? 0 : conversion_bytes(plan->n, plan->base);
    return (computing > converting ? computing : converting) +
           (uint64_t)(plan->threads - 1) * FIB_THREAD_BYTES;
}

bool fib_plan_fit(FibPlan *plan)
{
    for (; plan->threads > 1; plan->threads /= 2)
        if (fib_memory_fits(fib_plan_bytes(plan)))
            return true;
    if (plan->radix != 0 && fib_memory_fits(fib_plan_bytes(plan)))
        return true;
    plan->radix = 0;
    return fib_memory_fits(fib_plan_bytes(plan));
}
