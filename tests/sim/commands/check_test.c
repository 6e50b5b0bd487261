#include "tests/support/shell.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(check, .init = scratch_enter, .fini = scratch_leave);

#define CONFIGS "\"$SOURCE\"/tests/sim/targets/configs"
#define JOB "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j}\n"
#define ROUTE "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: r}\n"
#define WORKFLOW "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {name: w}\n"
#define DAPR "apiVersion: dapr.io/v1alpha1\nkind: Resiliency\n"
#define STATE(retry) "{\"StartAt\": \"S\", \"States\": {\"S\": {\"Retry\": " retry "}}}"

static void write_file(const char *path, const char *text)
{
    g_autofree char *where = g_strconcat("work/", path, NULL);
    cr_assert(g_file_set_contents(where, text, -1, NULL));
}

/* `rows` has each row's name, spec, most calls, longest call and warnings. */
typedef struct {
    const char *text, *rows;
} Case;

static void assert_cases(const char *path, const Case *cases, size_t count)
{
    for (const Case *c = cases; c < cases + count; c++) {
        write_file(path, c->text);
        const Outcome outcome = shell("fibsim check --csv %s", path);
        g_autoptr(GString) rows = g_string_new("");
        bool warns = false;
        for (size_t row = 0; row < csv_rows(outcome.out); row++) {
            const char *columns[] = {"name", "policy", "max_calls", "max_time_s", "warnings"};
            for (size_t i = 0; i < COUNT_OF(columns); i++)
                if (*csv_cell(outcome.out, row, columns[i]))
                    g_string_append_printf(rows, " %s", csv_cell(outcome.out, row, columns[i]));
            warns |= *csv_cell(outcome.out, row, "warnings") != '\0';
        }
        cr_expect_str_eq(g_strchug(rows->str), c->rows, "%s\ngives %s\n%s", c->text, rows->str,
                         outcome.err);
        cr_expect_eq(outcome.status, warns, "%s\n%s", c->text, outcome.err);
    }
}

Test(check, reads_every_sample_as_expected)
{
    const char *expected = shell_ok("cat " CONFIGS "/expected.csv");
    const char *found = shell("cd " CONFIGS "; fibsim check --csv .").out;
    for (size_t e = 0; e < csv_rows(expected); e++) {
        const char *name = csv_cell(expected, e, "name");
        const char *file = csv_cell(expected, e, "file");
        size_t row = 0;
        while (row < csv_rows(found) && !(strcmp(csv_cell(found, row, "file"), file) == 0 &&
                                          strstr(csv_cell(found, row, "name"), name)))
            row++;
        cr_assert_lt(row, csv_rows(found), "%s is not listed", name);
        const char *columns[] = {"max_calls", "max_time_s", "warnings"};
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            cr_expect_str_eq(csv_cell(found, row, columns[i]), csv_cell(expected, e, columns[i]),
                             "%s of %s", columns[i], name);
        if (*csv_cell(expected, e, "first_delay_s"))
            assert_near((double)policy_of(csv_cell(found, row, "policy")).base_ns / 1e9,
                        csv_number(expected, e, "first_delay_s"), 1e-12, name);
    }
}

Test(check, reads_gateway_routes)
{
    static const Case cases[] = {
        {ROUTE "spec: {rules: [{}, {retry: {attempts: 1}}, {name: b, retry: {attempts: 3}, "
               "timeouts: {request: 1m30s, backendRequest: 45s}}]}",
         "r/2 fixed:base=0s,retries=1 2 inf r/b fixed:base=0s,retries=3,timeout=45s,max-time=90s 4 "
         "90 cut-short"},
        {ROUTE "spec: {rules: [{retry: {attempts: 0}}]}", "r invalid"},
        {ROUTE "spec: {rules: [{retry: {attempts: 1, backoff: 0.5s}}]}", "r invalid"},
        {ROUTE "spec: {rules: [{retry: {}, timeouts: {request: 1s, backendRequest: 2s}}]}",
         "r invalid"},
        {ROUTE "spec: {rules: [{retry: {attempts: 1, backOff: 1s}, timeouts: {request: 0s}}]}",
         "r fixed:base=0s,retries=1 2 inf ignored"},
    };
    assert_cases("f", cases, COUNT_OF(cases));
}

