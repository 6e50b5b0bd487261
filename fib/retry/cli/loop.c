#include "fib/retry/cli/loop.h"

#include "common/cli/terminal.h"
#include "common/units.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

/* False if a signal ends the wait. The end is never computed, since a delay may be INT64_MAX. */
static bool wait_out(int64_t delay_ns, int64_t from_ns, Signals *signals)
{
    for (;;) {
        signals_collect(signals, 0);
        const int64_t left_ns = delay_ns - (fibretry_now() - from_ns);
        if (signals->stop || left_ns <= 0)
            return !signals->stop;
        const struct timespec left = {left_ns / FIBRETRY_SECOND, left_ns % FIBRETRY_SECOND};
        ppoll(&(struct pollfd){signals->descriptor, POLLIN, 0}, 1, &left, NULL);
    }
}

static void tell(const RetryLoop *loop, uint64_t attempt, int status, const char *next,
                 const char *detail)
{
    if (!loop->quiet)
        terminal_note("attempt %" PRIu64 " failed with status %d; %s %s", attempt, status, next,
                      detail);
}

/* Whether the ending is of a kind that a retry could mend. */
static bool deserves_retry(const RetryLoop *loop, const Ending *ending)
{
    if (ending->start_failure) {
        terminal_note("cannot run '%.200s': %s; check its name, its permissions and PATH",
                      loop->command[0], strerror(ending->start_failure));
        return false;
    }
    return ending->status != 0 && codes_include(&loop->codes, ending->status);
}

static bool can_replay(const Replay *replay)
{
    if (replay->spool.failure)
        terminal_note("cannot retry, because the input could not be kept in '%.200s': %s; "
                      "set TMPDIR to a folder with room",
                      spool_folder(), strerror(replay->spool.failure));
    return !replay->spool.failure;
}

bool retry_loop_run(RetryLoop *loop, Signals *signals, Ending *last, Error *error)
{
    Replay replay;
    replay_open(&replay);
    int64_t first_failure_ns = 0;
    for (uint64_t attempt = 1;; attempt++) {
        if (!attempt_run(loop->command, &replay, signals, last, error))
            return false;
        const int64_t ended_ns = fibretry_now();
        if (attempt == 1)
            first_failure_ns = ended_ns;
        signals_collect(signals, 0);
        if (signals->stop || !deserves_retry(loop, last))
            return true;

        int64_t delay_ns = 0;
        const fibretry_decision decision =
            fibretry_backoff_next(&loop->backoff, ended_ns - first_failure_ns, &delay_ns);
        if (decision != FIBRETRY_RETRY) {
            tell(loop, attempt, last->status, "giving up:",
                 decision == FIBRETRY_OUT_OF_RETRIES ? "no retries are left"
                                                     : "the next would pass the deadline");
            return true;
        }
        if (!can_replay(&replay))
            return true;
        tell(loop, attempt, last->status, "retrying in",
             show_duration((double)delay_ns / 1e9).text);
        if (!wait_out(delay_ns, ended_ns, signals)) {
            *last = (Ending){.status = SIGNAL_STATUS + signals->stop, .signal = signals->stop};
            return true;
        }
    }
}
