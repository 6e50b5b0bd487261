#include "fib/retry/cli/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void replay_open(Replay *replay)
{
    *replay = (Replay){.feed = -1, .start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    if (isatty(STDIN_FILENO) || (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY)
        replay->mode = REPLAY_PASS;
    else
        replay->mode = replay->start >= 0 ? REPLAY_REWIND : REPLAY_SPOOL;
}

bool replay_begin(Replay *replay, int *source, Error *error)
{
    *source = STDIN_FILENO;
    if (replay->mode == REPLAY_REWIND && lseek(STDIN_FILENO, replay->start, SEEK_SET) < 0)
        return fail_system(error, "cannot rewind standard input: %s; pipe it in instead",
                           strerror(errno));
    if (replay->mode != REPLAY_SPOOL)
        return true;

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s; check 'ulimit -n'", strerror(errno));
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    *source = ends[0];
    replay->feed = ends[1];
    replay->taken = 0;
    replay->sent = replay->length = 0;
    return true;
}

/* Only then is more read, so the spool grows no faster than the command reads. */
static bool needs_fresh_input(const Replay *replay)
{
    return replay->sent == replay->length && replay->taken >= replay->spool.size && !replay->ended;
}

struct pollfd replay_interest(const Replay *replay)
{
    if (replay->feed >= 0 && needs_fresh_input(replay))
        return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    return (struct pollfd){.fd = replay->feed, .events = POLLOUT};
}

static void hold_chunk(Replay *replay, ssize_t length)
{
    replay->sent = 0;
    replay->length = (size_t)length;
    replay->taken += length;
}

static bool read_fresh(Replay *replay, Error *error)
{
    const ssize_t length = read(STDIN_FILENO, replay->chunk, sizeof replay->chunk);
    if (length < 0)
        return errno == EAGAIN || errno == EINTR ||
               fail_system(error, "cannot read standard input: %s; check what feeds it",
                           strerror(errno));
    replay->ended = length == 0;
    hold_chunk(replay, length);
    spool_append(&replay->spool, replay->chunk, replay->length);
    return true;
}

static bool read_spooled(Replay *replay, Error *error)
{
    const ssize_t length =
        pread(replay->spool.file, replay->chunk, sizeof replay->chunk, replay->taken);
    if (length <= 0)
        return fail_system(error, "cannot read the input's copy in '%.200s': %s; set TMPDIR",
                           spool_folder(), strerror(length < 0 ? errno : EIO));
    hold_chunk(replay, length);
    return true;
}

static bool send_chunk(Replay *replay, Error *error)
{
    const ssize_t written =
        write(replay->feed, replay->chunk + replay->sent, replay->length - replay->sent);
    if (written >= 0)
        replay->sent += (size_t)written;
    else if (errno == EPIPE) /* the command wants no more */
        replay_end(replay);
    else if (errno != EAGAIN && errno != EINTR)
        return fail_system(error, "cannot pass on standard input: %s", strerror(errno));
    return true;
}

bool replay_step(Replay *replay, Error *error)
{
    if (needs_fresh_input(replay))
        return read_fresh(replay, error);
    if (replay->sent < replay->length)
        return send_chunk(replay, error);
    if (replay->taken < replay->spool.size)
        return read_spooled(replay, error);
    replay_end(replay);
    return true;
}

void replay_end(Replay *replay)
{
    if (replay->feed >= 0)
        close(replay->feed);
    replay->feed = -1;
}
