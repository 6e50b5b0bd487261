/*
 * YAML and JSON come from libfyaml's events. Its own documents copy whatever an alias names, so a
 * few lines could fill the memory; here an alias shares its anchor's nodes and only counts them.
 * Units and properties are read by line, because GKeyFile gives no line numbers.
 */
#include "sim/targets/reading/syntax.h"

#include <libfyaml.h>
#include <string.h>

typedef struct fy_event Event;

typedef struct {
    Tree *tree;
    int lines_before; /* over 0 in a file that is a string in another */
    struct fy_parser *parser;
    Event *event;
    GHashTable *anchors;
    Error *error;
} Parser;

static Node *parse_text(Parser parser, const char *name, const char *text);

static bool is_within_limits(const Parser *parser, const Node *node, int depth, int line)
{
    if (depth + node->height > MOST_LEVELS)
        return fail_input(parser->error, "%d: it is over %d levels deep", line, MOST_LEVELS);
    return node->size <= MOST_NODES ||
           fail_input(parser->error, "%d: it has over a million nodes, aliases included", line);
}

static bool advance(Parser *parser)
{
    if (parser->event)
        fy_parser_event_free(parser->parser, parser->event);
    parser->event = fy_parser_parse(parser->parser);
    if (parser->event)
        return true;
    void *position = NULL;
    struct fy_diag *log = fy_parser_get_diag(parser->parser);
    const struct fy_diag_error *problem = fy_diag_errors_iterate(log, &position);
    error_set(parser->error, ERROR_INPUT, "%d: it is not YAML or JSON (%s)",
              problem ? problem->line : 1, problem ? problem->msg : "bad character");
    fy_diag_unref(log);
    return false;
}

static char *text_of(Parser *parser, struct fy_token *token)
{
    size_t length = 0;
    const char *text = fy_token_get_text(token, &length);
    return tree_keep(parser->tree, g_strndup(text ? text : "", length));
}

/* A null has no line, by which it is left out. */
static Node *parse_scalar(Parser *parser, const char *key, int line)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const files[] = {"*.yaml",       "*.yml",     "*.json",
                                        "*.properties", "*.service", "DefinitionString"};
    struct fy_token *token = parser->event->scalar.value;
    const enum fy_scalar_style style = fy_token_scalar_style(token);
    const char *text = text_of(parser, token);
    /* A ConfigMap or a CloudFormation template holds whole files as strings. */
    for (size_t i = 0; style == FYSS_LITERAL && !parser->lines_before && i < COUNT_OF(files); i++) {
        const Parser inner = {parser->tree, line - 1, .error = &(Error){0}};
        Node *file = g_pattern_match_simple(files[i], key) ? parse_text(inner, key, text) : NULL;
        if (file)
            return file;
    }
    Node *node = node_new(parser->tree, NODE_TEXT, line);
    const char *tag = parser->event->scalar.tag ? text_of(parser, parser->event->scalar.tag) : "";
    node->text = *tag == '!' ? tag : text; /* such as !Ref, which stands for a value */
    if (style == FYSS_PLAIN && g_strv_contains(nulls, node->text))
        node->line = 0;
    return node;
}

static Node *parse_node(Parser *parser, const char *key, int depth);

