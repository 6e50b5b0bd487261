#include "common/report/interrupt.h"

#include "common/cli/terminal.h"
#include "common/error.h"

#include <stddef.h>
#include <sys/wait.h>

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static void (*volatile tidy)(void);
static volatile pid_t running_child;

void interrupt_tidy_up(void)
{
    if (running_child > 0 && kill(running_child, SIGKILL) == 0)
        waitpid(running_child, NULL, 0);
    if (tidy)
        tidy();
    terminal_clear_status();
}

static void on_stop_signal(int number)
{
    interrupt_tidy_up();
    signal(number, SIG_DFL);
    raise(number);
}

void interrupt_catch(void (*tidy_up)(void))
{
    tidy = tidy_up;
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        struct sigaction action;
        sigaction(STOP_SIGNALS[i], NULL, &action);
        if (action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = on_stop_signal;
        sigaction(STOP_SIGNALS[i], &action, NULL);
    }
}

void interrupt_set_child(pid_t child)
{
    running_child = child;
}

sigset_t interrupt_hold(void)
{
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
        sigaddset(&held, STOP_SIGNALS[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

void interrupt_release(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}
