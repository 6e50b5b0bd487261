/* Retry budgets. fibretry_budget_rule states each rule; gRPC's is from A6, AWS's from botocore. */
#include "shared.h"

#include <float.h>

/* Ten calls at 0.1 token each must make one token, neither less nor more, whatever the rounding. */
static const double ROUNDING = 1e-9;

/* The sum stays between empty and full. */
static void add_tokens(fibretry_budget *budget, double tokens)
{
    const double sum = budget->tokens + tokens;
    budget->tokens = sum < 0 ? 0 : sum < budget->size ? sum : budget->size;
}

static void deposit(fibretry_budget *budget, double tokens)
{
    fibretry_lock(&budget->is_locked);
    add_tokens(budget, tokens);
    fibretry_unlock(&budget->is_locked);
}

static bool is_amount(double value)
{
    return value >= 0 && value <= DBL_MAX;
}

fibretry_status fibretry_budget_init(fibretry_budget *budget, double size, double per_second,
                                     double per_call)
{
    if (!is_amount(size) || !is_amount(per_second) || !is_amount(per_call))
        return FIBRETRY_INVALID;
    *budget = (fibretry_budget){.tokens = size,
                                .size = size,
                                .per_second = per_second,
                                .per_call = per_call,
                                .refilled_ns = INT64_MIN,
                                .rule = FIBRETRY_BUDGET_PERCENT};
    return FIBRETRY_OK;
}

fibretry_budget fibretry_budget_of(const fibretry_policy *policy)
{
    const double gain =
        policy->budget == FIBRETRY_BUDGET_GRPC ? policy->token_ratio : policy->budget_percent / 100;
    return (fibretry_budget){
        .tokens = policy->burst, .size = policy->burst, .per_call = gain, .rule = policy->budget};
}

void fibretry_budget_note_call(fibretry_budget *budget)
{
    if (budget->rule == FIBRETRY_BUDGET_PERCENT)
        deposit(budget, budget->per_call);
}

static uint8_t price_of_retry(fibretry_budget_rule rule, fibretry_outcome failure)
{
    if (rule == FIBRETRY_BUDGET_AWS)
        return failure == FIBRETRY_TIMED_OUT ? 10 : 5;
    if (rule == FIBRETRY_BUDGET_AWS_2026)
        return failure == FIBRETRY_THROTTLED ? 5 : 14;
    return rule == FIBRETRY_BUDGET_PERCENT;
}

bool fibretry_budget_pay(fibretry_request *request, int64_t now_ns)
{
    fibretry_budget *budget = request->budget;
    if (!budget || budget->rule == FIBRETRY_BUDGET_NONE)
        return true;
    const uint8_t price = price_of_retry(budget->rule, request->outcome);
    fibretry_lock(&budget->is_locked);
    if (budget->per_second > 0 && now_ns > budget->refilled_ns) {
        const double seconds = (double)fibretry_between(budget->refilled_ns, now_ns) / 1e9;
        add_tokens(budget, seconds * budget->per_second);
        budget->refilled_ns = now_ns;
    }
    const bool allowed = budget->rule == FIBRETRY_BUDGET_GRPC
                             ? budget->tokens > budget->size / 2 + ROUNDING
                             : budget->tokens >= price - ROUNDING;
    if (allowed) {
        add_tokens(budget, -price);
        request->paid = price;
    }
    fibretry_unlock(&budget->is_locked);
    return allowed;
}

void fibretry_budget_record(const fibretry_request *request)
{
    fibretry_budget *budget = request->budget;
    if (!budget || budget->rule == FIBRETRY_BUDGET_PERCENT || request->outcome == FIBRETRY_FAILED)
        return;
    if (budget->rule == FIBRETRY_BUDGET_GRPC)
        deposit(budget, request->outcome == FIBRETRY_SUCCEEDED ? budget->per_call : -1);
    else if (request->outcome == FIBRETRY_SUCCEEDED)
        deposit(budget, request->paid > 0 ? request->paid : 1);
}

bool fibretry_budget_take(fibretry_budget *budget, int64_t now_ns)
{
    return fibretry_budget_pay(&(fibretry_request){.budget = budget}, now_ns);
}

void fibretry_budget_refund(fibretry_budget *budget)
{
    deposit(budget, price_of_retry(budget->rule, FIBRETRY_TRY_AGAIN));
}
