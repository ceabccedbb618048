#include "core/readers/openvino/extension.h"

#include "core/readers/common/averages.h"

namespace layerscope::openvino {
namespace {

class Extension : public AveragesExtension
{
public:
    Extension(const Profile &profile, Figures figures)
        : AveragesExtension(profile, figures.layers), m_figures(std::move(figures))
    {}

    void amendTable(TableId id, const Analysis &, Table &table) const override
    {
        if (id != tables::summary)
            return;
        table.add(col::iterations, std::vector<Value>{m_figures.iterations});
        table.add(col::latencyMedian, std::vector<Value>{m_figures.medianMicros});
        table.add(col::throughput, std::vector<Value>{m_figures.throughput});
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::operators || id == tables::deviceItems)
            return "OpenVINO reports whole layers only; a layer's kernel is its tactic.";
        if (id == tables::steps || id == tables::events)
            return "benchmark_app gives only averages. The latency is in its log, and in benchmark_report.csv.";
        if (id == tables::operatorsByShape || id == tables::precision)
            return "Add the graph that benchmark_app writes with -exec_graph_path.";
        return {};
    }

private:
    Figures m_figures;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures)
{
    return std::make_unique<Extension>(profile, std::move(figures));
}

} // namespace layerscope::openvino
