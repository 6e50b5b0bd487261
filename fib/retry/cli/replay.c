/*
 * What the command leaves unread belongs to the next reader, as in a `while read` loop, and a pipe
 * takes nothing back. So input is only lent at first: tee(2), or MSG_PEEK on a socket, copies it
 * into the command's pipe and leaves it in the source. SIGIO tells us of each read, and FIONREAD of
 * how much is left. Only what was read moves from the source to the spool, from which a retry is
 * fed first. Of "a\nb\n", the shell's `read` leaves 2 bytes: "a\n" is spooled, and "b\n" stays.
 */
#include "fib/retry/cli/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char chunk[1 << 20];

/* Opened anew where that is allowed, since a loop that runs us in the background shares the old
 * offset. A file that has not moved is inherited as it is, with its locks. */
static bool rewind_file(Channel *file, off_t start, Error *error)
{
    if (lseek(file->outer, 0, SEEK_CUR) == start)
        return true;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file->outer);
    file->far = open(path, (fcntl(file->outer, F_GETFL) & O_ACCMODE) | O_CLOEXEC);
    return lseek(file->far >= 0 ? file->far : file->outer, start, SEEK_SET) >= 0 ||
           fail_system(error, "cannot rewind the input: %s; pipe it in instead", strerror(errno));
}

bool replay_begin(Replay *replay, Error *error)
{
    if (replay->start >= 0)
        return rewind_file(&replay->channel, replay->start, error);
    if (!channel_open(&replay->channel, true, error))
        return false;
    fcntl(replay->channel.near, F_SETOWN, getpid());
    fcntl(replay->channel.near, F_SETFL, O_NONBLOCK | O_ASYNC);
    *replay = (Replay){replay->channel, replay->is_socket, .start = -1, .is_drained = true};
    return true;
}

struct pollfd replay_interest(const Replay *replay)
{
    const Channel *in = &replay->channel;
    if (in->near < 0 || replay->position < in->spooled || in->ended)
        return (struct pollfd){.fd = in->near, .events = POLLOUT};
    return (struct pollfd){.fd = replay->is_drained ? in->outer : -1, .events = POLLIN};
}

void replay_settle(Replay *replay, bool keeps_copy)
{
    Channel *in = &replay->channel;
    if (in->far >= 0 && lseek(in->far, 0, SEEK_CUR) > replay->start)
        lseek(in->outer, lseek(in->far, 0, SEEK_CUR), SEEK_SET);
    const int unread = bytes_waiting(in->near);
    if (in->near < 0 || unread >= replay->lent)
        return;
    const int used = replay->lent - unread;
    const int there = bytes_waiting(in->outer); /* less, if it has another reader */
    const ssize_t taken = read(in->outer, chunk, (size_t)(used < there ? used : there));
    replay->lent = unread;
    replay->position += used;
    if (keeps_copy && taken > 0)
        spool_append(in, chunk, (size_t)taken);
    if (!keeps_copy || in->failure)
        spool_clear(in); /* a part is of no use, and the disk may be full */
}

/* Returns as read() does. */
static ssize_t lend(const Channel *in, bool is_socket)
{
    if (!is_socket)
        return tee(in->outer, in->near, sizeof chunk, SPLICE_F_NONBLOCK);
    const ssize_t length = recv(in->outer, chunk, 1 << 16, MSG_PEEK | MSG_DONTWAIT);
    return length > 0 ? write(in->near, chunk, (size_t)length) : length;
}

bool replay_step(Replay *replay, bool keeps_copy, Error *error)
{
    Channel *in = &replay->channel;
    if (in->near < 0)
        return true;
    const bool has_no_reader = poll(&(struct pollfd){.fd = in->near}, 1, 0) > 0;
    replay->is_drained = bytes_waiting(in->near) == 0;
    if (replay->is_drained || has_no_reader)
        replay_settle(replay, keeps_copy);

    ssize_t fed = 0;
    if (has_no_reader || (in->ended && replay->position >= in->spooled)) {
        channel_close(in);
    } else if (replay->position < in->spooled) {
        fed = splice(in->spool, &(loff_t){replay->position}, in->near, NULL, sizeof chunk,
                     SPLICE_F_NONBLOCK);
        replay->position += fed > 0 ? fed : 0;
    } else if (replay->is_drained) {
        fed = lend(in, replay->is_socket);
        replay->lent = fed > 0 ? (int)fed : 0;
        in->ended = fed == 0;
    }
    replay->is_drained &= fed <= 0;
    return fed >= 0 || errno == EAGAIN || errno == EPIPE ||
           fail_system(error, "cannot read %s: %s; check what feeds it",
                       in->outer == STDIN_FILENO ? "standard input" : "an inherited pipe",
                       strerror(errno));
}
