#include "core/model/stringpool.h"

// Most names are short, and a call into the library would take as long as hashing one.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace layerscope {
namespace {

uint32_t hashOf(std::string_view text)
{
    return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size()));
}

} // namespace

[[gnu::flatten]] StringId StringPool::intern(std::string_view text)
{
    const uint32_t hash = hashOf(text);
    Slot &slot = m_slots[slotOf(text, hash)];
    if (slot.id)
        return slot.id;
    const StringId id = m_texts.add(store(text));
    slot = {hash, id};
    if (m_texts.size() * 2 > m_slots.size())
        grow();
    return id;
}

StringId StringPool::find(std::string_view text) const
{
    return m_slots[slotOf(text, hashOf(text))].id;
}

size_t StringPool::slotOf(std::string_view text, uint32_t hash) const
{
    const size_t mask = m_slots.size() - 1;
    size_t at = hash & mask;
    while (m_slots[at].id && (m_slots[at].hash != hash || m_texts[m_slots[at].id] != text))
        at = (at + 1) & mask;
    return at;
}

std::string_view StringPool::store(std::string_view text)
{
    constexpr size_t blockSize = size_t(64) << 10;
    if (m_blocks.empty() || m_blocks.back().capacity() - m_blocks.back().size() < text.size())
        m_blocks.emplace_back().reserve(std::max(blockSize, text.size()));
    std::vector<char> &block = m_blocks.back();
    block.insert(block.end(), text.begin(), text.end());
    return {block.data() + block.size() - text.size(), text.size()};
}

void StringPool::grow()
{
    const std::vector<Slot> old = std::exchange(m_slots, std::vector<Slot>(m_slots.size() * 4));
    for (const Slot &slot : old) {
        if (slot.id)
            m_slots[slotOf(m_texts[slot.id], slot.hash)] = slot;
    }
}

} // namespace layerscope
