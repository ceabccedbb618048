#include "core/io/bytesource.h"

#include <algorithm>
#include <vector>

namespace layerscope {
namespace {

constexpr size_t skipBlockBytes = size_t(256) << 10;
constexpr size_t firstPieceBytes = size_t(64) << 10;
constexpr size_t largestPieceBytes = size_t(16) << 20;
constexpr size_t leastPeekBytes = size_t(16) << 10;

class MemorySource : public ByteSource
{
public:
    explicit MemorySource(std::shared_ptr<const std::string> bytes) : m_bytes(std::move(bytes)) {}

    size_t readSome(char *buffer, size_t size) override
    {
        const size_t count = m_bytes->copy(buffer, size, m_at);
        m_at += count;
        return count;
    }

    double progress() const override { return static_cast<double>(m_at) / static_cast<double>(m_bytes->size() + 1); }
    bool canReadAhead() const override { return true; }

    size_t readAhead(int64_t distance, char *buffer, size_t size) const override
    {
        return m_bytes->copy(buffer, size, std::min<size_t>(m_at + distance, m_bytes->size()));
    }

private:
    std::shared_ptr<const std::string> m_bytes;
    size_t m_at = 0;
};

} // namespace

uint64_t ByteSource::skip(uint64_t count)
{
    std::vector<char> scratch(std::min<uint64_t>(count, skipBlockBytes));
    uint64_t skipped = 0;
    while (skipped < count) {
        const size_t got = readSome(scratch.data(), std::min<uint64_t>(scratch.size(), count - skipped));
        if (got == 0)
            break;
        skipped += got;
    }
    return skipped;
}

size_t ByteSource::read(char *buffer, size_t size)
{
    size_t filled = 0;
    while (filled < size) {
        const size_t got = readSome(buffer + filled, size - filled);
        if (got == 0)
            break;
        filled += got;
    }
    return filled;
}

size_t ByteSource::append(std::string &text, size_t size)
{
    // In pieces, so that a length claimed by a damaged header costs no more memory than the file has bytes.
    const size_t oldSize = text.size();
    size_t piece = firstPieceBytes;
    size_t appended = 0;
    while (appended < size) {
        const size_t wanted = std::min(piece, size - appended);
        text.resize(oldSize + appended + wanted);
        const size_t got = read(text.data() + oldSize + appended, wanted);
        appended += got;
        text.resize(oldSize + appended);
        if (got < wanted)
            break;
        piece = std::min(piece * 2, largestPieceBytes);
    }
    return appended;
}

std::string_view BufferedSource::peek(size_t size)
{
    if (m_buffer.size() - m_consumed < size) {
        m_buffer.erase(0, m_consumed);
        m_consumed = 0;
        m_source->append(m_buffer, std::max(size - m_buffer.size(), leastPeekBytes));
    }
    return std::string_view(m_buffer).substr(m_consumed);
}

size_t BufferedSource::readSome(char *buffer, size_t size)
{
    size_t count = m_buffer.copy(buffer, size, m_consumed);
    m_consumed += count;
    if (count == 0)
        count = m_source->readSome(buffer, size);
    m_position += count;
    return count;
}

uint64_t BufferedSource::skip(uint64_t count)
{
    uint64_t skipped = std::min<uint64_t>(count, m_buffer.size() - m_consumed);
    m_consumed += skipped;
    if (skipped < count)
        skipped += m_source->skip(count - skipped);
    m_position += skipped;
    return skipped;
}

size_t BufferedSource::readAhead(int64_t distance, char *buffer, size_t size) const
{
    // The source is further on than this, by what is buffered.
    return m_source->readAhead(distance - static_cast<int64_t>(m_buffer.size() - m_consumed), buffer, size);
}

void skipInSteps(ByteSource &source, uint64_t count, const Task &task)
{
    while (count > 0) {
        task.check();
        const uint64_t skipped = source.skip(std::min<uint64_t>(count, largestPieceBytes));
        if (skipped == 0)
            return;
        count -= skipped;
    }
}

ByteSourcePtr memorySource(std::shared_ptr<const std::string> bytes)
{
    return std::make_unique<MemorySource>(std::move(bytes));
}

} // namespace layerscope
