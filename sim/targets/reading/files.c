#include "sim/targets/reading/files.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20 };

extern const Format ISTIO_FORMAT, ENVOY_FORMAT, GRPC_FORMAT, RESILIENCE4J_FORMAT, GATEWAY_FORMAT,
    JOB_FORMAT, SYSTEMD_FORMAT, STEP_FUNCTIONS_FORMAT, ARGO_FORMAT, DAPR_FORMAT, PATCH_FORMAT;

static const Format *const FORMATS[] = {&ISTIO_FORMAT,        &ENVOY_FORMAT,          &GRPC_FORMAT,
                                        &RESILIENCE4J_FORMAT, &GATEWAY_FORMAT,        &JOB_FORMAT,
                                        &SYSTEMD_FORMAT,      &STEP_FUNCTIONS_FORMAT, &ARGO_FORMAT,
                                        &DAPR_FORMAT,         &PATCH_FORMAT,          NULL};

static void offer(Reading *reading, const Node *node)
{
    for (size_t i = 0; node->kind == NODE_MAP && FORMATS[i]; i++) {
        reading->format = FORMATS[i];
        FORMATS[i]->read(reading, node);
    }
    NODE_EACH (child, node)
        offer(reading, child);
}

/* The second "api" in a file becomes "api~2", so that FILE#NAME can reach it. */
static void number_equal_names(GPtrArray *entries, guint first)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = first; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        unsigned *count = g_hash_table_lookup(counts, entry->name);
        const size_t length = MIN(strlen(entry->name), sizeof entry->name - sizeof "~1000000");
        if (count)
            g_snprintf(entry->name + length, sizeof "~1000000", "~%u", ++*count + 1);
        else if (*entry->name)
            g_hash_table_insert(counts, entry->name, g_new0(unsigned, 1));
    }
}

static void note_on_file(GPtrArray *entries, const char *path, const char *text)
{
    Reading reading = {.path = path, .entries = entries};
    entry_remark(entry_begin(&reading, &(Node){.line = 1}, "%s", ""), RULE_UNREAD, NULL, "%s",
                 text);
}

static bool has_marker(const char *text)
{
    for (size_t i = 0; FORMATS[i]; i++)
        if (g_regex_match_simple(FORMATS[i]->marker, text, G_REGEX_RAW, 0))
            return true;
    return false;
}

bool settings_parse(GPtrArray *entries, const char *path, const char *text, Error *error)
{
    g_autoptr(GPtrArray) tree = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {path, tree, tree_parse(tree, path, text, error), .entries = entries};
    const guint first = entries->len;
    NODE_EACH (document, reading.documents)
        offer(&reading, reading.document = document);
    number_equal_names(entries, first);
    return reading.documents;
}

/* For a file that did not parse. True if that is because whole lines of it are a template's. */
static bool note_if_template(GPtrArray *entries, const char *path, const char *text)
{
    if (!text || !g_regex_match_simple("(?m)^[ \\t]*(\\{[{%]|<%|%\\{)", text, 0, 0))
        return false;
    note_on_file(entries, path, "this template could not be read; check the rendered file");
    return true;
}

/* The file as UTF-8, or NULL. */
static char *read_text(const char *path, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    g_autoptr(GString) bytes = g_string_new("");
    char block[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && bytes->len <= MOST_BYTES)
        g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, file));
    const int cause = !file || ferror(file) ? errno : 0;
    if (file && file != stdin)
        fclose(file);
    if (cause)
        error_set(error, ERROR_INPUT, "%s; check the path", strerror(cause));
    else if (bytes->len > MOST_BYTES)
        error_set(error, ERROR_INPUT, "it is over the limit of 16 MiB; split it");
    if (cause || bytes->len > MOST_BYTES)
        return NULL;
    const char *text = bytes->str;
    const bool is_wide = g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF");
    char *wide = is_wide ? g_convert(text, (gssize)bytes->len, "UTF-8", "UTF-16", 0, 0, 0) : NULL;
    text += g_str_has_prefix(text, "\uFEFF") ? strlen("\uFEFF") : 0;
    return wide ? wide : g_utf8_make_valid(text, -1);
}

