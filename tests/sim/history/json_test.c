#include "tests/support/history.h"

#include "common/sort.h"
#include "sim/model/random.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* The cases have ' for ", to be legible. */
static bool parse(History *history, const char *text, const char *records, Error *error)
{
    char *json = strdup(text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    const bool ok =
        history_parse(history, json, strlen(json), &(HistoryOptions){.records = records}, error);
    free(json);
    return ok;
}

#define T1 "'2025-01-14T09:05:00Z'"
#define T2 "'2025-01-14T10:35:00Z'"
#define T3 "'2025-02-03T23:50:00Z'"
#define T4 "'2025-02-04T00:15:00Z'"
#define OLD "'2019-01-01T00:00:00Z'"
#define LONG "{'start':" T1 ",'end':" T2 "}"
#define SHORT "{'end':" T4 ",'start':" T3 "}"
#define BOTH "[" LONG "," SHORT "]"

/* Each holds 90 minutes and 25, and some need --records. */
static const char *const DOCUMENTS[][2] = {
    {BOTH},
    {"```json\n// saved on Monday\n[" LONG ", # the long one\n" SHORT "]\n```\n"},
    {"\xef\xbb\xbf\r\n" LONG "\r\n\r\n" SHORT},
    {"{'outages':[" LONG "]}\n{'outages':[" SHORT "]}"},
    {"[" LONG "]\n[" SHORT "]"},
    {"{'from':" OLD ",'to':" T4 ",'tags':['a'],'data':{'items':" BOTH "}}"},
    {"[{'from':" OLD ",'to':" T4 ",'outages':" BOTH "}]", "outages"},
    {"{'components':[{'created_at':" OLD "}],'errors':[],'incidents':" BOTH "}"},
    {"{'data':{'edges':[{'node':" LONG "},{'node':" SHORT "}]}}"},
    {"[{'created_at':" T1 ",'resolved_at':" T2 ",'service':{'start_date':" OLD "}},"
     "{'created_at':" T3 ",'resolved_at':" T4 ",'service':{'created_at':" OLD "}}]"},
    {"[{'created_at':" OLD ",'impact':" LONG "},{'created_at':" OLD ",'impact':" SHORT "}]"},
    {"{'data':[{'id':'1','attributes':{'started_at':" T1 ",'resolved_at':" T2 "}},{'id':'2',"
     "'attributes':{'started_at':" T3 ",'resolved_at':" T4 "}}],"
     "'included':[{'attributes':{'created_at':" OLD "}}]}"},
    {"{'stat':'ok','monitors':[{'id':1,'logs':[{'type':2,'datetime':1736850900,'duration':9000},"
     "{'type':1,'datetime':1736845500,'duration':5400}]},"
     "{'id':2,'logs':[{'type':1,'datetime':1738626600,'duration':1500}]}]}"},
    {"[{'id':99999999999999999999,'start':1736845500000,'end':1.7368509e12},"
     "{'note':'\\u0000','start':1738626600.25,'end':1738628100.25}]"},
    {"{'monitors':[{'name':'a','checks':[{'time':" T1 ",'up':false},{'time':" T2 ",'up':true}]},"
     "{'name':'a','checks':[{'time':" T1 ",'up':true},{'time':" T3 ",'up':false},{'time':" T4
     ",'up':true}]}]}"},
    {"[{'metric':{'__name__':'up','instance':'a','job':'x'},'values':[[1736845500.5,'0'],["
     "1736850900.5,'1']]},"
     "{'metric':{'__name__':'up','instance':'a','job':'y'},'values':[[1736845560,'0'],[1736847060,'"
     "1']]}]"},
    {"[{'note':'\\ud83d\\ude00 \\\\ud83d \\ud83d','start':" T1 ",'end':" T2
     "},{'note':'\\uDE00\xe9','start':" T3 ",'end':" T4 "}]"},
    {"{'durations_min':[90,25.0,null,NaN]}"},
    {"{'start':[" T1 "," T3 "],'end':[" T2 "," T4 "]}"},
    {"{'start':{'0':" T1 ",'1':" T3 "},'end':{'0':" T2 ",'1':" T4 "}}"},
    {"{'eu':[" LONG "],'us':" BOTH "}", "US"},
    {"{'eu':{'list':[]},'us':{'list':" BOTH "}}", ".us.list"},
    {"[{'start':" OLD ",'end':" T4 ",'parts':" BOTH "}]", "parts"},
};

Test(json, documents_of_many_shapes_give_the_same_outages)
{
    for (size_t i = 0; i < COUNT_OF(DOCUMENTS); i++) {
        History history;
        Error error;
        const bool ok = parse(&history, DOCUMENTS[i][0], DOCUMENTS[i][1], &error);
        cr_expect(ok && history.count == 2 && history.durations[0] == 1500 &&
                      history.durations[1] == 5400,
                  "%s\n%s", DOCUMENTS[i][0], error.message);
        history_free(&history);
    }
}

Test(json, one_incident_is_not_taken_for_its_updates)
{
    History history;
    Error error;
    cr_assert(parse(&history,
                    "{'incident':{'created_at':" T1 ",'resolved_at':" T2 ",'incident_updates':["
                    "{'created_at':" T1 ",'display_at':" T4 "}]}}",
                    NULL, &error),
              "%s", error.message);
    cr_assert(history.count == 1 && history.durations[0] == 5400);
    history_free(&history);
}

#define SERIES(labels, samples) "{'data':{'result':[{'metric':{" labels "}," samples "}]}}"

Test(json, what_is_unclear_or_broken_is_refused)
{
    static const char *const cases[][3] = {
        {"{'eu':" BOTH ",'us':" BOTH "}", "--records 'eu' or 'us'"},
        {"{'incidents':[],'scheduled_maintenances':" BOTH "}", "--records"},
        {"{'scheduled_maintenances':" BOTH "}", "--records"},
        {"[{'from':" OLD ",'to':" T4 ",'outages':" BOTH "}]", "or 'outages'"},
        {"{'start':" OLD ",'end':" T4 ",'parts':" BOTH "}", "'.' or 'parts'"},
        {"{'eu':" BOTH "}", "is no array; name --records '.' or 'eu'", "us"},
        {"{'eu':{'list':[]},'us':{'list':[]}}", "'eu.list' or 'us.list'", "list"},
        {"{'start':" OLD ",'end':" T4 ",'incidents':[]}", "no records under 'incidents'"},
        {"[]", "no records"},
        {"[['start','end'],[" T1 "," T2 "]]", "no records have fields"},
        {"{'a1':" LONG ",'a2':" LONG "}", "no column is named like"},
        {"{'from':" OLD ",'to':" T4 ",'checks':[{'time':" T1 ",'up':true}]}", "'.' or 'checks'"},
        {"{'status':'error','errorType':'timeout','error':'query timed out'}", "'query timed out'"},
        {"[{'occurred_at':" T1 ",'created_at':" T2 "}]", "'created_at' (2025"},
        {"[{'duration':0},{'duration':5}]", "'5' on record 2"},
        {"{'duration':0}\n\n{'duration':5}", "'5' on line 3"},
        {"{'downtime_minutes':115,'each':[90,25]}", "'.' or 'each'"},
        {"{'data':{'resultType':'scalar','result':[1736845500,'1']}}", "query_range"},
        {"[{'service':{'created_at':" OLD "},'resolved_at':" T2 "}]", "'service.created_at'"},
        {"[\n {'é':1,}]", "line 2, column 9"},
        {"{'a':1}\n{'a':2} {'a' 3}", "line 2, column 14"},
        {"[" LONG ",\n" SHORT, "line 2"},
        {BOTH "\nsaved", "line 2"},
        {SERIES("'__name__':'probe_duration_seconds'", "'values':[[1736845500,'1']]"),
         "'probe_duration_seconds'"},
        {SERIES("", "'values':[[1736845500,'1']]"), "query up or probe_success"},
        {SERIES("'__name__':'up'", "'value':[1736845500,'1']"), "query_range"},
        {SERIES("'__name__':'up'", "'values':[[1736845500,'0.5']]"), "sample 1"},
        {SERIES("'__name__':'errors'", "'values':[[1736845500,'1']]"), "no array", "values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        History history;
        Error error;
        cr_expect_not(parse(&history, cases[i][0], cases[i][2], &error), "%s", cases[i][0]);
        cr_expect(error.kind == ERROR_INPUT && strstr(error.message, cases[i][1]), "%s\n%s",
                  cases[i][0], error.message);
    }
}

Test(json, limits_are_refused_before_parsing, .init = scratch_enter, .fini = scratch_leave)
{
    static const char *const cases[][2] = {
        {"(echo '[{'; head -c 64M <(yes)) > f", "64 MiB"},
        {"head -n 101 <(yes [) > f", "line 101, column 1 is over the limit of 100 levels"},
        {"(echo -n '[\"'; head -c 1048577 /dev/zero | tr '\\0' x; echo '\"]') > f", "1 MiB"},
        {"(echo -n [; head -n 4000000 <(yes [],); echo []]) > f", "4,000,000 arrays and objects"},
        {"(echo -n [; head -n 10000000 <(yes 1,); echo 1]) > f", "10,000,000 values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_ok("%s", cases[i][0]);
        assert_refused("ulimit -t 2; fibsim history --csv f", 2, cases[i][1]);
    }
}

Test(json, a_status_page_goes_to_advise_unedited, .init = scratch_enter, .fini = scratch_leave)
{
    const Outcome outcome =
        shell("fibsim advise --csv --history \"$SOURCE\"/tests/sim/history/forms/statuspage.json");
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    assert_contains(outcome.out, "recommended,");
    assert_contains(outcome.err, "'started_at' to 'resolved_at' under 'incidents'");
    assert_contains(outcome.err, "1 still open (record 1), 1 of zero length (record 4)");
}

Test(json, written_outages_come_back)
{
    static const char *const frames[][3] = {
        {"[", ",", "]"}, {"", "\n", "\n"}, {"{'page':{},'list':[\r\n", ",\r\n", "]}"}};
    static const char *const extras[] = {"", "'note':'a\\'}],\\n数',",
                                         "'owner':{'created':" OLD "},",
                                         "'updates':[{'start':" OLD ",'end':" T1 "}],"};
    Random random = random_stream(6, STREAM_RECOVERY, 0);
    for (size_t round = 0; round < 12; round++) {
        const char *const *frame = frames[round % 3];
        double seconds[1500];
        const size_t count = 1 + random_bits(&random) % COUNT_OF(seconds);
        g_autoptr(GString) text = g_string_new("");
        for (size_t i = 0; i < count; i++) {
            const unsigned start = 1700000000 + (unsigned)(random_bits(&random) % 9000000);
            const unsigned length = 1 + (unsigned)(random_bits(&random) % 500000);
            seconds[i] = length;
            g_string_append_printf(text, "%s{%s", frame[i > 0], extras[random_bits(&random) % 4]);
            if (random_bits(&random) % 2)
                g_string_append_printf(text, "'begin':%u,'end':'%u'}", start, start + length);
            else
                g_string_append_printf(text, "'end':%u000,'begin':%u.0}", start + length, start);
        }
        g_string_append(text, frame[2]);
        History history;
        Error error;
        cr_assert(parse(&history, text->str, NULL, &error), "%s", error.message);
        cr_assert(history.count == count && history.rows == count);
        sort_doubles(seconds, count);
        cr_assert_arr_eq(history.durations, seconds, count * sizeof *seconds);
        history_free(&history);
    }
}

Test(json, lines_are_read_alike_across_batches)
{
    static const size_t counts[] = {1000, 1001, 1002, 2001};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        const size_t count = counts[i / 2];
        const bool is_paged = i % 2;
        g_autoptr(GString) text = g_string_new("");
        for (size_t line = 1; line <= count; line++)
            g_string_append_printf(text, "%s{'duration_s':%zu}%s\n", is_paged ? "{'items':[" : "",
                                   line % count, is_paged ? "]}" : "");
        History history;
        Error error;
        cr_assert(parse(&history, text->str, NULL, &error), "%s", error.message);
        cr_assert_eq(history.count, count - 1);
        cr_assert_eq(history.durations[count - 2], (double)count - 1);
        cr_assert_eq(history.skipped[SKIP_ZERO].lines[0], count);
        cr_assert_str_eq(history.numbered, is_paged ? "record" : "line");
        history_free(&history);
    }
}

Test(json, a_damaged_document_is_read_soundly_or_refused)
{
    Random random = random_stream(7, STREAM_RECOVERY, 0);
    for (size_t round = 0; round < 2000; round++) {
        const char *const *document = DOCUMENTS[round % COUNT_OF(DOCUMENTS)];
        char *text = strdup(document[0]);
        text[random_bits(&random) % strlen(text)] = "'{}[],:\\0e\n\xff"[random_bits(&random) % 12];
        History history;
        Error error;
        if (parse(&history, text, document[1], &error))
            cr_assert(history.durations[0] > 0 && history.count <= history.rows, "%s", text);
        else
            cr_assert_eq(error.kind, ERROR_INPUT, "%s", text);
        history_free(&history);
        free(text);
    }
}
