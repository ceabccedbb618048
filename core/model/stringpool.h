#pragma once

#include "core/model/ids.h"

#include <memory>
#include <string_view>

namespace layerscope {

/// Stores each distinct text once. Views stay valid for the pool's life, also after it has been moved.
class StringPool
{
public:
    StringId intern(std::string_view text);
    /// Names nothing if the text was never interned.
    StringId find(std::string_view text) const;
    /// Empty for the id that names nothing.
    std::string_view operator[](StringId id) const { return id ? m_texts[id] : std::string_view(); }
    size_t size() const { return m_texts.size(); }
    IdRange<StringId> ids() const { return m_texts.ids(); }

private:
    struct Slot {
        uint32_t hash = 0;
        StringId id;
    };

    size_t slotOf(std::string_view text, uint32_t hash) const;
    std::string_view store(std::string_view text);
    void grow();

    IdVector<StringId, std::string_view> m_texts;
    std::vector<Slot> m_slots = std::vector<Slot>(64);
    std::vector<std::vector<char>> m_blocks;
};

} // namespace layerscope
