#include "common/report/folder.h"

#include "common/cli/interrupt.h"
#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MANIFEST[] = ".fibretry-manifest";
static const char DRAFT_PREFIX[] = ".fibretry-draft-";
static const char COMPLETE_DRAFT[] = ".fibretry-complete";

typedef struct {
    char text[NAME_MAX + 1];
} Name;

struct Folder {
    const char *path;
    int directory;
    int draft; /* locked while its run is alive */
    Name draft_name;
    Text draft_files; /* one a line, as in the manifest */
};

static Folder *open_folder;

/* Steps through a list of names, one a line. Safe in a signal handler. */
static bool next_name(const char **list, Name *name)
{
    const size_t length = strcspn(*list, "\n");
    if ((*list)[length] == '\0')
        return false;
    const bool usable = length <= NAME_MAX && !memchr(*list, '/', length);
    memcpy(name->text, *list, usable ? length : 0);
    name->text[usable ? length : 0] = '\0';
    *list += length + 1;
    return true;
}

static bool is_listed(const Text *names, const char *wanted)
{
    Name name;
    for (const char *list = text_string(names); next_name(&list, &name);)
        if (strcmp(name.text, wanted) == 0)
            return true;
    return false;
}

static void remove_draft(int directory, int draft, const char *draft_name, const Text *files)
{
    Name name;
    for (const char *list = text_string(files); next_name(&list, &name);)
        unlinkat(draft, name.text, 0);
    unlinkat(draft, MANIFEST, 0);
    unlinkat(directory, draft_name, AT_REMOVEDIR);
}

static void remove_open_draft(void)
{
    if (open_folder)
        remove_draft(open_folder->directory, open_folder->draft, open_folder->draft_name.text,
                     &open_folder->draft_files);
}

static int open_subdirectory(int directory, const char *name)
{
    return openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Moves a complete draft into place. The manifest goes last, so that this can be repeated. */
static bool move_complete_draft(int directory)
{
    const int draft = open_subdirectory(directory, COMPLETE_DRAFT);
    if (draft < 0)
        return errno == ENOENT;
    Text old_files = {0};
    Text new_files = {0};
    bool ok = true;
    if (files_read(draft, MANIFEST, &new_files)) {
        Name name;
        for (const char *list = text_string(&new_files); next_name(&list, &name);)
            ok = ok && (renameat(draft, name.text, directory, name.text) == 0 || errno == ENOENT);
        files_read(directory, MANIFEST, &old_files);
        for (const char *list = text_string(&old_files); ok && next_name(&list, &name);)
            if (!is_listed(&new_files, name.text))
                unlinkat(directory, name.text, 0);
        ok = ok && renameat(draft, MANIFEST, directory, MANIFEST) == 0;
    }
    ok = ok && unlinkat(directory, COMPLETE_DRAFT, AT_REMOVEDIR) == 0;
    const int cause = errno;
    text_free(&old_files);
    text_free(&new_files);
    close(draft);
    errno = cause;
    return ok;
}

static void remove_abandoned_drafts(int directory)
{
    Text entries = {0};
    files_list(directory, &entries);
    Name name;
    for (const char *list = text_string(&entries); next_name(&list, &name);) {
        if (strncmp(name.text, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) != 0)
            continue;
        const int draft = open_subdirectory(directory, name.text);
        if (draft < 0)
            continue;
        Text files = {0};
        if (flock(draft, LOCK_EX | LOCK_NB) == 0 && files_list(draft, &files))
            remove_draft(directory, draft, name.text, &files);
        text_free(&files);
        close(draft);
    }
    text_free(&entries);
}

static bool create_draft(Folder *folder)
{
    if (!move_complete_draft(folder->directory))
        return false;
    remove_abandoned_drafts(folder->directory);
    for (long number = getpid();; number++) {
        snprintf(folder->draft_name.text, sizeof(Name), "%s%ld", DRAFT_PREFIX, number);
        if (mkdirat(folder->directory, folder->draft_name.text, 0777) == 0)
            break;
        if (errno != EEXIST)
            return false;
    }
    folder->draft = open_subdirectory(folder->directory, folder->draft_name.text);
    if (folder->draft < 0)
        return false;
    flock(folder->draft, LOCK_EX);
    return true;
}

Folder *folder_open(const char *path, Error *error)
{
    Folder *folder = malloc(sizeof *folder);
    if (!folder) {
        (void)fail_memory(error);
        return NULL;
    }
    *folder = (Folder){.path = path, .directory = -1, .draft = -1};
    if (files_make_path(path))
        folder->directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->directory >= 0)
        flock(folder->directory, LOCK_EX);

    const sigset_t before = interrupt_hold();
    if (folder->directory >= 0 && create_draft(folder)) {
        flock(folder->directory, LOCK_UN);
        open_folder = folder;
        interrupt_catch(remove_open_draft);
    } else {
        error_set(error, errno == ENOTDIR ? ERROR_INPUT : ERROR_SYSTEM,
                  "cannot write in '%s': %s; choose another folder with --out", path,
                  strerror(errno));
        folder_close(folder);
        folder = NULL;
    }
    interrupt_release(&before);
    return folder;
}

