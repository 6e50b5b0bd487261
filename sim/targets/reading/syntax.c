/*
 * YAML and JSON come from libyaml, whose ports read the same files in kubectl and Spring. An alias
 * shares its anchor's nodes and only counts them, so that a few lines cannot fill the memory. Units
 * and properties are read by line, because GKeyFile gives no line numbers.
 */
#include "sim/targets/reading/node.h"

#include <string.h>
#include <yaml.h>

enum { MOST_LEVELS = 100, MOST_NODES = 1000000, BYTES_PER_NODE = 1024 /* of a long string */ };

typedef struct {
    Tree *tree;
    int lines_before; /* over 0 in a file that is a string in another */
    Error *error;
    yaml_parser_t yaml;
    yaml_event_t event;
    GHashTable *anchors;
} Parser;

static Node *parse_text(Parser *parser, const char *name, const char *text);
static Node *parse_node(Parser *parser, const char *key, int depth);

static bool is_within_limits(const Parser *parser, const Node *node, int depth)
{
    if (depth + node->height > MOST_LEVELS)
        return fail_input(parser->error, "line %d passes the limit of %d levels; nest less",
                          node->line, MOST_LEVELS);
    return node->size <= MOST_NODES ||
           fail_input(parser->error,
                      "it passes the limit of a million nodes, aliases included; split it");
}

static bool advance(Parser *parser)
{
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) ||
           fail_input(parser->error, "it is not YAML or JSON by line %zu (%s); mend it",
                      parser->yaml.problem_mark.line + 1, parser->yaml.problem);
}

static char *keep(Parser *parser, const yaml_char_t *text)
{
    return tree_keep(parser->tree, g_strdup(text ? (const char *)text : ""));
}

/* A null gets no line, and is then left out. */
static Node *parse_scalar(Parser *parser, const char *key, int line)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const yaml_scalar_style_t style = parser->event.data.scalar.style;
    const char *text = keep(parser, parser->event.data.scalar.value);
    const char *tag = keep(parser, parser->event.data.scalar.tag);
    /* A ConfigMap, a kustomization or a CloudFormation template holds whole files as strings. */
    if ((style == YAML_LITERAL_SCALAR_STYLE || strchr(text, '\n')) && parser->lines_before == 0 &&
        g_regex_match_simple("\\.(ya?ml|json|properties)$|^(DefinitionString|Fn::Sub|patch)$", key,
                             0, 0)) {
        Node *file = parse_text(&(Parser){parser->tree, line, .error = &(Error){0}}, key, text);
        if (file && style != YAML_LITERAL_SCALAR_STYLE) /* its lines are not the outer file's */
            node_set_lines(file, line);
        if (file)
            return file;
    }
    const bool is_null = !*tag && style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(nulls, text);
    Node *node = node_new(parser->tree, NODE_TEXT, is_null ? 0 : line);
    node->text = *tag == '!' ? tag : text; /* such as !Ref, which stands for a value */
    node->size += (int)(strlen(node->text) / BYTES_PER_NODE);
    return node;
}

/* `merged` is what `<<` names: a map, or a list of them of which the first wins. */
static void close_map(Parser *parser, Node *map, const Node *merged)
{
    node_drop_replaced(map);
    if (!merged)
        return;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    NODE_EACH (own, map)
        g_hash_table_add(keys, g_strdup(own->key));
    const bool is_list = merged->kind == NODE_LIST;
    for (const Node *from = is_list ? merged->first : merged; from;
         from = is_list ? from->next : NULL)
        NODE_EACH (child, from)
            if (g_hash_table_add(keys, g_strdup(child->key)))
                node_add(parser->tree, map, child->key, child);
}

/* Adds the item, or the key and its value, that the current event starts. */
static bool parse_child(Parser *parser, Node *parent, int depth, const Node **merged)
{
    const Node *key = parent->kind == NODE_MAP ? parse_node(parser, "", depth) : NULL;
    if (key && key->kind != NODE_TEXT)
        return fail_input(parser->error, "line %d has a key that is not text; quote it", key->line);
    if (parent->kind == NODE_MAP && !(key && advance(parser)))
        return false;
    parent->size += key ? key->size : 0;
    const Node *child = parse_node(parser, node_text(key), depth);
    if (strcmp(node_text(key), "<<") == 0)
        *merged = child;
    else if (child && child->line > 0)
        node_add(parser->tree, parent, node_text(key), child)->line = (key ? key : child)->line;
    else
        parent->size++;
    return child;
}

static bool parse_children(Parser *parser, Node *parent, int depth)
{
    const Node *merged = NULL;
    while (is_within_limits(parser, parent, depth) && advance(parser)) {
        const yaml_event_type_t type = parser->event.type;
        if (type == YAML_MAPPING_END_EVENT)
            close_map(parser, parent, merged);
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT ||
            type == YAML_STREAM_END_EVENT)
            return is_within_limits(parser, parent, depth);
        if (type != YAML_DOCUMENT_START_EVENT && type != YAML_DOCUMENT_END_EVENT &&
            !parse_child(parser, parent, depth + 1, &merged))
            return false;
    }
    return false;
}

