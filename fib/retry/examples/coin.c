/*
 * The article's demonstration: on each notification toss a coin, and start over on heads.
 *
 *     coin [SPEC]
 */
#include <fibretry.h>

#include <stdio.h>
#include <stdlib.h>

enum { TOSSES = 12 };

static void toss(fibretry_notifier *notifier, const fibretry_event *event, void *context)
{
    int *tosses_left = context;
    if (event->decision != FIBRETRY_RETRY) {
        puts("gave up");
        return;
    }
    const bool heads = fibretry_random_seed() & 1;
    printf("retry %d after %g s: %s\n", (int)event->retry, (double)event->interval_ns / 1e9,
           heads ? "success, starting over" : "failure");
    if (--*tosses_left == 0)
        fibretry_notifier_stop(notifier);
    else if (heads)
        fibretry_notifier_reset(notifier, event->now_ns);
}

int main(int argc, char **argv)
{
    const char *spec = argc > 1 ? argv[1] : "fibonacci:base=100ms";
    fibretry_policy policy;
    fibretry_error error;
    int64_t delays[64];
    if (fibretry_policy_parse(&policy, spec, delays, 64, &error) != FIBRETRY_OK) {
        fprintf(stderr, "coin: %s\n", error.message);
        return 2;
    }
    int tosses_left = TOSSES;
    fibretry_notifier notifier;
    fibretry_budget budget;
    fibretry_breaker breaker;
    fibretry_policy_share(&policy, &budget, &breaker); /* in case the spec has them */
    fibretry_notifier_init(&notifier, &policy, toss, &tosses_left);
    fibretry_notifier_start(&notifier, fibretry_now());
    fibretry_notifier_run(&notifier);
    return EXIT_SUCCESS;
}
