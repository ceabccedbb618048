#pragma once

#include "core/io/bytesource.h"

#include <optional>

namespace layerscope {

/// Walks protobuf fields in a stream, stepping over large ones without reading them.
class WireStream
{
public:
    struct Field {
        uint32_t number;
        /// Only length-delimited fields have content.
        bool hasContent;
        /// The position in the stream where it ends.
        uint64_t end;
        /// Of a varint.
        uint64_t value = 0;
    };

    explicit WireStream(ByteSourcePtr source) : m_source(std::move(source)) {}

    /// The next field before `end`, whatever was read of the last one. None at the end, or at damage.
    std::optional<Field> next(uint64_t end = UINT64_MAX);
    /// Makes the next call to next() look inside the field that was just returned.
    void enter() { m_resumeAt = m_source.position(); }
    /// Goes on after a field that was entered.
    void leave(const Field &field) { m_resumeAt = field.end; }
    std::string content(const Field &field);

    bool damaged() const { return m_damaged; }
    double progress() const { return m_source.progress(); }

private:
    BufferedSource m_source;
    uint64_t m_resumeAt = 0;
    bool m_damaged = false;
};

} // namespace layerscope
