#include "fib/retry/cli/attempt.h"

#include "fib/retry/fibretry.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, STREAMS = 3 };

static const int64_t GRACE_NS = FIBRETRY_SECOND; /* between TERM and KILL */
static const int64_t RECOUNT_NS = 10 * FIBRETRY_MILLISECOND;

/* For output that a helper of the command, such as a tee, writes just after it has exited. */
static const int64_t LINGER_NS = 100 * FIBRETRY_MILLISECOND;

static _Noreturn void become(char *const *command, const int streams[STREAMS],
                             const Signals *signals, int report)
{
    signals_restore(signals);
    if (dup2(streams[0], STDIN_FILENO) >= 0 && dup2(streams[1], STDOUT_FILENO) >= 0 &&
        dup2(streams[2], STDERR_FILENO) >= 0)
        execvp(command[0], command);
    const int failure = errno;
    const bool reported = write(report, &failure, sizeof failure) == sizeof failure;
    _exit(reported && failure == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

/* A pipe that closes on exec tells "cannot start" from a command that itself exits with 127. */
static pid_t start(char *const *command, const int streams[STREAMS], Signals *signals, int *failure)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        *failure = errno;
        return -1;
    }
    const pid_t child = fork();
    if (child == 0)
        become(command, streams, signals, report[1]);
    if (child < 0)
        *failure = errno;
    close(report[1]);

    /* A Ctrl-C from just before the fork has missed the child. */
    signals_collect(signals, 0);
    if (child > 0 && signals->stop)
        kill(child, signals->stop);

    int reported = 0;
    if (read(report[0], &reported, sizeof reported) == sizeof reported)
        *failure = reported;
    close(report[0]);
    return child;
}

typedef struct {
    Runner *runner;
    pid_t child; /* 0 once it has been reaped */
    int status;
} Attempt;

/* Waits for something to do, until `due_ns` at most, and does it. */
static bool step(Attempt *attempt, int64_t due_ns, Error *error)
{
    Runner *runner = attempt->runner;
    struct pollfd events[] = {replay_interest(&runner->input),
                              relay_interest(&runner->outputs[0]),
                              relay_interest(&runner->outputs[1]),
                              {runner->signals->descriptor, POLLIN, 0}};
    if (!signals_poll(events, COUNT_OF(events), due_ns))
        return fail_system(error, "cannot wait for the command: %s", strerror(errno));
    if (events[3].revents) {
        signals_collect(runner->signals, attempt->child);
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) /* adopted ones too */
            if (ended == attempt->child)
                *attempt = (Attempt){runner, 0, status};
    }
    /* If the two are one pipe, the first write may take the room that the second was promised. */
    const bool has_written = events[1].revents & POLLOUT;
    return (!events[0].revents || replay_step(&runner->input, error)) &&
           (!events[1].revents || relay_step(&runner->outputs[0], error)) &&
           (!events[2].revents || (has_written && events[2].events == POLLOUT) ||
            relay_step(&runner->outputs[1], error));
}

static bool end_all(Attempt *attempt, Error *error)
{
    const Descendants *descendants = &attempt->runner->descendants;
    descendants_signal(descendants, SIGTERM);
    descendants_signal(descendants, SIGCONT); /* a stopped process would not act on it */
    const int64_t kill_ns = fibretry_now() + GRACE_NS;
    bool ok = true;
    /* Even KILL waits for a process that is stuck in the kernel, so this too has its limit. */
    while (ok && fibretry_now() < kill_ns + GRACE_NS &&
           descendants_signal(descendants, fibretry_now() < kill_ns ? 0 : SIGKILL) > 0)
        for (const int64_t due_ns = fibretry_now() + RECOUNT_NS; ok && fibretry_now() < due_ns;)
            ok = step(attempt, due_ns, error);
    return ok;
}

static bool is_sending(const Runner *runner)
{
    return relay_interest(&runner->outputs[0]).events == POLLOUT ||
           relay_interest(&runner->outputs[1]).events == POLLOUT;
}

