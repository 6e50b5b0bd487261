/* A Kubernetes Job or CronJob, from batch/v1/types.go and the controller in pkg/controller/job. */
#include "sim/targets/reading/entry.h"

#include <string.h>

#define SECOND FIBRETRY_SECOND

/* With restartPolicy OnFailure the kubelet restarts the container, the first time at once. */
static const int64_t KUBELET_DELAYS[] = {0,           10 * SECOND,  20 * SECOND, 40 * SECOND,
                                         80 * SECOND, 160 * SECOND, 300 * SECOND};

static void read_job(Reading *reading, const Node *map)
{
    const Node *cron = object_spec(reading, map, "batch/", "CronJob");
    const Node *job =
        cron ? node_get(cron, "jobTemplate/spec") : object_spec(reading, map, "batch/", "Job");
    if (!job)
        return;
    const Node *per_index = node_get(job, "backoffLimitPerIndex");
    const Node *count = per_index ? per_index : node_get(job, "backoffLimit");
    const Node *pod = node_get(job, "template/spec");
    const Node *restart = node_get(pod, "restartPolicy");
    if (!count && !restart && !node_is_template(job) &&
        reading_beside(reading, "kustomization.yaml")) {
        entry_remark(entry_begin(reading, job, "%s", ""), RULE_NOTE, NULL,
                     "this is a patch, since a whole Job has a restartPolicy; " BUILD_IT);
        return;
    }
    Entry *entry = entry_begin(reading, count ? count : job, "%s", object_name(map));
    fibretry_policy *rule = &entry->rule;
    rule->base_ns = 10 * SECOND;
    rule->cap_ns = 600 * SECOND;
    rule->retries = 6;
    entry->count = count;
    entry->limit_key = "activeDeadlineSeconds";
    entry_keys(entry, job, RULE_IGNORED,
               "backoffLimit backoffLimitPerIndex activeDeadlineSeconds ...");
    entry_count(entry, count, 0, &rule->retries);
    entry_duration(entry, node_get(job, entry->limit_key), &rule->max_time_ns);

    entry_keys(entry, pod, RULE_IGNORED, "restartPolicy activeDeadlineSeconds ...");
    entry_duration(entry, node_get(pod, entry->limit_key), &rule->timeout_ns);
    if (entry_word(entry, restart, "Never OnFailure") &&
        strcmp(node_text(restart), "OnFailure") == 0) {
        rule->family = FIBRETRY_LIST;
        rule->delays_ns = KUBELET_DELAYS;
        rule->delay_count = COUNT_OF(KUBELET_DELAYS);
        rule->base_ns = 0;
        rule->cap_ns = FIBRETRY_NEVER;
        rule->retries = MAX(rule->retries, 1); /* the controller counts restarts once they begin */
    }
    const Node *misplaced = node_get(pod, "backoffLimit");
    misplaced = misplaced ? misplaced : node_get(job, "template/backoffLimit");
    misplaced = misplaced ? misplaced : node_get(cron, "backoffLimit");
    if (misplaced)
        entry_remark(entry, RULE_IGNORED, misplaced,
                     "backoffLimit has no effect here; put it beside `template`");
    entry_end(entry);
}

const Format JOB_FORMAT = {.name = "kubernetes-job",
                           .marker = "kind\\W?:\\W*(Cron)?Job",
                           .read = read_job,
                           .durations = {"\\d+(\\.0*)?", "30, in whole seconds", SECOND}};
