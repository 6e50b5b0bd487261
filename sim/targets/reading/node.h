/* A settings file as a tree, whether it was YAML, JSON, a systemd unit or Java properties. */
#ifndef SIM_TARGETS_READING_NODE_H
#define SIM_TARGETS_READING_NODE_H

#include "common/error.h"

#include <glib.h>

typedef enum { NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

/* Aliases and merge keys are resolved, nulls are left out, and of two equal keys the last stays. */
typedef struct Node Node;
struct Node {
    NodeKind kind;
    int line;          /* of its key, if it has one; 0 if it is from another file */
    int replaced_line; /* of an earlier, equal key; or 0 */
    const char *key;   /* "" in a list */
    const char *text;  /* "" for a list or a map */
    Node *first, *last, *next;
    int size, height; /* in nodes, once aliases are followed */
};

/* Owns the nodes and strings of one file. */
typedef GPtrArray Tree;

/*
 * The list of the documents in UTF-8 text, or NULL. Properties and units are flat maps, with keys
 * such as "Service.Restart".
 */
const Node *tree_parse(Tree *tree, const char *name, const char *text, Error *error);

/* Whatever reads a node takes NULL too, as one that is absent. */
#define NODE_EACH(child, parent)                                                                   \
    for (const Node *(child) = node_first(parent); (child); (child) = (child)->next)

const Node *node_first(const Node *node);
const char *node_text(const Node *node);

/* Follows keys with '/' between them, such as "spec/http", as far as a template. */
const Node *node_get(const Node *map, const char *path);

/* The last key that is the same but for letter case, '-' and '_', as Spring and protobuf allow. */
const Node *node_like(const Node *map, const char *key);
bool keys_are_alike(const char *one, const char *other);

/* Whether a template or a placeholder stands here for a value. */
bool node_is_template(const Node *node);

/* A map with what `base` has and it lacks, at every level. */
const Node *node_overlay(Tree *tree, const Node *own, const Node *base);

/* For the parsers. A node is copied into its parent, and shares its children with the original. */
Node *node_new(Tree *tree, NodeKind kind, int line);
Node *node_add(Tree *tree, Node *parent, const char *key, const Node *child);
char *tree_keep(Tree *tree, char *string);
void node_drop_replaced(Node *map);
void node_set_lines(Node *node, int line); /* also of those inside it and after it */

#endif
