#include "core/readers/common/tracereader.h"

#include "core/io/trace/tracestream.h"
#include "core/support/text.h"

namespace layerscope {

namespace {

struct ClaimFinder : TraceSink {
    explicit ClaimFinder(const TraceReader &asked) : reader(asked) {}
    void take(std::span<const TraceEvent> events, double) override
    {
        for (const TraceEvent &event : events)
            claimed = claimed || reader.claimsTraceEvent(event);
    }
    void takeMember(std::string_view key, std::string_view) override
    {
        claimed = claimed || reader.claimsTraceKey(key);
    }

    const TraceReader &reader;
    bool claimed = false;
};

} // namespace

bool startsLikeTrace(const Probe &probe)
{
    if (probe.jsonRoot() == '{')
        return probe.jsonValue(1, "traceEvents") == '[';
    return probe.jsonRoot() == '[' && probe.jsonValue(2, "ph") == '"';
}

std::optional<Recognition> TraceReader::recognise(const Probe &probe) const
{
    if (!startsLikeTrace(probe))
        return std::nullopt;
    ClaimFinder finder(*this);
    Diagnostics ignored;
    streamTrace(InputFile::inMemory(probe.file().path(), std::string(probe.head())), {}, finder, ignored, {});
    if (!finder.claimed)
        return std::nullopt;
    return Recognition();
}

std::vector<RunSource> TraceReader::formRuns(const std::string &, const RunFiles &files, Diagnostics &) const
{
    std::vector<RunSource> runs;
    for (const RunFile &entry : files)
        runs.push_back({.name = traceRunName(entry.file), .files = {{entry}}});
    return runs;
}

const std::vector<const TraceReader *> &allTraceReaders()
{
    static const std::vector<const TraceReader *> readers = [] {
        std::vector<const TraceReader *> found;
        for (const Reader *reader : allReaders()) {
            if (const auto *traceReader = dynamic_cast<const TraceReader *>(reader))
                found.push_back(traceReader);
        }
        return found;
    }();
    return readers;
}

std::string traceRunName(const InputFile &file)
{
    const std::string whole = file.name();
    std::string_view name = withoutCompressionSuffix(whole);
    for (const std::string_view ending : {".json", ".pb", ".pt.trace", ".paddle_trace"})
        stripSuffix(name, ending);
    return name.empty() ? whole : std::string(name);
}

} // namespace layerscope
