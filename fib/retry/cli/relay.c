#include "fib/retry/cli/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static char chunk[RELAY_WINDOW + 1];

bool relay_begin(Relay *relay, int stream, bool holds, const regex_t *pattern, Error *error)
{
    *relay = (Relay){CHANNEL_ON(stream), holds, pattern, .starts_line = true};
    return (!holds && !pattern) || channel_open(&relay->channel, false, error);
}

struct pollfd relay_interest(const Relay *relay)
{
    const Channel *out = &relay->channel;
    if (!relay->holds && relay->passed < relay->received)
        return (struct pollfd){.fd = out->outer, .events = POLLOUT};
    return (struct pollfd){.fd = relay->holds && out->ended ? -1 : out->near, .events = POLLIN};
}

bool relay_search(Relay *relay, bool is_whole)
{
    if (!relay->pattern || relay->has_matched)
        return relay->has_matched;
    for (size_t i = 0; i < relay->length; i++) /* a zero byte would end the text */
        chunk[i] = (char)(relay->window[i] ? relay->window[i] : '\n');
    chunk[relay->length] = '\0';
    const int flags = (relay->starts_line ? 0 : REG_NOTBOL) | (is_whole ? 0 : REG_NOTEOL);
    relay->has_matched = regexec(relay->pattern, chunk, 0, NULL, flags) == 0;
    return relay->has_matched;
}

static bool receive(Relay *relay, Error *error)
{
    Channel *out = &relay->channel;
    if (!relay->pattern) {
        relay->length = 0;
    } else if (relay->length == RELAY_WINDOW) {
        relay_search(relay, false);
        relay->length = RELAY_WINDOW / 2;
        relay->starts_line = relay->window[relay->length - 1] == '\n';
        memcpy(relay->window, relay->window + relay->length, relay->length);
    }
    char *fresh = relay->window + relay->length;
    const ssize_t got = read(out->near, fresh, RELAY_WINDOW - relay->length);
    if (got < 0)
        return fail_system(error, "cannot read the command's output: %s", strerror(errno));
    out->ended = got == 0;
    relay->length += (size_t)got;
    relay->received += got;
    if (relay->holds && got > 0)
        spool_append(out, fresh, (size_t)got);
    if (out->outer == NOWHERE)
        relay->passed = relay->received;
    if (!relay->holds && out->ended)
        relay_end(relay);
    return true;
}

/* What a stream that polls as ready takes without blocking, so that timeouts stay on time. */
static off_t room_in(int stream)
{
    if (lseek(stream, 0, SEEK_CUR) >= 0)
        return RELAY_WINDOW;
    const int capacity = bytes_waiting(stream) == 0 ? fcntl(stream, F_GETPIPE_SZ) : -1;
    return MIN(MAX(capacity, PIPE_BUF), RELAY_WINDOW);
}

static bool send_on(Relay *relay, Error *error)
{
    const Channel *out = &relay->channel;
    const bool is_spooled = relay->passed < out->spooled;
    const off_t left = (is_spooled ? out->spooled : relay->received) - relay->passed;
    const off_t room = room_in(out->outer);
    const off_t size = MIN(left, room);
    if (is_spooled && pread(out->spool, chunk, (size_t)size, relay->passed) != size)
        return fail_system(error, "cannot read the held output in '%.200s'", spool_folder());
    const char *bytes = is_spooled ? chunk : relay->window + relay->length - left;
    ssize_t written = write(out->outer, bytes, (size_t)size);
    /* It may be the spool that fills the disk, which need not have room for the output twice. */
    if (written < 0 && errno == ENOSPC && out->spool >= 0 &&
        fallocate(out->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                  relay->passed + (size < left ? size : 2 * (off_t)RELAY_WINDOW)) == 0)
        written = write(out->outer, bytes, (size_t)size) == size ? size : -1;
    if (written < 0 && errno != EPIPE && errno != EAGAIN && out->outer == STDERR_FILENO)
        written = size; /* a closed or full log must not cost the run */
    if (written < 0 && errno != EPIPE)
        return errno == EAGAIN ||
               fail_system(error, "cannot pass on the command's output: %s", strerror(errno));
    if (written < 0)
        relay_end(relay);
    else if ((relay->passed += written) >= out->spooled)
        spool_clear(&relay->channel);
    return true;
}

bool relay_step(Relay *relay, Error *error)
{
    return relay_interest(relay).events == POLLOUT ? send_on(relay, error) : receive(relay, error);
}

void relay_release(Relay *relay, int stream)
{
    if (!relay->holds)
        return;
    relay->holds = false;
    relay->channel.outer = stream;
    if (stream == NOWHERE) {
        relay->passed = relay->received;
        spool_clear(&relay->channel);
    }
}

void relay_end(Relay *relay)
{
    relay->passed = relay->received;
    channel_close(&relay->channel);
    spool_clear(&relay->channel);
}
