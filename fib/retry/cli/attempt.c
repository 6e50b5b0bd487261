#include "fib/retry/cli/attempt.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

static _Noreturn void become(char *const *command, int source, const Signals *signals, int report)
{
    signals_restore(signals);
    if (dup2(source, STDIN_FILENO) >= 0)
        execvp(command[0], command);
    const int failure = errno;
    const bool reported = write(report, &failure, sizeof failure) == sizeof failure;
    _exit(reported && failure == ENOENT ? NOT_FOUND : CANNOT_EXECUTE);
}

/* A pipe that closes on exec tells "cannot start" from a command that itself exits with 127. */
static pid_t start(char *const *command, int source, Signals *signals, int *failure)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        *failure = errno;
        return -1;
    }
    const pid_t child = fork();
    if (child == 0)
        become(command, source, signals, report[1]);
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

/* It ends with the child, not with the pipe, which a grandchild may hold for ever. */
static bool attend(pid_t child, Replay *replay, Signals *signals, int *status, Error *error)
{
    for (;;) {
        signals_collect(signals, child);
        if (waitpid(child, status, WNOHANG) == child)
            return true;
        struct pollfd events[] = {replay_interest(replay), {signals->descriptor, POLLIN, 0}};
        if (poll(events, COUNT_OF(events), -1) < 0 && errno != EINTR)
            return fail_system(error, "cannot wait for the command: %s", strerror(errno));
        if (events[0].revents && !replay_step(replay, error))
            return false;
    }
}

bool attempt_run(char *const *command, Replay *replay, Signals *signals, Ending *ending,
                 Error *error)
{
    int source = STDIN_FILENO;
    if (!replay_begin(replay, &source, error))
        return false;
    *ending = (Ending){.status = CANNOT_EXECUTE};
    const pid_t child = start(command, source, signals, &ending->start_failure);
    if (source != STDIN_FILENO)
        close(source);

    int status = 0;
    const bool ok = child < 0 || attend(child, replay, signals, &status, error);
    if (!ok) {
        /* Before its pipe closes, or it would take part of the input for the whole. */
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    replay_end(replay);
    if (child > 0) {
        ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending->status = ending->signal ? SIGNAL_STATUS + ending->signal : WEXITSTATUS(status);
    }
    return ok;
}