Test(check, reads_jobs)
{
    static const Case cases[] = {
        {JOB "spec: {activeDeadlineSeconds: 60}",
         "j exponential:base=10s,cap=10m,retries=6,max-time=1m 3 60"},
        {JOB "spec: {backoffLimit: 1, template: {spec: {activeDeadlineSeconds: 5}}}",
         "j exponential:base=10s,cap=10m,retries=1,timeout=5s 2 20"},
        {JOB "spec: {backoffLimit: 3, template: {spec: {restartPolicy: OnFailure}}}",
         "j list:delays=0s/10s/20s/40s/80s/160s/5m,retries=3 4 30"},
        {JOB "spec: {backoffLimitPerIndex: 1}", "j exponential:base=10s,cap=10m,retries=1 2 10"},
        {JOB "spec: {template: {spec: {backoffLimit: 1}}}",
         "j exponential:base=10s,cap=10m,retries=6 7 630 ignored"},
        {JOB "spec: {backOffLimit: 1}", "j exponential:base=10s,cap=10m,retries=6 7 630 ignored"},
        {JOB "spec: {template: {spec: {restartPolicy: Always}}}", "j invalid"},
        {JOB "spec: {backoffLimit: -1}", "j invalid"},
        {"{apiVersion: batch/v1, kind: CronJob, spec: {backoffLimit: 0, jobTemplate: {spec: {}}}}",
         "CronJob exponential:base=10s,cap=10m,retries=6 7 630 ignored"},
    };
    assert_cases("f", cases, COUNT_OF(cases));
}

Test(check, reads_units)
{
#define ALWAYS "[Service]\nRestart=always\n"
    static const Case cases[] = {
        {"# a\n; b\n" ALWAYS "ExecStart=a \\\n# c\n RestartSec=9\nRestartSec = 1min 30s\n",
         "u fixed:base=90s inf inf"},
        {ALWAYS "RestartSec=1\nRestartSteps=2\nRestartMaxDelaySec=9\n",
         "u exponential:factor=3,cap=9s inf inf"},
        {"[Service]\rRestart=always\r\nRestartSec=2\r", "u fixed:base=2s inf inf"},
        {ALWAYS "RestartSteps=2\n", "u fixed:base=100ms inf inf ignored"},
        {ALWAYS "RestartSec=9\nRestartSteps=2\nRestartMaxDelaySec=2\n",
         "u fixed:base=2s inf inf ignored"},
        {ALWAYS "RestartSec=5 # slow\n", "u fixed:base=100ms inf inf ignored"},
        {ALWAYS "RestartSec=1\nRestartSec=2\n", "u fixed:base=2s inf inf"},
        {ALWAYS "StartLimitIntervalSec=60\n", "u fixed:base=100ms inf inf ignored"},
        {ALWAYS "RestartSec=5\nStartLimitInterval=16\nStartLimitBurst=3\n",
         "u fixed:base=5s inf inf"},
        {ALWAYS "RestartSec=5\nStartLimitInterval=15\nStartLimitBurst=3\n",
         "u fixed:base=5s inf inf ignored"},
        {"[Unit]\nStartLimitIntervalSec=0\n" ALWAYS, "u fixed:base=100ms inf inf"},
        {"[Unit]\nStartLimitIntervalSec=infinity\n" ALWAYS, "u fixed:base=100ms,retries=4 5 0.4"},
        {"[Service]\nRestartSec=5\n", "u fixed:base=5s,retries=0 1 0 ignored"},
        {ALWAYS "Type=oneshot\n", "u invalid"},
        {ALWAYS "{% if slow %}\nRestartSec=9\n{% endif %}\n", ""},
    };
    assert_cases("u.service", cases, COUNT_OF(cases));
    assert_cases("override.conf",
                 &(Case){ALWAYS "StartLimitBurst=9\nRestartSec=9", "override.conf"}, 1);
}

