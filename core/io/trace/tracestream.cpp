#include "core/io/trace/tracestream.h"

#include "core/io/trace/tracemender.h"
#include "core/io/trace/tracewindows.h"
#include "core/support/cpusection.h"
#include "core/support/errors.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace layerscope {

namespace {

/// A window, and what has been made of it.
struct Parcel {
    Parcel(const TraceDialect &dialect, TraceSink &sink) : parser(dialect.arguments), batch(sink.newBatch()) {}

    TraceWindow window;
    TraceParser parser;
    std::unique_ptr<TraceBatch> batch;
    bool isParsed = false;
};

using ParcelPtr = std::unique_ptr<Parcel>;

/// Every thread reads, parses and prepares windows. The sink must get them in order, so one that is done early is put
/// aside, and whichever thread finishes the one before it hands that over too. So no thread waits for its turn.
class Pipeline
{
public:
    Pipeline(const InputFile &file, const TraceDialect &dialect, TraceSink &sink, const Task &task,
             const StreamOptions &options)
        : source(file.open(task)), mender(file.path(), dialect, sink), m_file(file), m_dialect(dialect), m_sink(sink),
          m_task(task), m_windows(windowsOf(*source, file.storedSize(), options.windowBytes)),
          m_parcelsLeft(2 * options.threads + 2)
    {}

    void work()
    {
        try {
            while (ParcelPtr parcel = freeParcel()) {
                if (!m_windows->read(parcel->window))
                    return release(std::move(parcel));
                parcel->isParsed = parcel->window.parse(parcel->parser);
                if (parcel->isParsed && parcel->batch)
                    parcel->batch->prepare(parcel->parser.events());
                handIn(std::move(parcel));
            }
        } catch (...) {
            stop();
            throw;
        }
    }

    /// Once all threads have returned.
    void checkEnd() const
    {
        if (!m_isStopped)
            refuseChangedFile();
    }

    ByteSourcePtr source;
    TraceMender mender;

private:
    [[noreturn]] void refuseChangedFile() const
    {
        throw FileError(m_file.path(), "it changed while it was being read. Open it again once it is complete.");
    }

    /// Waits while too many windows are put aside. Null once there is nothing more to do.
    ParcelPtr freeParcel()
    {
        std::unique_lock lock(m_mutex);
        m_parcelFreed.wait(lock, [this] { return m_isStopped || !m_free.empty() || m_parcelsLeft > 0; });
        if (m_isStopped)
            return nullptr;
        if (m_free.empty()) {
            --m_parcelsLeft;
            lock.unlock();
            return std::make_unique<Parcel>(m_dialect, m_sink);
        }
        // The last one to be freed is most likely still in this core's cache.
        ParcelPtr parcel = std::move(m_free.back());
        m_free.pop_back();
        return parcel;
    }

    void release(ParcelPtr parcel)
    {
        const std::scoped_lock lock(m_mutex);
        m_free.push_back(std::move(parcel));
        m_parcelFreed.notify_one();
    }

    void stop()
    {
        const std::scoped_lock lock(m_mutex);
        m_isStopped = true;
        m_parcelFreed.notify_all();
    }

    void handIn(ParcelPtr parcel)
    {
        std::unique_lock lock(m_mutex);
        const size_t number = parcel->window.number;
        m_aside[number] = std::move(parcel);
        // The turn moves on only after a delivery, so no other thread finds a window to deliver meanwhile.
        for (auto next = m_aside.extract(m_turn); next && !m_isStopped; next = m_aside.extract(m_turn)) {
            lock.unlock();
            deliver(*next.mapped());
            lock.lock();
            ++m_turn;
            m_free.push_back(std::move(next.mapped()));
            m_parcelFreed.notify_one();
        }
    }

    void deliver(Parcel &parcel)
    {
        const CpuSection section(CpuSection::Kind::Serial);
        const TraceWindow &window = parcel.window;
        if (window.offset != m_delivered)
            refuseChangedFile();
        m_delivered += window.length;
        m_task.report(window.progress);
        if (!parcel.isParsed || !mender.isBetweenEvents())
            mender.feed(window.text(), window.offset, window.isLast, window.progress);
        else if (parcel.batch)
            parcel.batch->store(window.progress);
        else
            m_sink.take(parcel.parser.events(), window.progress);
        if (window.isLast)
            stop();
    }

    const InputFile &m_file;
    const TraceDialect &m_dialect;
    TraceSink &m_sink;
    const Task &m_task;
    std::unique_ptr<TraceWindows> m_windows;
    /// In bytes. Only the thread that delivers uses it.
    uint64_t m_delivered = 0;

    std::mutex m_mutex;
    std::condition_variable m_parcelFreed;
    std::vector<ParcelPtr> m_free;
    /// How many more may be made.
    size_t m_parcelsLeft;
    /// By the window's number.
    std::map<size_t, ParcelPtr> m_aside;
    size_t m_turn = 0;
    bool m_isStopped = false;
};

} // namespace

JsonFaults streamTrace(const InputFile &file, const TraceDialect &dialect, TraceSink &sink, Diagnostics &diagnostics,
                       const Task &task, const StreamOptions &options)
{
    Pipeline pipeline(file, dialect, sink, task, options);
    const size_t threads = std::min<size_t>(options.threads, 1 + 2 * file.storedSize() / options.windowBytes);
    parallelFor(threads, [&](size_t) { pipeline.work(); }, threads);
    pipeline.checkEnd();
    pipeline.mender.faults().report(file.path(), diagnostics);
    file.warnIfEndedEarly(*pipeline.source, diagnostics);
    return pipeline.mender.faults();
}

} // namespace layerscope
