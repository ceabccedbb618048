#pragma once

#include "core/support/task.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace layerscope {

/// Bytes read front to back. Decompression and text decoding are sources that wrap another.
/// Files are never mapped: one that shrinks while mapped would kill the process.
class ByteSource
{
public:
    virtual ~ByteSource() = default;

    /// Gives at least one byte, or 0 at the end. Throws FileError.
    virtual size_t readSome(char *buffer, size_t size) = 0;
    /// Gives the number skipped, which is less only at the end.
    virtual uint64_t skip(uint64_t count);
    /// How much of the stored, perhaps compressed, bytes has been read: 0 to 1.
    virtual double progress() const = 0;
    /// Compressed data stopped, or turned to garbage, before its proper end.
    virtual bool endedEarly() const { return false; }

    /// Whether readAhead() works, as it does for bytes that lie on disk or in memory as they are.
    virtual bool canReadAhead() const { return false; }
    /// Reads from `distance` bytes after the next one, without moving on, so several threads may do it at once. Gives
    /// less than `size` only at the end. Throws FileError.
    virtual size_t readAhead(int64_t /*distance*/, char * /*buffer*/, size_t /*size*/) const { return 0; }

    /// Gives less than `size` only at the end.
    size_t read(char *buffer, size_t size);
    /// Appends up to `size` bytes, and gives their number.
    size_t append(std::string &text, size_t size);
};

using ByteSourcePtr = std::unique_ptr<ByteSource>;

/// Lets a reader look ahead without consuming.
class BufferedSource : public ByteSource
{
public:
    explicit BufferedSource(ByteSourcePtr source) : m_source(std::move(source)) {}

    /// All that is buffered: at least `size` bytes, unless the end comes first. Valid until the next call.
    std::string_view peek(size_t size);
    uint64_t position() const { return m_position; }

    size_t readSome(char *buffer, size_t size) override;
    uint64_t skip(uint64_t count) override;
    double progress() const override { return m_source->progress(); }
    bool endedEarly() const override { return m_source->endedEarly(); }
    bool canReadAhead() const override { return m_source->canReadAhead(); }
    size_t readAhead(int64_t distance, char *buffer, size_t size) const override;

private:
    ByteSourcePtr m_source;
    std::string m_buffer;
    size_t m_consumed = 0;
    uint64_t m_position = 0;
};

/// So that the task can be cancelled while a large file is decompressed.
void skipInSteps(ByteSource &source, uint64_t count, const Task &task);

ByteSourcePtr memorySource(std::shared_ptr<const std::string> bytes);

} // namespace layerscope
