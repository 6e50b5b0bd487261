#include "sim/report/findings.h"

#include "common/cli/terminal.h"

#include <string.h>

void findings_begin_page(const Findings *findings, Report *report, const char *main_name)
{
    report_csv(report, main_name, &findings->main);
    report_title(report, findings->title);
    report_verdict(report, text_string(&findings->verdict));
}

void findings_add_results(const Findings *findings, Report *report)
{
    report_heading(report, "Results");
    report_table(report, &findings->overview);
    report_paragraphs(report, text_string(&findings->details));
    if (findings->settings.length > 0)
        report_code(report, text_string(&findings->settings));
}

void findings_print(const Findings *findings)
{
    terminal_heading(findings->title);
    terminal_paragraphs(text_string(&findings->verdict));
    terminal_table(&findings->overview);
    terminal_paragraphs(text_string(&findings->details));
    terminal_text(&findings->settings);
}

bool findings_publish(const Findings *findings, Report *report, const char *command, Error *error)
{
    const bool published = report_publish(report, command, error);
    findings_print(findings);
    if (published)
        report_announce(report);
    return published;
}

void findings_note_lines(const Text *lines)
{
    for (const char *line = text_string(lines); *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        terminal_note("%.*s", (int)length, line);
        line += length;
    }
}

void findings_print_csv(const Findings *findings)
{
    findings_note_lines(&findings->warnings);
    terminal_csv(&findings->main);
}

void findings_free(Findings *findings)
{
    table_free(&findings->main);
    table_free(&findings->overview);
    text_free(&findings->verdict);
    text_free(&findings->details);
    text_free(&findings->settings);
    text_free(&findings->warnings);
}
