/*
 * A process group of its own would be easy to signal, but would take the terminal and Ctrl-C from
 * the command. So we become a subreaper: a process whose parent dies is handed to us, and all that
 * the command started, even through setsid, stays below us in /proc.
 */
#include "fib/retry/cli/descendants.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MOST_PROCESSES = 1 << 16 };

static bool are_adopted;
static pid_t inherited[MOST_PROCESSES]; /* from before our exec, as in >(tee log) */
static size_t inherited_count;

/* 0 if it is gone. */
static pid_t parent_of(pid_t process)
{
    char line[1024] = "";
    snprintf(line, sizeof line, "/proc/%d/stat", (int)process);
    FILE *file = fopen(line, "re");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    const char *rest = strrchr(line, ')'); /* "pid (any name) state parent ..." */
    return rest && strlen(rest) > 3 ? (pid_t)strtol(rest + 3, NULL, 10) : 0;
}

/* Not by way of a process that we inherited. A zombie counts, until we or its parent reap it. */
static bool is_descendant(pid_t process)
{
    enum { DEEPEST = 4096 }; /* numbers can be reused while we read, which could make a loop */
    for (int depth = 0; process > 0 && depth < DEEPEST; depth++) {
        for (size_t i = 0; i < inherited_count; i++)
            if (inherited[i] == process)
                return false;
        process = parent_of(process);
        if (process == getpid())
            return true;
    }
    return false;
}

static size_t list_descendants(pid_t found[MOST_PROCESSES], pid_t spared)
{
    DIR *processes = are_adopted ? opendir("/proc") : NULL;
    if (!processes)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; count < MOST_PROCESSES && (entry = readdir(processes));) {
        found[count] = (pid_t)strtol(entry->d_name, NULL, 10);
        count += found[count] != spared && is_descendant(found[count]);
    }
    closedir(processes);
    return count;
}

bool descendants_adopt(Error *error)
{
    are_adopted = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && access("/proc/self/stat", R_OK) == 0;
    inherited_count = list_descendants(inherited, 0);
    return are_adopted ||
           fail_system(error,
                       "cannot keep track of the command's processes: %s; a time limit needs /proc",
                       strerror(errno));
}

size_t descendants_signal(int number, pid_t spared)
{
    /* Listed first, or the signal could reach what a process starts in order to clean up. */
    static pid_t found[MOST_PROCESSES];
    const size_t count = list_descendants(found, spared);
    size_t reached = 0;
    for (size_t i = 0; i < count; i++)
        reached += kill(found[i], number) == 0;
    if (number == SIGTERM) /* a stopped process would not act on it */
        for (size_t i = 0; i < count; i++)
            kill(found[i], SIGCONT);
    return reached;
}