Test(check, reads_states)
{
    static const Case cases[] = {
        {STATE("[{ErrorEquals: [A], MaxAttempts: 2}, {ErrorEquals: [B], IntervalSeconds: 5}]"),
         "S list:delays=1s/2s/5s/10s/20s,retries=5 6 38"},
        {STATE("[{ErrorEquals: [A], MaxAttempts: 0}, {ErrorEquals: [States.ALL], MaxDelaySeconds: "
               "3, JitterStrategy: FULL}]"),
         "S exponential:cap=3s,jitter=full,retries=3 4 6"},
        {STATE("[{ErrorEquals: [States.ALL]}, {ErrorEquals: [A]}]"), "S invalid"},
        {STATE("[{ErrorEquals: [A], BackoffRate: 0.5}]"), "S invalid"},
        {STATE("[{ErrorEquals: [A], MaxRetries: 1}]"), "S invalid"},
        {STATE("[{MaxAttempts: 1}]"), "S invalid"},
        {STATE("[{ErrorEquals: [A], MaxAttempts: !Ref Tries}]"), "S"},
        {STATE("[{ErrorEquals: [A], MaxAttempts: ${tries}}]"), "S"},
        {STATE("[{ErrorEquals: [A], Comment: \"\\ud83d\\ude00\"}]"),
         "S exponential:cap=none,retries=3 4 7"},
    };
    assert_cases("f", cases, COUNT_OF(cases));
    write_file("f", STATE("[{ErrorEquals: [A], MaxAttempts: 1000, MaxDelaySeconds: 2}, "
                          "{ErrorEquals: [B], MaxAttempts: 1}]"));
    assert_near(csv_number(shell_ok("fibsim check --csv f"), 0, "max_time_s"), 2000, 0, "longest");
}

Test(check, reads_workflows)
{
    static const Case cases[] = {
        {WORKFLOW "spec: {retryStrategy: {}}", "w fixed:base=0s inf inf"},
        {WORKFLOW "spec: {retryStrategy: {backoff: {duration: 5}}}",
         "w fixed:base=0s inf inf ignored"},
        {WORKFLOW "spec: {retryStrategy: {limit: 1, backoff: {factor: 2}}}", "w invalid"},
        {WORKFLOW "spec: {retryStrategy: {limit: 1, backoff: {duration: 1, factor: 1.5}}}",
         "w invalid"},
        {WORKFLOW "spec: {retryStrategy: {limit: '{{inputs.parameters.n}}'}}", "w"},
        {WORKFLOW
         "spec: {retryStrategy: {limit: 9, backoff: {duration: 1m, factor: 2, maxDuration: 5m}}}",
         "w exponential:base=1m,cap=none,retries=9,max-time=5m 3 300 cut-short"},
        {WORKFLOW "spec: {templateDefaults: {retryStrategy: {limit: 1}}, templates: [{name: t, "
                  "activeDeadlineSeconds: 9, retryStrategy: {backoff: {duration: 2}}}]}",
         "templateDefaults fixed:base=0s,retries=1 2 0 t fixed:base=2s,retries=1,timeout=9s 2 20"},
    };
    assert_cases("f", cases, COUNT_OF(cases));
}

Test(check, reads_dapr)
{
    static const Case cases[] = {
        {DAPR
         "spec: {policies: {timeouts: {a: 1s, b: 2000}, retries: {p: {maxRetries: 1}}}, targets: "
         "{apps: {x: {retry: p, timeout: b}}, components: {y: {inbound: {retry: p, timeout: a}}}}}",
         "p fixed:base=5s,retries=1,timeout=2s 2 9"},
        {DAPR "spec: {policies: {retries: {DefaultRetryPolicy: {maxRetries: -1}}}}",
         "DefaultRetryPolicy fixed:base=5s inf inf"},
        {DAPR "spec: {policies: {retries: {DaprBuiltInServiceRetries: {maxRetries: 1}}}}",
         "DaprBuiltInServiceRetries fixed:base=5s,retries=3 4 15 ignored"},
        {DAPR "spec: {policies: {retries: {p: {}}}, targets: {apps: {x: {retry: q}}}}",
         "p fixed:base=5s inf inf ignored x exponential:cap=none,retries=0 1 0 ignored"},
        {DAPR "spec: {policies: {retries: {DefaultRetryPolicy: {policy: linear}}}}",
         "DefaultRetryPolicy invalid"},
    };
    assert_cases("f", cases, COUNT_OF(cases));
    write_file(
        "f", DAPR
        "spec: {policies: {retries: {DefaultRetryPolicy: {policy: exponential, maxRetries: 99}}}}");
    assert_contains(shell("fibsim check f").out, "within the client's own limit (15m)");
}

