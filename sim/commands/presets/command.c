#include "sim/commands/commands.h"

#include "common/cli/options.h"
#include "common/report/console.h"
#include "fib/retry/fibretry.h"

Table presets_table(void)
{
    Table table = table_make("name,policy,source,note");
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        table_text(&table, preset->name);
        table_text(&table, preset->spec);
        table_text(&table, preset->source);
        table_text(&table, preset->note);
    }
    return table;
}

static void print_for_people(void)
{
    g_autoptr(GString) out = g_string_new("");
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        g_string_append_printf(out, "%s%s\n  %s\n  From %s\n", i > 0 ? "\n" : "", preset->name,
                               preset->spec, preset->source);
        if (*preset->note)
            g_string_append_printf(out, "  %s\n", preset->note);
    }
    console_text(out);
}

bool command_presets(int argc, char **argv, Error *error)
{
    bool csv = false;
    CommandLine line = {
        .usage = "fibsim presets [--csv]",
        .summary = "Lists the default policies of real libraries. A preset's name works wherever\n"
                   "a spec does, and takes overrides.",
        .details = "Examples:\n"
                   "  fibsim presets --csv\n"
                   "  fibsim schedule kubelet:cap=10m",
        .options = {{"csv", NULL, "print CSV", option_flag, &csv, 0, 0}},
        .option_count = 1,
    };
    if (!options_parse(&line, argc, argv, error))
        return false;
    g_auto(Table) table = presets_table();
    if (csv)
        console_csv(&table);
    else
        print_for_people();
    return true;
}
