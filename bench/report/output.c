#include "bench/report/output.h"

#include "common/array.h"
#include "common/cli/terminal.h"

#include <stdlib.h>

void output_section(Output *output, const char *heading, Table table)
{
    report_heading(&output->report, heading);
    report_table(&output->report, &table);
    output_repeat(output, heading, table);
}

void output_repeat(Output *output, const char *heading, Table table)
{
    if (!output->repeats) {
        table_free(&table);
        return;
    }
    Section *sections = array_reserve(output->sections, &output->section_capacity,
                                      output->section_count + 1, sizeof *sections);
    if (!sections) {
        text_fail(&output->report.page);
        table_free(&table);
        return;
    }
    output->sections = sections;
    sections[output->section_count++] = (Section){heading, table};
}

void output_print(const Output *output)
{
    terminal_paragraphs(text_string(&output->verdict));
    for (size_t i = 0; i < output->section_count; i++) {
        terminal_heading(output->sections[i].heading);
        terminal_table(&output->sections[i].table);
    }
    terminal_paragraphs(text_string(&output->notes));
    report_announce(&output->report);
}

void output_close(Output *output)
{
    for (size_t i = 0; i < output->section_count; i++)
        table_free(&output->sections[i].table);
    free(output->sections);
    text_free(&output->verdict);
    text_free(&output->notes);
    report_close(&output->report);
}
