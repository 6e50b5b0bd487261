/*
 * A retry is safe only if it replaces the attempt before it: it reads the same input (replay.c),
 * and the earlier output is never seen (relay.c). When the streams can no longer promise that, the
 * output is released and the attempt becomes the last, as if the command had been run alone.
 */
#include "fib/retry/cli/streams.h"

#include "common/cli/terminal.h"
#include "fib/retry/clock.h"
#include "fib/retry/fibretry.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const off_t MOST_HELD = (off_t)1 << 30;
static const int64_t SILENCE_NS = 2 * FIBRETRY_SECOND; /* that shows a conversation */
static const int64_t LONG_HOLD_NS = 10 * FIBRETRY_SECOND;
/* For output that a helper of the command, such as a tee, writes just after it has exited. */
static const int64_t LINGER_NS = 100 * FIBRETRY_MILLISECOND;
static const int64_t PATIENCE_NS = FIBRETRY_SECOND / 2; /* with a slow reader, after a signal */

static bool is_open_on(int descriptor, const struct stat *file)
{
    struct stat other;
    return fstat(descriptor, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

/* One that we could also write to, such as make's jobserver, carries tokens and not data. */
static bool is_one_way(const struct stat *file)
{
    for (int other = 0; other < MOST_DESCRIPTORS; other++)
        if (is_open_on(other, file) && (fcntl(other, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return false;
    return true;
}

void streams_open(Streams *streams)
{
    for (int source = 0; source < MOST_DESCRIPTORS; source++) {
        struct stat file;
        if (source == STDOUT_FILENO || source == STDERR_FILENO || fcntl(source, F_GETFD) != 0 ||
            fstat(source, &file) != 0 || (fcntl(source, F_GETFL) & O_ACCMODE) == O_WRONLY)
            continue;
        const off_t start = lseek(source, 0, SEEK_CUR);
        if (start < 0 && !S_ISFIFO(file.st_mode) && !S_ISSOCK(file.st_mode))
            continue; /* such as a terminal */
        for (size_t i = 0; i < streams->input_count && start < 0; i++)
            if (is_open_on(streams->inputs[i].channel.outer, &file))
                streams->at[source] = &streams->inputs[i].channel;
        if (!streams->at[source] && (source == STDIN_FILENO || is_one_way(&file))) {
            Replay *input = &streams->inputs[streams->input_count++];
            *input = (Replay){CHANNEL_ON(source), S_ISSOCK(file.st_mode), .start = start};
            streams->at[source] = &input->channel;
        }
    }
    streams->at[STDOUT_FILENO] = &streams->outputs[0].channel;
    streams->at[STDERR_FILENO] = &streams->outputs[1].channel;
}

/* A terminal or a log that has stderr too is for people to follow, and /dev/null is for nobody. */
static bool is_output_data(void)
{
    struct stat out;
    struct stat null;
    return fstat(STDOUT_FILENO, &out) == 0 && !isatty(STDOUT_FILENO) &&
           !is_open_on(STDERR_FILENO, &out) &&
           !(stat("/dev/null", &null) == 0 && is_open_on(STDOUT_FILENO, &null));
}

bool streams_begin(Streams *streams, bool is_last, Error *error)
{
    streams->is_last = is_last;
    streams->obstacle.kind = ERROR_NONE;
    for (size_t i = 0; i < streams->input_count; i++)
        if (!replay_begin(&streams->inputs[i], error))
            return false;
    const bool holds =
        streams->must_hold || (!streams->must_stream && !is_last && is_output_data());
    return relay_begin(&streams->outputs[0], STDOUT_FILENO, holds, streams->pattern, error) &&
           relay_begin(&streams->outputs[1], STDERR_FILENO, false, streams->pattern, error);
}

bool streams_connect(const Streams *streams)
{
    for (int i = 0; i < MOST_DESCRIPTORS; i++)
        if (streams->at[i] && streams->at[i]->far >= 0 && dup2(streams->at[i]->far, i) < 0)
            return false;
    return true;
}

void streams_close_far_ends(Streams *streams)
{
    for (int i = 0; i < MOST_DESCRIPTORS; i++)
        if (streams->at[i] && streams->at[i]->near >= 0) {
            close(streams->at[i]->far);
            streams->at[i]->far = -1;
        }
}

/* Whoever feeds the command may be waiting for its answer, as with `coproc fibretry -- cat`. Under
 * --hold-output, an idle pipe from which nothing has come is not enough to go by. */
static bool is_conversation(const Streams *streams)
{
    const Replay *in = &streams->inputs[0];
    return streams->outputs[0].received > 0 && fibretry_now() - streams->moved_ns >= SILENCE_NS &&
           streams->signals.child > 0 && streams->at[STDIN_FILENO] && in->channel.near >= 0 &&
           in->is_drained && !in->channel.ended && (in->position > 0 || !streams->must_hold) &&
           lseek(STDOUT_FILENO, 0, SEEK_CUR) < 0 && !isatty(STDOUT_FILENO);
}

/* Whether the streams still allow a retry. If not, `why` says so. */
static bool can_repeat(const Streams *streams, Error *why)
{
    const Relay *out = &streams->outputs[0];
    int failure = out->channel.failure;
    for (size_t i = 0; i < streams->input_count && !failure; i++)
        failure = streams->inputs[i].channel.failure;
    if (failure)
        return fail_system(why,
                           "the %s could not be kept in '%.200s': %s; set TMPDIR to a folder with "
                           "room",
                           out->channel.failure ? "output" : "input", spool_folder(),
                           strerror(failure));
    if (out->holds && out->received > MOST_HELD)
        return fail_system(why, "over 1 GiB of output had to be passed on; have the command write "
                                "to a file of its own");
    return !out->holds || !is_conversation(streams) ||
           fail_system(why, "the output was passed on when the command seemed to wait for a "
                            "reply; if it reads no input, add < /dev/null");
}

/* Output is held only while a retry could replace it. */
static void review(Streams *streams, bool is_unread)
{
    Relay *out = &streams->outputs[0];
    if ((!streams->obstacle.kind && !can_repeat(streams, &streams->obstacle)) ||
        streams->signals.stop || is_unread) {
        streams->is_last = true;
        relay_release(out, STDOUT_FILENO);
    }
    if (out->holds && out->received > 0 && !streams->quiet && !streams->has_told_of_holding &&
        fibretry_now() - streams->held_since_ns >= LONG_HOLD_NS) {
        terminal_note("holding the command's output until it ends; --stream passes it on at once");
        streams->has_told_of_holding = true;
    }
}

bool streams_step(Streams *streams, int64_t due_ns, Error *error)
{
    enum { OUT, ERR, SIGNALS, READER, INPUTS };
    Relay *out = &streams->outputs[0];
    static struct pollfd events[INPUTS + MOST_DESCRIPTORS];
    events[OUT] = relay_interest(out);
    events[ERR] = relay_interest(&streams->outputs[1]);
    events[SIGNALS] = (struct pollfd){.fd = streams->signals.descriptor, .events = POLLIN};
    events[READER] = (struct pollfd){.fd = out->holds ? STDOUT_FILENO : -1};
    for (size_t i = 0; i < streams->input_count; i++)
        events[INPUTS + i] = replay_interest(&streams->inputs[i]);
    const int64_t left_ns = fibretry_between(fibretry_now(), due_ns);
    const struct timespec left = {left_ns / FIBRETRY_SECOND, left_ns % FIBRETRY_SECOND};
    if (ppoll(events, INPUTS + streams->input_count, &left, NULL) < 0 && errno != EINTR)
        return fail_system(error, "cannot wait for the command: %s", strerror(errno));
    if (events[SIGNALS].revents)
        signals_collect(&streams->signals, false);

    bool ok = true;
    bool has_moved = events[OUT].revents;
    for (size_t i = 0; ok && i < streams->input_count; i++) {
        const off_t before = streams->inputs[i].position;
        ok = replay_step(&streams->inputs[i], !streams->is_last, error);
        has_moved |= streams->inputs[i].position > before;
    }
    if (has_moved)
        streams->moved_ns = fibretry_now();
    if (out->received == 0)
        streams->held_since_ns = streams->moved_ns;
    /* If the two are one pipe, the first write may take the room that the second was promised. */
    const bool may_be_full = (events[OUT].revents & POLLOUT) && events[ERR].events == POLLOUT;
    ok = ok && (!events[OUT].revents || relay_step(out, error)) &&
         (!events[ERR].revents || may_be_full || relay_step(&streams->outputs[1], error));
    review(streams, events[READER].revents);
    return ok;
}

/*
 * Steps until the output written so far is held or passed on, and for `linger_ns` while a pipe is
 * open. It cannot wait for the pipes to close: a daemon may hold them for ever.
 */
static bool flush(Streams *streams, int64_t linger_ns, Error *error)
{
    off_t owed[COUNT_OF(streams->outputs)];
    for (size_t i = 0; i < COUNT_OF(owed); i++)
        owed[i] = streams->outputs[i].received + bytes_waiting(streams->outputs[i].channel.near);
    const int64_t linger_end_ns = fibretry_now() + linger_ns;
    for (int64_t leave_ns = FIBRETRY_NEVER;;) {
        if (streams->signals.stop && leave_ns == FIBRETRY_NEVER)
            leave_ns = fibretry_now() + PATIENCE_NS;
        int64_t due_ns = 0;
        for (size_t i = 0; i < COUNT_OF(owed); i++) {
            const Relay *relay = &streams->outputs[i];
            const bool can_stall = lseek(relay->channel.outer, 0, SEEK_CUR) < 0;
            const bool owes = (relay->holds ? relay->received : relay->passed) < owed[i];
            const int64_t until_ns = !owes ? linger_end_ns : can_stall ? leave_ns : FIBRETRY_NEVER;
            if (relay_interest(relay).fd >= 0 && until_ns > due_ns)
                due_ns = until_ns;
        }
        if (fibretry_now() >= due_ns)
            return true;
        if (!streams_step(streams, due_ns, error))
            return false;
    }
}

bool streams_drain(Streams *streams, Error *error)
{
    if (!flush(streams, LINGER_NS, error))
        return false;
    for (size_t i = 0; i < streams->input_count; i++)
        replay_settle(&streams->inputs[i], !streams->is_last);
    signals_collect(&streams->signals, false);
    review(streams, false);
    return true;
}

/*
 * Leaves a process to serve a pipe that outlives the command. It lasts as long as the pipe, and has
 * nothing else open, so nobody waits for it who would not have waited for the pipe's other end.
 */
static bool serve_in_background(Streams *streams, const Channel *served, Error *error)
{
    const pid_t server = fork();
    if (server != 0)
        return server > 0 ||
               fail_system(error, "cannot serve what the command left behind: %s", strerror(errno));
    setsid();
    fcntl(served->near, F_SETOWN, getpid());
    streams->is_last = true;
    for (int i = 0; i < MOST_DESCRIPTORS; i++) {
        if (streams->at[i] && streams->at[i] != served)
            *streams->at[i] = CHANNEL_ON(NOWHERE);
        if (i != served->outer && i != served->near && i != served->spool &&
            i != streams->signals.descriptor)
            close(i);
    }
    for (int64_t due_ns = 0; served->near >= 0 && streams_step(streams, due_ns, error);)
        due_ns = FIBRETRY_NEVER;
    _exit(0);
}

bool streams_finish(Streams *streams, int stream, Error *error)
{
    for (size_t i = 0; i < streams->input_count; i++)
        if (stream != STDOUT_FILENO)
            channel_close(&streams->inputs[i].channel);
        else if (streams->inputs[i].channel.near < 0)
            spool_clear(&streams->inputs[i].channel); /* the output may need its room */
    Relay *out = &streams->outputs[0];
    relay_release(out, stream);
    /* The one more step finds the pipes that nobody has any more. */
    bool ok = flush(streams, 0, error) && streams_step(streams, 0, error);
    streams->is_cut_short = streams->signals.stop && out->passed < out->received;
    if (streams->is_cut_short && isatty(out->channel.outer)) /* no Ctrl-C could stop it later */
        relay_end(out);
    for (int i = 0; ok && i < MOST_DESCRIPTORS; i++)
        if (streams->at[i] && streams->at[i]->near >= 0) {
            ok = serve_in_background(streams, streams->at[i], error);
            channel_close(streams->at[i]);
        }
    relay_end(out);
    return ok;
}
