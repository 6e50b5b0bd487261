#include "fib/retry/cli/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool channel_open(Channel *channel, bool is_input, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s; check 'ulimit -n'", strerror(errno));
    channel->near = ends[is_input];
    channel->far = ends[!is_input];
    return true;
}

void channel_close(Channel *channel)
{
    close(channel->near);
    close(channel->far);
    channel->near = channel->far = -1;
}

const char *spool_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void spool_append(Channel *channel, const char *bytes, size_t length)
{
    if (!channel->failure && channel->spool < 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/fibretry-XXXXXX", spool_folder());
        channel->spool = mkostemp(path, O_CLOEXEC);
        channel->failure = channel->spool < 0 || unlink(path) != 0 ? errno : 0;
    }
    for (size_t done = 0; done < length && !channel->failure;) {
        const ssize_t written = write(channel->spool, bytes + done, length - done);
        channel->failure = written < 0 ? errno : 0;
        done += (size_t)written;
    }
    channel->spooled += channel->failure ? 0 : (off_t)length;
}

void spool_clear(Channel *channel)
{
    close(channel->spool);
    channel->spool = -1;
    channel->spooled = 0;
}

int bytes_waiting(int descriptor)
{
    int count = 0;
    ioctl(descriptor, FIONREAD, &count);
    return count;
}
