/* How much memory the process can still have. */
#ifndef FIB_NUMBERS_AVAILABLE_H
#define FIB_NUMBERS_AVAILABLE_H

#include <stdbool.h>
#include <stdint.h>

/* Whether fib_memory_available() covers `bytes`. Small requests cost little or nothing to check. */
bool fib_memory_fits(uint64_t bytes);

/*
 * The lowest memory limit of the control groups that `membership` (as /proc/self/cgroup) lists and
 * of their ancestors, under the mount point `root`. UINT64_MAX if there is none.
 */
uint64_t fib_cgroup_limit(const char *membership, const char *root);

#endif
