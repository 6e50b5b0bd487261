#include "sim/history/zones.h"

#include "common/array.h"
#include "common/macros.h"

#include "sim/history/convention.h"
#include <glib.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = 48, MOST_FILE_BYTES = 1 << 14, DAYS_PER_YEAR = 365, ANSWERS_KEPT = 1024 };

struct Zone {
    char name[NAME_BYTES]; /* in lower case */
    ZoneRules rules;
    uint64_t sieve; /* a bit for each of its abbreviations, to pass over most zones quickly */
};

static struct {
    Zone *zones; /* by name */
    size_t count, capacity;
    bool is_loaded;
} database;

static uint64_t scramble(uint64_t value)
{
    return value * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t sieve_bit(Abbreviation abbreviation)
{
    return abbreviation ? UINT64_C(1) << (scramble(abbreviation) >> 58) : 0;
}

static bool set_name(Zone *zone, Span name)
{
    if (name.length >= NAME_BYTES)
        return false;
    for (size_t i = 0; i < name.length; i++)
        zone->name[i] = ascii_lower(name.start[i]);
    zone->name[name.length] = '\0';
    return true;
}

/* False only if memory ran out. */
static bool add_zone(const char *name, Span file)
{
    Zone *zones =
        array_reserve(database.zones, &database.capacity, database.count + 1, sizeof *zones);
    if (!zones)
        return false;
    database.zones = zones;
    Zone *zone = &zones[database.count];
    if (!set_name(zone, span_of(name)))
        return true;
    if (!tzif_parse(&zone->rules, file))
        return errno != ENOMEM;
    zone->sieve = sieve_bit(zone->rules.seasons[0].period.abbreviation) |
                  sieve_bit(zone->rules.seasons[1].period.abbreviation);
    for (size_t i = 0; i < zone->rules.count; i++)
        zone->sieve |= sieve_bit(zone->rules.periods[i].abbreviation);
    database.count++;
    return true;
}

static bool add_file(int file, const char *name)
{
    char bytes[MOST_FILE_BYTES];
    const ssize_t got = read(file, bytes, sizeof bytes);
    close(file);
    return got <= 0 || add_zone(name, (Span){bytes, (size_t)got});
}

/* Adds a file, or all that a folder holds. The longest name bounds the depth. */
static bool add_entry(int parent, const char *entry, const char *name) // NOLINT(misc-no-recursion)
{
    const int file = openat(parent, entry, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return true;
    DIR *folder = fdopendir(file);
    if (!folder) {
        const bool has_memory = errno != ENOMEM;
        return add_file(file, name) && has_memory;
    }
    bool ok = true;
    for (const struct dirent *child = NULL; ok && (child = readdir(folder));) {
        char path[NAME_BYTES];
        const int length =
            snprintf(path, sizeof path, "%s%s%s", name, *name ? "/" : "", child->d_name);
        /* Zones have capitals, unlike "localtime" and the copies in "posix" and "right". */
        if (length < NAME_BYTES && child->d_name[0] >= 'A' && child->d_name[0] <= 'Z')
            ok = add_entry(file, child->d_name, path);
    }
    closedir(folder);
    return ok;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const Zone *)left)->name, ((const Zone *)right)->name);
}

static void load(void)
{
    database.is_loaded = true;
    const char *folder = getenv("TZDIR");
    /* With zones missing, rows would be misread. A failed Text stops all output instead. */
    if (!add_entry(AT_FDCWD, folder && *folder ? folder : "/usr/share/zoneinfo", ""))
        g_error("out of memory");
    if (database.count > 0)
        qsort(database.zones, database.count, sizeof *database.zones, by_name);
}

static size_t zone_count(void)
{
    if (!database.is_loaded)
        load();
    return database.count;
}

const Zone *zone_find(Span name)
{
    Zone key;
    if (!set_name(&key, name) || zone_count() == 0)
        return NULL;
    return bsearch(&key, database.zones, database.count, sizeof key, by_name);
}

int64_t zone_offset(const Zone *zone, int64_t wall, bool is_second)
{
    Period period = tzif_period_at(&zone->rules, wall - SECONDS_PER_DAY);
    while (period.until < wall + SECONDS_PER_DAY) {
        const Period next = tzif_period_at(&zone->rules, period.until);
        const bool is_over = wall - period.offset >= period.until;
        if (wall - next.offset < period.until || !(is_over || is_second))
            break;
        period = next;
    }
    return period.offset;
}

/* Whether the zone uses it in that year or one beside it. No abbreviation stands for UTC. */
static bool uses(const Zone *zone, Abbreviation abbreviation, int64_t year, int64_t *offset)
{
    const int64_t length = (int64_t)DAYS_PER_YEAR * SECONDS_PER_DAY;
    Period period = {.until = (year - 1) * length};
    while (period.abbreviation != abbreviation && period.until < (year + 2) * length)
        period = tzif_period_at(&zone->rules, period.until);
    *offset = period.offset;
    return period.abbreviation == abbreviation;
}

typedef struct {
    Abbreviation from, to;
    int64_t year, shift;
    bool is_known;
} Answer;

static Answer ask_every_zone(Abbreviation from, Abbreviation to, int64_t year)
{
    Answer answer = {.from = from, .to = to, .year = year};
    const uint64_t bits = sieve_bit(from) | sieve_bit(to);
    for (size_t i = 0, count = zone_count(); i < count; i++) {
        const Zone *zone = &database.zones[i];
        int64_t before = 0;
        int64_t after = 0;
        if ((zone->sieve & bits) != bits || !uses(zone, from, year, &before) ||
            !uses(zone, to, year, &after))
            continue;
        if (answer.is_known && answer.shift != after - before)
            return (Answer){.from = from, .to = to, .year = year};
        answer.is_known = true;
        answer.shift = after - before;
    }
    return answer;
}

bool zones_shift(Abbreviation from, Abbreviation to, int64_t day, int64_t *shift)
{
    static Answer answers[ANSWERS_KEPT];
    const int64_t year = day / DAYS_PER_YEAR;
    const uint64_t pair = scramble(scramble(from) + to) >> 32;
    Answer *answer = &answers[(pair + (uint64_t)year) % ANSWERS_KEPT];
    if (answer->from != from || answer->to != to || answer->year != year)
        *answer = ask_every_zone(from, to, year);
    if (answer->is_known)
        *shift = answer->shift;
    return answer->is_known;
}

bool zones_offset_of(Abbreviation abbreviation, int64_t day, int64_t *offset)
{
    return zones_shift(0, abbreviation, day, offset);
}
