/* What a column's name says about it. Each rank is 0 for "not this", and higher when surer. */
#ifndef SIM_HISTORY_NAMES_H
#define SIM_HISTORY_NAMES_H

#include "sim/history/cursor.h"

typedef enum { ROLE_DURATION, ROLE_START, ROLE_END, ROLES } Role;

/* For a start: "created", "opened", "since" and "start". */
enum { RANK_WEAK = 1, RANK_FAIR, RANK_STRONG, RANK_SURE };

/* For a probe log: "timestamp", "success", "is_down", "status", "host" and "message". */
typedef enum {
    TOPIC_NONE,
    TOPIC_TARGET,
    TOPIC_TIME,
    TOPIC_STATUS,
    TOPIC_UP,
    TOPIC_DOWN,
    TOPIC_DETAIL,
    TOPIC_SEVERITY,
    TOPICS
} Topic;

typedef struct {
    Topic topic; /* the last of those that its words suggest */
    int rank[ROLES];
    bool is_decoy; /* updated_at, time to acknowledge, id */
    double unit;   /* in seconds; 0 if it names none */
} Meaning;

Meaning name_meaning(Span name);

#endif
