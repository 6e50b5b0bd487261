#include "tests/support/history.h"

#include "common/sort.h"
#include "sim/model/random.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    const char *text; /* @N stands for the time N minutes past eight */
    HistoryOptions options;
    const char *refusal;
} Case;

static bool parse(History *history, const Case *sample, Error *error)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *at = sample->text; *at; at++) {
        if (*at == '@')
            g_string_append_printf(text, "2031-03-02 08:0%c:00", *++at);
        else
            g_string_append_len(text, at, 1);
    }
    const bool ok = history_parse(history, text->str, text->len, &sample->options, error);
    return ok;
}

/* Each holds an outage of one minute and one of three. */
static const Case READABLE[] = {
    {.text = "target,timestamp,up\na,1900000000.5,0\na,1900000060.5,1\nb,1900000000,0\n"
             "b,1900000180,1\n"},
    {.text = "1900000000,1\n1900000060,0\n1900000120,1\n1900000180,0\n1900000360,1\n"},
    {.text = "time,code,ms\n@0,503,200\n@1,200,404\n@2,000,200\n@3,,\n@5,301,204\n"},
    {.text = "timestamp,success,duration\n@0,false,10s\n@1,true,41ms\n@2,false,10s\n@5,true,9ms\n"},
    {.text = "time,host,service,state,output\n@0,a,web,CRITICAL,x\n@0,a,ssh,CRITICAL,x\n"
             "@1,a,web,OK,y\n@3,a,ssh,OK,y\n"},
    {.text = "id,monitor_id,status,msg,time,ping,duration\n1,7,0,no,@0,,60\n2,8,0,no,@0,,60\n"
             "3,7,1,OK,@1,9,60\n4,8,1,OK,@3,9,60\n"},
    {.text = "Event,Date-Time\nUp,@9\nPaused,@7\nDown,@6\nUp,@5\nDown,@2\nUp,@1\nDown,@0\n"},
    {.text = "time,local,state\n@0Z,@0,down\n@1Z,@1,up\n@2Z,@2,down\n@5Z,@5,up\n"},
    {.text = "time,status\n13/03/2031 08:00,down\n13/03/2031 08:01,up\n13/03/2031 08:02,down\n"
             "13/03/2031 08:05,up\n"},
    {.text = "time,exit\n@0,7\n@1,0\n@2,28\n@5,0\n", .options = {.ups = {"0"}, .up_count = 1}},
    {.text = "@0,weg\n@1,da\n@2,weg\n@5,lahm\n", .options = {.ups = {"da", "lahm"}, .up_count = 2}},
    {.text = "t,a,b\n@0,up,down\n@1,up,up\n@2,up,down\n@5,up,up\n",
     .options = {.status_column = "b"}},
    {.text = "t,pop,state\n@0,x,down\n@1,y,up\n@2,y,down\n@5,x,up\n",
     .options = {.target_column = "none"}},
    {.text = "hours,minutes,seconds\n0,1,0\n,2,60\n,,\n",
     .options = {.duration_column = "hours+minutes+seconds"}},
    {.text = "@0 API is DOWN\n@0 WEB is DOWN\n@1 API is UP\n@3 WEB is UP\n"},
    {.text = "time state\n[@0 PM] - failed\n[@1 PM] - ok\n[@2 PM] - failed\n[@5 PM] - ok\n"},
    {.text = "@0: Request timed out.\n@1: Reply from 192.0.2.7: bytes=32 time=9ms TTL=57\n"
             "@2: Reply from 192.0.2.1: Destination host unreachable.\n"
             "@5: Reply from 192.0.2.7: bytes=32 time=9ms TTL=57\n"},
    {.text = "Checks of the shop\n@0,Failed.\n@1,OK.\n@2,Failed.\n@5,OK.\n"},
    {.text = "start,end,result\n@0,@0.9,failed\n@1,@1.2,ok\n@2,@2.9,failed\n@5,@5.1,ok\n"},
    {.text = "status,timefrom,timeto\ndown,@0,@1\nup,@1,@2\ndown,@2,@5\nup,@5,@9\n"},
    {.text = "[1900000000.5] down\n[1900000060.5] up\n[1900000120] down\n[1900000300] up\n"},
    {.text = "time,status,downtime_s\n@0,down,0\n@1,up,0\n@2,down,0\n@3,down,60\n@4,down,120\n@5,"
             "up,0\n"},
    {.text = "timeStamp,elapsed,label,threadName,success\n@0,40,a,T 1,false\n@1,40,a,T 2,true\n"
             "@2,40,a,T 2,false\n@5,40,a,T 1,true\n"},
    {.text = "47912.5,down\n47912.500694,up\n47912.501389,down\n47912.503472,up\n",
     .options = {.time_column = "1"}},
    {.text = "time,host,status,downtime\n@0,a,down,1\n@0,b,down,1\n@1,a,up,0\n@1,b,down,2\n@2,b,"
             "down,3\n@3,b,up,0\n"},
    {.text = "time,status,duration\n@0,0,0\n@1,1,0\n@2,0,0\n@5,1,0\n@6,1,60\n"},
    {.text = "time,error\n@0,timeout\n@1,\n@2,refused\n@5,null\n"},
    {.text = "@0 DOWN timeout\n@1 UP fine\n@2 DOWN timeout\n@5 UP fine\n"},
    {.text = "[@0] HOST ALERT: a;DOWN;SOFT;1;x\n[@0] SERVICE ALERT: a;web;CRITICAL;HARD;1;x\n"
             "[@1] SERVICE ALERT: a;web;WARNING;HARD;1;x\n[@2] Auto-save\n[@3] HOST ALERT: "
             "a;UP;HARD;1;x\n"},
    /* The first packet is lost, the third is only slow, and the next three are lost. */
    {.text = "[@1] no answer yet for icmp_seq=1\n[@1] 64 bytes from a: icmp_seq=2 ttl=9\n"
             "[@3] no answer yet for icmp_seq=3\n[@3.5] 64 bytes from a: icmp_seq=3 ttl=9\n"
             "[@4] no answer yet for icmp_seq=4\n[@5] no answer yet for icmp_seq=5\n"
             "[@6] no answer yet for icmp_seq=6\n[@6] 64 bytes from a: icmp_seq=7 ttl=9\n"
             "[@7] From b icmp_seq=5 Destination Host Unreachable\n"},
    {.text = "lost \"a\" @0\nback @1\nnoise\nlost \"b @2\nback @5\n",
     .options = {.pattern = "(?<state>lost|back) .*?(?<time>\\d.*)",
                 .ups = {"back"},
                 .up_count = 1}},
    {.text = "start_ms,end_ms\n0,60000\n100000000,100180000\n"},
    {.text = "Severity,Duration\nHigh,1m\nAverage,3m\n"},
    {.text = "service,duration\nx,1m\ny,3m\nAverage,2m\nTotal,4m\n"},
    {.text = "Time,Status,Duration\n@0,OK,1m\n@1,OK,3m\n"},
    {.text = "start,paged,duration\n@0,true,1m\n@1,false,3m\n"},
    {.text = "2031-03-02,0:03:00\n2031-03-03,0:01:00\n"},
};

