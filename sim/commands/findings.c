/* What a command has found. study_conduct() hands it over. */
#include "sim/commands/study.h"

#include "common/cli/terminal.h"

#include <string.h>

void findings_add_results(const Findings *findings, Report *report)
{
    report_heading(report, "Results");
    report_table(report, &findings->overview);
    report_paragraphs(report, findings->details->str);
    report_paragraphs(report, findings->method->str);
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
