#include "common/report/gnuplot.h"

#include "common/cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_START = 127 };

static _Noreturn void become_gnuplot(int draft, int messages, const char *script)
{
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fchdir(draft) == 0 && nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
        dup2(messages, STDOUT_FILENO) >= 0 && dup2(messages, STDERR_FILENO) >= 0)
        execlp("gnuplot", "gnuplot", "--default-settings", script, (char *)NULL);
    _exit(CANNOT_START);
}

static const char *last_line(Text *messages)
{
    while (messages->length > 0 && strchr(" \n", messages->bytes[messages->length - 1]))
        messages->bytes[--messages->length] = '\0';
    const char *newline = strrchr(text_string(messages), '\n');
    const char *line = newline ? newline + 1 : text_string(messages);
    return *line ? line + strspn(line, " \t") : "it gave no reason";
}

static bool await_gnuplot(pid_t child, int messages, const char *script, Error *error)
{
    interrupt_set_child(child);
    Text said = {0};
    char chunk[1024];
    for (ssize_t got = 0; (got = read(messages, chunk, sizeof chunk)) > 0;)
        text_add_bytes(&said, chunk, (size_t)got);
    int status = 0;
    bool ok = waitpid(child, &status, 0) == child && status == 0;
    interrupt_set_child(0);

    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_START && said.length == 0)
        ok = fail_system(error, "cannot run gnuplot (on Debian or Ubuntu, install gnuplot-nox)");
    else if (!ok)
        ok = fail_system(error, "gnuplot failed on %s (%.300s)", script, last_line(&said));
    text_free(&said);
    return ok;
}

bool gnuplot_run(const Folder *folder, const char *script, Error *error)
{
    int messages[2];
    if (pipe(messages) != 0)
        return fail_system(error, "cannot run gnuplot (%s)", strerror(errno));
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    const pid_t child = fork();
    if (child == 0)
        become_gnuplot(folder_draft(folder), messages[1], script);
    const int cause = errno;
    close(messages[1]);
    const bool ok = child > 0 ? await_gnuplot(child, messages[0], script, error)
                              : fail_system(error, "cannot run gnuplot (%s)", strerror(cause));
    close(messages[0]);
    return ok;
}
