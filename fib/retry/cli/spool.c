#include "fib/retry/cli/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *spool_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static int open_unlinked(void)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/fibretry-XXXXXX", spool_folder()) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

void spool_append(Spool *spool, const char *bytes, size_t length)
{
    if (spool->failure || length == 0)
        return;
    if (spool->size == 0)
        spool->file = open_unlinked();
    if (spool->file < 0) {
        spool->failure = errno;
        return;
    }
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(spool->file, bytes + done, length - done);
        if (written < 0) {
            const int failure = errno;
            close(spool->file);
            *spool = (Spool){.failure = failure};
            return;
        }
        done += (size_t)written;
    }
    spool->size += (off_t)length;
}
