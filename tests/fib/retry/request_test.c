/* Requests on a fake clock: their time limits, each budget's rule, and the breaker. */
#include "common/parallel.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

typedef struct {
    fibretry_policy policy;
    fibretry_budget budget;
    fibretry_breaker breaker;
} Client;

static Client client_of(const char *spec)
{
    const fibretry_policy policy = policy_of(spec);
    return (Client){policy, fibretry_budget_of(&policy), fibretry_breaker_of(&policy)};
}

/* Begins a request and asks for its first attempt. */
static bool begin(Client *client, fibretry_request *request, int64_t now)
{
    fibretry_request_begin(request, &client->policy, &client->budget, &client->breaker, now);
    return fibretry_request_attempt(request, now, &(int64_t){0}) == FIBRETRY_RETRY;
}

/* The calls of one request, of which the first `failures` fail. No time passes. */
static int count_calls(Client *client, int failures, fibretry_outcome failure, int64_t now)
{
    fibretry_request request;
    int calls = 0;
    int64_t ns = 0;
    for (bool goes_on = begin(client, &request, now); goes_on;) {
        const bool fails = calls++ < failures;
        fibretry_request_end(&request, now, fails ? failure : FIBRETRY_SUCCEEDED);
        goes_on = fails && fibretry_request_retry(&request, now, 0, 0, &ns) == FIBRETRY_RETRY &&
                  fibretry_request_attempt(&request, now, &ns) == FIBRETRY_RETRY;
    }
    return calls;
}

static int calls_until_refused(Client *client, fibretry_outcome failure)
{
    return count_calls(client, 10000, failure, 0);
}

static void succeed(Client *client, int times)
{
    for (int i = 0; i < times; i++)
        cr_assert_eq(count_calls(client, 0, FIBRETRY_TRY_AGAIN, 0), 1);
}

Test(request, max_time_cuts_an_attempt_and_refuses_a_wait_that_would_reach_it)
{
    const fibretry_policy policy = policy_of("fixed:timeout=3s,max-time=8s");
    cr_assert_eq(fibretry_attempt_limit(&policy, 0), 3 * SECOND);
    cr_assert_eq(fibretry_attempt_limit(&policy, 7 * SECOND), SECOND);
    cr_assert_eq(fibretry_attempt_limit(&policy, INT64_MAX), 0);
    cr_assert(fibretry_may_wait(&policy, 7 * SECOND, SECOND - 1));
    cr_assert_not(fibretry_may_wait(&policy, 7 * SECOND, SECOND));
    cr_assert_eq(fibretry_decide(&policy, 1, 7 * SECOND, SECOND), FIBRETRY_PAST_MAX_TIME);
    const fibretry_policy endless = policy_of("fixed");
    cr_assert(fibretry_may_wait(&endless, INT64_MAX, INT64_MAX));
    cr_assert_eq(fibretry_attempt_limit(&endless, SECOND), FIBRETRY_NEVER);
}

Test(request, any_request_keeps_to_its_limits_and_to_a_retry_after)
{
    Random random = random_stream(4, STREAM_JITTER, 0);
    for (int i = 0; i < 5000; i++) {
        const fibretry_policy policy = any_client(&random);
        fibretry_request request;
        fibretry_request_begin(&request, &policy, NULL, NULL, 0);
        int64_t now = 0;
        int64_t first_failure = 0;
        int64_t limit = 0;
        int64_t delay = 0;
        for (uint64_t retry = 1; retry < 50; retry++) {
            cr_assert_eq(fibretry_request_attempt(&request, now, &limit), FIBRETRY_RETRY);
            cr_assert(limit > 0 && limit <= policy.timeout_ns);
            now +=
                (int64_t)(random_bits(&random) % (uint64_t)(limit < SECOND ? limit + 1 : SECOND));
            cr_assert_leq(now, policy.max_time_ns);
            first_failure = retry == 1 ? now : first_failure;
            const int64_t asked =
                (int64_t)(random_bits(&random) >> (1 + random_bits(&random) % 63));
            fibretry_request_end(&request, now, FIBRETRY_TRY_AGAIN);
            if (fibretry_request_retry(&request, now, asked, random_bits(&random), &delay) !=
                    FIBRETRY_RETRY ||
                delay > INT64_MAX / 2 - now)
                break;
            now += delay;
            cr_assert(delay >= asked && retry <= policy.retries && now < policy.max_time_ns &&
                      now - first_failure <= policy.deadline_ns);
        }
    }
}

Test(request, a_share_of_requests_may_be_retried)
{
    Client client = client_of("fixed:budget=10%");
    cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), 11);
    for (int i = 1; i <= 1000; i++)
        cr_assert_eq(count_calls(&client, 1, FIBRETRY_TRY_AGAIN, 0), i % 10 ? 1 : 2);
    succeed(&client, 1000);
    cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), 11);
}

Test(request, a_retry_that_a_limit_refuses_costs_nothing)
{
    Client client = client_of("fixed:retries=1,budget=0%,burst=3");
    for (int i = 1; i <= 4; i++)
        cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), i <= 3 ? 2 : 1);
}

Test(request, grpc_retries_while_over_half_of_its_tokens_are_left)
{
    Client client = client_of("fixed:budget=grpc");
    cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), 5);
    for (int i = 0; i < 20; i++) /* down to 0, and no further */
        cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), 1);
    succeed(&client, 60);
    Client one_more = client;
    succeed(&one_more, 1);
    cr_assert_eq(calls_until_refused(&client, FIBRETRY_TRY_AGAIN), 1);
    cr_assert_eq(calls_until_refused(&one_more, FIBRETRY_TRY_AGAIN), 2);
}

