#include "sim/history/cells/cells.h"

#include <string.h>

enum { NAME_BYTES_READ = 512 };

static const struct {
    Role role;
    int rank;
    const char *words;
} CLUES[] = {
    {ROLE_DURATION, RANK_SURE,
     "duration durations downtime downtimes dauer ausfallzeit ausfalldauer durée "
     "duree duración duracion duração durata duur 时长 持续时间"},
    {ROLE_DURATION, RANK_STRONG,
     "ttr mttr elapsed length lasted dur resolve resolution recover recovery "
     "restore repair"},
    {ROLE_DURATION, RANK_FAIR, "outage outages down offline unavailable"},
    {ROLE_START, RANK_SURE,
     "start started starts begin begins began beginning beginn anfang début debut "
     "inicio início inizio 开始 开始时间"},
    {ROLE_START, RANK_STRONG, "from since von down onset occurred failed failure"},
    {ROLE_START, RANK_FAIR, "opened open triggered detected fired raised declared"},
    {ROLE_START, RANK_WEAK, "created create creation reported erstellt"},
    {ROLE_END, RANK_SURE,
     "end ended ends ende finish finished stop stopped fin fim fine 结束 结束时间"},
    {ROLE_END, RANK_STRONG, "to until till bis up recovered recovery restored"},
    {ROLE_END, RANK_FAIR, "resolved resolve resolution fixed cleared behoben"},
    {ROLE_END, RANK_WEAK, "closed close completed mitigated"},
};

static const char DECOYS[] =
    "updated update modified ack acked acknowledge acknowledged acknowledgement tta mtta ttd mttd "
    "respond response detect engage assign assigned due scheduled planned estimate estimated "
    "expected target sla uptime between mtbf id count number percent pct cost users "
    "latency rtt ping lag jitter ttfb interval counter consecutive streak";

static const char *const TOPIC_WORDS[TOPICS] = {
    [TOPIC_ERROR] = "error err exception",
    [TOPIC_TARGET] = "target host hostname url uri monitor service endpoint site website instance "
                     "check server device component label destination domain station sensor",
    [TOPIC_TIME] = "time timestamp datetime date t ts clock epoch utc when at checked logged "
                   "recorded zeit zeitpunkt zeitstempel datum fecha hora heure horodatage 时间",
    [TOPIC_ZONE] = "timezone zone tz zeitzone offset",
    [TOPIC_STATUS] = "status state result outcome health code http statuscode",
    [TOPIC_UP] = "up isup ok success successful succeeded alive online reachable available "
                 "availability healthy passed connected",
    [TOPIC_DOWN] = "down isdown fail failed failure error offline outage problem lost timeout "
                   "unreachable unavailable exit return not downtime ttr mttr",
    [TOPIC_DETAIL] = "message msg reason output description desc detail details note notes comment "
                     "info count latency rtt ms weekday previous prev expected cause text summary",
    [TOPIC_KIND] = "type kind category",
    [TOPIC_SEVERITY] = "severity priority level impact urgency",
};

/* Turns "starttime" into "start", and "timefrom" into "from". */
static Word without_affix(Word word)
{
    static GRegex *affix;
    if (!affix)
        affix = g_regex_new("^(datetime|timestamp|time|date)(?=.)|(?<=.)(?:(?1)|zeit|datum|at)$",
                            G_REGEX_RAW, 0, NULL);
    g_autofree char *stem = g_regex_replace_literal(affix, word.text, -1, 0, "", 0, NULL);
    g_strlcpy(word.text, stem, sizeof word.text);
    return word;
}

static void weigh_word(Meaning *meaning, const Word *word)
{
    const Word stem = without_affix(*word);
    meaning->is_decoy |= word_in(word, DECOYS) || word_in(&stem, DECOYS);
    for (size_t i = 0; i < COUNT_OF(CLUES); i++)
        if (CLUES[i].rank > meaning->rank[CLUES[i].role] &&
            (word_in(word, CLUES[i].words) || word_in(&stem, CLUES[i].words)))
            meaning->rank[CLUES[i].role] = CLUES[i].rank;

    meaning->mentions[TOPIC_TIME] |= strlen(stem.text) < strlen(word->text);
    for (Topic topic = TOPIC_ERROR; topic < TOPICS; topic++) {
        if (word_in(word, TOPIC_WORDS[topic])) {
            meaning->mentions[topic] = true;
            meaning->topic = MAX(meaning->topic, topic);
        }
    }

    /* The first unit of hh:mm or mm:ss is the one that counts. */
    if (meaning->unit == 0)
        meaning->unit = unit_of_word(word_in(word, "hh mm") ? &(Word){{word->text[0]}} : word);
}

/* The next word, which also ends where a capital follows a small letter. */
static Word next_word(Cursor *cursor)
{
    const char *start = cursor->at;
    Word word = cursor_word(cursor);
    for (size_t i = 1; i < sizeof word.text && start + i < cursor->at; i++) {
        if (g_ascii_islower(start[i - 1]) && g_ascii_isupper(start[i])) {
            word.text[i] = '\0';
            cursor->at = start + i;
        }
    }
    if (!word.text[0] && !cursor_skip_spaces(cursor))
        cursor->at++;
    return word;
}

Meaning name_meaning(const char *name)
{
    Meaning meaning = {0};
    size_t words = 0;
    bool is_about_record = true;
    for (Cursor cursor = {name}; *cursor.at && cursor.at - name < NAME_BYTES_READ;) {
        const Word word = next_word(&cursor);
        if (!word.text[0])
            continue;
        words += !word_in(&word, "time in total");
        weigh_word(&meaning, &word);
        const bool is_id = word_in(&word, "id uuid guid key ref number no");
        meaning.is_id |= is_id;
        is_about_record &=
            is_id || word_in(&word, "incident issue ticket alert event outage problem record");
    }
    meaning.is_id &= is_about_record;
    /* "Minutes" alone is a duration, where "Hour" and "Day" are more likely parts of a date. */
    if (meaning.rank[ROLE_DURATION] == 0 && meaning.unit > 0 && words == 1 &&
        !cell_in(name, "day hour minute week tag jour día hora heure stunde"))
        meaning.rank[ROLE_DURATION] = RANK_WEAK;
    if (cell_in(name, "name friendly_name display_name")) /* and not a thread's or a user's */
        meaning.topic = TOPIC_TARGET;
    if (meaning.is_decoy)
        memset(meaning.rank, 0, sizeof meaning.rank);
    return meaning;
}