Test(probes, logs_of_many_shapes_give_the_same_outages)
{
    for (const Case *sample = READABLE; sample < READABLE + COUNT_OF(READABLE); sample++) {
        History history;
        Error error;
        const bool ok = parse(&history, sample, &error);
        cr_expect(ok && history.count == 2 && history.durations[0] == 60 &&
                      history.durations[1] == 180,
                  "%s%s", sample->text, error.message);
        history_free(&history);
    }
}

static const Case DOUBTFUL[] = {
    {.text = "time,status\n@0,up\n@1,down\n", .refusal = "no outage ends"},
    {.text = "time,status\n@0,up\n@1,up\n", .refusal = "no row is an outage"},
    {.text = "time,status\n@0,down\n@1,slow\n@2,up\n", .refusal = "'slow' on line 3"},
    {.text = "time,is_down\n@0,1\n@1,0\n@2,1\n", .refusal = "may be the good state"},
    {.text = "time,down\n@0,1\n@1,0\n@2,1\n", .refusal = "may be the good state"},
    {.text = "time,state\n@0,0\n@1,0\n@2,1\n@3,0\n", .refusal = "may be the good state"},
    {.text = "time,a,b\n@0,up,down\n@1,up,up\n", .refusal = "--status-column"},
    {.text = "t,pop,state\n@0,x,down\n@1,y,down\n@2,x,up\n", .refusal = "--target-column"},
    {.text = "@0,17,down\n@0,18,up\n@1,17,up\n@1,18,up\n", .refusal = "--target-column"},
    {.text = "08:00:00,down\n08:01:00,up\n", .refusal = "no dates"},
    {.text = "@0 icmp_seq=1 ttl=57\n@5 icmp_seq=6 ttl=57\n", .refusal = "ping -D -O"},
    {.text = "@0,12.5\n@1,13.1\n@2,14\n", .refusal = "(12.5); a history needs"},
    {.text = "time,rain\n@0,1\n@1,0\n@2,1\n", .refusal = "'rain' (1)"},
    {.text = "@0,a,12ms\n@1,a,15ms\n", .refusal = "latencies"},
    {.text = "t,pop,state\n@0,x,up\n@1,y,down\n@2,x,up\n@3,y,down\n",
     .refusal = "'pop' (x) may tell"},
    {.text = "t,rig,state\n@0,7,up\n@1,8,down\n@2,7,up\n@3,8,down\n",
     .refusal = "'rig' (7) may tell"},
    {.text = "@0 api UP\n@1 web DOWN\n@2 api UP\n@3 web DOWN\n", .refusal = "--target-column"},
    {.text = "@0,up,a.example\n@1,down,b.example\n@2,up,a.example\n", .refusal = "no outage ends"},
    {.text = "t,host,state\n@0,b\xfcro,down\n@1,b\xe4ro,up\n", .refusal = "--encoding"},
    {.text = "t,url,pop,up\n@0,a,x,1\n@1,a,y,0\n@2,a,x,1\n@3,a,y,0\n", .refusal = "'pop' (x)"},
    {.text = "@0Z,@0+01\n@1Z,@1+01\n@2Z,@2+01\n", .refusal = "a history needs"},
    {.text = "seen,state\n@0,down\n@1,up\n", .refusal = "--time-column"},
    {.text = "@0 down\n", .options.pattern = "(", .refusal = "no regular expression"},
    {.text = "@0 down\n", .options.pattern = "(.*) down", .refusal = "names no group"},
    {.text = "@0 down\n", .options.pattern = "(?<time>.*) up", .refusal = "no line matches"},
    {.text = "@0 down\n", .options.time_zone = "Mars/Olympus", .refusal = "unknown --time-zone"},
    {.text = "@0 down\n", .options.encoding = "morse", .refusal = "unknown --encoding"},
    {.text = "time,latency\n@0,2s\n@1,3s\n", .refusal = "no column is named like a duration"},
    {.text = "x,2031-03-02,13:00:10\ny,2031-03-01,09:04:10\n", .refusal = "is a time of day"},
    {.text = "a,b\n@0,2031-03-02\n@1,2031-03-02\n",
     .refusal = "no column is named like a duration"},
    {.text = "a,b\n@0Z,@0+01\n@1Z,@1+01\n@2Z,@2+01\n",
     .refusal = "no column is named like a duration"},
    {.text = "duration_h,min\n1,0\n0,20\n", .refusal = "--duration-column duration_h+min"},
    {.text = "start,end\n0,900\n1000,1200\n", .refusal = "name --unit"},
    {.text = "start,end\n2031-W09-7 08:00,2031-W09-7 09:00\n",
     .refusal = "'start' (2031-W09-7 08:00)"},
    {.text = "time,status\n31/02/03 08:00,down\n31/02/04 08:00,up\n", .refusal = "31/02/03"},
};

