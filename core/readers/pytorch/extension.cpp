#include "core/readers/pytorch/extension.h"

#include "core/analysis/findings/rules.h"
#include "core/analysis/memory.h"
#include "core/readers/common/devices.h"
#include "core/readers/pytorch/backward.h"
#include "core/readers/pytorch/collectives.h"
#include "core/readers/pytorch/landmarks.h"
#include "core/readers/pytorch/lateparts.h"
#include "core/readers/pytorch/names.h"
#include "core/readers/pytorch/sourcelines.h"
#include "core/readers/pytorch/stages.h"
#include "core/support/parts.h"
#include "core/table/query.h"

namespace layerscope::pytorch {

namespace {

constexpr ColumnSpec hostNetBytes{"host_net_bytes", "Host memory, net", Unit::Bytes};
constexpr ColumnSpec deviceNetBytes{"device_net_bytes", "Device memory, net", Unit::Bytes};

/// Running sums of the allocations in one kind of memory, so that any call's share takes two searches.
class NetBytes
{
public:
    /// The allocations must be in order of thread and time, and outlive this.
    NetBytes(const std::vector<Recording::Allocation> &allocations, bool onDevice) : m_allocations(allocations)
    {
        const auto isOfKind = [onDevice](const Recording::Allocation &any) { return any.onDevice == onDevice; };
        if (std::ranges::none_of(allocations, isOfKind))
            return;
        reserveTouched(m_sums, allocations.size() + 1);
        m_sums.push_back(0);
        for (const Recording::Allocation &allocation : allocations)
            m_sums.push_back(m_sums.back() + (isOfKind(allocation) ? static_cast<double>(allocation.bytes) : 0));
    }

    double during(TrackId track, Span span) const
    {
        if (m_sums.empty())
            return 0;
        // Calls are asked about in order of start, and most allocate a few times at most.
        static thread_local size_t hint = 0;
        hint = placeOf({.track = track, .time = span.start}, hint);
        return m_sums[placeOf({.track = track, .time = span.end}, hint)] - m_sums[hint];
    }

private:
    /// That of the first allocation from this moment on. The search looks twice as far past `hint` at each step.
    size_t placeOf(Recording::Moment moment, size_t hint) const
    {
        const auto isEarlier = [moment](const Recording::Allocation &any) { return any.at < moment; };
        if (hint > m_allocations.size() || (hint > 0 && !isEarlier(m_allocations[hint - 1])))
            hint = 0;
        const std::span rest = m_allocations.subspan(hint);
        size_t reach = 1;
        while (reach < rest.size() && isEarlier(rest[reach - 1]))
            reach *= 2;
        const std::span near = rest.first(std::min(reach, rest.size()));
        return hint + static_cast<size_t>(std::ranges::partition_point(near, isEarlier) - near.begin());
    }

    std::span<const Recording::Allocation> m_allocations;
    /// Of the allocations before each place. Empty if none is in this kind of memory.
    Numbers m_sums;
};

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Recording recording, Attribution attribution)
        : FormatExtension(profile), m_arguments(std::move(recording.arguments.value())),
          m_attribution(std::move(attribution)), m_callStacks(std::move(recording.callStacks)),
          m_allocations(std::move(recording.allocations)), m_hostBytes(m_allocations, false),
          m_deviceBytes(m_allocations, true), m_gpu(std::move(recording.gpu)),
          m_threadsOfFrames(std::move(recording.threadsOfFrames)), m_backwardLinks(std::move(recording.backwardLinks)),
          m_sequenceNumbers(std::move(recording.sequenceNumbers)), m_rank(std::move(recording.rank))
    {}

    std::vector<Metric> metrics() const override { return metricsOfOperators(m_profile); }

