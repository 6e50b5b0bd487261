#include "common/report/gnuplot.h"

#include "common/report/interrupt.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *last_line(char *messages)
{
    char *newline = strrchr(g_strchomp(messages), '\n');
    const char *line = g_strchug(newline ? newline : messages);
    return *line ? line : "it gave no reason";
}

bool gnuplot_run(const Folder *folder, const char *script, Error *error)
{
    const char *const command[] = {"gnuplot", "--default-settings", script, NULL};
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    GPid child = 0;
    int messages = -1;
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    if (!g_spawn_async_with_pipes_and_fds(folder_draft(folder), command, NULL, flags, NULL, NULL,
                                          -1, -1, -1, NULL, NULL, 0, &child, NULL, NULL, &messages,
                                          NULL))
        return fail_system(error, "cannot run gnuplot (on Debian or Ubuntu, install gnuplot-nox)");

    interrupt_set_child(child);
    g_autoptr(GString) said = g_string_new("");
    char chunk[1024];
    for (ssize_t got = 0; (got = read(messages, chunk, sizeof chunk)) > 0;)
        g_string_append_len(said, chunk, got);
    close(messages);
    int status = 0;
    const bool ok = waitpid(child, &status, 0) == child && status == 0;
    interrupt_set_child(0);
    return ok || fail_system(error, "gnuplot failed on %s (%.300s)", script, last_line(said->str));
}
