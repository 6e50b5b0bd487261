#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for the affinity functions */
#endif

#include "threads.h"

#include "fib.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    void *(*job)(void *);
    void *argument;
#ifdef __GLIBC__
    bool steered;
    cpu_set_t allowed;
#endif
} Task;

static long processors(void)
{
#ifdef __GLIBC__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

bool fib_allows_two_threads(unsigned threads)
{
    return threads == FIB_ALL_THREADS ? processors() > 1 : threads > 1;
}

/*
 * Linux may queue a new thread behind its parent, and move it only after milliseconds, by when the
 * job is over. So the thread starts on any other processor; run() then sets it free.
 */
static void steer_away(pthread_attr_t *attributes, Task *task)
{
#ifdef __GLIBC__
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof task->allowed, &task->allowed) != 0)
        return;
    cpu_set_t others = task->allowed;
    CPU_CLR((size_t)here, &others);
    task->steered = CPU_COUNT(&others) > 0 &&
                    pthread_attr_setaffinity_np(attributes, sizeof others, &others) == 0;
#else
    (void)attributes;
    (void)task;
#endif
}

static void *run(void *argument)
{
    const Task *task = argument;
#ifdef __GLIBC__
    if (task->steered)
        sched_setaffinity(0, sizeof task->allowed, &task->allowed);
#endif
    return task->job(task->argument);
}

/* The thread blocks every signal, so that the caller's handlers never run on it. */
static bool start(pthread_t *thread, Task *task)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    steer_away(&attributes, task);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_attr_setstacksize(&attributes, FIB_THREAD_STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, run, task) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static bool run_at_once(void *(*job)(void *), void *first, void *second)
{
    pthread_t thread;
    Task task = {.job = job, .argument = second};
    if (!start(&thread, &task))
        return false;
    job(first);
    pthread_join(thread, NULL);
    return true;
}

void fib_run_both(void *(*job)(void *), void *first, void *second, bool two_threads, size_t limbs)
{
    if (two_threads && limbs >= FIB_THREAD_FROM_LIMBS && run_at_once(job, first, second))
        return;
    job(first);
    job(second);
}
