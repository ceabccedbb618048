#include "core/io/protobuf/wirestream.h"

#include "core/io/protobuf/wiretag.h"
#include "core/model/fields.h"
#include "core/support/limits.h"

#include <protozero/exception.hpp>
#include <protozero/varint.hpp>

#include <algorithm>

namespace layerscope {

std::optional<WireStream::Field> WireStream::next(uint64_t end)
{
    if (m_damaged)
        return std::nullopt;
    const uint64_t gap = m_resumeAt - std::min(m_resumeAt, m_source.position());
    const uint64_t skipped = m_source.skip(gap);
    m_damaged = skipped < gap;
    if (m_damaged || m_source.position() >= end)
        return std::nullopt;
    const std::string_view head = m_source.peek(size_t(2) * protozero::max_varint_length);
    if (head.empty()) {
        m_damaged = end != UINT64_MAX || m_source.endedEarly();
        return std::nullopt;
    }
    m_damaged = true; // Until the field proves sound.
    try {
        const char *at = head.data();
        const auto takeVarint = [&] { return protozero::decode_varint(&at, head.data() + head.size()); };
        const WireTag tag(takeVarint());
        uint64_t length = tag.fixedWidth();
        uint64_t value = 0;
        if (tag.isLengthDelimited())
            length = takeVarint();
        else if (tag.isVarint())
            value = takeVarint();
        else if (!tag.hasKnownType())
            return std::nullopt;
        m_source.skip(static_cast<uint64_t>(at - head.data()));
        if (!tag.hasValidNumber() || m_source.position() > end || length > end - m_source.position())
            return std::nullopt;
        m_damaged = false;
        m_resumeAt = m_source.position() + length;
        return Field{.number = tag.number(), .hasContent = tag.isLengthDelimited(), .end = m_resumeAt, .value = value};
    } catch (const protozero::exception &) {
        return std::nullopt;
    }
}

std::string WireStream::content(const Field &field)
{
    std::string bytes;
    const uint64_t length = field.end - m_source.position();
    if (m_damaged || length > limits::documentBytes) {
        m_damaged = true;
        return bytes;
    }
    m_source.append(bytes, length);
    m_damaged = bytes.size() < length;
    return bytes;
}

} // namespace layerscope
