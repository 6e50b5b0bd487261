/* How much memory the process can still have. */
#include "plan.h"

#include "fib.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define UNKNOWN UINT64_MAX

enum {
    KIB = 1024,
    /* Work this small is shorter than the system calls that would check it. */
    ALWAYS_FITS = 128 * KIB,
    /* Up to here only a resource limit is worth asking about; the rest means reading files. */
    FITS_UNLESS_LIMITED = 16 * KIB * KIB,
    /* Kept back for malloc's padding and for GMP's scratch space on the stack. */
    RESERVE = 512 * KIB,
    LINE_SIZE = 4096,
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t remaining(uint64_t limit, uint64_t used)
{
    return limit == UNKNOWN ? UNKNOWN : limit - least(limit, used);
}

/* The number after `label` on the first line that starts with it, times `unit`. */
static uint64_t read_number(const char *path, const char *label, uint64_t unit, uint64_t otherwise)
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return otherwise;
    uint64_t number = otherwise;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        const char *start = line + strlen(label);
        char *end = NULL;
        const uint64_t value = strtoull(start, &end, 10);
        if (end != start)
            number = value * unit;
        break;
    }
    (void)fclose(file);
    return number;
}

static uint64_t used_by_process(const char *label)
{
    return read_number("/proc/self/status", label, KIB, 0);
}

static uint64_t resource_limit(int resource)
{
    struct rlimit limit;
    if (getrlimit((unsigned)resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UNKNOWN;
    return limit.rlim_cur;
}

static uint64_t physical_memory(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const uint64_t total = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UNKNOWN;
    return read_number("/proc/meminfo", "MemAvailable:", KIB, total);
}

/* Shortens `group` to the root, reading the file `name` at each level. */
static uint64_t lowest_limit(const char *root, const char *hierarchy, char *group, const char *name)
{
    uint64_t limit = UNKNOWN;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[LINE_SIZE];
        const int length = snprintf(path, sizeof path, "%s%s%s/%s", root, hierarchy, group, name);
        if (length > 0 && (size_t)length < sizeof path)
            limit = least(limit, read_number(path, "", 1, UNKNOWN));
    }
    return limit;
}

uint64_t fib_cgroup_limit(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    if (file == NULL)
        return UNKNOWN;
    uint64_t limit = UNKNOWN;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, file) != NULL) {
        char *group = strchr(line, '/');
        if (group == NULL)
            continue;
        if (strncmp(line, "0::", strlen("0::")) == 0)
            limit = least(limit, lowest_limit(root, "", group, "memory.max"));
        else if (strstr(line, ":memory:") != NULL)
            limit = least(limit, lowest_limit(root, "/memory", group, "memory.limit_in_bytes"));
    }
    (void)fclose(file);
    return limit;
}

uint64_t fib_memory_available(void)
{
    const uint64_t cgroup = fib_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    uint64_t bytes = least(physical_memory(), remaining(cgroup, used_by_process("VmRSS:")));
    bytes = least(bytes, remaining(resource_limit(RLIMIT_AS), used_by_process("VmSize:")));
    bytes = least(bytes, remaining(resource_limit(RLIMIT_DATA), used_by_process("VmData:")));
    return remaining(bytes, RESERVE);
}

bool fib_memory_fits(uint64_t bytes)
{
    if (bytes <= ALWAYS_FITS)
        return true;
    if (bytes <= FITS_UNLESS_LIMITED && resource_limit(RLIMIT_AS) == UNKNOWN &&
        resource_limit(RLIMIT_DATA) == UNKNOWN)
        return true;
    return bytes <= SIZE_MAX / 2 && bytes <= fib_memory_available();
}
