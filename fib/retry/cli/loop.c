#include "fib/retry/cli/loop.h"

#include "common/cli/terminal.h"
#include "common/units.h"
#include "fib/retry/cli/descendants.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int64_t after(int64_t from_ns, int64_t delay_ns)
{
    return delay_ns < FIBRETRY_NEVER - from_ns ? from_ns + delay_ns : FIBRETRY_NEVER;
}

static void tell(const RetryLoop *loop, off_t dropped, const char *next, const char *detail)
{
    char end[32] = "timed out";
    if (!loop->ending.timed_out)
        snprintf(end, sizeof end, "failed with status %d", loop->ending.status);
    char loss[64] = "";
    if (dropped > 0)
        snprintf(loss, sizeof loss, "; dropped %jd byte%s of its output", (intmax_t)dropped,
                 dropped == 1 ? "" : "s");
    if (!loop->streams.quiet)
        terminal_note("attempt %" PRIu64 " %s%s; %s %s", loop->attempt, end, loss, next, detail);
}

static void tell_why_it_cannot_run(const char *program, int cause)
{
    const bool is_script = cause == ENOENT && strpbrk(program, " \t\n|&;<>$");
    terminal_note("cannot run '%.200s': %s; %s", program, strerror(cause),
                  is_script ? "no shell is used, so drop the quotes, or write -- sh -c 'COMMAND'"
                            : "check its name, its permissions and PATH");
}

/* By status, since a shell, or a program that tidies up first, reports the signal as one. */
static bool is_cancellation(int status)
{
    const int number = status - SIGNAL_STATUS;
    return number == SIGHUP || number == SIGINT || number == SIGPIPE || number == SIGTERM;
}

/* Why a failure of this kind is final, or NULL. */
static const char *why_final(RetryLoop *loop)
{
    const Ending *ending = &loop->ending;
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0)
        return "our output is closed";
    if (loop->not_on.listed[ending->status])
        return "--not-on lists that status";
    if (ending->timed_out)
        return NULL;
    if (is_cancellation(ending->status) && !loop->on.listed[ending->status])
        return "it was cancelled (to retry that status, list it in --on)";
    if (loop->on.is_given && !loop->on.listed[ending->status])
        return "--on does not list that status";
    Relay *outputs = loop->streams.outputs;
    if (loop->streams.pattern && !relay_search(&outputs[0], true) &&
        !relay_search(&outputs[1], true))
        return "its output does not match --on-output";
    return NULL;
}

/* Whether to retry, after `*delay_ns`. If not, it has said why. */
static bool plan_retry(RetryLoop *loop, int64_t failed_ns, int64_t *delay_ns)
{
    if (loop->ending.start_failure)
        tell_why_it_cannot_run(loop->command[0], loop->ending.start_failure);
    if (loop->ending.start_failure || loop->ending.status == 0 || loop->streams.signals.stop)
        return false;
    const char *final = why_final(loop);
    if (final) {
        tell(loop, 0, "not retrying:", final);
        return false;
    }
    if (loop->attempt == 1)
        loop->first_failure_ns = failed_ns;
    fibretry_decision decision =
        fibretry_backoff_next(&loop->backoff, failed_ns - loop->first_failure_ns, delay_ns);
    if (decision == FIBRETRY_RETRY &&
        !fibretry_may_wait(&loop->policy, failed_ns - loop->begun_ns, *delay_ns))
        decision = FIBRETRY_PAST_MAX_TIME;
    if (decision != FIBRETRY_RETRY)
        tell(loop, 0, "giving up:", fibretry_decision_text(decision));
    else if (loop->streams.obstacle.kind)
        terminal_note("cannot retry attempt %" PRIu64 ", because %s", loop->attempt,
                      loop->streams.obstacle.message);
    return decision == FIBRETRY_RETRY && !loop->streams.is_last;
}

static bool run_attempt(RetryLoop *loop, Error *error)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, ++loop->attempt);
    if (setenv("FIBRETRY_ATTEMPT", number, 1) != 0)
        return fail_memory(error);
    const int64_t now_ns = fibretry_now();
    const int64_t limit_ns = fibretry_attempt_limit(&loop->policy, now_ns - loop->begun_ns);
    return streams_begin(&loop->streams, loop->attempt > loop->policy.retries, error) &&
           attempt_run(loop->command, &loop->streams, after(now_ns, limit_ns), &loop->ending,
                       error);
}

bool retry_loop_run(RetryLoop *loop, Error *error)
{
    Streams *streams = &loop->streams;
    if (fibretry_attempt_limit(&loop->policy, 0) != FIBRETRY_NEVER && !descendants_adopt(error))
        return false;
    streams_open(streams);
    loop->begun_ns = fibretry_now();
    do {
        if (!run_attempt(loop, error))
            return false;
        const int64_t ended_ns = fibretry_now();
        int64_t delay_ns = 0;
        if (!plan_retry(loop, ended_ns, &delay_ns))
            return streams_finish(streams, STDOUT_FILENO, error);
        /* Not even to stderr unless that was asked for: it may hold a secret. */
        const bool drops = streams->outputs[0].holds && !streams->must_hold;
        if (!streams_finish(streams, drops ? NOWHERE : STDERR_FILENO, error))
            return false;
        tell(loop, drops ? streams->outputs[0].received : 0, "retrying in",
             show_duration((double)delay_ns / NS_PER_SECOND).text);
        for (const int64_t due_ns = after(ended_ns, delay_ns);
             !streams->signals.stop && fibretry_now() < due_ns;)
            if (!streams_step(streams, due_ns, error))
                return false;
    } while (!streams->signals.stop);
    streams->is_cut_short = true;
    return true;
}
