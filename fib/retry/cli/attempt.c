#include "fib/retry/cli/attempt.h"

#include "fib/retry/cli/descendants.h"
#include "fib/retry/fibretry.h"

#include <errno.h>
#include <fcntl.h>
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

bool attempt_run(char *const *command, Streams *streams, int64_t due_ns, Ending *ending,
                 Error *error)
{
    Signals *signals = &streams->signals;
    *ending = (Ending){.start_failure = start(command, streams)};
    streams_close_far_ends(streams);
    bool ok = true;
    for (int64_t now_ns = 0; ok && signals->child > 0 && (now_ns = fibretry_now()) < due_ns;)
        ok =
            streams_step(streams, due_ns - now_ns < REVIEW_NS ? due_ns : now_ns + REVIEW_NS, error);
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
