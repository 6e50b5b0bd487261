/* From a settings file's text to its tree. */
#ifndef SIM_TARGETS_READING_SYNTAX_H
#define SIM_TARGETS_READING_SYNTAX_H

#include "sim/targets/reading/node.h"

enum { MOST_BYTES = 16 << 20, MOST_LEVELS = 100, MOST_NODES = 1000000 };

/*
 * The list of the documents in UTF-8 text. Properties and units are flat maps, with keys
 * such as "Service.Restart". On failure it is NULL, and the message starts with "LINE: ".
 */
const Node *syntax_parse(Tree *tree, const char *name, const char *text, Error *error);

#endif
