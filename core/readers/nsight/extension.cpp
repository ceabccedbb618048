#include "core/readers/nsight/extension.h"

#include "core/analysis/analysis.h"
#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/tables/steptables.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/engine/lint.h"
#include "core/readers/common/engine/measures.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

constexpr ColumnSpec itemsOfStep =
    col::deviceTotal.meaning("step").labelled("Device time").aggregatedAs(Aggregation::Sum);

std::vector<Value> deviceTimesOfSteps(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    std::vector<Nanos> sums(profile.timeline.steps.size());
    for (const ItemCall &item : profile.calls.items) {
        if (const std::optional<size_t> step = analysis.filter().steps().stepOf(item))
            addTime(sums[*step], profile.timeline.events.duration[item.event]);
    }
    return microsOfShownSteps(analysis, sums);
}

void findWholeGraphs(const Analysis &analysis, const Recording &recording, Findings &findings)
{
    constexpr double leastPercent = 10;
    const Profile &profile = analysis.profile();
    Nanos time = 0;
    Refs subjects;
    for (const ItemCall &item : analysis.counted().items) {
        if (item.isEarlier || recording.sourceOf(item.event).table != ItemTable::Graphs)
            continue;
        addTime(time, analysis.filter().partOf(item).length());
        appendUnique(subjects, Ref::toItem(profile.id, profile.timeline.events.name[item.event]));
    }
    const Number share = percentOf(toMicros(time), analysis.timeCost());
    if (share < leastPercent)
        return;
    findings.push_back(
        {.rule = "whole-graphs",
         .title = "CUDA graphs hide their kernels",
         .subject = firstAndMore(profile.strings[subjects.front().name()], subjects.size()),
         .cost = toMicros(time),
         .evidence = fmt::format("{} of the device time is in graphs that were traced whole.", percentText(share)),
         .advice = "Record with --cuda-graph-trace=node.",
         .subjects = subjects,
         .leads = true});
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Kept kept) : FormatExtension(profile), m_kept(std::move(kept)) {}

    std::vector<Metric> metrics() const override
    {
        // Without kernels, an engine's cost is that of its layers, and not all that the host did around them.
        if (!isOnGpu() && !hasLandmarks())
            return {Metric::layerTime(), Metric::hostTime()};
        return hasOnlyItems() ? std::vector{Metric::deviceTime()} : metricsOfOperators(m_profile);
    }

    TableId mainTable() const override { return hasOnlyItems() ? tables::deviceItems : FormatExtension::mainTable(); }

    Table layerColumns(const Analysis &) const override { return m_kept.layerColumns; }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::steps && table.rowCount > 0)
            table.add(itemsOfStep, isOnGpu() ? deviceTimesOfSteps(analysis) : std::vector<Value>());
        else if (id == tables::summary)
            amendCoverage(analysis, table);
        else if (id == tables::layers && hasLayerFile() && isOnGpu())
            tensorrt::addRates(table);
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::layers || (id == tables::blocks && m_profile.network.layers.empty()))
            return std::string(adviceOnLayers);
        if (id == tables::origins || id == tables::precision)
            return m_profile.network.originAdvice;
        if (id == tables::deviceItems || id == tables::gaps || id == tables::gapCauses)
            return isOnGpu() ? "" : "Record with `nsys profile -t cuda,nvtx`.";
        if (id == tables::steps)
            return "Put each iteration in an NVTX range with a name such as “step 3”.";
        if (id == tables::operatorsByShape)
            return "Run PyTorch under torch.autograd.profiler.emit_nvtx(record_shapes=True).";
        if (id == tables::sourceLines)
            return "An export does not say which line made a range.";
        return {};
    }

    bool hasLandmarks() const override { return m_profile.costModel.layersAreModules(); }

    Landmarks landmarks() const override
    {
        const Recording &recording = m_kept.recording;
        Landmarks found = m_kept.landmarks;
        for (const OperatorCall &call : m_profile.calls.operators) {
            const std::string_view name = m_profile.strings[call.name];
            const bool isOnBackwardThread = recording.mainThreads.contains(m_profile.timeline.events.track[call.event]);
            if (name.starts_with("autograd::engine::evaluate_function") && !isOnBackwardThread)
                found.calls.push_back({.event = call.event, .kind = Landmark::Kind::Evaluation});
            else if (name.starts_with("Optimizer.step#"))
                found.calls.push_back({.event = call.event, .kind = Landmark::Kind::Stage, .pass = Pass::Optimizer});
            if (call.name && recording.isRange(call.event) && recording.ranges[call.event].kind == RangeKind::Own)
                found.calls.push_back({.event = call.event, .kind = Landmark::Kind::Annotation});
        }
        return found;
    }

    bool explainsGaps() const override { return m_kept.recording.callCount > 0; }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        if (hasLayerFile() && isOnGpu())
            tensorrt::addLintFindings(analysis, findings);
        findWholeGraphs(analysis, m_kept.recording, findings);
    }

    Fields eventDetails(EventId event, const Task &task) const override
    {
        const Recording &recording = m_kept.recording;
        if (recording.isRange(event))
            return detailsOf(recording.ranges[event]);
        if (!isDeviceItem(m_profile.timeline.events.role[event]))
            return {};
        if (m_kept.input.changedOnDisk())
            throw FileError(m_kept.input.path(), "it has changed since it was opened.");
        return nsight::detailsOf(recording.sourceOf(event), Database(m_kept.file, m_kept.input.path(), task));
    }

private:
    bool isOnGpu() const { return !m_profile.calls.items.empty(); }
    /// Without ranges, the host's side is only the calls that launch and wait.
    bool hasOnlyItems() const { return isOnGpu() && m_kept.recording.ranges.empty(); }
    bool hasLayerFile() const { return m_kept.layerColumns.hasNumbers(col::outputBytes); }

    /// It is of all the device's time, as in NVIDIA's own reports. Where that is more than the run's cost, it says so.
    void amendCoverage(const Analysis &analysis, Table &summary) const
    {
        if (!isOnGpu()) {
            summary.add(col::layerCoverage, std::vector<Value>());
        } else if (summary.hasNumbers(col::earlierWork) && analysis.metric().ofItems) {
            const Number share = percentOf(analysis.layerCosts().total(col::total),
                                           analysis.table(tables::deviceItems).total(col::total));
            summary.add(col::layerCoverage.labelled("In layers, counting earlier launches"), std::vector<Value>{share});
        }
    }

    Fields detailsOf(const Range &range) const
    {
        if (!range.detail || range.kind == RangeKind::OnnxNode)
            return {};
        return {{.name = range.kind == RangeKind::Operator ? "Input shapes" : "NVTX domain",
                 .value = std::string(m_profile.strings[range.detail])}};
    }

    Kept m_kept;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Kept kept)
{
    return std::make_unique<Extension>(profile, std::move(kept));
}

} // namespace layerscope::nsight
