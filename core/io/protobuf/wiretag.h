#pragma once

#include <protozero/types.hpp>

#include <cstddef>
#include <cstdint>

namespace layerscope {

/// The varint that starts a protobuf field: the field's number, and in the lowest bits how its value is stored.
class WireTag
{
public:
    explicit WireTag(uint64_t bits) : m_bits(bits) {}

    uint32_t number() const { return static_cast<uint32_t>(m_bits >> typeBits); }
    bool hasValidNumber() const { return m_bits <= UINT32_MAX && number() > 0; }

    bool isVarint() const { return type() == Type::varint; }
    bool isLengthDelimited() const { return type() == Type::length_delimited; }
    bool hasKnownType() const { return isVarint() || isLengthDelimited() || fixedWidth() > 0; }

    /// The bytes of a value of fixed size; 0 for any other.
    size_t fixedWidth() const
    {
        if (type() == Type::fixed64)
            return sizeof(uint64_t);
        if (type() == Type::fixed32)
            return sizeof(uint32_t);
        return 0;
    }

private:
    using Type = protozero::pbf_wire_type;
    static constexpr int typeBits = 3;
    static constexpr uint64_t typeMask = (1 << typeBits) - 1;

    Type type() const { return static_cast<Type>(m_bits & typeMask); }

    uint64_t m_bits;
};

} // namespace layerscope
