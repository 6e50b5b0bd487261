/* A report, and the part of it that the terminal repeats once it is published. */
#include "bench/report/sections.h"

#include "common/report/console.h"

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
    output->sections = g_renew(Section, output->sections, output->section_count + 1);
    output->sections[output->section_count++] = (Section){heading, table};
}

void output_print(const Output *output)
{
    console_paragraphs(output->verdict->str);
    for (size_t i = 0; i < output->section_count; i++) {
        console_heading(output->sections[i].heading);
        console_table(&output->sections[i].table);
    }
    console_paragraphs(output->notes->str);
    report_announce(&output->report);
}

void output_close(Output *output)
{
    for (size_t i = 0; i < output->section_count; i++)
        table_free(&output->sections[i].table);
    g_free(output->sections);
    g_string_free(output->verdict, true);
    g_string_free(output->notes, true);
    report_close(&output->report);
}
