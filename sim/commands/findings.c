#include "sim/commands/findings.h"

#include "common/cli/terminal.h"
#include "common/report/console.h"

#include <string.h>

void findings_begin_page(const Findings *findings, Report *report, const char *main_name)
{
    report_csv(report, main_name, &findings->main);
    report_title(report, findings->title);
    report_verdict(report, findings->verdict->str);
}

void findings_add_results(const Findings *findings, Report *report)
{
    report_heading(report, "Results");
    report_table(report, &findings->overview);
    report_paragraphs(report, findings->details->str);
    if (findings->settings->len > 0)
        report_code(report, findings->settings->str);
    report_paragraphs(report, findings->method->str);
}

void findings_print(const Findings *findings)
{
    console_heading(findings->title);
    console_paragraphs(findings->verdict->str);
    console_table(&findings->overview);
    console_paragraphs(findings->details->str);
    console_text(findings->settings);
}

bool findings_publish(const Findings *findings, Report *report, const char *command, Error *error)
{
    const bool published = report_publish(report, command, error);
    findings_print(findings);
    if (published)
        report_announce(report);
    return published;
}

void findings_warn_of_traffic(GString *out, const Policy *policies, size_t count)
{
    bool needs_traffic = false;
    for (size_t p = 0; p < count; p++)
        needs_traffic |= policy_needs_traffic(&policies[p].rule);
    if (needs_traffic)
        g_string_append(out, "These figures leave out budgets and breakers, which need traffic: "
                             "see 'fibsim traffic'.\n");
}

void findings_note_lines(const GString *lines)
{
    for (const char *line = lines->str; *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        terminal_note("%.*s", (int)length, line);
        line += length;
    }
}

void findings_print_csv(const Findings *findings)
{
    findings_note_lines(findings->warnings);
    console_csv(&findings->main);
}

void findings_free(Findings *findings)
{
    table_free(&findings->main);
    table_free(&findings->overview);
    g_string_free(findings->verdict, true);
    g_string_free(findings->details, true);
    g_string_free(findings->method, true);
    g_string_free(findings->settings, true);
    g_string_free(findings->warnings, true);
}
