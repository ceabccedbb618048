#include "core/readers/paddle/extension.h"

#include "core/readers/common/devices.h"
#include "core/readers/paddle/steps.h"
#include "core/readers/paddle/tables.h"
#include "core/support/containers.h"

namespace layerscope::paddle {

namespace {

constexpr ColumnSpec occupancy{"occupancy_percent", "Occupancy", Unit::Percent, Aggregation::None, Shown::Main};
constexpr ColumnSpec blocksPerSm{"blocks_per_sm", "Blocks per SM", Unit::Ratio};
constexpr ColumnSpec tensorCore{"tensor_core", "Tensor cores (guessed from the name)"};
constexpr ColumnSpec tensorCorePercent{"tensor_core_percent", "Tensor-core share (guessed)", Unit::Percent,
                                       Aggregation::None, Shown::Main};
constexpr ColumnSpec gpuBusy{"gpu_busy_percent", "Kernels busy in steps", Unit::Percent, Aggregation::None,
                             Shown::Main};

bool usesTensorCores(std::string_view kernel)
{
    return containsAny(kernel,
                       {"h884", "s884", "h1688", "s1688", "c1688", "hmma", "i8816", "16816", "dgrad_1x1_stride_2x2",
                        "first_layer_wgrad_kernel", "conv1x1", "conv2d_c1_k1", "direct_group", "xmma_implicit_gemm",
                        "xmma_sparse_conv", "xmma_warp_specialized_implicit_gemm", "xmma_gemm", "xmma_sparse_gemm"});
}

void addTensorCoreColumn(Table &items)
{
    items.add(tensorCore, [source = shared(items)](size_t row) -> Value {
        if (source->text(col::kind, row) != nameOf(Role::Kernel))
            return {};
        return usesTensorCores(source->text(col::name, row));
    });
}

Number tensorCoreShare(const Table &items)
{
    double inKernels = 0;
    double onTensorCores = 0;
    for (size_t row = 0; row < items.rowCount; ++row) {
        const Value uses = items.value(tensorCore, row);
        if (uses.isNull())
            continue;
        const double micros = items.number(col::total, row).value_or(0);
        inKernels += micros;
        if (*uses.flag())
            onTensorCores += micros;
    }
    return percentOf(onTensorCores, inKernels);
}

std::optional<Landmark> landmarkOf(EventId event, Category category)
{
    const auto stage = [event](Pass pass) {
        return Landmark{.event = event, .kind = Landmark::Kind::Stage, .pass = pass};
    };
    switch (category) {
    case Category::Forward:
        return Landmark{.event = event, .kind = Landmark::Kind::ClassCall};
    case Category::PythonUserDefined:
        return Landmark{.event = event, .kind = Landmark::Kind::Annotation};
    case Category::Backward:
        return stage(Pass::Backward);
    case Category::Optimization:
        return stage(Pass::Optimizer);
    case Category::Dataloader:
        return stage(Pass::DataLoader);
    default:
        return std::nullopt;
    }
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Recording recording) : FormatExtension(profile), m_recording(std::move(recording))
    {}

    std::vector<Metric> metrics() const override { return metricsOfOperators(m_profile); }

    std::optional<Table> buildTable(TableId id, const Analysis &analysis) const override
    {
        if (id == modulesKind.id)
            return moduleTable(analysis, m_recording);
        if (id == memoryKind.id)
            return memoryTable(analysis, m_recording);
        if (id == tables::stages)
            return stageRows(analysis, m_recording);
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::steps)
            addStepColumns(analysis, m_recording, table);
        else if (id == tables::deviceItems)
            addTensorCoreColumn(table);
        else if (id == tables::summary)
            amendSummary(analysis, table);
    }

    std::vector<CallMeasure> callMeasures(CallList list) const override
    {
        if (list != CallList::Items)
            return {};
        return {launchMeasure(occupancy, &Recording::Launch::occupancyPercent),
                launchMeasure(blocksPerSm, &Recording::Launch::blocksPerSm)};
    }

    std::vector<ColumnId> stageColumns() const override
    {
        return {col::dataloader, col::forward, col::backward, col::optimization, col::other};
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::layers || id == tables::origins)
            return m_profile.network.originAdvice;
        if (id == modulesKind.id)
            return "Only dynamic graphs record them.";
        if (id == memoryKind.id)
            return "Record with profile_memory=True (Paddle 2.4 or later).";
        if (id == tables::steps)
            return "Call the profiler's step() after each iteration.";
        return {};
    }

    bool hasLandmarks() const override { return true; }

    Landmarks landmarks() const override
    {
        Landmarks found;
        for (const EventId event : m_recording.hostOrder) {
            if (const std::optional<Landmark> landmark = landmarkOf(event, m_recording.category[event]))
                found.calls.push_back(*landmark);
        }
        return found;
    }

    Fields eventDetails(EventId event, const Task &task) const override
    {
        if (m_recording.arguments)
            return m_recording.arguments->of(event, task);
        return lookUp(m_recording.details, event).value_or(Fields());
    }

private:
    CallMeasure launchMeasure(const ColumnSpec &spec, float Recording::Launch::*member) const
    {
        const auto valueOf = [this, member](size_t call) -> Number {
            const Recording::Launch *launch = pointerTo(m_recording.launches, m_profile.calls.items[call].event);
            if (!launch)
                return std::nullopt;
            return launch->*member;
        };
        return {.spec = spec, .value = valueOf, .combine = CallMeasure::Combine::Mean};
    }

    /// Each kernel weighs by its length.
    Number meanOccupancy(const Analysis &analysis) const
    {
        double weighted = 0;
        double weight = 0;
        for (const ItemCall &item : analysis.counted().items) {
            const Recording::Launch *launch = pointerTo(m_recording.launches, item.event);
            if (!launch)
                continue;
            const double micros = toMicros(analysis.filter().partOf(item).length());
            weight += micros;
            weighted += launch->occupancyPercent * micros;
        }
        return quotient(weighted, weight);
    }

    void amendSummary(const Analysis &analysis, Table &summary) const
    {
        const Table &steps = analysis.table(tables::steps);
        summary.add(col::stepCount, std::vector<Value>{steps.rowCount});
        summary.add(gpuBusy, std::vector<Value>{percentOf(steps.total(col::kernelBusy), steps.total(col::wall))});
        summary.add(tensorCorePercent, std::vector<Value>{tensorCoreShare(analysis.table(tables::deviceItems))});
        summary.add(occupancy, std::vector<Value>{meanOccupancy(analysis)});
    }

    Recording m_recording;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Recording recording)
{
    return std::make_unique<Extension>(profile, std::move(recording));
}

} // namespace layerscope::paddle
