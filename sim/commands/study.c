#include "sim/commands/study.h"

#include "common/report/console.h"

static const double SHARE_FOR_FINDING = 0.9; /* of the progress bar */

static void print(const Findings *findings)
{
    console_heading(findings->title);
    console_paragraphs(findings->verdict->str);
    console_table(&findings->overview);
    console_paragraphs(findings->details->str);
    console_text(findings->settings);
}

static bool work_and_tell(const Study *study, void *subject, const Request *request,
                          Findings *findings, Report *report, Error *error)
{
    Execution execution = {.seed = request->seed,
                           .threads = (size_t)request->threads,
                           .progress = progress_show,
                           .task = "",
                           .to = request->csv ? 1 : SHARE_FOR_FINDING};
    if (!study->find(subject, &execution, findings, error))
        return false;
    if (request->csv) {
        findings_note_lines(findings->warnings);
        console_csv(&findings->main);
        return true;
    }
    execution.task = "plots";
    execution.from = execution.to;
    execution.to = 1;
    if (study->elaborate && !study->elaborate(subject, &execution, findings, error))
        return false;
    if (!request->out) {
        print(findings);
        return true;
    }
    report_csv(report, study->main_name, &findings->main);
    report_title(report, findings->title);
    report_verdict(report, findings->verdict->str);
    study->illustrate(subject, findings, report);
    const bool is_published = report_publish(report, request->command->str, error);
    print(findings); /* even without its report */
    if (is_published)
        report_announce(report);
    return is_published;
}

bool study_conduct(const Study *study, void *subject, const Request *request, Error *error)
{
    g_autoptr(GString) verdict = g_string_new("");
    g_autoptr(GString) details = g_string_new("");
    g_autoptr(GString) method = g_string_new("");
    g_autoptr(GString) settings = g_string_new("");
    g_autoptr(GString) warnings = g_string_new("");
    Findings findings = {.verdict = verdict, details, method, settings, warnings};
    Report report = {0};
    const bool has_report = request->out && !request->csv;
    const bool ok = (!has_report || report_open(&report, request->out, study->main_name, error)) &&
                    work_and_tell(study, subject, request, &findings, &report, error);
    table_free(&findings.main);
    table_free(&findings.overview);
    report_close(&report);
    return ok;
}