Test(probes, what_is_in_doubt_is_refused)
{
    for (const Case *sample = DOUBTFUL; sample < DOUBTFUL + COUNT_OF(DOUBTFUL); sample++) {
        History history;
        Error error;
        const bool ok = parse(&history, sample, &error);
        cr_expect(!ok && error.kind == ERROR_INPUT && strstr(error.message, sample->refusal),
                  "%s%s", sample->text, error.message);
        history_free(&history);
    }
}

Test(probes, a_short_downtime_is_no_latency)
{
    const Case failovers = {.text = "time,result,downtime_s\n@0,failed,40\n@1,success,5\n"};
    History history;
    Error error;
    cr_assert(parse(&history, &failovers, &error), "%s", error.message);
    cr_assert(history.count == 2 && history.durations[0] == 5 && history.durations[1] == 40);
    history_free(&history);
}

Test(probes, a_list_with_an_empty_error_is_still_a_list)
{
    History history;
    cr_assert(parse(&history, &(Case){.text = "time,duration_s,error\n@0,20,\n@1,40,x\n@2,30,\n"},
                    &(Error){0}));
    cr_assert(history.count == 3 && history.durations[2] == 40);
    history_free(&history);
}

Test(probes, a_log_of_changes_takes_the_ordinary_resolution)
{
    History history;
    Error error;
    cr_assert(parse(&history, &(Case){.text = "@0,down\n@3,up\n@6,down\n@9,up\n"}, &error));
    cr_assert(history.resolution == 60 && history.probes.interval == 0);
    history_free(&history);
}

