#include "common/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool close_keeping_errno(int file, bool ok)
{
    const int cause = errno;
    const bool closed = close(file) == 0;
    if (!ok)
        errno = cause;
    return ok && closed;
}

static bool has_all(const Text *text)
{
    if (text->failed)
        errno = ENOMEM;
    return !text->failed;
}

bool files_write(int directory, const char *name, const Text *contents)
{
    if (!has_all(contents))
        return false;
    const int file = openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return false;
    for (size_t done = 0; done < contents->length;) {
        const ssize_t written = write(file, contents->bytes + done, contents->length - done);
        if (written < 0)
            return close_keeping_errno(file, false);
        done += (size_t)written;
    }
    return close_keeping_errno(file, fsync(file) == 0 || errno == EINVAL);
}

bool files_read(int directory, const char *name, Text *contents)
{
    const int file = openat(directory, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char chunk[16384];
    ssize_t got = 0;
    while (!contents->failed && (got = read(file, chunk, sizeof chunk)) > 0)
        text_add_bytes(contents, chunk, (size_t)got);
    return close_keeping_errno(file, got >= 0 && has_all(contents));
}

bool files_list(int directory, Text *names)
{
    const int own = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = own < 0 ? NULL : fdopendir(own);
    if (!listing)
        return own >= 0 && close_keeping_errno(own, false);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !strchr(entry->d_name, '\n'))
            text_format(names, "%s\n", entry->d_name);
    closedir(listing);
    return has_all(names);
}

bool files_make_path(const char *path)
{
    char *partial = strdup(path);
    if (!partial)
        return false;
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777); /* a failure shows in the last step */
        *slash = '/';
    }
    free(partial);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}
