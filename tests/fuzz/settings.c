/* A settings file is refused, or each entry has a policy with a worst case, or says why not. */
#include "tests/fuzz/fuzz.h"

#include "sim/targets/reading/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *bytes = string_of(data, size);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    Error error = {0};
    if (!settings_parse(entries, "file", text, &error))
        require_refusal(&error);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const bool is_unread = entry_has(entry, RULE_INVALID) || entry_has(entry, RULE_UNREAD);
        REQUIRE(entry->line > 0);
        REQUIRE(is_unread == !entry->policy.spec);
        REQUIRE(is_unread || (entry->worst.calls >= 1 && entry->worst.longest >= 0));
    }
    return 0;
}
