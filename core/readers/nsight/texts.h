#pragma once

#include "core/readers/nsight/database.h"

namespace layerscope::nsight {

inline constexpr std::string_view textsTable = "StringIds";

/// The export's table of texts. It also holds the recorder's environment, so a text may leave it only for an event or a
/// thread that names it.
class Texts
{
public:
    explicit Texts(const Database &database);

    /// It need not be UTF-8.
    std::optional<std::string_view> find(std::optional<int64_t> id) const;

private:
    struct Entry {
        int64_t id;
        size_t start;
        size_t length;
    };

    std::string m_bytes;
    /// In order of id.
    std::vector<Entry> m_entries;
};

} // namespace layerscope::nsight
