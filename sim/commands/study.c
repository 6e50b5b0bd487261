#include "sim/commands/study.h"

static const double SHARE_FOR_FINDING = 0.9; /* of the progress bar */

bool study_conduct(const Study *study, void *subject, const Request *request, Error *error)
{
    Execution execution = request_execution(request);
    execution.to = request->csv ? 1 : SHARE_FOR_FINDING;
    Report report = {0};
    Findings findings = {.verdict = g_string_new(""),
                         .details = g_string_new(""),
                         .method = g_string_new(""),
                         .settings = g_string_new(""),
                         .warnings = g_string_new("")};
    const bool has_report = request->out && !request->csv;
    bool ok = (!has_report || report_open(&report, request->out, study->main_name, error)) &&
              study->find(subject, &execution, &findings, error);
    if (ok && request->csv) {
        findings_print_csv(&findings);
    } else if (ok) {
        execution.task = "plots";
        execution.from = execution.to;
        execution.to = 1;
        ok = !study->trace || study->trace(subject, &execution, error);
    }
    if (ok && !request->csv && study->conclude)
        study->conclude(subject, &findings);
    if (ok && !request->csv && !has_report)
        findings_print(&findings);
    if (ok && has_report) {
        findings_begin_page(&findings, &report, study->main_name);
        study->illustrate(subject, &findings, &report);
        ok = findings_publish(&findings, &report, request->command->str, error);
    }
    findings_free(&findings);
    report_close(&report);
    return ok;
}
