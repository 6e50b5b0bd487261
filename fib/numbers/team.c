/*
 * A loop is cut into a few slices for each thread. Cores may share no cache, so a thread takes its
 * own slices first, and meets the same memory in loop after loop. Then it takes what the others
 * have not begun, so nobody waits for a thread that is late or was never started.
 *
 * A member's `tickets` counts its slices that have been claimed, and is never reset: in loop r,
 * counting from 1, it rises to r SLICES. The loop cannot end before a claimed slice is done, so the
 * thread that claimed it may read the job without a lock.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for the affinity functions */
#endif

#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SLICES = 4,
    POLLS = 1000, /* before sleeping: the next loop usually starts sooner than a thread wakes */
};

typedef struct {
    FibTeam *team;
    pthread_t thread;
    bool is_started;
    atomic_size_t tickets;
} Member;

struct FibTeam {
    FibJob *job;
    void *context;
    size_t count;
    atomic_size_t loops, slices_done;
    atomic_bool is_over;
    pthread_mutex_t lock; /* for sleeping until `loops` or `slices_done` rises */
    pthread_cond_t has_risen;
#ifdef __GLIBC__
    cpu_set_t allowed;
#endif
    size_t size;
    Member members[]; /* the first is the caller */
};

unsigned fib_processors(void)
{
#ifdef __GLIBC__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

static void await(FibTeam *team, const atomic_size_t *counter, size_t value)
{
    for (int poll = 0; poll < POLLS; poll++) {
        if (*counter >= value)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (*counter < value)
        pthread_cond_wait(&team->has_risen, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void wake_all(FibTeam *team)
{
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->has_risen);
    pthread_mutex_unlock(&team->lock);
}

static void take_slices(FibTeam *team, size_t own, size_t loop)
{
    const uint64_t slices = fib_team_slices(team);
    for (size_t turn = 0; turn < team->size; turn++) {
        const size_t owner = (own + turn) % team->size;
        atomic_size_t *tickets = &team->members[owner].tickets;
        for (size_t ticket = *tickets; ticket < loop * SLICES; ticket = *tickets) {
            if (!atomic_compare_exchange_weak(tickets, &ticket, ticket + 1))
                continue;
            const uint64_t slice = owner * SLICES + ticket % SLICES;
            team->job(team->context, (size_t)(slice * team->count / slices),
                      (size_t)((slice + 1) * team->count / slices));
            if (++team->slices_done == loop * slices)
                wake_all(team);
        }
    }
}

static void *serve(void *argument)
{
    const Member *member = argument;
    FibTeam *team = member->team;
#ifdef __GLIBC__
    sched_setaffinity(0, sizeof team->allowed, &team->allowed);
#endif
    for (size_t loop = 1;; loop++) {
        await(team, &team->loops, loop);
        if (team->is_over)
            return NULL;
        take_slices(team, (size_t)(member - team->members), loop);
    }
}

/*
 * Linux may queue a new thread behind its parent, and move it only after milliseconds, by when the
 * work is over. So a thread starts on any other processor; serve() then lifts that limit.
 */
static void steer_away(pthread_attr_t *attributes, FibTeam *team)
{
#ifdef __GLIBC__
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof team->allowed, &team->allowed) != 0)
        return;
    cpu_set_t others = team->allowed;
    CPU_CLR((size_t)here, &others);
    if (CPU_COUNT(&others) > 0)
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
#else
    (void)attributes, (void)team;
#endif
}

/* The threads block every signal, so that the caller's handlers never run on them. */
static void start_threads(FibTeam *team)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, FIB_THREAD_STACK_BYTES);
    steer_away(&attributes, team);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (Member *member = team->members + 1; member < team->members + team->size; member++) {
        member->team = team;
        member->is_started = pthread_create(&member->thread, &attributes, serve, member) == 0;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

FibTeam *fib_team_start(unsigned threads)
{
    FibTeam *team = threads > 1 ? calloc(1, sizeof *team + threads * sizeof(Member)) : NULL;
    if (team == NULL)
        return NULL;
    *team = (FibTeam){
        .lock = PTHREAD_MUTEX_INITIALIZER, .has_risen = PTHREAD_COND_INITIALIZER, .size = threads};
    start_threads(team);
    return team;
}

void fib_team_stop(FibTeam *team)
{
    if (team == NULL)
        return;
    team->is_over = true;
    team->loops++;
    wake_all(team);
    for (size_t i = 0; i < team->size; i++)
        if (team->members[i].is_started)
            pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->has_risen);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

FibTeam *fib_team_for(FibTeam *team, size_t words)
{
    return words >= FIB_TEAM_FROM_WORDS ? team : NULL;
}

size_t fib_team_slices(const FibTeam *team)
{
    return team == NULL ? 1 : team->size * SLICES;
}

void fib_team_run(FibTeam *team, FibJob *job, void *context, size_t count)
{
    if (team == NULL) {
        job(context, 0, count);
        return;
    }
    team->job = job;
    team->context = context;
    team->count = count;
    const size_t loop = ++team->loops;
    wake_all(team);
    take_slices(team, 0, loop);
    await(team, &team->slices_done, loop * fib_team_slices(team));
}
