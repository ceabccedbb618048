#include "core/io/protobuf/wiremessage.h"

#include "core/model/fields.h"

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

#include <bit>
#include <cstring>

namespace layerscope {

float WireMessage::Field::real() const
{
    return std::bit_cast<float>(static_cast<uint32_t>(value));
}

std::vector<int64_t> WireMessage::Field::integers() const
{
    if (!hasBytes)
        return {integer()};
    std::vector<int64_t> values;
    try {
        for (const char *at = bytes.data(); at != bytes.data() + bytes.size();)
            values.push_back(static_cast<int64_t>(protozero::decode_varint(&at, bytes.data() + bytes.size())));
    } catch (const protozero::exception &) {
        return values;
    }
    return values;
}

std::optional<WireMessage::Field> WireMessage::next()
{
    if (m_rest.empty() || m_damaged)
        return std::nullopt;
    using Wire = protozero::pbf_wire_type;
    const char *at = m_rest.data();
    const char *end = at + m_rest.size();
    m_damaged = true;
    Field field;
    try {
        const uint64_t tag = protozero::decode_varint(&at, end);
        const auto wire = static_cast<Wire>(tag & 7);
        const size_t width = wire == Wire::fixed64 ? 8 : wire == Wire::fixed32 ? 4 : 0;
        if (tag < 8 || tag > UINT32_MAX || width > static_cast<size_t>(end - at) ||
            (!width && wire != Wire::varint && wire != Wire::length_delimited))
            return std::nullopt;
        field.number = static_cast<uint32_t>(tag >> 3);
        std::memcpy(&field.value, at, width);
        at += width;
        if (!width)
            field.value = protozero::decode_varint(&at, end);
        if (wire == Wire::length_delimited) {
            field.hasBytes = true;
            field.isCut = field.value > static_cast<size_t>(end - at);
            field.bytes = {at, field.isCut ? static_cast<size_t>(end - at) : field.value};
            field.value = 0;
            at += field.bytes.size();
        }
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
    m_damaged = field.isCut;
    field.encoded = {m_rest.data(), at};
    m_rest = {at, end};
    return field;
}

WireMessage::Field WireMessage::operator[](uint32_t number) const
{
    Field last;
    for (WireMessage rest = *this; const auto field = rest.next();) {
        if (field->number == number)
            last = *field;
    }
    return last;
}

std::vector<WireMessage::Field> WireMessage::all(uint32_t number) const
{
    std::vector<Field> fields;
    for (WireMessage rest = *this; const auto field = rest.next();) {
        if (field->number == number)
            fields.push_back(*field);
    }
    return fields;
}

} // namespace layerscope
