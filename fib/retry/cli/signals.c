#include "fib/retry/cli/signals.h"

#include "fib/retry/cli/descendants.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stopping[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

bool signals_watch(Signals *signals, Error *error)
{
    sigemptyset(&signals->inherited_ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&signals->inherited_ignored, number);
    }
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (!sigismember(&signals->inherited_ignored, stopping[i]))
            sigaddset(&watched, stopping[i]);
    /* If it stayed ignored, the kernel would discard the child's status. */
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGIO);

    sigprocmask(SIG_BLOCK, &watched, &signals->inherited_mask);
    signals->descriptor = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK);
    return signals->descriptor >= 0 ||
           fail_system(error, "cannot watch for signals: %s; check 'ulimit -n'", strerror(errno));
}

void signals_restore(const Signals *signals)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, sigismember(&signals->inherited_ignored, number) == 1 ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
}

/* A terminal signals its whole foreground group, but tells only the leader of a hangup. */
static bool reached_child(const struct signalfd_siginfo *info, pid_t child)
{
    const bool to_group = info->ssi_signo == SIGINT || info->ssi_signo == SIGQUIT ||
                          (info->ssi_signo == SIGHUP && getsid(0) != getpid());
    return info->ssi_code == SI_KERNEL && to_group && getpgid(child) == getpgrp();
}

/* A request to end goes to all that a timeout would end. It is never sent back to its sender. */
static void pass_on(const Signals *signals, int number, pid_t sender)
{
    const bool asks_to_end = number != SIGUSR1 && number != SIGUSR2 && number != SIGALRM;
    const bool is_sent = asks_to_end && descendants_signal(number, sender) > 0;
    if (!is_sent && signals->child > 0 && signals->child != sender)
        kill(signals->child, number);
}

static void reap(Signals *signals)
{
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) /* adopted ones too */
        if (ended == signals->child) {
            signals->child = 0;
            signals->wait_status = status;
        }
}

void signals_collect(Signals *signals, bool is_child_new)
{
    struct signalfd_siginfo info;
    while (read(signals->descriptor, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGCHLD) {
            reap(signals);
        } else if (info.ssi_signo != SIGIO) {
            signals->stop = (int)info.ssi_signo;
            if (is_child_new || !reached_child(&info, signals->child))
                pass_on(signals, signals->stop, (pid_t)info.ssi_pid);
        }
    }
}

int signals_die_of(int number)
{
    /* Our core would be of no use, and could replace the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    return SIGNAL_STATUS + number;
}
