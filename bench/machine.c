#include "bench/results.h"
#include "common/parallel.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#ifndef BUILD_FLAGS /* the Makefile gives them to the compiler, but not to the linter */
#define BUILD_FLAGS "unknown"
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static void add(Table *table, const char *property, const char *value)
{
    table_text(table, property);
    table_text(table, value);
}

/* The value is the rest of the line after `label`, in a file of the kernel's. */
static void add_from_file(Table *table, const char *property, const char *path, const char *label)
{
    g_autofree char *contents = NULL;
    const char *found =
        g_file_get_contents(path, &contents, NULL, NULL) ? strstr(contents, label) : NULL;
    const char *value = found ? found + strlen(label) : "unknown";
    value += strspn(value, " \t:");
    table_text(table, property);
    table_format(table, "%.*s", (int)strcspn(value, "\n"), value);
}

Table machine_record(void)
{
    Table table = table_make("property,value");
    add_from_file(&table, "cpu", "/proc/cpuinfo", "model name");
    table_text(&table, "cores");
    table_integer(&table, parallel_cores());
    add_from_file(&table, "governor", "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "");
    double load = NAN;
    getloadavg(&load, 1);
    add(&table, "load", show_number(load).text);
    struct utsname system;
    uname(&system);
    table_text(&table, "system");
    table_format(&table, "%s %s", system.sysname, system.machine);
    add(&table, "compiler", COMPILER);
    add(&table, "flags", BUILD_FLAGS);
    add(&table, "gmp", gmp_version);
    add(&table, "fibbench", PROJECT_VERSION);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    add(&table, "date", date);
    return table;
}