Test(check, reads_yaml_as_people_write_it)
{
#define ONCE "exponential:base=10s,cap=10m,retries=1 2 10"
    static const Case cases[] = {
        {"\uFEFF---\r\n# caf\xE9\r\napiVersion: batch/v1\r\nkind: Job\r\nspec:\r\n  backoffLimit: "
         "\"1\"\r\n",
         "Job " ONCE},
        {"a:\n-\n---\n" JOB "spec: {backoffLimit: 1}\n---\n---\n" JOB "spec: {backoffLimit: 1}",
         "j " ONCE " j~2 " ONCE},
        {"kind: List\nitems:\n- &j {apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 1}}\n- "
         "*j",
         "Job " ONCE " Job~2 " ONCE},
        {JOB "a: &a {backoffLimit: 1}\nb: &b {backoffLimit: 2}\nspec: {<<: [*a, *b]}", "j " ONCE},
        {JOB "b: &b {backoffLimit: 2}\nspec: {backoffLimit: 1, <<: *b, activeDeadlineSeconds: ~}",
         "j " ONCE},
        {JOB "spec:\n  backoffLimit: 2\n  backoffLimit: 1\n", "j " ONCE " ignored"},
        {JOB "image: {{ .Values.image }}:@version@\nspec: {backoffLimit: 1}", "j " ONCE},
        {JOB "spec:\n  activeDeadlineSeconds: {{ .Values.limit }}\n  backOffLimit: 1", "j"},
        {JOB "spec:\n  {{- if .Values.once }}\n  backoffLimit: 1\n  {{- end }}\n", ""},
    };
    assert_cases("f", cases, COUNT_OF(cases));
    assert_contains(shell_ok("fibsim check f"), "f:1: note: this template could not be read");

    write_file("f", "data:\n  job.yaml: |\n    apiVersion: batch/v1\n    kind: Job\n    spec:\n    "
                    "  backoffLimit: 1\n");
    assert_contains(shell_ok("fibsim check f"), " f:6 ");
    assert_contains(shell_ok("iconv -t UTF-16 f | fibsim check -"), " -:6 ");
    write_file("f", "data:\n  job.yaml: \"apiVersion: batch/v1\\nkind: Job\\nspec: {}\"\n");
    assert_contains(shell_ok("fibsim check f"), " f:2 ");
}

Test(check, prints_warnings_as_compilers_do_and_gates_on_the_worst_case)
{
    shell_ok("cp " CONFIGS "/{job.yaml,workflow.yaml} .");
    const Outcome outcome = shell("fibsim check .");
    cr_assert_eq(outcome.status, 1);
    cr_assert(g_regex_match_simple(
                  "^job.yaml:5: warning: migrate: only 3 of 5 .* above 2m 30s \\[cut-short\\]\n",
                  outcome.out, 0, 0),
              "%s", outcome.out);
    assert_contains(shell_ok("fibsim check --max-calls 5 --max-time 1m workflow.yaml"),
                    "no jitter");
    assert_contains(shell("fibsim check --max-calls 4 workflow.yaml").out, "[over-limit]");
    assert_contains(shell("fibsim check --csv --max-time 59s job.yaml").out,
                    ",cut-short over-limit\n");
}

Test(check, warns_once_of_a_setting_that_entries_share)
{
    write_file("f", "[&j {apiVersion: batch/v1, kind: Job, spec: {backoffLimit: x}}, *j]");
    assert_contains(shell("fibsim check f").err, "1 warning\n");
}

