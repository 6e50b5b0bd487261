#include "tests/support/history.h"

#include "sim/model/random.h"
#include "tests/support/shell.h"

#include "common/sort.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static History parse(const char *text)
{
    History history;
    Error error;
    cr_assert(history_parse(&history, text, strlen(text), &(HistoryOptions){0}, &error), "%s\n%s",
              error.message, text);
    return history;
}

/* Each holds 90 minutes, then 25. */
static const char *const TABLES[] = {
    "sep=|\nname|Duration (min)\na;b,c|90\nd;e,f|25\n",
    "Report\nExported,2025-07-01\n\nname,duration\n,(min)\na,90\nb,25\nTotal,115\n",
    "Duration (h)\r1,5\r0,4166666667\r",
    "duration_s,note\n\"5,400\",a 5\" disk\n1500,\n",
    "x,duration_h\na,\"1,500\"\nb,\"0,4166666667\"\n",
    "2025-01-14 10:35,2025-01-14 09:05\n2025-02-04 00:15,2025-02-03 23:50\n",
    "2025-01-14,09:05,2025-01-14,10:35\n2025-02-03,23:50,2025-02-04,00:15\n",
    ("Opened,Closed,Downtime\n1/18/2026 3:27,1/18/2026 4:57,1:30\n"
     "1/19/2026 6:03,1/19/2026 6:28,0:25\n"),
    ("Opened,Closed,Down time\n1/18/2026 3:27,1/18/2026 4:57,1:30\n"
     "1/19/2026 6:03,1/19/2026 6:28,0:25\n"),
    "Opened,Time to resolve\n1/18/2026 3:27,1:30:00\n1/19/2026 6:03,0:25:00\n",
    "Date,Down time,Up time\n2025-01-14,09:05,10:35\n2025-02-03,23:50,00:15\n",
    "Date,From,To\n2025-01-14,09:05,10:35\n2025-02-03,23:50,00:15\n",
    "start,end\n01/02/2025 09:05,01/02/2025 10:35\n03/04/2025 10:00,03/04/2025 10:25\n",
    "timeToAckMinutes,timeToResolveMinutes\n1,90\n2,25\n",
    "| what | TTR (hh:mm) |\n|---|---|\n| a | 1:30 |\n| b | 0:25 |\n",
    "x,minutes\na,90\nx,minutes\nb,25\n",
    "duration_s,ttr_s\n,5400\n,1500\n0,0\n",
    "service,duration\nAverage,90m\nSubtotal,90m\nx,25m\nMean,57m\nTotal,115m\n",
    "ref,duration,Status\n1,90m,done\n1,90m,done\n2,9h,Under Maintenance\n3,25m,done\n",
    "cause,service,duration\nmaintenance,x,90m\ny,Maintenance,25m\n",
    "start,end\n0,1900000000\n1900000000,1900005400\n1900010000,1900011500\n1900020000,0\n",
    "start,duration\n1969-12-31 19:00,22000d\n2031-03-02 08:00,90m\n2031-03-03 08:00,25m\n",
    "start,end\n1970-01-01 00:00,1970-01-01 01:30\n1970-01-01 02:00,1970-01-01 02:25\n",
    ("start,end\n2031-03-02 08:00,2031-03-02 09:30\n2031-03-03 08:00,2031-03-03 08:25\nSaved by "
     "Jo\n"),
    ("start,start_tz,end,end_tz\n2031-03-02 08:00,UTC,2031-03-02 10:30,CET\n"
     "2031-03-03 08:00,-05:00,2031-03-03 08:25,ET\n"),
    ("zone,start,end\nus-east-1a,2031-03-02 08:00,2031-03-02 09:30\nb,2031-03-03 08:00,2031-03-03 "
     "08:25\n"),
    "1h30m\n25 min\nTotal: 115 min\n",
    "date,status,downtime_min\n2031-03-01,up,0\n2031-03-02,down,90\n2031-03-03,down,25\n",
};