    std::optional<Table> buildTable(TableId id, const Analysis &analysis) const override
    {
        if (id == tables::sourceLines)
            return sourceTable(analysis, sourceCharges());
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::summary) {
            table.add(col::peakHostBytes, std::vector<Value>{peakMemory(analysis, MemoryPlace::Host)});
            table.add(col::peakDeviceBytes, std::vector<Value>{peakMemory(analysis, MemoryPlace::Device)});
        } else if (id == tables::steps) {
            table.addAll(stages().select(filterRows(stages(), [&](size_t step) { return analysis.showsStep(step); })));
        }
    }

    std::vector<CallMeasure> callMeasures(CallList list) const override
    {
        if (list == CallList::Layers && !m_attribution.backwardTimes.empty())
            return {{.spec = col::backward,
                     .value = [this](size_t call) { return toMicros(m_attribution.backwardTimes[call]); }}};
        if (list == CallList::Operators && !m_allocations.empty())
            return {memoryMeasure(hostNetBytes, m_hostBytes), memoryMeasure(deviceNetBytes, m_deviceBytes)};
        return {};
    }

    std::vector<ColumnId> stageColumns() const override
    {
        std::vector<ColumnId> ids(stages().columns.size());
        std::ranges::transform(stages().columns, ids.begin(), [](const Column &column) { return column.spec.id; });
        return ids;
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::layers || id == tables::sourceLines)
            return "Record with with_stack=True (PyTorch 1.11 or later); with_modules does not add them.";
        if (id == tables::blocks)
            return adviceForBlocks(m_profile, m_attribution);
        if (id == tables::origins)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems)
            return "Record with ProfilerActivity.CUDA.";
        if (id == tables::gaps || id == tables::gapCauses)
            return m_profile.calls.items.empty() ? howToFill(tables::deviceItems) : "";
        if (id == tables::allocations)
            return "Record with profile_memory=True (PyTorch 1.10 or later).";
        if (id == tables::operatorsByShape && countsWork())
            return "Older versions of PyTorch record no types, or no convolution's settings. Compiled and custom "
                   "kernels, and replayed graphs, have no counts.";
        if (id == tables::operatorsByShape)
            return "Record with record_shapes=True. Compiled and custom kernels, and replayed graphs, have no counts.";
        if (id == tables::precision)
            return "A module has no precision of its own. The roofline can show that of each product.";
        if (id == tables::steps)
            return "Give the profiler a schedule, and call its step() after each iteration.";
        return {};
    }

    bool hasLandmarks() const override { return true; }
    Landmarks landmarks() const override { return landmarksOf(m_profile, m_attribution); }

    bool countsWork() const override
    {
        return m_countsWork.get([this] { return hasCountableCalls(m_profile); });
    }
    RunWork countWork(const Task &task) const override { return pytorch::countWork(m_profile, m_arguments, task); }
    std::optional<RecordedGpu> recordedGpu() const override { return m_gpu; }

    bool recordsAllocations() const override
    {
        // The version that writes no totals writes no addresses either.
        return std::ranges::any_of(m_profile.timeline.counters,
                                   [](const Counter &counter) { return counter.allocatedIn.has_value(); });
    }
    std::vector<MemoryLog> readAllocations(const Task &task) const override
    {
        return recordsAllocations() ? readMemoryLogs(m_allocations, m_arguments, task) : std::vector<MemoryLog>();
    }

    RankRecord readRankRecord(const Analysis &analysis, const Task &task) const override
    {
        return withCollectives(m_rank, analysis, m_arguments, task);
    }

    bool explainsGaps() const override { return true; }
    std::optional<SourcePosition> userCodeCovering(TrackId thread, Span span, OperatorCallId call) const override
    {
        // Older versions record no frames, but a stack for each operator.
        if (m_threadsOfFrames.empty())
            return lineOfCall(sourceCharges(), call, m_profile);
        return m_userFrames.get([this] { return UserFrames(m_profile, m_threadsOfFrames); }).covering(thread, span);
    }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        findFp32Products(analysis,
                         "Run the model under torch.autocast in BF16 or FP16. On Ampere and later, "
                         "torch.set_float32_matmul_precision(\"high\") at least allows TF32.",
                         findings);
    }

    Fields eventDetails(EventId event, const Task &task) const override { return m_arguments.of(event, task); }
    std::vector<Flow> furtherFlows() const override
    {
        return backwardFlows(m_backwardLinks, m_sequenceNumbers, m_profile);
    }
    bool namesShowFusion() const override { return true; }
    std::optional<Names> fusedOperators(std::string_view name) const override { return pytorch::fusedOperators(name); }

private:
    const Table &stages() const
    {
        return m_stages.get([this] { return stagesOfSteps(m_profile); });
    }

    const SourceCharges &sourceCharges() const
    {
        return m_sourceCharges.get([this] { return chargeSourceLines(m_profile, m_callStacks, m_threadsOfFrames); });
    }

    CallMeasure memoryMeasure(const ColumnSpec &spec, const NetBytes &bytes) const
    {
        const auto netBytesOf = [this, &bytes](size_t call) -> Number {
            const Events &events = m_profile.timeline.events;
            const EventId event = m_profile.calls.operators[call].event;
            if (events.role[event] == Role::Call || events.role[event] == Role::Replayed)
                return std::nullopt; // Only PyTorch's own allocator reports, and the device's runtime does not use it.
            return bytes.during(events.track[event], events.span(event));
        };
        return {.spec = spec, .value = netBytesOf};
    }

    TraceArguments m_arguments;
    Attribution m_attribution;
    std::unordered_map<EventId, StringId> m_callStacks;
    std::vector<Recording::Allocation> m_allocations;
    NetBytes m_hostBytes;
    NetBytes m_deviceBytes;
    std::optional<RecordedGpu> m_gpu;
    std::map<TrackId, TrackId> m_threadsOfFrames;
    std::vector<Recording::Link> m_backwardLinks;
    SequenceNumbers m_sequenceNumbers;
    RankRecord m_rank;
    mutable Lazy<Table> m_stages;
    mutable Lazy<SourceCharges> m_sourceCharges;
    mutable Lazy<bool> m_countsWork;
    mutable Lazy<UserFrames> m_userFrames;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Recording recording, Attribution attribution)
{
    if (!std::ranges::is_sorted(recording.allocations, {}, &Recording::Allocation::at))
        std::ranges::stable_sort(recording.allocations, {}, &Recording::Allocation::at);
    return std::make_unique<Extension>(profile, std::move(recording), std::move(attribution));
}

} // namespace layerscope::pytorch
