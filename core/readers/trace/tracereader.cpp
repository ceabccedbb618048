#include "core/readers/trace/tracereader.h"

#include "core/io/tracestream.h"
#include "core/support/text.h"

namespace layerscope {

namespace {

struct ClaimFinder : TraceSink {
    explicit ClaimFinder(const Reader &asked) : reader(asked) {}
    void take(std::span<const TraceEvent> events, double) override
    {
        for (const TraceEvent &event : events)
            claimed = claimed || reader.claimsTraceEvent(event);
    }
    void takeMember(std::string_view key, std::string_view) override
    {
        claimed = claimed || reader.claimsTraceKey(key);
    }

    const Reader &reader;
    bool claimed = false;
};

} // namespace

bool startsLikeTrace(const Probe &probe)
{
    return probe.jsonRoot() == '{' ? probe.jsonValue(1, "traceEvents") == '['
                                   : probe.jsonRoot() == '[' && probe.jsonValue(2, "ph") == '"';
}

std::optional<Recognition> TraceReader::recognise(const Probe &probe) const
{
    if (!startsLikeTrace(probe))
        return std::nullopt;
    ClaimFinder finder(*this);
    Diagnostics ignored;
    streamTrace(InputFile::inMemory(probe.file().path(), std::string(probe.head())), {}, finder, ignored, {});
    return finder.claimed ? std::optional(Recognition()) : std::nullopt;
}

std::vector<RunSource> TraceReader::formRuns(const std::string &, const RunFiles &files, Diagnostics &) const
{
    std::vector<RunSource> runs;
    for (const RunFile &entry : files)
        runs.push_back({traceRunName(entry.file), {{entry}}});
    return runs;
}

std::vector<Metric> metricsOfTrace(const Profile &profile)
{
    if (profile.itemCalls.empty())
        return {Metric::hostTime()};
    Nanos onDevice = 0;
    std::optional<Span> extent;
    for (const ItemCall &item : profile.itemCalls) {
        addTime(onDevice, profile.events.duration[item.event]);
        extend(extent, profile.events.span(item.event));
    }
    // A device that idles for most of the time between its first and last work is waiting for the host.
    if (onDevice < extent->length() / 2 && !profile.operatorCalls.empty())
        return {Metric::hostTime(), Metric::deviceTime()};
    return {Metric::deviceTime(), Metric::hostTime()};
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
