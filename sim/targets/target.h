/* Retry clients that a policy can be exported to. */
#ifndef SIM_TARGETS_TARGET_H
#define SIM_TARGETS_TARGET_H

#include "sim/targets/descriptor.h"

#define TARGET_NAMES                                                                               \
    "tenacity (Python), p-retry (JavaScript), cenkalti or cenkalti-v5 (Go), polly (C#),\n  "       \
    "resilience4j (Java), grpc, curl, envoy or istio"

/* Every target, then NULL. */
extern const Target *const TARGETS[];

bool target_choose(const Target **target, const char *name, Error *error);

/* Whether it runs exactly this policy, within the time. If not, appends why; `why` may be NULL. */
bool target_can_run(const Target *target, const Export *export, GString *why);

/* Changes the policy to the closest that it can run. False if even one attempt takes too long. */
bool target_nearest(const Target *target, Export *export);

/* Gives the policy the nearest kind of jitter that the target has. */
void target_adapt_jitter(const Target *target, fibretry_policy *policy);

/* The settings, for a policy that it can run. Cautions are comments in them, or else remarks. */
void target_write(const Target *target, const Export *export, GString *out, GString *remarks);

#endif
