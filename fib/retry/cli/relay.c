#include "fib/retry/cli/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool stream_is_closed(int stream)
{
    struct pollfd state = {.fd = stream};
    return poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP));
}

bool relay_begin(Relay *relay, int to, bool holds, const regex_t *pattern, int *sink, Error *error)
{
    *sink = relay->to = to;
    relay->holds = holds;
    relay->pattern = pattern;
    relay->received = 0;
    relay->from = -1;
    relay->has_matched = false;
    relay->starts_line = true;
    relay->sent = relay->length = 0;
    if (!relay->holds && !relay->pattern)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s; check 'ulimit -n'", strerror(errno));
    relay->from = ends[0];
    *sink = ends[1];
    return true;
}

struct pollfd relay_interest(const Relay *relay)
{
    if (relay->sent < relay->length)
        return (struct pollfd){.fd = relay->to, .events = POLLOUT};
    return (struct pollfd){.fd = relay->from, .events = POLLIN};
}

/* Only once the window has been passed on, since zero bytes become line ends here. */
static void search(Relay *relay, bool is_last)
{
    if (!relay->pattern || relay->has_matched)
        return;
    for (size_t i = 0; i < relay->length; i++)
        if (relay->window[i] == '\0')
            relay->window[i] = '\n';
    relay->window[relay->length] = '\0';
    relay->has_matched =
        regexec(relay->pattern, relay->window, 0, NULL,
                (relay->starts_line ? 0 : REG_NOTBOL) | (is_last ? 0 : REG_NOTEOL)) == 0;
}

void relay_stop_reading(Relay *relay)
{
    if (relay->from >= 0)
        close(relay->from);
    relay->from = -1;
}

static bool receive(Relay *relay, Error *error)
{
    if (relay->length == RELAY_WINDOW) {
        search(relay, false);
        relay->starts_line = relay->window[RELAY_WINDOW / 2 - 1] == '\n';
        memmove(relay->window, relay->window + RELAY_WINDOW / 2, RELAY_WINDOW / 2);
        relay->sent = relay->length = RELAY_WINDOW / 2;
    }
    const ssize_t got =
        read(relay->from, relay->window + relay->length, RELAY_WINDOW - relay->length);
    if (got == 0)
        relay_stop_reading(relay);
    if (got <= 0)
        return got == 0 || errno == EINTR ||
               fail_system(error, "cannot read the command's output: %s", strerror(errno));
    relay->length += (size_t)got;
    relay->received += (uint64_t)got;
    if (!relay->holds)
        return true;
    spool_append(&relay->spool, relay->window + relay->sent, (size_t)got);
    relay->sent = relay->length;
    return !relay->spool.failure ||
           fail_system(error,
                       "cannot hold the output in '%.200s': %s; set TMPDIR to a folder with room",
                       spool_folder(), strerror(relay->spool.failure));
}

/* A stream that polls as ready takes PIPE_BUF bytes without blocking, so timeouts stay on time. */
static bool send_on(Relay *relay, Error *error)
{
    struct stat status;
    const bool is_file = fstat(relay->to, &status) == 0 && S_ISREG(status.st_mode);
    const size_t left = relay->length - relay->sent;
    const ssize_t written =
        write(relay->to, relay->window + relay->sent, is_file || left < PIPE_BUF ? left : PIPE_BUF);
    if (written >= 0 || errno == EAGAIN || errno == EINTR) {
        relay->sent += written > 0 ? (size_t)written : 0;
        return true;
    }
    const int cause = errno;
    relay->sent = relay->length;
    relay_stop_reading(relay); /* so the command meets a closed pipe too */
    return cause == EPIPE ||
           fail_system(error, "cannot pass on the command's output: %s", strerror(cause));
}

bool relay_step(Relay *relay, Error *error)
{
    return relay->sent < relay->length ? send_on(relay, error) : receive(relay, error);
}

bool relay_end(Relay *relay)
{
    relay_stop_reading(relay);
    relay->sent = relay->length;
    search(relay, true);
    return relay->has_matched;
}

void relay_release(Relay *relay, int stream)
{
    relay->to = stream;
    relay->holds = false;
    relay->pattern = NULL;
    relay->sent = relay->length = 0;
    relay->from = relay->spool.size > 0 ? relay->spool.file : -1;
    if (relay->from >= 0)
        lseek(relay->from, 0, SEEK_SET);
    relay->spool = (Spool){0};
}