const Node *reading_beside(Reading *reading, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(reading->path);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Error unused = {0};
    g_autofree char *text =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_text(path, &unused) : NULL;
    const Node *documents = text ? tree_parse(reading->tree, path, text, &unused) : NULL;
    node_set_lines(documents ? documents->first : NULL, 0);
    return node_first(documents);
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

/* As with `grep -r`, links are not followed, so there are no circles and no file comes twice. */
static void read_folder(GPtrArray *entries, const char *path)
{
    g_autofree char *root = g_strdup(path);
    FTS *walk =
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    for (FTSENT *found = NULL; walk && (found = fts_read(walk));) {
        const char *name = found->fts_name;
        const char *file = found->fts_path + (g_str_has_prefix(found->fts_path, "./") ? 2 : 0);
        if (found->fts_level > 0 &&
            (strcmp(name, ".git") == 0 || strcmp(name, "node_modules") == 0))
            fts_set(walk, found, FTS_SKIP);
        if (found->fts_info == FTS_DNR || found->fts_info == FTS_NS)
            note_on_file(entries, file, "it could not be read; check its permissions");
        if (found->fts_info != FTS_F)
            continue;
        Error error = {0};
        g_autofree char *text = read_text(found->fts_path, &error);
        const bool ok = text && (!has_marker(text) || settings_parse(entries, file, text, &error));
        /* Prose and source code mention these formats too, and are not broken settings. */
        if (!ok &&
            g_regex_match_simple("\\.(ya?ml|json|service|properties)\\b", name, G_REGEX_RAW, 0) &&
            !note_if_template(entries, file, text))
            note_on_file(entries, file, error.message);
    }
    if (walk)
        fts_close(walk);
}

bool settings_read(GPtrArray *entries, const char *path, Error *error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        errno = 0; /* a walk or a parser that lacks memory would seem to have found nothing */
        read_folder(entries, path);
        return errno != ENOMEM || fail_memory(error);
    }
    Error problem = {0};
    g_autofree char *text = read_text(path, &problem);
    return (text && settings_parse(entries, path, text, &problem)) ||
           note_if_template(entries, path, text) ||
           fail_input(error, "%s: %s", path, problem.message);
}

/* The entry of this name or, failing that, the only one whose name ends with "/NAME". */
static Entry *choose_entry(const GPtrArray *entries, const char *name, GString *names)
{
    g_autofree char *ending = g_strconcat("/", name, NULL);
    Entry *found = NULL;
    size_t count = 0;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (*name && strcmp(entry->name, name) == 0)
            return entry;
        if (!*name || !*entry->name || g_str_has_suffix(entry->name, ending))
            found = count++ == 0 ? entry : NULL;
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", entry->name);
    }
    return found;
}

/* Paths and names may hold a '#' too, so FILE#NAME is cut at the first that leaves a file. */
static char *file_part(const char *text)
{
    for (const char *end = text; *end;) {
        end = strchrnul(end + 1, '#');
        g_autofree char *path = g_strndup(text, (size_t)(end - text));
        if ((*end || strpbrk(text, "./")) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return strchr(text, '#') ? g_strndup(text, strcspn(text, "#")) : NULL;
}

bool policy_read(Policy *policy, const char *text, Error *error)
{
    g_autofree char *path = file_part(text);
    if (!path)
        return policy_parse(policy, text, error);
    const char *mark = text + strlen(path);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    if (!settings_read(entries, path, error))
        return false;
    if (entries->len == 0)
        return fail_input(error, "'%s' has no retry settings; see 'fibsim check --help'", path);
    g_autoptr(GString) names = g_string_new("");
    Entry *entry = choose_entry(entries, *mark ? mark + 1 : "", names);
    if (!entry)
        return fail_input(error, "'%.200s' names no single policy; after '#', give one of: %.600s",
                          text, names->str);
    for (guint i = 0; !entry->policy.spec; i++) {
        const Remark *remark = &g_array_index(entry->remarks, Remark, i);
        if (remark->rule == RULE_INVALID || remark->rule == RULE_UNREAD || !*entry->name)
            return fail_input(error, "%s:%d: %s", entry->path, remark->line, remark->text);
    }
    *policy = entry->policy;
    entry->policy = (Policy){0};
    return true;
}
