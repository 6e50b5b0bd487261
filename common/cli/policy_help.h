#ifndef COMMON_CLI_POLICY_HELP_H
#define COMMON_CLI_POLICY_HELP_H

/* The grammar, for --help. A budget and a breaker need many calls. */
#define POLICY_HELP_FOR_ONE_CALL                                                                   \
    "Policies are NAME[:key=value,...]:\n"                                                         \
    "  fixed, linear    base=1s\n"                                                                 \
    "  exponential      base=1s, factor=2\n"                                                       \
    "  fibonacci        base=1s, start=1\n"                                                        \
    "  list             delays=1s/5s/30s; the last one repeats\n"                                  \
    "  any of them      cap=1m, retries=10, deadline=5m, timeout=2s (an attempt),\n"               \
    "                   max-time=30s (the whole call); each may be none;\n"                        \
    "                   jitter=none|full|equal|once|decorrelated|20%, overshoot=no|yes\n"          \
    "  a preset         grpc, kubelet:cap=10m; 'fibsim presets' lists them\n"

#define POLICY_HELP                                                                                \
    POLICY_HELP_FOR_ONE_CALL                                                                       \
    "  under traffic    budget=10%|grpc|aws|aws-2026, burst=10, token-ratio=0.1,\n"                \
    "                   breaker=50%, breaker-window=100, breaker-open=5s\n"

#endif
