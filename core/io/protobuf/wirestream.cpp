#include "core/io/protobuf/wirestream.h"

#include "core/model/fields.h"
#include "core/support/limits.h"

#include <protozero/exception.hpp>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>

#include <algorithm>

namespace layerscope {

std::optional<WireStream::Field> WireStream::next(uint64_t end)
{
    const uint64_t gap = m_resumeAt - std::min(m_resumeAt, m_source.position());
    m_damaged = m_damaged || m_source.skip(gap) < gap;
    if (m_damaged || m_source.position() >= end)
        return std::nullopt;
    const std::string_view head = m_source.peek(size_t(2) * protozero::max_varint_length);
    if (head.empty()) {
        m_damaged = end != UINT64_MAX || m_source.endedEarly();
        return std::nullopt;
    }
    m_damaged = true;
    try {
        using Wire = protozero::pbf_wire_type;
        const char *at = head.data();
        const auto varint = [&] { return protozero::decode_varint(&at, head.data() + head.size()); };
        const uint64_t tag = varint();
        const auto wire = static_cast<Wire>(tag & 7);
        uint64_t length = wire == Wire::fixed64 ? 8 : wire == Wire::fixed32 ? 4 : 0;
        if (wire == Wire::length_delimited)
            length = varint();
        else if (wire == Wire::varint)
            varint();
        else if (length == 0)
            return std::nullopt;
        m_source.skip(static_cast<uint64_t>(at - head.data()));
        if (tag < 8 || tag > UINT32_MAX || m_source.position() > end || length > end - m_source.position())
            return std::nullopt;
        m_damaged = false;
        m_resumeAt = m_source.position() + length;
        return Field{static_cast<uint32_t>(tag >> 3), wire == Wire::length_delimited, m_resumeAt};
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

std::string WireStream::content(const Field &field)
{
    std::string bytes;
    const uint64_t length = field.end - m_source.position();
    m_damaged = m_damaged || length > limits::documentBytes || m_source.append(bytes, length) < length;
    return bytes;
}

} // namespace layerscope
