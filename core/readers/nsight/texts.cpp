#include "core/readers/nsight/texts.h"

#include <algorithm>

namespace layerscope::nsight {

Texts::Texts(const Database &database)
{
    for (Database::Rows rows = database.scan(textsTable, {"id", "value"}); rows.next();) {
        const std::optional<int64_t> id = rows.integer(0);
        const std::optional<std::string_view> text = rows.text(1);
        if (!id || !text)
            continue;
        m_entries.push_back({.id = *id, .start = m_bytes.size(), .length = text->size()});
        m_bytes += *text;
    }
    if (!std::ranges::is_sorted(m_entries, {}, &Entry::id))
        std::ranges::stable_sort(m_entries, {}, &Entry::id);
}

std::optional<std::string_view> Texts::find(std::optional<int64_t> id) const
{
    if (!id)
        return std::nullopt;
    const auto entry = std::ranges::lower_bound(m_entries, *id, {}, &Entry::id);
    if (entry == m_entries.end() || entry->id != *id)
        return std::nullopt;
    return std::string_view(m_bytes).substr(entry->start, entry->length);
}

} // namespace layerscope::nsight
