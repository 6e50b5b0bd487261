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

/* 0 if it is gone. A zombie is not alive, unless it leads threads that still run. */
static pid_t parent_of(pid_t process, bool *is_alive)
{
    enum { THREADS_FIELD = 17 }; /* counted from the parent's */
    char line[1024] = "";
    snprintf(line, sizeof line, "/proc/%d/stat", (int)process);
    FILE *file = fopen(line, "re");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    char *rest = strrchr(line, ')'); /* "pid (any name) state parent ..." */
    if (!rest || strlen(rest) < 4)
        return 0;
    const bool is_zombie = rest[2] == 'Z' || rest[2] == 'X';
    const long parent = strtol(rest + 3, &rest, 10);
    long field = 0;
    for (int i = 1; i < THREADS_FIELD; i++)
        field = strtol(rest, &rest, 10);
    *is_alive = !is_zombie || field > 1;
    return (pid_t)parent;
}

/* Steps through the live processes below us, each with the child of ours that it comes from. */
static bool next_descendant(DIR *processes, pid_t *process, pid_t *child)
{
    enum { DEEPEST = 4096 }; /* numbers can be reused while we read, which could make a loop */
    for (const struct dirent *entry = readdir(processes); entry; entry = readdir(processes)) {
        bool is_alive = false;
        *process = *child = (pid_t)strtol(entry->d_name, NULL, 10);
        pid_t parent = *process > 0 ? parent_of(*process, &is_alive) : 0;
        for (int depth = 0; is_alive && parent > 0 && depth < DEEPEST; depth++) {
            if (parent == getpid())
                return true;
            *child = parent;
            parent = parent_of(parent, &(bool){false});
        }
    }
    return false;
}

bool descendants_adopt(Descendants *descendants, Error *error)
{
    DIR *processes = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 && access("/proc/self/stat", R_OK) == 0
                         ? opendir("/proc")
                         : NULL;
    if (!processes)
        return fail_system(
            error,
            "cannot keep track of the command's processes: %s; --timeout and --max-time need /proc",
            strerror(errno));
    for (pid_t process = 0, child = 0; next_descendant(processes, &process, &child);)
        if (process == child && descendants->count < MOST_INHERITED)
            descendants->inherited[descendants->count++] = child;
    closedir(processes);
    return true;
}

size_t descendants_signal(const Descendants *descendants, int number)
{
    DIR *processes = opendir("/proc");
    size_t reached = 0;
    for (pid_t process = 0, child = 0; processes && next_descendant(processes, &process, &child);) {
        bool is_inherited = false;
        for (size_t i = 0; i < descendants->count; i++)
            is_inherited |= descendants->inherited[i] == child;
        reached += !is_inherited && kill(process, number) == 0;
    }
    if (processes)
        closedir(processes);
    return reached;
}