Test(check, walks_folders_past_other_files_and_links)
{
    shell_ok("mkdir -p a/b a/.git empty; cp " CONFIGS
             "/workflow.yaml a/b/no-ending; cp a/b/* a/.git; ln -s .. a/b/up;"
             "mkfifo a/pipe; echo 'Use retryStrategy: [' | tee a/README.md >a/broken.yaml; echo "
             "'[' >a/other.yaml");
    const Outcome outcome = shell("fibsim check --csv a");
    cr_assert(outcome.status == 0 && csv_rows(outcome.out) == 1, "%s", outcome.out);
    cr_assert(g_regex_match_simple("^a/broken.yaml:1: note: [^\n]*\n$", outcome.err, 0, 0), "%s",
              outcome.err);
    assert_contains(shell_ok("fibsim check empty 2>&1"), "no retry settings");
    cr_assert_eq(shell("fibsim check a/other.yaml a/b").status, 2);
    assert_contains(shell("fibsim check a/other.yaml a/b").out, "load");
}

Test(check, refuses_a_named_file_with_the_cause)
{
    assert_refused("fibsim check", 2, "no file");
    assert_refused("fibsim check missing", 2, "No such file");
    assert_refused("echo 'a: 1' | fibsim check -", 2, "no retry settings");
    assert_refused("printf 'a: 1\\n b: 2' | fibsim check -", 2, "line 2");
    assert_refused("echo 'a: &a [*a]' | fibsim check -", 2, "*a is not yet defined");
    assert_refused("head -c 16777217 /dev/zero | fibsim check -", 2, "16 MiB");
    assert_refused("printf '[%.0s' {1..5000} | fibsim check -", 2, "100 levels");
    assert_refused("(echo '- &a0 1'; for i in {1..200}; do echo \"- &a$i [*a$((i-1))]\"; done) | "
                   "fibsim check -",
                   2, "100 levels");
    assert_refused("(echo '- &a0 1'; for i in {1..40}; do echo \"- &a$i [*a$((i-1)), "
                   "*a$((i-1))]\"; done) | fibsim check -",
                   2, "million nodes");
}

Test(check, names_stay_text)
{
    write_file("f\033", "{apiVersion: batch/v1, kind: Job, metadata: {name: \"=a\\e[2J\\n%n\"}, "
                        "spec: {backoffLimit: \"\\e\"}}");
    assert_lacks(shell("fibsim check . 2>&1").out, "\033");
    assert_lacks(shell("fibsim check --csv . 2>&1").out, "\033");
    assert_contains(shell("fibsim check --csv .").out, "'=a");
}

Test(check, explain_gives_the_same_bound_for_every_name)
{
    shell_ok("mkdir 'C#'; cp " CONFIGS "/* 'C#'");
    write_file("C#/open.yaml", ROUTE "spec: {rules: [{retry: {attempts: 1, backoff: 1s}}]}");
    const char *listed = shell("fibsim check --csv 'C#'").out;
    cr_assert_gt(csv_rows(listed), 16);
    for (size_t row = 0; row < csv_rows(listed); row++) {
        if (!*csv_cell(listed, row, "policy"))
            continue;
        const char *name = csv_cell(listed, row, "name");
        const char *explained =
            shell_ok("fibsim explain --csv '%s#%s'", csv_cell(listed, row, "file"), name);
        const char *columns[] = {"policy", "max_calls", "max_time_s"};
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            cr_expect_str_eq(csv_cell(explained, 0, columns[i]), csv_cell(listed, row, columns[i]),
                             "%s of %s", columns[i], name);
    }
    cr_assert_eq(shell("fibsim explain --max-time 9s 'C#/http-route.yaml#basket'").status, 1);
    const char *stack = shell_ok("fibsim explain --csv fixed:retries=1 'C#/http-route.yaml'");
    cr_assert_str_eq(csv_cell(stack, 0, "max_time_s"), "21");
}