Test(request, aws_prices_a_retry_by_its_failure_and_returns_the_last_price)
{
    static const struct {
        const char *spec;
        fibretry_outcome failure;
        int price;
    } cases[] = {{"fixed:budget=aws", FIBRETRY_TRY_AGAIN, 5},
                 {"fixed:budget=aws", FIBRETRY_THROTTLED, 5},
                 {"fixed:budget=aws", FIBRETRY_TIMED_OUT, 10},
                 {"fixed:budget=aws-2026", FIBRETRY_TRY_AGAIN, 14},
                 {"fixed:budget=aws-2026", FIBRETRY_TIMED_OUT, 14},
                 {"fixed:budget=aws-2026", FIBRETRY_THROTTLED, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Client client = client_of(cases[i].spec);
        const int price = cases[i].price;
        cr_assert_eq(count_calls(&client, 3, cases[i].failure, 0), 4);
        cr_assert_eq(calls_until_refused(&client, cases[i].failure), 1 + 500 / price - 2);
        succeed(&client, price - 500 % price - 1);
        cr_assert_eq(calls_until_refused(&client, cases[i].failure), 1);
        succeed(&client, 1);
        cr_assert_eq(calls_until_refused(&client, cases[i].failure), 2);
    }
}

/* The second opinion keeps every outcome, and counts the window afresh. */
Test(request, a_breaker_opens_on_a_failure_that_fills_its_share_of_the_window)
{
    Random random = random_stream(5, STREAM_JITTER, 0);
    int opened = 0;
    for (int i = 0; i < 300; i++) {
        Client client = client_of("fixed:retries=0,breaker=50%");
        const int window = 1 + (int)(random_bits(&random) % (i % 2 ? 8 : FIBRETRY_LONGEST_WINDOW));
        const int percent = 1 + (int)(random_bits(&random) % 100);
        client.policy.breaker_window = window;
        client.policy.breaker_percent = percent;
        client.breaker = fibretry_breaker_of(&client.policy);
        bool failed[3000];
        bool is_open = false;
        for (int n = 0; n < 3000 && !is_open; n++) {
            failed[n] = random_unit(&random) < n / 2500.0;
            cr_assert_eq(count_calls(&client, failed[n], FIBRETRY_TRY_AGAIN, 0), 1);
            int failures = 0;
            for (int back = 0; back < window && back <= n; back++)
                failures += failed[n - back];
            is_open = failed[n] && n + 1 >= window && 100 * failures >= percent * window;
        }
        cr_assert_eq(count_calls(&client, 0, FIBRETRY_TRY_AGAIN, 0), !is_open);
        opened += is_open;
    }
    cr_assert_gt(opened, 250);
}

Test(request, one_trial_decides_and_attempts_from_before_a_change_do_not_count)
{
    Client client = client_of("fixed:breaker=100%,breaker-window=2");
    fibretry_request slow[2];
    fibretry_request trial;
    fibretry_request other;
    cr_assert(begin(&client, &slow[0], 0) && begin(&client, &slow[1], 0));
    cr_assert_eq(count_calls(&client, 9, FIBRETRY_TRY_AGAIN, SECOND), 2);
    cr_assert_not(begin(&client, &other, 6 * SECOND - 1));
    cr_assert(begin(&client, &trial, 6 * SECOND));
    fibretry_request_end(&slow[0], 7 * SECOND, FIBRETRY_SUCCEEDED);
    cr_assert_not(begin(&client, &other, 20 * SECOND));
    fibretry_request_end(&trial, 20 * SECOND, FIBRETRY_TIMED_OUT);
    cr_assert_not(begin(&client, &other, 25 * SECOND - 1));

    cr_assert(begin(&client, &trial, 25 * SECOND));
    fibretry_request_end(&trial, 26 * SECOND, FIBRETRY_FAILED); /* cancelled */
    cr_assert(begin(&client, &trial, 26 * SECOND));
    cr_assert_not(begin(&client, &other, 26 * SECOND));
    fibretry_request_end(&trial, 27 * SECOND, FIBRETRY_SUCCEEDED);
    fibretry_request_end(&slow[1], 27 * SECOND, FIBRETRY_TRY_AGAIN);
    cr_assert_eq(count_calls(&client, 9, FIBRETRY_TRY_AGAIN, 27 * SECOND), 2);
}

typedef struct {
    Client client;
    int retried[4];
} Threads;

static bool fail_many(void *context, size_t job, size_t worker, Error *error)
{
    (void)error;
    (void)worker;
    Threads *threads = context;
    for (int i = 0; i < 50000; i++)
        threads->retried[job] += count_calls(&threads->client, 1, FIBRETRY_TRY_AGAIN, 0) == 2;
    return true;
}

/* Every retry succeeds. Once the budget is spent there are only failures, which open the breaker.
 */
Test(request, threads_share_a_budget_and_a_breaker)
{
    Threads threads = {client_of("fixed:budget=0%,burst=1e5,breaker=100%"), {0}};
    parallel_run(4, 4, fail_many, &threads, NULL);
    const int *each = threads.retried;
    const int retried = each[0] + each[1] + each[2] + each[3];
    cr_assert(retried >= 100000 - 3 && retried <= 100000); /* it may open on three that have paid */
    cr_assert_eq(count_calls(&threads.client, 0, FIBRETRY_TRY_AGAIN, 0), 0);
}
