#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace layerscope {

/// Numbers keys from 0, in the order in which they first come. It is asked once for every call of a trace, where
/// std::unordered_map takes three times as long.
class KeyIndex
{
public:
    /// A key that is new gets the number that size() had before.
    uint32_t indexOf(uint64_t key)
    {
        Slot *slot = &slotOf(key);
        if (slot->index == none)
            slot = &add(key);
        return slot->index;
    }

    size_t size() const { return m_keys.size(); }
    uint64_t keyAt(size_t index) const { return m_keys[index]; }

private:
    static constexpr uint32_t none = UINT32_MAX;

    struct Slot {
        uint64_t key = 0;
        uint32_t index = none;
    };

    Slot &slotOf(uint64_t key)
    {
        constexpr uint64_t mixer = 0x9E3779B97F4A7C15;
        size_t at = key * mixer >> m_shift;
        while (m_slots[at].index != none && m_slots[at].key != key)
            at = (at + 1) & (m_slots.size() - 1);
        return m_slots[at];
    }

    Slot &add(uint64_t key);

    std::vector<uint64_t> m_keys;
    /// There are 2 to the power of 64 less m_shift.
    std::vector<Slot> m_slots = std::vector<Slot>(256);
    int m_shift = 56;
};

} // namespace layerscope