/* Two targets are probed through New York's repeated hour, and each is down from 1:20 to the second
 * 1:40. */
Test(probes, the_order_of_rows_tells_the_passes_of_a_repeated_hour_apart)
{
    for (int round = 0; round < 4; round++) {
        const int step = round < 2 ? 10 : 20;
        g_autoptr(GString) text = g_string_new("time,host,state\n");
        for (int i = 0; i <= 240; i += step) {
            const int minute = round % 2 ? 240 - i : i;
            for (int host = 'a'; host <= 'b'; host++)
                g_string_append_printf(text, "2030-11-03 %02d:%02d,%c,%s\n",
                                       minute / 60 - (minute >= 120), minute % 60, host,
                                       minute >= 80 && minute < 160 ? "down" : "up");
        }
        History history;
        Error error;
        cr_assert_not(parse(&history, &(Case){.text = text->str}, &error));
        assert_contains(error.message, "name --time-zone");
        cr_assert(
            parse(&history, &(Case){text->str, {.time_zone = "America/New_York"}, NULL}, &error));
        cr_assert(history.count == 2 && history.durations[0] == 4800 &&
                  history.durations[1] == 4800);
        history_free(&history);
    }
}

Test(probes, a_log_of_changes_is_silent_by_nature)
{
    static const char *const logs[] = {
        "@0,down\n@1,up\n@2,down\n2031-03-09 08:02:00,up\n",
        "[@0] HOST ALERT: a;DOWN;SOFT;1;x\n[@1] HOST ALERT: a;UP;SOFT;2;x\n[@2] HOST ALERT: "
        "a;DOWN;SOFT;1;x\n"
        "[@3] HOST ALERT: a;DOWN;HARD;2;x\n[2031-03-09 08:02:00] HOST ALERT: a;UP;HARD;1;x\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        History history;
        cr_assert(parse(&history, &(Case){.text = logs[i]}, &(Error){0}));
        cr_assert(history.count == 2 && history.durations[1] == 7 * 86400 &&
                  history.probes.interval == 0);
        history_free(&history);
    }
}

