#include "core/io/protobuf/wiremessage.h"

#include "core/io/protobuf/wiretag.h"
#include "core/model/fields.h"

#include <protozero/varint.hpp>

#include <algorithm>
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
    const char *at = m_rest.data();
    const char *end = at + m_rest.size();
    m_damaged = true; // Until the field proves sound.
    Field field;
    try {
        const WireTag tag(protozero::decode_varint(&at, end));
        const size_t width = tag.fixedWidth();
        if (!tag.hasValidNumber() || !tag.hasKnownType() || width > static_cast<size_t>(end - at))
            return std::nullopt;
        field.number = tag.number();
        if (tag.isLengthDelimited()) {
            const uint64_t length = protozero::decode_varint(&at, end);
            const auto available = static_cast<uint64_t>(end - at);
            field.hasBytes = true;
            field.isCut = length > available;
            field.bytes = {at, std::min(length, available)};
            at += field.bytes.size();
        } else if (tag.isVarint()) {
            field.value = protozero::decode_varint(&at, end);
        } else {
            std::memcpy(&field.value, at, width);
            at += width;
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