/* Takes what the command left in its pipes. It cannot wait for them to close: a grandchild may hold
 * them for ever. */
static bool drain(Attempt *attempt, Error *error)
{
    Runner *runner = attempt->runner;
    uint64_t owed[2];
    for (size_t i = 0; i < COUNT_OF(owed); i++) {
        int waiting = 0;
        ioctl(runner->outputs[i].from, FIONREAD, &waiting);
        owed[i] = runner->outputs[i].received + (uint64_t)waiting;
    }
    const int stop = runner->signals->stops;
    const int64_t due_ns = fibretry_now() + LINGER_NS;
    bool ok = true;
    while (ok && runner->signals->stops == stop &&
           (is_sending(runner) || runner->outputs[0].from >= 0 || runner->outputs[1].from >= 0)) {
        for (size_t i = 0; i < COUNT_OF(owed) && fibretry_now() >= due_ns; i++)
            if (runner->outputs[i].received >= owed[i])
                relay_stop_reading(&runner->outputs[i]);
        const bool is_over =
            !is_sending(runner) && runner->outputs[0].from < 0 && runner->outputs[1].from < 0;
        ok = is_over || step(attempt, fibretry_now() < due_ns ? due_ns : FIBRETRY_NEVER, error);
    }
    return ok;
}

bool attempt_run(Runner *runner, int64_t due_ns, Ending *ending, Error *error)
{
    int streams[STREAMS] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    if (!replay_begin(&runner->input, &streams[0], error) ||
        !relay_begin(&runner->outputs[0], STDOUT_FILENO, runner->holds_output, runner->pattern,
                     &streams[1], error) ||
        !relay_begin(&runner->outputs[1], STDERR_FILENO, false, runner->pattern, &streams[2],
                     error))
        return false;
    *ending = (Ending){.status = CANNOT_EXECUTE};
    const pid_t child = start(runner->command, streams, runner->signals, &ending->start_failure);
    for (int stream = 0; stream < STREAMS; stream++)
        if (streams[stream] != stream)
            close(streams[stream]);

    Attempt attempt = {runner, child > 0 ? child : 0, 0};
    if (child > 0 &&
        waitpid(child, &attempt.status, WNOHANG) == child) /* start() may have taken its SIGCHLD */
        attempt.child = 0;
    bool ok = true;
    while (ok && attempt.child > 0 && fibretry_now() < due_ns)
        ok = step(&attempt, due_ns, error);
    ending->timed_out = ok && attempt.child > 0;
    ok = ok && (!ending->timed_out || end_all(&attempt, error));
    if (!ok && attempt.child > 0) {
        /* Before its pipe closes, or it would take part of the input for the whole. */
        kill(child, SIGKILL);
        waitpid(child, &attempt.status, 0);
    }
    replay_end(&runner->input);
    ok = ok && drain(&attempt, error);
    for (size_t i = 0; i < COUNT_OF(runner->outputs); i++)
        ending->matched |= relay_end(&runner->outputs[i]);
    if (ending->timed_out) {
        ending->status = TIMED_OUT;
    } else if (child > 0) {
        ending->signal = WIFSIGNALED(attempt.status) ? WTERMSIG(attempt.status) : 0;
        ending->status =
            ending->signal ? SIGNAL_STATUS + ending->signal : WEXITSTATUS(attempt.status);
    }
    return ok;
}

bool attempt_release_output(Runner *runner, int stream, Error *error)
{
    Relay *held = &runner->outputs[0];
    relay_release(held, stream);
    const int stop = runner->signals->stops;
    bool ok = true;
    while (ok && relay_interest(held).fd >= 0 && runner->signals->stops == stop)
        ok = step(&(Attempt){.runner = runner}, FIBRETRY_NEVER, error);
    return ok && (relay_interest(held).fd < 0 ||
                  fail_system(error, "a signal came before all the held output was written"));
}
