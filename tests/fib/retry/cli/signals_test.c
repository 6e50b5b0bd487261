/* Signals, sent by a process or typed at a terminal. */
#include "common/error.h"

#include "tests/support/shell.h"
#include <glib.h>

#include <criterion/criterion.h>
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(retry_signals, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

typedef struct {
    pid_t pid;
    int terminal;
    GString *screen;
} Console;

static Console start_on_terminal(const char *script)
{
    Console console = {.screen = g_string_new("")};
    console.pid = forkpty(&console.terminal, NULL, NULL, NULL);
    if (console.pid < 0)
        cr_assert_fail("cannot open a terminal");
    if (console.pid == 0) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        execlp("fibretry", "fibretry", "--policy=fixed:base=1h", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    return console;
}

static void await(Console *console, const char *words)
{
    while (!strstr(console->screen->str, words)) {
        char byte = 0;
        cr_assert_eq(read(console->terminal, &byte, 1), 1, "no \"%s\" in: %s", words,
                     console->screen->str);
        g_string_append_len(console->screen, &byte, 1);
    }
}

static void type(const Console *console, const char *keys)
{
    cr_assert_eq(write(console->terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

/* The exit status, or minus the signal that killed it. */
static int finish(Console *console)
{
    int status = 0;
    cr_assert_eq(waitpid(console->pid, &status, 0), console->pid);
    close(console->terminal);
    g_string_free(console->screen, true);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

Test(retry_signals, ctrl_c_ends_a_wait)
{
    Console console = start_on_terminal("false");
    await(&console, "retrying in 1h");
    type(&console, "\003");
    cr_assert_eq(finish(&console), -SIGINT);
}

Test(retry_signals, a_signal_reaches_the_child_and_ends_the_retrying)
{
    const int numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        Console console = start_on_terminal("echo ready; exec sleep 100");
        await(&console, "ready");
        kill(console.pid, numbers[i]);
        cr_assert_eq(finish(&console), -numbers[i]);
    }
}

/* Held stopped, fibretry sees Ctrl-C after the child has counted it, so a copy could not merge. */
Test(retry_signals, ctrl_c_reaches_the_child_once)
{
    Console console = start_on_terminal("n=0; trap 'n=$((n + 1)); echo counted' INT;"
                                        "trap 'exit $((40 + n))' TERM; echo ready;"
                                        "while :; do sleep 0.01; done");
    await(&console, "ready");
    kill(console.pid, SIGSTOP);
    waitpid(console.pid, NULL, WUNTRACED);
    type(&console, "\003");
    await(&console, "counted");
    kill(console.pid, SIGCONT);
    kill(console.pid, SIGTERM);
    cr_assert_eq(finish(&console), 41);
}

Test(retry_signals, a_terminal_passes_straight_through)
{
    Console console = start_on_terminal("[ -t 0 ] && read -r word && echo \"got $word\"");
    type(&console, "this\n");
    await(&console, "got this");
    cr_assert_eq(finish(&console), 0);
}

Test(retry_signals, the_child_inherits_what_fibretry_did)
{
    const char *const setups[] = {"env", "env --ignore-signal=PIPE,HUP,CHLD --block-signal=USR1"};
    const char *show = "grep -E 'Sig(Blk|Ign)' /proc/self/status";
    for (size_t i = 0; i < COUNT_OF(setups); i++)
        cr_assert_str_eq(shell_ok("%s fibretry %s", setups[i], show),
                         shell_ok("%s %s", setups[i], show));
}

Test(retry_signals, an_ignored_signal_does_not_end_the_retrying)
{
    const Outcome outcome = shell("nohup fibretry --stream --policy fixed:base=0,retries=1 -- "
                                  "sh -c 'kill -HUP $PPID; printf x; false'");
    cr_assert_str_eq(outcome.out, "xx");
}

Test(retry_signals, no_attempt_starts_after_a_stall_has_used_up_the_time)
{
    assert_contains(shell_ok("fibretry --policy fixed:base=1s --max-time 2s -- "
                             "sh -c 'echo $FIBRETRY_ATTEMPT >> ran; exit 7' 2> log & "
                             "until grep -qs -e retrying -e giving log; do sleep 0.01; done; "
                             "kill -STOP $!; sleep 2; kill -CONT $!; wait $! || "
                             "echo status $? after $(cat ran)."),
                    "status 7 after 1.\n");
}