Test(reader, tables_of_many_shapes_give_the_same_outages)
{
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        History history = parse(TABLES[i]);
        cr_assert_eq(history.count, 2, "%s", TABLES[i]);
        cr_assert(history.durations[0] == 1500 && history.durations[1] == 5400, "%s", TABLES[i]);
        cr_assert_eq(history.resolution, 60);
        history_free(&history);
    }
}

Test(reader, what_cannot_be_known_is_refused)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"PK\3\4", "workbook"},
        {"\1\2\3\4", "binary"},
        {"<html>", "HTML"},
        {"a;duration_s\nx;1,200\n", "--decimal"},
        {"duration\n1:30\n", "--unit h (h:mm)"},
        {"1h\n90\n", "--unit"},
        {"duration_s,downtime_s\n100,900\n", "--duration-column"},
        {"start,end,duration_s\n2025-01-14 09:00,2025-01-14 10:00,5\n", "differ in 1 of 1"},
        {"Duration (h),min\n1,0\n0,20\n", "--duration-column 'Duration (h)+min'"},
        {"Downtime,Closed\n0:08,2026-01-18 03:35\n", "--unit h (h:mm)"},
        {"Down time,Closed\n0:08,2026-01-18 03:35\n", "--unit h (h:mm)"},
        {"sky\n04d\n10d\n", "no column is named like a duration"},
        {"2031-03-02 08:00,04d\n2031-03-02 08:05,10d\n2031-03-02 08:10,01d\n", "a history needs"},
        {"a,b\n2025-01-14 09:00,2025-01-14 10:00\n", "name --start-column and --end-column"},
        {"duration_s\n1\n2\n3\nsoon\n", "1 of 4 rows are unreadable"},
        {"url,elapsed\na,40ms\nb,2s\nc,90ms\n", "latencies"},
        {"dur\xe9"
         "e (min),x\n5,a\n",
         "--encoding"},
        {"x,duration_s\na,5\nb,1\xa0"
         "200\n",
         "on line 3 is not UTF-8; name --encoding"},
        {"a,b\n1,2\n", "'a' (1) and 'b' (2)"},
        {"a,duration_s\n\"x,1\ny,2\n\"z\",3\n", "quote opened on line 2"},
        {"a,duration_s\nx,1,5\ny,2,5\n", "more cells than the header"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        History history;
        Error error;
        cr_assert_not(
            history_parse(&history, cases[i][0], strlen(cases[i][0]), &(HistoryOptions){0}, &error),
            "%s", cases[i][0]);
        cr_assert_eq(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

Test(reader, skipped_rows_keep_their_line_numbers)
{
    History history = parse("a,duration_s\r\n\"x\r\ny\",5\r\n\r\nb,\r\nc,0\r\nd,-1\r\ne,soon\r\n"
                            "f,1\rg,1\rh,1\ri,1\rj,1\r");
    cr_assert(history.rows == 10 && history.count == 6 && history.resolution == 1);
    for (size_t reason = SKIP_OPEN; reason <= SKIP_UNREADABLE; reason++)
        cr_assert(history.skipped[reason].count == 1 &&
                  history.skipped[reason].lines[0] == 5 + reason);
    history_free(&history);
}

Test(reader, equal_rows_count_unless_they_share_an_id_of_their_own)
{
    History history = parse("service_id,duration\n7,5m\n7,5m\n");
    cr_assert_eq(history.count, 2);
    history_free(&history);
}

Test(reader, a_row_of_units_is_no_row_of_data)
{
    History history = parse("name,duration\n(text),-\na,5m\n");
    cr_assert(history.rows == 1 && history.count == 1);
    history_free(&history);
}

Test(reader, invalid_bytes_elsewhere_are_not_blamed)
{
    static const char text[] = "who,Downtime\nCaf\xe9,0:08\n";
    History history;
    Error error;
    cr_assert_not(history_parse(&history, text, strlen(text), &(HistoryOptions){0}, &error));
    assert_lacks(error.message, "--encoding");
}

Test(reader, where_brings_maintenance_back)
{
    static const char text[] = "impact,duration\nmaintenance,4h\nminor,5m\nnone,1m\n";
    const HistoryOptions options = {.filters = {"impact!=none"}, .filter_count = 1};
    History history;
    cr_assert(history_parse(&history, text, strlen(text), &options, &(Error){0}));
    cr_assert(history.count == 2 && history.durations[1] == 4 * 3600);
    history_free(&history);
}

Test(reader, text_is_in_the_encoding_that_a_mark_or_the_user_names)
{
    static const char *const cases[][3] = {{"\ufeff", "UTF-16BE"},
                                           {"\ufeff", "UTF-32LE", "latin1"},
                                           {"", "UTF-16LE", "utf-16le"},
                                           {"", "CP1252", "windows-1252"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "x;durée (min)\né;1\u00a0200\n", NULL);
        gsize length = 0;
        g_autofree char *bytes = g_convert(text, -1, cases[i][1], "UTF-8", NULL, &length, NULL);
        History history;
        Error error;
        if (!*cases[i][0]) {
            cr_assert_not(history_parse(&history, bytes, length, &(HistoryOptions){0}, &error));
            assert_contains(error.message, "--encoding");
        }
        cr_assert(history_parse(&history, bytes, length, &(HistoryOptions){.encoding = cases[i][2]},
                                &error),
                  "%s", error.message);
        cr_assert(history.count == 1 && history.durations[0] == 72000);
        history_free(&history);
    }
}

Test(reader, written_durations_come_back)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    static const char *const notes[] = {"", "Caf\xe9", "数据库", "\"a,b;c\n\"\"d\"\"|\""};
    Random random = random_stream(2, STREAM_RECOVERY, 0);
    for (size_t round = 0; round < 24; round++) {
        const char delimiter = ",;\t|"[round % 4];
        double seconds[3000];
        const size_t count = 1 + random_bits(&random) % COUNT_OF(seconds);
        g_autoptr(GString) text = g_string_new("");
        g_string_append_printf(text, "note%cDuration%s", delimiter, ends[round % 3]);
        for (size_t i = 0; i < count; i++) {
            const unsigned s = 1 + (unsigned)(random_bits(&random) % 500000);
            seconds[i] = s;
            g_string_append_printf(text, "%s%c", notes[random_bits(&random) % 4], delimiter);
            g_string_append_printf(text, i % 2 ? "%u:%02u:%02u%s" : "%uh %um %us%s", s / 3600,
                                   s / 60 % 60, s % 60, ends[round % 3]);
        }
        History history = parse(text->str);
        cr_assert(history.count == count && history.rows == count);
        sort_doubles(seconds, count);
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++)
            wrong += history.durations[i] != seconds[i];
        cr_assert_eq(wrong, 0);
        history_free(&history);
    }
}

Test(reader, a_damaged_file_is_read_soundly_or_refused)
{
    Random random = random_stream(3, STREAM_RECOVERY, 0);
    for (size_t round = 0; round < 3000; round++) {
        char *bytes = strdup(TABLES[round % COUNT_OF(TABLES)]);
        cr_assert_not_null(bytes);
        const size_t length = strlen(bytes);
        for (int i = 0; i < 3; i++)
            bytes[random_bits(&random) % length] = "\",;:\n 0-.e\xff"[random_bits(&random) % 12];
        History history;
        Error error;
        if (history_parse(&history, bytes, length, &(HistoryOptions){0}, &error)) {
            size_t skipped = 0;
            for (size_t reason = 0; reason < SKIP_REASONS; reason++)
                skipped += history.skipped[reason].count;
            cr_assert(history.durations[0] > 0 && history.count + skipped == history.rows);
        } else {
            cr_assert_eq(error.kind, ERROR_INPUT);
        }
        history_free(&history);
        free(bytes);
    }
}
