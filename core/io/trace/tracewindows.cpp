#include "core/io/trace/tracewindows.h"

#include "core/io/trace/tracemender.h"
#include "core/support/cpusection.h"

#include <atomic>
#include <mutex>

namespace layerscope {

namespace {

constexpr size_t npos = std::string_view::npos;

void makeRoom(TraceWindow &window, size_t length)
{
    window.buffer.resize(std::max(window.buffer.size(), 1 + length + TraceParser::padding));
}

/// Each window starts with what the one before it left over.
class WindowsInTurn : public TraceWindows
{
public:
    WindowsInTurn(ByteSource &source, size_t windowBytes) : m_source(source), m_windowBytes(windowBytes) {}

    bool read(TraceWindow &window) override
    {
        const std::scoped_lock lock(m_mutex);
        const CpuSection section(CpuSection::Kind::Serial);
        if (m_ended)
            return false;
        makeRoom(window, m_tail.size() + m_windowBytes);
        char *data = window.buffer.data() + window.start;
        m_tail.copy(data, m_tail.size());
        const size_t count = m_source.read(data + m_tail.size(), m_windowBytes);
        window.length = m_tail.size() + count;
        m_ended = count < m_windowBytes;
        window.isLast = m_ended;
        window.comma.reset();
        m_tail.clear();
        if (!m_ended)
            m_tail = cutBeforeLastEvent(window);
        window.offset = m_offset;
        m_offset += window.length;
        window.number = m_count;
        ++m_count;
        window.progress = m_source.progress();
        return true;
    }

private:
    /// Gives the text that was cut off.
    static std::string_view cutBeforeLastEvent(TraceWindow &window)
    {
        const std::string_view whole = window.text();
        for (size_t brace = whole.rfind('{'); brace != npos && brace > 0; brace = whole.rfind('{', brace - 1)) {
            window.comma = commaBeforeEvent(whole, brace);
            if (window.comma) {
                window.length = brace;
                break;
            }
        }
        return whole.substr(window.length);
    }

    ByteSource &m_source;
    size_t m_windowBytes;
    std::mutex m_mutex;
    std::string m_tail;
    uint64_t m_offset = 0;
    size_t m_count = 0;
    bool m_ended = false;
};

/// The file is divided into blocks of one size, and window n reaches from the first event in block n to the first in
/// the next. Both neighbours find that cut in the same bytes, so they agree on it without a lock.
class WindowsSideBySide : public TraceWindows
{
public:
    WindowsSideBySide(const ByteSource &source, uint64_t size, size_t blockBytes)
        : m_source(source), m_size(size), m_blockBytes(blockBytes)
    {}

    bool read(TraceWindow &window) override
    {
        constexpr size_t usualOverlap = 4096;
        window.number = m_count++;
        const uint64_t blockStart = window.number * m_blockBytes;
        size_t overlap = std::min(usualOverlap, m_blockBytes);
        std::string_view text = readUpTo(window, 0, m_blockBytes + overlap);
        if (text.empty() && window.number > 0)
            return false;
        window.isLast = text.size() <= m_blockBytes;
        Cut end{.brace = text.size()};
        if (!window.isLast) {
            end = firstCutIn(text, m_blockBytes);
            while (!end.comma && overlap < m_blockBytes) {
                overlap = std::min(4 * overlap, m_blockBytes);
                text = readUpTo(window, text.size(), m_blockBytes + overlap);
                end = firstCutIn(text, m_blockBytes);
            }
        }
        const size_t start = window.number == 0 ? 0 : firstCutIn(text, 0).brace;
        window.start = 1 + start;
        window.length = end.brace - start;
        window.offset = blockStart + start;
        window.comma = end.comma ? std::optional(*end.comma - start) : std::nullopt;
        window.progress = std::min(1.0, static_cast<double>(blockStart + end.brace) / static_cast<double>(m_size + 1));
        return true;
    }

private:
    /// Without a comma, no event seems to start in the block, which is then cut at its own start.
    struct Cut {
        size_t brace;
        std::optional<size_t> comma = {};
    };

    /// Reads on from the start of the window's block, of which it has `known` bytes.
    std::string_view readUpTo(TraceWindow &window, size_t known, size_t wanted) const
    {
        makeRoom(window, wanted);
        char *data = window.buffer.data() + 1;
        const auto distance = static_cast<int64_t>(window.number * m_blockBytes + known);
        return {data, known + m_source.readAhead(distance, data + known, wanted - known)};
    }

    Cut firstCutIn(std::string_view text, size_t blockStart) const
    {
        const std::string_view block = text.substr(blockStart, m_blockBytes);
        for (size_t brace = block.find('{'); brace != npos; brace = block.find('{', brace + 1)) {
            if (const std::optional<size_t> comma = commaBeforeEvent(block, brace))
                return {.brace = blockStart + brace, .comma = blockStart + *comma};
        }
        return {.brace = blockStart};
    }

    const ByteSource &m_source;
    uint64_t m_size;
    size_t m_blockBytes;
    std::atomic<size_t> m_count = 0;
};

} // namespace

bool TraceWindow::parse(TraceParser &parser)
{
    if (!comma || buffer[start] != '{')
        return false;
    buffer[start - 1] = '[';
    buffer[start + *comma] = ']';
    const bool isValid = parser.parse({buffer.data() + start - 1, *comma + 2}, offset - 1);
    buffer[start + *comma] = ',';
    return isValid;
}

std::unique_ptr<TraceWindows> windowsOf(ByteSource &source, uint64_t storedSize, size_t windowBytes)
{
    if (source.canReadAhead())
        return std::make_unique<WindowsSideBySide>(source, storedSize, windowBytes);
    return std::make_unique<WindowsInTurn>(source, windowBytes);
}

} // namespace layerscope