/* Adds what `<<` names: a map or a list of them, of which the first wins. */
static void merge(Parser *parser, Node *map, const Node *merged)
{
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

static bool parse_children(Parser *parser, Node *parent, int depth)
{
    const Node *merged = NULL;
    while (is_within_limits(parser, parent, depth, parent->line) && advance(parser)) {
        const enum fy_event_type type = parser->event->type;
        if (type == FYET_DOCUMENT_START || type == FYET_DOCUMENT_END || type == FYET_STREAM_START)
            continue;
        if (type == FYET_MAPPING_END || type == FYET_SEQUENCE_END || type == FYET_STREAM_END) {
            if (merged)
                merge(parser, parent, merged);
            if (parent->kind == NODE_MAP)
                node_drop_replaced(parent);
            return is_within_limits(parser, parent, depth, parent->line);
        }
        const Node *key = parent->kind == NODE_MAP ? parse_node(parser, "", depth + 1) : NULL;
        if (key && key->kind != NODE_TEXT)
            return fail_input(parser->error, "%d: a key is not text", key->line);
        if (parent->kind == NODE_MAP && !(key && advance(parser)))
            return false;
        const Node *child = parse_node(parser, node_text(key), depth + 1);
        if (!child)
            return false;
        if (strcmp(node_text(key), "<<") == 0)
            merged = child;
        else if (child->line > 0)
            node_add(parser->tree, parent, node_text(key), child)->line = (key ? key : child)->line;
        else
            parent->size++;
    }
    return false;
}

/* The node that the current event starts. */
static Node *parse_node(Parser *parser, const char *key, int depth)
{
    Event *event = parser->event;
    const struct fy_mark *mark = fy_event_start_mark(event);
    const int line = parser->lines_before + (mark ? mark->line + 1 : 1);
    if (event->type == FYET_ALIAS) {
        const char *name = text_of(parser, event->alias.anchor);
        Node *named = g_hash_table_lookup(parser->anchors, name);
        if (!named)
            error_set(parser->error, ERROR_INPUT, "%d: *%.80s has no anchor before it", line, name);
        return named;
    }
    struct fy_token *anchor_token = fy_event_get_anchor_token(event);
    char *anchor = anchor_token ? text_of(parser, anchor_token) : NULL;
    const NodeKind kind = event->type == FYET_MAPPING_START ? NODE_MAP : NODE_LIST;
    const bool is_scalar = event->type == FYET_SCALAR;
    Node *node = is_scalar ? parse_scalar(parser, key, line) : node_new(parser->tree, kind, line);
    if (!is_scalar && !parse_children(parser, node, depth))
        return NULL;
    if (anchor)
        g_hash_table_insert(parser->anchors, anchor, node);
    return node;
}

static Node *parse_yaml(Parser parser, const char *text)
{
    struct fy_diag *log = fy_diag_create(NULL);
    fy_diag_set_collect_errors(log, true);
    const struct fy_parse_cfg settings = {
        .flags = FYPCF_QUIET | FYPCF_JSON_NONE | FYPCF_SLOPPY_FLOW_INDENTATION, .diag = log};
    g_autoptr(GHashTable) anchors = parser.anchors = g_hash_table_new(g_str_hash, g_str_equal);
    parser.parser = fy_parser_create(&settings);
    fy_parser_set_string(parser.parser, text, strlen(text));
    Node *documents = node_new(parser.tree, NODE_LIST, parser.lines_before + 1);
    const bool ok = parse_children(&parser, documents, -1);
    if (parser.event)
        fy_parser_event_free(parser.parser, parser.event);
    fy_parser_destroy(parser.parser);
    fy_diag_destroy(log);
    return ok ? documents : NULL;
}

/* Takes the next line, joined with those that a backslash continues. */
static char *take_line(const char **text, int *number)
{
    GString *line = g_string_new("");
    for (bool continues = true; continues && **text; ++*number) {
        const size_t length = strcspn(*text, "\n");
        g_autofree char *part = g_strndup(*text, length);
        *text += length + ((*text)[length] == '\n');
        const bool is_comment = *g_strstrip(part) && strchr("#;!", *part);
        continues = is_comment ? line->len > 0 : g_str_has_suffix(part, "\\");
        if (!is_comment || strcmp(part, "#---") == 0) /* Spring's mark between documents */
            g_string_append_len(line, part, (gssize)strlen(part) - continues);
    }
    return g_string_free(line, false);
}

static Node *parse_lines(Parser parser, const char *text, bool is_unit)
{
    Tree *tree = parser.tree;
    Node *documents = node_new(tree, NODE_LIST, parser.lines_before + 1);
    Node *map = node_add(tree, documents, "", node_new(tree, NODE_MAP, documents->line));
    const char *section = "";
    for (int next = documents->line; *text;) {
        Node value = {.kind = NODE_TEXT, .line = next, .size = 1, .height = 1};
        g_autofree char *line = take_line(&text, &next);
        const size_t length = strcspn(line, is_unit ? "=" : "=: \t");
        if (is_unit && *line == '[') {
            section = tree_keep(
                tree, g_strdup_printf("%.*s.", MIN((int)strcspn(line + 1, "]"), 80), line + 1));
        } else if (!is_unit && strcmp(line, "#---") == 0) {
            map = node_add(tree, documents, "", node_new(tree, NODE_MAP, next));
        } else if (line[length]) {
            value.text = tree_keep(tree, g_strdup(line + length + strspn(line + length, "=: \t")));
            line[length] = '\0';
            node_add(tree, map, tree_keep(tree, g_strconcat(section, g_strchomp(line), NULL)),
                     &value);
            documents->size++;
        }
        if (!is_within_limits(&parser, documents, 0, value.line))
            return NULL;
    }
    for (map = documents->first; map; map = map->next)
        node_drop_replaced(map);
    return documents;
}

static Node *parse_text(Parser parser, const char *name, const char *text)
{
    const char *rest = text;
    g_autofree char *first = g_strdup("");
    for (int number = 0; *rest && (!*first || *first == '#');) {
        g_free(first);
        first = take_line(&rest, &number);
    }
    if (g_regex_match_simple("^\\[[A-Z][\\w-]*\\]$", first, 0, 0))
        return parse_lines(parser, text, true);
    if (g_str_has_suffix(name, ".properties") ||
        g_regex_match_simple("^[][\\w.-]+ *=", first, 0, 0))
        return parse_lines(parser, text, false);
    return parse_yaml(parser, text);
}

const Node *syntax_parse(Tree *tree, const char *name, const char *text, Error *error)
{
    const Parser parser = {.tree = tree, .error = error};
    const Node *documents = parse_text(parser, name, text);
    if (documents)
        return documents;
    /* Templates within a line can be masked, so that the settings around them are still read. */
    g_autoptr(GRegex) templates =
        g_regex_new("\\{\\{[^{\\n]*?\\}\\}|\\$\\{[^{}\\n]*\\}|@[\\w.-]+@", G_REGEX_RAW, 0, NULL);
    g_autofree char *masked = g_regex_replace_literal(templates, text, -1, 0, "$(...)", 0, NULL);
    g_ptr_array_set_size(tree, 0);
    return masked && strcmp(masked, text) != 0 ? parse_text(parser, name, masked) : NULL;
}
