#include "fib/retry/cli/loop.h"

#include "common/cli/terminal.h"
#include "common/units.h"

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

static int64_t limit_from_now(double seconds)
{
    return seconds > 0 ? after(fibretry_now(), (int64_t)(seconds * NS_PER_SECOND)) : FIBRETRY_NEVER;
}

/* False if a signal ends the wait. */
static bool wait_until(int64_t due_ns, Signals *signals)
{
    for (signals_collect(signals, 0); !signals->stop && fibretry_now() < due_ns;
         signals_collect(signals, 0))
        signals_poll(&(struct pollfd){signals->descriptor, POLLIN, 0}, 1, due_ns);
    return !signals->stop;
}

static void tell(const RetryLoop *loop, uint64_t attempt, const Ending *ending, const char *next,
                 const char *detail)
{
    if (loop->quiet)
        return;
    if (ending->timed_out)
        terminal_note("attempt %" PRIu64 " timed out; %s %s", attempt, next, detail);
    else
        terminal_note("attempt %" PRIu64 " failed with status %d; %s %s", attempt, ending->status,
                      next, detail);
}

static void tell_why_it_cannot_run(const char *program, int cause)
{
    const bool is_script = cause == ENOENT && strpbrk(program, " \t\n|&;<>$");
    terminal_note("cannot run '%.200s': %s; %s", program, strerror(cause),
                  is_script ? "no shell is used, so drop the quotes, or write -- sh -c 'COMMAND'"
                            : "check its name, its permissions and PATH");
}

/* Why a failure of this kind is final, or NULL. */
static const char *why_final(const RetryLoop *loop, const Ending *ending)
{
    if (stream_is_closed(STDOUT_FILENO))
        return "our output is closed";
    if (loop->not_on.listed[ending->status])
        return "--not-on lists that status";
    if (ending->timed_out)
        return NULL;
    if (loop->on.is_given && !loop->on.listed[ending->status])
        return "--on does not list that status";
    return loop->runner.pattern && !ending->matched ? "its output does not match --on-output"
                                                    : NULL;
}

static bool can_replay(const Replay *replay)
{
    if (replay->spool.failure)
        terminal_note("cannot retry, because the input could not be kept in '%.200s': %s; "
                      "set TMPDIR to a folder with room",
                      spool_folder(), strerror(replay->spool.failure));
    return !replay->spool.failure;
}

typedef struct {
    uint64_t attempt;
    int64_t end_ns; /* of --max-time */
    int64_t first_failure_ns;
    int64_t delay_ns, retry_ns; /* of the next retry */
} Progress;

/* Whether to retry after this ending. If not, it has said why. */
static bool plan_retry(RetryLoop *loop, const Ending *ending, Progress *progress)
{
    if (ending->start_failure)
        tell_why_it_cannot_run(loop->runner.command[0], ending->start_failure);
    if (ending->start_failure || ending->status == 0 || loop->runner.signals->stop)
        return false;
    const char *final = why_final(loop, ending);
    if (final) {
        tell(loop, progress->attempt, ending, "not retrying:", final);
        return false;
    }
    const int64_t failed_ns = fibretry_now();
    if (progress->attempt == 1)
        progress->first_failure_ns = failed_ns;
    const fibretry_decision decision = fibretry_backoff_next(
        &loop->backoff, failed_ns - progress->first_failure_ns, &progress->delay_ns);
    progress->retry_ns = after(failed_ns, progress->delay_ns);
    if (decision == FIBRETRY_OUT_OF_RETRIES)
        final = "no retries are left";
    else if (decision == FIBRETRY_PAST_DEADLINE)
        final = "the next would pass the deadline";
    else if (loop->max_time > 0 && progress->retry_ns >= progress->end_ns)
        final = "the next would pass --max-time";
    if (final)
        tell(loop, progress->attempt, ending, "giving up:", final);
    return !final && can_replay(&loop->runner.input);
}

static bool run_attempt(RetryLoop *loop, const Progress *progress, Ending *ending, Error *error)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, progress->attempt);
    if (setenv("FIBRETRY_ATTEMPT", number, 1) != 0)
        return fail_memory(error);
    const int64_t due_ns = limit_from_now(loop->timeout);
    const bool ok = attempt_run(
        &loop->runner, due_ns < progress->end_ns ? due_ns : progress->end_ns, ending, error);
    signals_collect(loop->runner.signals, 0);
    return ok;
}

bool retry_loop_run(RetryLoop *loop, Ending *last, Error *error)
{
    Runner *runner = &loop->runner;
    Signals *signals = runner->signals;
    if ((loop->timeout > 0 || loop->max_time > 0) &&
        !descendants_adopt(&runner->descendants, error))
        return false;
    replay_open(&runner->input);
    for (Progress progress = {.attempt = 1, .end_ns = limit_from_now(loop->max_time)};;
         progress.attempt++) {
        if (!run_attempt(loop, &progress, last, error))
            return false;
        if (!plan_retry(loop, last, &progress))
            return attempt_release_output(runner, STDOUT_FILENO, error);
        if (!attempt_release_output(runner, STDERR_FILENO, error))
            return false;
        tell(loop, progress.attempt, last, "retrying in",
             show_duration((double)progress.delay_ns / NS_PER_SECOND).text);
        if (!wait_until(progress.retry_ns, signals)) {
            *last = (Ending){.status = SIGNAL_STATUS + signals->stop, .signal = signals->stop};
            return true;
        }
    }
}
