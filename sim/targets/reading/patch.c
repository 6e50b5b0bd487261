/* A JSON patch (RFC 6902), by which kustomize changes the settings in another file. */
#include "sim/targets/reading/entry.h"

#define RETRY_PATH "/(retr(y|ies|yStrategy)|backoffLimit|activeDeadlineSeconds|timeouts?)\\b"

static void read_operation(Reading *reading, const Node *map)
{
    const Node *path = node_get(map, "op") ? node_get(map, "path") : NULL;
    if (path && g_regex_match_simple("^/spec.*" RETRY_PATH, path->text, 0, 0))
        entry_remark(entry_begin(reading, path, "%s", ""), RULE_UNREAD, NULL,
                     "a patch changes %.80s; " BUILD_IT, path->text);
}

const Format PATCH_FORMAT = {.name = "patch", .marker = RETRY_PATH, .read = read_operation};