/* An image that the user drew from our script, after gnuplot had failed us, is ours too. */
static bool is_ours(const Text *manifest, const char *name)
{
    const char *extension = strrchr(name, '.');
    Name script = {""};
    if (extension && (strcmp(extension, ".png") == 0 || strcmp(extension, ".svg") == 0))
        snprintf(script.text, sizeof script.text, "%.*s.gp", (int)(extension - name), name);
    return is_listed(manifest, name) || (*script.text && is_listed(manifest, script.text));
}

static bool check_name(const Folder *folder, const char *name, Error *error)
{
    struct stat existing;
    if (fstatat(folder->directory, name, &existing, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    Text ours = {0};
    files_read(folder->directory, MANIFEST, &ours);
    const bool replaceable = is_ours(&ours, name) && !S_ISDIR(existing.st_mode);
    text_free(&ours);
    return replaceable ||
           fail_input(error,
                      "'%s/%s' is not from an earlier report; move it, or choose another --out",
                      folder->path, name);
}

bool folder_check_name(const Folder *folder, const char *name, Error *error)
{
    flock(folder->directory, LOCK_SH);
    const bool ok = check_name(folder, name, error);
    flock(folder->directory, LOCK_UN);
    return ok;
}

static bool fail_to_write(const Folder *folder, const char *name, Error *error)
{
    if (errno == ENOMEM)
        return fail_memory(error);
    return fail_system(error, "cannot write %s in '%s': %s; make room, or choose another --out",
                       name, folder->path, strerror(errno));
}

bool folder_write(Folder *folder, const char *name, const Text *contents, Error *error)
{
    const sigset_t before = interrupt_hold();
    if (!is_listed(&folder->draft_files, name))
        text_format(&folder->draft_files, "%s\n", name);
    interrupt_release(&before);
    if (folder->draft_files.failed)
        return fail_memory(error);
    return files_write(folder->draft, name, contents) || fail_to_write(folder, name, error);
}

bool folder_read(const Folder *folder, const char *name, Text *contents)
{
    return files_read(folder->draft, name, contents);
}

void folder_remove(Folder *folder, const char *name)
{
    unlinkat(folder->draft, name, 0);
}

int folder_draft(const Folder *folder)
{
    return folder->draft;
}

static bool publish_locked(Folder *folder, Error *error)
{
    Text files = {0};
    bool ok = (move_complete_draft(folder->directory) && files_list(folder->draft, &files)) ||
              fail_to_write(folder, "the report", error);
    Name name;
    for (const char *list = text_string(&files); ok && next_name(&list, &name);)
        ok = check_name(folder, name.text, error);
    if (ok && (!files_write(folder->draft, MANIFEST, &files) ||
               renameat(folder->directory, folder->draft_name.text, folder->directory,
                        COMPLETE_DRAFT) != 0))
        ok = fail_to_write(folder, "the report", error);
    text_free(&files);
    if (!ok)
        return false;
    open_folder = NULL;
    return move_complete_draft(folder->directory) || fail_to_write(folder, "the report", error);
}

bool folder_publish(Folder *folder, Error *error)
{
    flock(folder->directory, LOCK_EX);
    const sigset_t before = interrupt_hold();
    const bool ok = publish_locked(folder, error);
    flock(folder->directory, LOCK_UN);
    interrupt_release(&before);
    return ok;
}

void folder_close(Folder *folder)
{
    if (!folder)
        return;
    const sigset_t before = interrupt_hold();
    if (open_folder == folder)
        remove_open_draft();
    open_folder = NULL;
    interrupt_release(&before);
    if (folder->draft >= 0)
        close(folder->draft);
    if (folder->directory >= 0)
        close(folder->directory);
    text_free(&folder->draft_files);
    free(folder);
}
