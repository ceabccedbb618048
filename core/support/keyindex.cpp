#include "core/support/keyindex.h"

namespace layerscope {

KeyIndex::Slot &KeyIndex::add(uint64_t key)
{
    if (2 * m_keys.size() >= m_slots.size()) {
        m_slots.assign(2 * m_slots.size(), Slot());
        --m_shift;
        for (uint32_t index = 0; index < m_keys.size(); ++index)
            slotOf(m_keys[index]) = {.key = m_keys[index], .index = index};
    }
    Slot &slot = slotOf(key);
    slot = {.key = key, .index = static_cast<uint32_t>(m_keys.size())};
    m_keys.push_back(key);
    return slot;
}

} // namespace layerscope
