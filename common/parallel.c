/* Not OpenMP, whose threads would take our signals, and which exits if one cannot start. */
#include "common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20 };

typedef struct {
    ParallelJob *job;
    void *context;
    size_t count;
    atomic_size_t next;
    pthread_mutex_t lock; /* over the two below */
    size_t failed_job;    /* `count` if none has */
    Error *error;
} Work;

typedef struct {
    Work *work;
    size_t index;
    pthread_t thread;
} Worker;

size_t parallel_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
    if (cores < 1)
        return 1;
    return cores < MOST_THREADS ? (size_t)cores : MOST_THREADS;
}

static void *take_jobs(void *argument)
{
    const Worker *worker = argument;
    Work *work = worker->work;
    for (size_t job = work->next++; job < work->count; job = work->next++) {
        Error error;
        if (work->job(work->context, job, worker->index, &error))
            continue;
        work->next = work->count;
        pthread_mutex_lock(&work->lock);
        if (job < work->failed_job) {
            work->failed_job = job;
            *work->error = error;
        }
        pthread_mutex_unlock(&work->lock);
    }
    return NULL;
}

/* Workers block every signal, so that handlers run on the calling thread alone. */
static size_t start_workers(Worker *workers, size_t count, Work *work)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t started = 0;
    for (; started < count; started++) {
        workers[started] = (Worker){.work = work, .index = started + 1};
        if (pthread_create(&workers[started].thread, &attributes, take_jobs, &workers[started]))
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

bool parallel_run(size_t threads, size_t count, ParallelJob *job, void *context, Error *error)
{
    Work work = {job, context, count, 0, PTHREAD_MUTEX_INITIALIZER, count, error};
    if (threads > count)
        threads = count;
    Worker *others = threads > 1 ? calloc(threads - 1, sizeof *others) : NULL;
    const size_t started = others ? start_workers(others, threads - 1, &work) : 0;
    take_jobs(&(Worker){.work = &work});
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i].thread, NULL);
    free(others);
    return work.failed_job == count;
}
