#include "core/io/trace/tracestream.h"

#include "core/io/trace/tracemender.h"

#include <condition_variable>
#include <mutex>

namespace layerscope {

namespace {

/// A stretch of the file. A spare byte before it and padding after it let it be parsed in place as a JSON array.
struct Window {
    std::string buffer;
    size_t length = 0;
    uint64_t offset = 0;
    size_t number = 0;
    /// The comma after its last event, where it seems to end between two.
    std::optional<size_t> comma;
    bool isLast = false;
    double progress = 0;

    char *data() { return buffer.data() + 1; }
    std::string_view text() { return {data(), length}; }

    /// Ends the window before the last event that seems to start in it, and gives the text that was cut off.
    std::string_view cutBeforeLastEvent()
    {
        const std::string_view whole = text();
        for (size_t brace = whole.rfind('{'); brace != std::string_view::npos && brace > 0;
             brace = whole.rfind('{', brace - 1)) {
            comma = commaBeforeEvent(whole, brace);
            if (comma) {
                length = brace;
                break;
            }
        }
        return whole.substr(length);
    }

    bool parse(TraceParser &parser)
    {
        if (!comma || *data() != '{')
            return false;
        buffer[0] = '[';
        data()[*comma] = ']';
        const bool valid = parser.parse({buffer.data(), *comma + 2}, offset - 1);
        data()[*comma] = ',';
        return valid;
    }
};

class Pipeline
{
public:
    Pipeline(const InputFile &file, const TraceDialect &dialect, TraceSink &sink, const Task &task, size_t windowBytes)
        : source(file.open(task)), mender(file.path(), dialect, sink), m_dialect(dialect), m_sink(sink), m_task(task),
          m_windowBytes(windowBytes)
    {}

    /// Every thread reads a window, parses it, and waits for its turn to hand it over.
    void work()
    {
        try {
            TraceParser parser(m_dialect.arguments);
            for (Window window; read(window);) {
                const bool parsed = window.parse(parser);
                std::unique_lock lock(m_turnMutex);
                m_turnChanged.wait(lock, [&] { return m_failed || m_turn == window.number; });
                if (m_failed)
                    return;
                m_task.report(window.progress);
                if (parsed && mender.isBetweenEvents())
                    m_sink.take(parser.events(), window.progress);
                else
                    mender.feed(window.text(), window.offset, window.isLast, window.progress);
                ++m_turn;
                m_turnChanged.notify_all();
            }
        } catch (...) {
            const std::scoped_lock lock(m_turnMutex);
            m_failed = true;
            m_turnChanged.notify_all();
            throw;
        }
    }

    ByteSourcePtr source;
    TraceMender mender;

private:
    bool read(Window &window)
    {
        const std::scoped_lock lock(m_sourceMutex);
        if (m_ended)
            return false;
        window.buffer.resize(std::max(window.buffer.size(), 1 + m_tail.size() + m_windowBytes + TraceParser::padding));
        m_tail.copy(window.data(), m_tail.size());
        const size_t count = source->read(window.data() + m_tail.size(), m_windowBytes);
        window.length = m_tail.size() + count;
        m_ended = count < m_windowBytes;
        window.isLast = m_ended;
        window.comma.reset();
        m_tail.clear();
        if (!m_ended)
            m_tail = window.cutBeforeLastEvent();
        window.offset = m_offset;
        m_offset += window.length;
        window.number = m_windowCount;
        ++m_windowCount;
        window.progress = source->progress();
        return true;
    }

    const TraceDialect &m_dialect;
    TraceSink &m_sink;
    const Task &m_task;
    size_t m_windowBytes;

    std::mutex m_sourceMutex;
    std::string m_tail;
    uint64_t m_offset = 0;
    size_t m_windowCount = 0;
    bool m_ended = false;

    std::mutex m_turnMutex;
    std::condition_variable m_turnChanged;
    size_t m_turn = 0;
    bool m_failed = false;
};

} // namespace

JsonFaults streamTrace(const InputFile &file, const TraceDialect &dialect, TraceSink &sink, Diagnostics &diagnostics,
                       const Task &task, const StreamOptions &options)
{
    Pipeline pipeline(file, dialect, sink, task, options.windowBytes);
    const size_t threads = file.storedSize() > options.windowBytes / 2 ? options.threads : 1;
    parallelFor(threads, [&](size_t) { pipeline.work(); }, threads);
    pipeline.mender.faults().report(file.path(), diagnostics);
    file.warnIfEndedEarly(*pipeline.source, diagnostics);
    return pipeline.mender.faults();
}

} // namespace layerscope
