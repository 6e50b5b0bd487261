#include "fib/retry/cli/signals.h"

#include "fib/retry/fibretry.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

static const int stopping[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

Signals signals_inherited(void)
{
    Signals signals = {.descriptor = -1};
    sigprocmask(SIG_BLOCK, NULL, &signals.inherited_mask);
    sigemptyset(&signals.inherited_ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&signals.inherited_ignored, number);
    }
    return signals;
}

bool signals_watch(Signals *signals, Error *error)
{
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (!sigismember(&signals->inherited_ignored, stopping[i]))
            sigaddset(&watched, stopping[i]);
    /* If it stayed ignored, the kernel would discard the child's status. */
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&watched, SIGCHLD);

    sigprocmask(SIG_BLOCK, &watched, NULL);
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

void signals_collect(Signals *signals, pid_t child)
{
    struct signalfd_siginfo info;
    while (read(signals->descriptor, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGCHLD)
            continue;
        signals->stop = (int)info.ssi_signo;
        signals->stops++;
        /* What the child sent, as with `kill 0`, is not sent back to it. */
        if (child > 0 && (pid_t)info.ssi_pid != child && !reached_child(&info, child))
            kill(child, signals->stop);
    }
}

bool signals_poll(struct pollfd *events, size_t count, int64_t due_ns)
{
    const int64_t now_ns = fibretry_now();
    const int64_t left_ns = due_ns > now_ns ? due_ns - now_ns : 0;
    const struct timespec left = {left_ns / FIBRETRY_SECOND, left_ns % FIBRETRY_SECOND};
    return ppoll(events, count, due_ns == FIBRETRY_NEVER ? NULL : &left, NULL) >= 0 ||
           errno == EINTR;
}

void signals_die_of(int number)
{
    /* Our core would be of no use, and could replace the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}
