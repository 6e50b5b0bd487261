#include "common/report/folder.h"

#include "common/report/interrupt.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MANIFEST[] = ".fibretry-manifest";
static const char DRAFT_PREFIX[] = ".fibretry-draft-";
static const char COMPLETE_DRAFT[] = ".fibretry-complete";

struct Folder {
    const char *path;
    int directory;
    int draft; /* locked while its run is alive */
    char draft_name[64];
    char *draft_path;
};

static Folder *open_folder;

/* Empty if it cannot be read. */
static GString *read_file(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, NULL);
    return g_string_new_len(bytes, (gssize)length);
}

/* Returns once the contents are on the disk. Leaves errno set when it fails. */
static bool write_file(const char *directory, const char *name, const GString *contents)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_file_set_contents_full(path, contents->str, (gssize)contents->len,
                                    G_FILE_SET_CONTENTS_DURABLE, 0666, NULL);
}

/* A name a line. One with a slash could reach outside the folder, so it is left empty. */
static GStrv read_manifest(const char *directory)
{
    g_autoptr(GString) manifest = read_file(directory, MANIFEST);
    GStrv names = g_strsplit(manifest->str, "\n", 0);
    for (char **name = names; *name; name++)
        if (strchr(*name, '/') || !name[1]) /* the last line is empty, or was cut short */
            **name = '\0';
    return names;
}

static bool is_listed(GStrv names, const char *name)
{
    return g_strv_contains((const char *const *)names, name);
}

/* Safe in a signal handler, as readdir() is not. */
static void remove_draft(int directory, int draft, const char *name)
{
    struct dirent64 entries[16];
    for (ssize_t size = 0; (size = getdents64(draft, entries, sizeof entries)) > 0;) {
        const struct dirent64 *entry = NULL;
        for (ssize_t at = 0; at < size; at += entry->d_reclen) {
            entry = (const void *)((const char *)entries + at);
            unlinkat(draft, entry->d_name, 0);
        }
    }
    unlinkat(directory, name, AT_REMOVEDIR);
}

static void remove_open_draft(void)
{
    if (open_folder)
        remove_draft(open_folder->directory, open_folder->draft, open_folder->draft_name);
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
    g_auto(GStrv) old_names = read_manifest(folder->path);
    g_auto(GStrv) new_names = read_manifest(draft_path);
    bool ok = true;
    if (*new_names) {
        for (char **name = new_names; ok && *name; name++)
            ok = renameat(draft, *name, directory, *name) == 0 || errno == ENOENT;
        for (char **name = old_names; ok && *name; name++)
            if (!is_listed(new_names, *name))
                unlinkat(directory, *name, 0);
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
    g_autoptr(GDir) listing = g_dir_open(folder->path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        const int draft =
            g_str_has_prefix(name, DRAFT_PREFIX) ? open_subdirectory(folder->directory, name) : -1;
        if (draft < 0)
            continue;
        if (flock(draft, LOCK_EX | LOCK_NB) == 0)
            remove_draft(folder->directory, draft, name);
        close(draft);
    }
}

static bool create_draft(Folder *folder)
{
    if (!move_complete_draft(folder))
        return false;
    remove_abandoned_drafts(folder);
    for (long number = getpid();; number++) {
        snprintf(folder->draft_name, sizeof folder->draft_name, "%s%ld", DRAFT_PREFIX, number);
        if (mkdirat(folder->directory, folder->draft_name, 0777) == 0)
            break;
        if (errno != EEXIST)
            return false;
    }
    folder->draft_path = g_build_filename(folder->path, folder->draft_name, NULL);
    folder->draft = open_subdirectory(folder->directory, folder->draft_name);
    if (folder->draft < 0)
        return false;
    flock(folder->draft, LOCK_EX);
    return true;
}

Folder *folder_open(const char *path, Error *error)
{
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){.path = path, .directory = -1, .draft = -1};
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
static bool is_ours(const Folder *folder, const char *name)
{
    g_auto(GStrv) manifest = read_manifest(folder->path);
    const bool is_image = g_str_has_suffix(name, ".png") || g_str_has_suffix(name, ".svg");
    g_autofree char *script =
        g_strdup_printf("%.*s.gp", (int)(strlen(name) - strlen(".png")), name);
    return is_listed(manifest, name) || (is_image && is_listed(manifest, script));
}

static bool check_name(const Folder *folder, const char *name, Error *error)
{
    struct stat existing;
    if (fstatat(folder->directory, name, &existing, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    return (is_ours(folder, name) && !S_ISDIR(existing.st_mode)) ||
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
    return write_file(folder->draft_path, name, contents) || fail_to_write(folder, name, error);
}

GString *folder_read(const Folder *folder, const char *name)
{
    return read_file(folder->draft_path, name);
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
    g_autoptr(GDir) listing = g_dir_open(folder->draft_path, 0, NULL);
    if (!listing || !move_complete_draft(folder))
        return fail_to_write(folder, "the report", error);
    g_autoptr(GString) manifest = g_string_new("");
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        if (!check_name(folder, name, error))
            return false;
        g_string_append_printf(manifest, "%s\n", name);
    }
    if (!write_file(folder->draft_path, MANIFEST, manifest) ||
        renameat(folder->directory, folder->draft_name, folder->directory, COMPLETE_DRAFT) != 0)
        return fail_to_write(folder, "the report", error);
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
    g_free(folder->draft_path);
    g_free(folder);
}
