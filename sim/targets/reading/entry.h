/*
 * What a reader needs. It is offered every map in a file. For each route, method, instance, job or
 * state that it knows, it begins an entry, reads the settings into its rule, and ends it.
 */
#ifndef SIM_TARGETS_READING_ENTRY_H
#define SIM_TARGETS_READING_ENTRY_H

#include "sim/model/worst_case.h"
#include "sim/targets/reading/node.h"

/* The first four are the rules that warn. */
typedef enum {
    RULE_INVALID, /* the client would reject it; the entry has no policy */
    RULE_IGNORED, /* a setting has no effect, or is replaced */
    RULE_CUT_SHORT,
    RULE_OVER_LIMIT,
    RULE_NOTE,
    RULE_UNREAD /* a note that settings are hidden; the entry has no policy and no warnings */
} Rule;

/* How a client spells durations. */
typedef struct {
    const char *pattern; /* a regular expression for the whole text; "(?i)" allows any case */
    const char *example;
    int64_t bare_ns; /* the unit of a number that has none */
} Durations;

#define GO_DURATION "((\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|ms|s|m|h))+"
#define PROTOBUF_DURATIONS                                                                         \
    {                                                                                              \
        "\\d*\\.?\\d+s", "0.5s, always in seconds", 0                                              \
    }

typedef struct Reading Reading;

/* A format is one of these in its client's file, and one row in files.c. */
typedef struct {
    const char *name;
    const char *marker; /* a regular expression that every file with such settings matches */
    void (*read)(Reading *reading, const Node *map);
    Durations durations;
    bool has_least_waits;  /* as in Policy */
    bool has_relaxed_keys; /* as node_like compares them */
    bool skips_bad_values; /* the client goes on with the default, rather than reject them */
} Format;

struct Reading {
    const char *path;
    Tree *tree;
    const Node *documents, *document; /* the file's, and the one being read */
    const Format *format;
    GPtrArray *entries;
};

typedef struct {
    Rule rule;
    int line;
    char text[512];
} Remark;

typedef struct {
    const Format *format;
    const char *path;
    char name[256]; /* empty if it only holds a note on the file */
    int line;
    GArray *remarks;
    unsigned rules; /* a bit for each whose remarks stand */

    /* The reader sets these. A timeout or max-time of 0 is none. */
    fibretry_policy rule;  /* at first ×2 from 1 s, without a cap, jitter or limits */
    const Node *count;     /* of attempts, if one is written */
    const Node *cap;       /* likewise */
    const char *limit_key; /* sets the overall limit; NULL if the file cannot */

    /* entry_end sets these, unless the entry is invalid or unread. */
    Policy policy;
    WorstCase worst;
    bool has_idle_cap; /* one is written, and never reached */
} Entry;

#define BUILD_IT "try 'kustomize build FOLDER | fibsim check -'"

/* The `spec` of a Kubernetes object whose API group starts so, or NULL. `kind` may have a '*'. */
const Node *object_spec(Reading *reading, const Node *map, const char *group, const char *kind);
const char *object_name(const Node *map);

/* The first document of the file of this name beside the one being read, without lines; or NULL. */
const Node *reading_beside(Reading *reading, const char *name);

/* Returns the list or map of routes, say, after a note if a template stands in its place. */
const Node *reading_items(Reading *reading, const Node *node);

/* Reads each of an object's routes, as "orders" if it is alone, or else "orders/NAME" or
 * "orders/2". */
typedef void RouteReader(Reading *reading, const Node *route, const char *name);
void reading_routes(Reading *reading, const Node *object, const Node *routes, RouteReader *read);

PRINTF_LIKE(3) Entry *entry_begin(Reading *reading, const Node *at, const char *name, ...);

/* Says what is wrong, then "; " and the mend. `at` may be NULL for the entry's own line. */
PRINTF_LIKE(4) void entry_remark(Entry *entry, Rule rule, const Node *at, const char *format, ...);
bool entry_has(const Entry *entry, Rule rule);

/* Each is true if it stored a value. It remarks on a bad one or a template, but not on NULL. */
bool entry_count(Entry *entry, const Node *node, uint64_t least, uint64_t *value);
bool entry_real(Entry *entry, const Node *node, double least, double *value);
bool entry_duration(Entry *entry, const Node *node, int64_t *ns);
bool entry_word(Entry *entry, const Node *node, const char *words); /* with spaces between */

/* Sets the rule's factor from a multiplier that need only be above 0. */
void entry_factor(Entry *entry, const Node *node);

/*
 * Whether it is a map. Remarks by `rule` on each key that is not among `keys`, which have spaces
 * between them. If the last is "...", other keys are allowed unless they look like slips for these.
 */
bool entry_keys(Entry *entry, const Node *map, Rule rule, const char *keys);

/* Works out the policy and its worst case, and applies `cut-short`. */
void entry_end(Entry *entry);

void entry_free(void *pointer);

#endif