Test(probes, targets_that_come_one_after_another_are_told_apart)
{
    g_autoptr(GString) text = g_string_new("time,pop,state\n");
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(text, "%d,%s\n", 1900000000 + i % 1500 * 60 + i / 1500,
                               i < 1500 ? "x,up" : "y,down");
    History history;
    Error error;
    cr_assert_not(parse(&history, &(Case){.text = text->str}, &error));
    assert_contains(error.message, "--target-column");
}

Test(probes, names_are_targets_though_a_log_begins_with_no_failure)
{
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < 1400; i++)
        g_string_append_printf(text, "%d %s\n", 1900000000 + i * 30,
                               i % 2           ? "api up"
                               : i / 100 == 12 ? "web down"
                                               : "web up");
    History history;
    cr_assert(parse(&history, &(Case){.text = text->str}, &(Error){0}));
    cr_assert(history.count == 1 && history.durations[0] == 3000);
    history_free(&history);
}

enum { MOST_TARGETS = 4, SLOTS = 600, INTERVAL = 15 };

typedef struct {
    unsigned target, slot;
    bool is_up;
} Written;

typedef struct {
    Written probes[MOST_TARGETS * SLOTS];
    double outages[MOST_TARGETS * SLOTS];
    size_t count, outage_count, open, ups;
} Truth;

/* Draws the spells first, so that their lengths are known without reading any probe. */
static void draw_target(Truth *truth, unsigned target, Random *random)
{
    bool is_up = random_bits(random) % 2;
    for (unsigned slot = 0; slot < SLOTS; is_up = !is_up) {
        const unsigned end = slot + 1 + (unsigned)(random_bits(random) % (is_up ? 30 : 6));
        if (!is_up && end < SLOTS)
            truth->outages[truth->outage_count++] = (end - slot) * INTERVAL;
        truth->open += !is_up && end >= SLOTS;
        for (; slot < end && slot < SLOTS; slot++) {
            truth->probes[truth->count++] = (Written){target, slot, is_up};
            truth->ups += is_up;
        }
    }
}

static void write_log(GString *text, Truth *truth, size_t round, Random *random)
{
    static const char *const states[][2] = {
        {"DOWN", "UP"}, {"failed", "ok"}, {"False", "True"}, {"0", "1"}, {"503", "200"}};
    g_string_append(text, round % 2 ? "time,host,status\n" : "");
    for (size_t left = truth->count; left > 0; left--) {
        Written *probe = &truth->probes[round % 3 ? random_bits(random) % left : left - 1];
        g_string_append_printf(text, "%u,h%u.example,%s\n", 1900000000 + probe->slot * INTERVAL,
                               probe->target, states[round % COUNT_OF(states)][probe->is_up]);
        *probe = truth->probes[left - 1];
    }
}

Test(probes, written_outages_come_back_in_any_order)
{
    Random random = random_stream(4, STREAM_RECOVERY, 0);
    for (size_t round = 0; round < 30; round++) {
        Truth truth = {0};
        const size_t targets = 1 + random_bits(&random) % MOST_TARGETS;
        for (unsigned target = 0; target < targets; target++)
            draw_target(&truth, target, &random);
        sort_doubles(truth.outages, truth.outage_count);
        g_autoptr(GString) text = g_string_new("");
        write_log(text, &truth, round, &random);
        History history;
        Error error;
        cr_assert(parse(&history, &(Case){.text = text->str}, &error), "%s", error.message);
        cr_assert_eq(history.count, truth.outage_count);
        cr_assert_arr_eq(history.durations, truth.outages, history.count * sizeof(double));
        cr_assert(history.probes.ups == truth.ups && history.probes.targets == targets);
        cr_assert(history.skipped[SKIP_OPEN].count == truth.open && history.resolution == INTERVAL);
        history_free(&history);
    }
}
