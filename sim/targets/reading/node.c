#include "sim/targets/reading/node.h"

#include <string.h>

const Node *node_first(const Node *node)
{
    return node ? node->first : NULL;
}

const char *node_text(const Node *node)
{
    return node ? node->text : "";
}

const Node *node_get(const Node *map, const char *path)
{
    const size_t length = strcspn(path, "/");
    NODE_EACH (child, map)
        if (strncmp(child->key, path, length) == 0 && child->key[length] == '\0')
            return path[length] && !node_is_template(child) ? node_get(child, path + length + 1)
                                                            : child;
    return NULL;
}

bool keys_are_alike(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, "-_");
        other += strspn(other, "-_");
        if (!*one || g_ascii_tolower(*one) != g_ascii_tolower(*other))
            return *one == *other;
    }
}

const Node *node_like(const Node *map, const char *key)
{
    const Node *found = NULL;
    NODE_EACH (child, map)
        if (keys_are_alike(child->key, key))
            found = child;
    return found;
}

bool node_is_template(const Node *node)
{
    /* {{ a }}, {% a %}, <%= a %>, ${a}, $(a), $A, #{a}, @a@, <a>, __a__ and CloudFormation's. */
    static const char marks[] = "\\{[{%]|<%|[$#%]\\{|\\$[(A-Za-z]|^(@.+@|<.+>|__.+__)$|^!";
    if (node && node->kind == NODE_MAP && node->first)
        return strcmp(node->first->key, "Ref") == 0 || g_str_has_prefix(node->first->key, "Fn::");
    return strpbrk(node_text(node), "{<$@_!") && g_regex_match_simple(marks, node_text(node), 0, 0);
}

char *tree_keep(Tree *tree, char *string)
{
    g_ptr_array_add(tree, string);
    return string;
}

Node *node_new(Tree *tree, NodeKind kind, int line)
{
    Node *node = g_new(Node, 1);
    *node = (Node){.kind = kind, .line = line, .key = "", .text = "", .size = 1, .height = 1};
    g_ptr_array_add(tree, node);
    return node;
}

Node *node_add(Tree *tree, Node *parent, const char *key, const Node *child)
{
    Node *copy = node_new(tree, child->kind, child->line);
    *copy = *child;
    copy->key = key;
    copy->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = copy;
    parent->size += child->size;
    parent->height = MAX(parent->height, child->height + 1);
    return parent->last = copy;
}

void node_drop_replaced(Node *map)
{
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Node *child = map->first; child; child = child->next) {
        const Node *earlier = g_hash_table_lookup(latest, child->key);
        if (earlier && strcmp(earlier->text, child->text) != 0)
            child->replaced_line = earlier->line;
        g_hash_table_insert(latest, g_strdup(child->key), child);
    }
    for (Node **link = &map->first; *link;)
        if (g_hash_table_lookup(latest, (*link)->key) == *link)
            link = &(*link)->next;
        else
            *link = (*link)->next;
}

void node_set_lines(Node *node, int line)
{
    for (; node; node = node->next) {
        node->line = line;
        node_set_lines(node->first, line);
    }
}

const Node *node_overlay(Tree *tree, const Node *own, const Node *base)
{
    if (!base || own->kind != NODE_MAP)
        return own;
    Node *both = node_new(tree, NODE_MAP, own->line);
    both->key = own->key;
    NODE_EACH (child, own)
        node_add(tree, both, child->key, node_overlay(tree, child, node_like(base, child->key)));
    NODE_EACH (child, base)
        if (!node_like(own, child->key))
            node_add(tree, both, child->key, child);
    return both;
}