/* The node that the current event starts. */
static Node *parse_node(Parser *parser, const char *key, int depth)
{
    const yaml_event_t *event = &parser->event;
    const int line = parser->lines_before + (int)event->start_mark.line + 1;
    char *anchor = keep(parser, event->data.alias.anchor); /* each kind of node has it first */
    if (event->type == YAML_ALIAS_EVENT) {
        Node *named = g_hash_table_lookup(parser->anchors, anchor);
        if (!named)
            error_set(parser->error, ERROR_INPUT, "line %d: *%.80s is not yet defined", line,
                      anchor);
        return named;
    }
    const NodeKind kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    const bool is_scalar = event->type == YAML_SCALAR_EVENT;
    Node *node = is_scalar ? parse_scalar(parser, key, line) : node_new(parser->tree, kind, line);
    if (!is_scalar && !parse_children(parser, node, depth))
        return NULL;
    if (*anchor)
        g_hash_table_insert(parser->anchors, anchor, node);
    return node;
}

static bool parse_yaml(Parser *parser, Node *documents, const char *text)
{
    parser->anchors = g_hash_table_new(g_str_hash, g_str_equal);
    yaml_parser_initialize(&parser->yaml);
    yaml_parser_set_input_string(&parser->yaml, (const yaml_char_t *)text, strlen(text));
    const bool ok = advance(parser) && parse_children(parser, documents, -1);
    yaml_event_delete(&parser->event);
    yaml_parser_delete(&parser->yaml);
    g_hash_table_unref(parser->anchors);
    return ok;
}

/* Takes the next line, joined with those that a backslash continues. */
static char *take_line(const char **text, int *number)
{
    GString *line = g_string_new("");
    for (bool continues = true; continues && **text; ++*number) {
        const size_t length = strcspn(*text, "\r\n");
        g_autofree char *part = g_strndup(*text, length);
        *text += length;
        *text += g_str_has_prefix(*text, "\r\n") ? 2 : **text != '\0';
        const bool is_comment = *g_strstrip(part) && strchr("#;!", *part);
        continues = is_comment ? line->len > 0 : g_str_has_suffix(part, "\\");
        if (!is_comment || strcmp(part, "#---") == 0) /* Spring's mark between documents */
            g_string_append_len(line, part, (gssize)strlen(part) - continues);
    }
    return g_string_free(line, false);
}

static bool parse_lines(Parser *parser, Node *documents, const char *text, bool is_unit)
{
    Tree *tree = parser->tree;
    Node *map = node_add(tree, documents, "", node_new(tree, NODE_MAP, documents->line));
    char section[32] = "";
    for (int next = documents->line; *text && documents->size <= MOST_NODES;) {
        Node value = {.kind = NODE_TEXT, .line = next, .size = 1, .height = 1};
        g_autofree char *line = take_line(&text, &next);
        const size_t length = strcspn(line, is_unit ? "=" : "=: \t");
        documents->size += *line != '\0';
        if (*line && strchr("{<$", *line))
            return fail_input(parser->error, "line %d is a template's; render it", value.line);
        if (is_unit && *line == '[') {
            g_snprintf(section, sizeof section, "%.*s.", (int)strcspn(line + 1, "]"), line + 1);
        } else if (!is_unit && strcmp(line, "#---") == 0) {
            map = node_add(tree, documents, "", node_new(tree, NODE_MAP, next));
        } else if (line[length]) {
            value.text = tree_keep(tree, g_strdup(line + length + strspn(line + length, "=: \t")));
            line[length] = '\0';
            const char *key = tree_keep(tree, g_strconcat(section, g_strchomp(line), NULL));
            node_add(tree, map, key, &value);
        }
    }
    for (map = documents->first; map && !is_unit; map = map->next) /* a unit may repeat its keys */
        node_drop_replaced(map);
    return is_within_limits(parser, documents, 0);
}

/* The first line that is no comment tells the syntax: "[Unit]", "a.b=c", or else YAML. */
static Node *parse_text(Parser *parser, const char *name, const char *text)
{
    Node *documents = node_new(parser->tree, NODE_LIST, parser->lines_before + 1);
    const bool is_unit = g_regex_match_simple("^(\\s|[#;].*)*+\\[[A-Z][\\w-]*\\]", text, 0, 0);
    const bool has_lines = is_unit || g_str_has_suffix(name, ".properties") ||
                           g_regex_match_simple("^(\\s|#.*)*+[][\\w.-]+ *=", text, 0, 0);
    const bool ok = has_lines ? parse_lines(parser, documents, text, is_unit)
                              : parse_yaml(parser, documents, text);
    return ok ? documents : NULL;
}

const Node *tree_parse(Tree *tree, const char *name, const char *text, Error *error)
{
    Parser parser = {.tree = tree, .error = error};
    const guint kept = tree->len;
    const Node *documents = parse_text(&parser, name, text);
    if (documents)
        return documents;
    /* Templates within a line are masked, so that the settings around them can still be read. So
     * are the halves of a character that JSON escapes as a pair, which libyaml refuses. */
    g_autoptr(GRegex) masks =
        g_regex_new("\\{\\{[^{\\n]*?\\}\\}|\\$\\{[^{}\\n]*\\}|@[\\w.-]+@|\\\\u[dD][89a-fA-F]\\w\\w",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *masked = g_regex_replace_literal(masks, text, -1, 0, "$(...)", 0, NULL);
    g_ptr_array_set_size(tree, (int)kept);
    return masked && strcmp(masked, text) != 0 ? parse_text(&parser, name, masked) : NULL;
}
