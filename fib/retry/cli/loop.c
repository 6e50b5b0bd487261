#include "fib/retry/cli/loop.h"

#include "common/cli/terminal.h"
#include "common/units.h"
#include "fib/retry/cli/descendants.h"
#include "fib/retry/clock.h"
#include "fib/retry/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = 124, CANNOT_EXECUTE = 126, NOT_FOUND = 127 }; /* as timeout(1) has them */

static const int64_t GRACE_NS = FIBRETRY_SECOND; /* between TERM and KILL */
static const int64_t RECOUNT_NS = 10 * FIBRETRY_MILLISECOND;
static const int64_t REVIEW_NS = 100 * FIBRETRY_MILLISECOND; /* for the rules on held output */

/* Returns 0 or an errno. A pipe that closes on exec tells that from a command's own exit 127. */
static int start(char *const *command, Streams *streams)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    const pid_t child = fork();
    if (child == 0) {
        signals_restore(&streams->signals);
        if (streams_connect(streams))
            execvp(command[0], command);
        _exit(write(report[1], &errno, sizeof(int)) > 0 ? 1 : CANNOT_EXECUTE);
    }
    int failure = child < 0 ? errno : 0;
    close(report[1]);
    streams->signals.child = child;
    signals_collect(&streams->signals, true);
    if (read(report[0], &failure, sizeof failure) < 0)
        failure = errno;
    close(report[0]);
    return failure;
}

static bool end_all(Streams *streams, Error *error)
{
    descendants_signal(SIGTERM, 0);
    const int64_t kill_ns = fibretry_now() + GRACE_NS;
    bool ok = true;
    /* Even KILL waits for a process that is stuck in the kernel, so this too has its limit. */
    while (ok && fibretry_now() < kill_ns + GRACE_NS &&
           descendants_signal(fibretry_now() < kill_ns ? 0 : SIGKILL, 0) > 0)
        for (const int64_t due_ns = fibretry_now() + RECOUNT_NS; ok && fibretry_now() < due_ns;)
            ok = streams_step(streams, due_ns, error);
    return ok;
}

/* Runs the command to its end, or ends it and all that it started at `due_ns`. */
static bool run_attempt(RetryLoop *loop, int64_t due_ns, Error *error)
{
    Streams *streams = &loop->streams;
    Signals *signals = &streams->signals;
    Ending *ending = &loop->ending;
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, ++loop->attempt);
    if (setenv("FIBRETRY_ATTEMPT", number, 1) != 0)
        return fail_memory(error);
    if (!streams_begin(streams, loop->attempt > loop->policy.retries, error))
        return false;
    *ending = (Ending){.start_failure = start(loop->command, streams)};
    streams_close_far_ends(streams);
    bool ok = true;
    for (int64_t now_ns = 0; ok && signals->child > 0 && (now_ns = fibretry_now()) < due_ns;)
        ok = streams_step(streams, fibretry_min(due_ns, now_ns + REVIEW_NS), error);
    ending->timed_out = ok && signals->child > 0;
    if (!ok || (ending->timed_out && !end_all(streams, error))) {
        /* Before its pipe closes, or it would take part of the input for the whole. */
        if (signals->child > 0 && kill(signals->child, SIGKILL) == 0)
            waitpid(signals->child, NULL, 0);
        return false;
    }
    const int status = signals->wait_status;
    if (ending->start_failure) {
        ending->status = ending->start_failure == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
    } else if (ending->timed_out) {
        ending->status = TIMED_OUT;
    } else {
        ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending->status = ending->signal ? SIGNAL_STATUS + ending->signal : WEXITSTATUS(status);
    }
    return streams_drain(streams, error);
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
    const uint64_t bits = fibretry_random_next(&loop->random[0], &loop->random[1]);
    const fibretry_decision decision =
        fibretry_request_retry(&loop->request, failed_ns, 0, bits, delay_ns);
    if (decision != FIBRETRY_RETRY)
        tell(loop, 0, "giving up:", fibretry_decision_text(decision));
    else if (loop->streams.obstacle.kind)
        terminal_note("cannot retry attempt %" PRIu64 ", because %s", loop->attempt,
                      loop->streams.obstacle.message);
    return decision == FIBRETRY_RETRY && !loop->streams.is_last;
}

bool retry_loop_run(RetryLoop *loop, Error *error)
{
    Streams *streams = &loop->streams;
    if (fibretry_attempt_limit(&loop->policy, 0) != FIBRETRY_NEVER && !descendants_adopt(error))
        return false;
    streams_open(streams);
    loop->random[0] = fibretry_mix(loop->seed, 0);
    loop->random[1] = fibretry_mix(loop->seed, 1);
    int64_t now_ns = fibretry_now();
    fibretry_request_begin(&loop->request, &loop->policy, NULL, NULL, now_ns);
    do {
        int64_t limit_ns = 0;
        const fibretry_decision decision =
            fibretry_request_attempt(&loop->request, now_ns, &limit_ns);
        if (decision != FIBRETRY_RETRY) { /* the wait overran, as under Ctrl-Z */
            tell(loop, 0, "giving up:", fibretry_decision_text(decision));
            return true;
        }
        if (!run_attempt(loop, fibretry_add(now_ns, limit_ns), error))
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
        for (const int64_t due_ns = fibretry_add(ended_ns, delay_ns);
             !streams->signals.stop && (now_ns = fibretry_now()) < due_ns;)
            if (!streams_step(streams, due_ns, error))
                return false;
    } while (!streams->signals.stop);
    streams->is_cut_short = true;
    return true;
}
