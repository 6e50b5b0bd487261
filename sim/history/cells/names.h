/* What a column's name says about it. Each rank is 0 for "not this", and higher when surer. */
#ifndef SIM_HISTORY_CELLS_NAMES_H
#define SIM_HISTORY_CELLS_NAMES_H

#include "sim/history/cells/cursor.h"

typedef enum { ROLE_DURATION, ROLE_START, ROLE_END, ROLES } Role;

/* For a start: "created", "opened", "since" and "start". */
enum { RANK_WEAK = 1, RANK_FAIR, RANK_STRONG, RANK_SURE };

/* Where a name has words of several topics, the later decides: 'host_status' is a status. */
typedef enum {
    TOPIC_NONE,
    TOPIC_ERROR,
    TOPIC_TARGET,
    TOPIC_TIME,
    TOPIC_ZONE,
    TOPIC_STATUS,
    TOPIC_UP,
    TOPIC_DOWN,
    TOPIC_DETAIL,
    TOPIC_KIND,
    TOPIC_SEVERITY,
    TOPICS
} Topic;

typedef struct {
    Topic topic;
    bool mentions[TOPICS];
    int rank[ROLES];
    bool is_decoy; /* updated_at, time to acknowledge, a count */
    bool is_id;    /* of the record itself: incident_id, but not service_id */
    double unit;   /* in seconds; 0 if it names none */
} Meaning;

Meaning name_meaning(const char *name);

#endif
