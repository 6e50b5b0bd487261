#include "common/report/folder.h"

#include "common/report/interrupt.h"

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
    char *draft_path;
    GString *draft_files; /* one a line, as in the manifest */
};

static Folder *open_folder;

/* Appends the file's contents. This and the next two leave errno set when they fail. */
static bool read_file(const char *directory, const char *name, GString *contents)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    return g_file_get_contents(path, &bytes, &length, NULL) &&
           g_string_append_len(contents, bytes, (gssize)length);
}

/* Returns once the contents are on the disk. */
static bool write_file(const char *directory, const char *name, const GString *contents)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                                    G_FILE_SET_CONTENTS_DURABLE, 0666, NULL);
}

/* Appends each entry's name and a newline. Names that hold a newline are left out. */
static bool list_files(const char *directory, GString *names)
{
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (!strchr(name, '\n'))
            g_string_append_printf(names, "%s\n", name);
    return listing != NULL;
}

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

static bool is_listed(const GString *names, const char *wanted)
{
    Name name;
    for (const char *list = names->str; next_name(&list, &name);)
        if (strcmp(name.text, wanted) == 0)
            return true;
    return false;
}

static void remove_draft(int directory, int draft, const char *draft_name, const GString *files)
{
    Name name;
    for (const char *list = files->str; next_name(&list, &name);)
        unlinkat(draft, name.text, 0);
    unlinkat(draft, MANIFEST, 0);
    unlinkat(directory, draft_name, AT_REMOVEDIR);
}

static void remove_open_draft(void)
{
    if (open_folder)
        remove_draft(open_folder->directory, open_folder->draft, open_folder->draft_name.text,
                     open_folder->draft_files);
}

static int open_subdirectory(int directory, const char *name)
{
    return openat(directory, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Moves a complete draft into place. The manifest goes last, so that this can be repeated. */
static bool move_complete_draft(const Folder *folder)
{
    const int directory = folder->directory;
    g_autofree char *draft_path = g_build_filename(folder->path, COMPLETE_DRAFT, NULL);
    const int draft = open_subdirectory(directory, COMPLETE_DRAFT);
    if (draft < 0)
        return errno == ENOENT;
    g_autoptr(GString) old_files = g_string_new("");
    g_autoptr(GString) new_files = g_string_new("");
    bool ok = true;
    if (read_file(draft_path, MANIFEST, new_files)) {
        Name name;
        for (const char *list = new_files->str; next_name(&list, &name);)
            ok = ok && (renameat(draft, name.text, directory, name.text) == 0 || errno == ENOENT);
        read_file(folder->path, MANIFEST, old_files);
        for (const char *list = old_files->str; ok && next_name(&list, &name);)
            if (!is_listed(new_files, name.text))
                unlinkat(directory, name.text, 0);
        ok = ok && renameat(draft, MANIFEST, directory, MANIFEST) == 0;
    }
    ok = ok && unlinkat(directory, COMPLETE_DRAFT, AT_REMOVEDIR) == 0;
    const int cause = errno;
    close(draft);
    errno = cause;
    return ok;
}

static void remove_abandoned_drafts(const Folder *folder)
{
    const int directory = folder->directory;
    g_autoptr(GString) entries = g_string_new("");
    list_files(folder->path, entries);
    Name name;
    for (const char *list = entries->str; next_name(&list, &name);) {
        if (strncmp(name.text, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) != 0)
            continue;
        const int draft = open_subdirectory(directory, name.text);
        if (draft < 0)
            continue;
        g_autoptr(GString) files = g_string_new("");
        g_autofree char *path = g_build_filename(folder->path, name.text, NULL);
        if (flock(draft, LOCK_EX | LOCK_NB) == 0 && list_files(path, files))
            remove_draft(directory, draft, name.text, files);
        close(draft);
    }
}

static bool create_draft(Folder *folder)
{
    if (!move_complete_draft(folder))
        return false;
    remove_abandoned_drafts(folder);
    for (long number = getpid();; number++) {
        snprintf(folder->draft_name.text, sizeof(Name), "%s%ld", DRAFT_PREFIX, number);
        if (mkdirat(folder->directory, folder->draft_name.text, 0777) == 0)
            break;
        if (errno != EEXIST)
            return false;
    }
    folder->draft_path = g_build_filename(folder->path, folder->draft_name.text, NULL);
    folder->draft = open_subdirectory(folder->directory, folder->draft_name.text);
    if (folder->draft < 0)
        return false;
    flock(folder->draft, LOCK_EX);
    return true;
}

Folder *folder_open(const char *path, Error *error)
{
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){.path = path, .directory = -1, .draft = -1, .draft_files = g_string_new("")};
    if (g_mkdir_with_parents(path, 0777) == 0)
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
static bool is_ours(const GString *manifest, const char *name)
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
    g_autoptr(GString) ours = g_string_new("");
    read_file(folder->path, MANIFEST, ours);
    const bool replaceable = is_ours(ours, name) && !S_ISDIR(existing.st_mode);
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
    return fail_system(error, "cannot write %s in '%s': %s; make room, or choose another --out",
                       name, folder->path, strerror(errno));
}

bool folder_write(Folder *folder, const char *name, const GString *contents, Error *error)
{
    const sigset_t before = interrupt_hold();
    if (!is_listed(folder->draft_files, name))
        g_string_append_printf(folder->draft_files, "%s\n", name);
    interrupt_release(&before);
    return write_file(folder->draft_path, name, contents) || fail_to_write(folder, name, error);
}

bool folder_read(const Folder *folder, const char *name, GString *contents)
{
    return read_file(folder->draft_path, name, contents);
}

void folder_remove(Folder *folder, const char *name)
{
    unlinkat(folder->draft, name, 0);
}

const char *folder_draft(const Folder *folder)
{
    return folder->draft_path;
}

static bool publish_locked(Folder *folder, Error *error)
{
    g_autoptr(GString) files = g_string_new("");
    bool ok = (move_complete_draft(folder) && list_files(folder->draft_path, files)) ||
              fail_to_write(folder, "the report", error);
    Name name;
    for (const char *list = files->str; ok && next_name(&list, &name);)
        ok = check_name(folder, name.text, error);
    if (ok && (!write_file(folder->draft_path, MANIFEST, files) ||
               renameat(folder->directory, folder->draft_name.text, folder->directory,
                        COMPLETE_DRAFT) != 0))
        ok = fail_to_write(folder, "the report", error);
    if (!ok)
        return false;
    open_folder = NULL;
    return move_complete_draft(folder) || fail_to_write(folder, "the report", error);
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
    g_string_free(folder->draft_files, true);
    g_free(folder->draft_path);
    g_free(folder);
}
