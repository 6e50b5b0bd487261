#include "sim/history/source.h"

#include "sim/history/history.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_reading(Error *error)
{
    return fail_input(error, "cannot read it: %s; give the path of a CSV or JSON file",
                      strerror(errno));
}

bool source_check_size(size_t length, Error *error)
{
    return length <= MOST_BYTES ||
           fail_input(error, "the file is over the limit of 1 GiB; export fewer rows or columns");
}

static bool drain(Source *source, Error *error)
{
    char chunk[1 << 16];
    for (ssize_t got = 0; (got = read(source->file, chunk, sizeof chunk)) != 0;) {
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_reading(error);
        if (!source_check_size(source->piped->len + (size_t)got, error))
            return false;
        g_string_append_len(source->piped, chunk, got);
    }
    source->bytes = source->piped->str;
    source->length = source->piped->len;
    return true;
}

bool source_open(Source *source, const char *path, Error *error)
{
    *source = (Source){.piped = g_string_new("")};
    source->file = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (source->file < 0 || fstat(source->file, &status) != 0)
        return fail_reading(error);
    source->origin = lseek(source->file, 0, SEEK_CUR);
    if (!S_ISREG(status.st_mode) || source->origin < 0 || source->origin >= status.st_size)
        return drain(source, error);
    source->length = (size_t)(status.st_size - source->origin);
    return source_check_size(source->length, error);
}

void source_close(Source *source)
{
    if (source->file >= 0)
        close(source->file);
    g_string_free(source->piped, true);
}

bool source_read(const Source *source, size_t offset, char *buffer, size_t *length, Error *error)
{
    if (*length > source->length - offset)
        *length = source->length - offset;
    if (source->bytes) {
        memcpy(buffer, source->bytes + offset, *length);
        return true;
    }
    const ssize_t got = pread(source->file, buffer, *length, source->origin + (off_t)offset);
    if (got < 0)
        return fail_reading(error);
    return (size_t)got == *length ||
           fail_input(error, "the file shrank while it was being read; try again");
}
