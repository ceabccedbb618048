#include "core/readers/tensorrt/extension.h"

#include "core/readers/common/averages.h"
#include "core/readers/common/engine/lint.h"
#include "core/readers/common/engine/measures.h"
#include "core/readers/tensorrt/why.h"

namespace layerscope::tensorrt {

namespace {

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Figures figures) : FormatExtension(profile), m_figures(std::move(figures)) {}

    std::vector<Metric> metrics() const override { return metricsOfAverages(m_figures.layers, m_figures.hasTimings); }

    std::optional<Table> buildTable(TableId id, const Analysis &) const override
    {
        if (id == tables::steps)
            return m_figures.inferences.steps;
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &, Table &table) const override
    {
        if (id == tables::layers) {
            addRates(table);
        } else if (id == tables::summary) {
            table.add(col::iterations, std::vector<Value>{m_figures.iterations});
            table.add(col::latencyMedian, std::vector<Value>{m_figures.inferences.medianLatency});
        }
    }

    Table layerColumns(const Analysis &) const override { return m_figures.layers; }
    std::vector<ColumnId> stageColumns() const override { return m_figures.inferences.stageColumns; }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::operators || id == tables::deviceItems)
            return "TensorRT reports whole layers only; a layer's kernel is its tactic.";
        if (id == tables::steps || id == tables::events)
            return "Add the file that trtexec writes with --exportTimes.";
        if (id == tables::operatorsByShape || id == tables::precision)
            return "Build with --profilingVerbosity=detailed, and add the file that --exportLayerInfo writes.";
        return {};
    }

    bool countsWork() const override { return m_figures.layers.hasNumbers(col::totalBytes); }
    RunWork countWork(const Task &) const override { return workOfEngine(m_profile.network, m_figures.layers); }
    std::optional<RecordedGpu> recordedGpu() const override { return gpuOfEngine(m_profile.info); }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        addEngineFindings(analysis, findings);
        addLintFindings(analysis, findings);
    }

private:
    Figures m_figures;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures)
{
    return std::make_unique<Extension>(profile, std::move(figures));
}

} // namespace layerscope::tensorrt
