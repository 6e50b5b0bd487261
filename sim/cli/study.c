#include "sim/cli/study.h"

static const double SHARE_FOR_FINDING = 0.9; /* of the progress bar */

bool study_conduct(const Study *study, void *subject, const Request *request, Error *error)
{
    Engine engine = request_engine(request);
    engine.to = request->csv ? 1 : SHARE_FOR_FINDING;
    Report report = {0};
    Findings findings = {0};
    bool ok = (request->csv || report_open(&report, request->out, study->main_name, error)) &&
              study->find(subject, &engine, &findings, error);
    if (ok && request->csv) {
        findings_print_csv(&findings);
    } else if (ok) {
        engine.task = "plots";
        engine.from = engine.to;
        engine.to = 1;
        findings_begin_page(&findings, &report, study->main_name);
        study->illustrate(subject, &engine, &report);
        ok = findings_publish(&findings, &report, text_string(&request->command), error);
    }
    findings_free(&findings);
    report_close(&report);
    return ok;
}