Test(check, reads_spring_profiles_over_their_base)
{
#define BASE "resilience4j.retry.instances: {a: {wait-duration: 2000, maxWait: 1}, b: {}}\n"
#define B "b fixed:base=500ms,retries=2 3 1"
    static const Case in_one_file[] = {
        {BASE "---\nresilience4j.timelimiter.instances.b.timeout-duration: 5s",
         "a fixed:base=2s,retries=2 3 4 ignored " B
         " b~2 fixed:base=500ms,retries=2,timeout=5s 3 16"},
        {"resilience4j.retry.instances[my.api].max-attempts: 2",
         "my.api fixed:base=500ms,retries=1 2 0.5"},
    };
    assert_cases("application.yml", in_one_file, COUNT_OF(in_one_file));
    write_file("application.yml", BASE);
    static const Case beside_it[] = {
        {"resilience4j.retry.instances.a.max-attempts=5", "a fixed:base=2s,retries=4 5 8"},
        {"resilience4j.retry.configs.default.max-attempts=2",
         "a fixed:base=2s,retries=1 2 2 b fixed:base=500ms,retries=1 2 0.5"},
    };
    assert_cases("application-prod.properties", beside_it, COUNT_OF(beside_it));
    write_file("f", "resilience4j.retry.instance.a.max-attempts: 9");
    assert_contains(shell("fibsim check f").out, "write instances [ignored]");
    assert_refused("fibsim explain f#a", 2, "write instances");
}

Test(check, guesses_nothing_of_patches_and_templates)
{
    write_file("patch.yaml", JOB "spec: {template: {spec: {containers: []}}}");
    write_file("kustomization.yaml", "patches:\n- path: patch.yaml\n- patch: |-\n    - {op: add, "
                                     "path: /spec/backoffLimit, value: 50}\n");
    write_file("cron.yaml",
               "apiVersion: batch/v1\nkind: CronJob\nspec:\n  jobTemplate: {{ .Job }}");
    write_file("route.yaml", ROUTE "spec: {{ .Spec }}");
    const char *said = shell_ok("fibsim check .");
    shell_ok("fibsim check --max-calls 1 patch.yaml");
    assert_contains(said, "patch.yaml:4: note: this is a patch");
    assert_contains(said, "kustomization.yaml:4: note: a patch changes /spec/backoffLimit");
    assert_contains(said, "cron.yaml:4: note: CronJob: a template hides jobTemplate");
    assert_contains(said, "route.yaml:4: note: a template hides spec");
}

Test(check, a_gate_says_what_it_could_not_bound_and_notes_do_not_fail)
{
    static const char *const cases[][3] = {
        {"retryStrategy: [", "--max-calls 9", "not YAML"},
        {"resilience4j.retry.instances.a.max-attempts: ${N:50}", "--max-calls 9", "${N:50} hides"},
        {JOB "spec: {backoffLimit: 1}", "--max-time 1d", "no timeout"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("f.yaml", cases[i][0]);
        assert_contains(shell_ok("fibsim check ."), cases[i][2]);
        assert_contains(shell_ok("fibsim check %s .", cases[i][1]),
                        i < 2 ? "no limit was checked" : "holds only for its waits");
    }
    assert_contains(shell_ok("fibsim explain --max-time 1d f.yaml#j"), "waits");
    cr_assert_eq(shell("fibsim explain --max-time 1s f.yaml#j").status, 1);
}

Test(check, gives_the_whole_mend_for_a_multiplier_and_says_when_a_profile_is_alone)
{
    write_file("application-a.yml", "resilience4j.retry: {configs.default.waitDuration: 1s, "
                                    "instances.a.exponentialBackoffMultiplier: 2}");
    const char *said = shell_ok("fibsim check .");
    assert_contains(said, "true and a waitDuration beside it");
    assert_contains(said, "this profile is read alone");
}

Test(check, a_listed_name_works_wherever_a_policy_does)
{
    shell_ok("cp " CONFIGS "/* .");
    assert_contains(shell_ok("fibsim explain workflow.yaml#load states.asl.json#Resize"),
                    "12 calls");
    cr_assert_str_eq(
        shell_ok("fibsim schedule --csv job.yaml"),
        shell_ok("fibsim schedule --csv exponential:base=10s,cap=10m,retries=4,max-time=1m"));
    assert_contains(shell_ok("fibsim run --csv --trials 100 --policy job.yaml#migrate"),
                    "retries=4");
    assert_refused("fibsim explain job.yaml#other", 2, "one of: migrate");
    assert_refused("fibsim explain missing.yaml#a", 2, "No such file");
    write_file("f", JOB "spec: {backoffLimit: many}");
    assert_refused("fibsim explain f#j", 2, "f:4: backoffLimit 'many' is rejected");
}
