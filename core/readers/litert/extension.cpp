#include "core/readers/litert/extension.h"

#include "core/readers/common/averages.h"
#include "core/readers/litert/findings.h"

namespace layerscope::litert {
namespace {

constexpr ColumnSpec initialisation{"init_us", "Initialisation", Unit::Micros, Aggregation::None, Shown::Main};

class Extension : public AveragesExtension
{
public:
    Extension(const Profile &profile, Figures figures)
        : AveragesExtension(profile, figures.layers), m_figures(std::move(figures))
    {}

    std::vector<Metric> metrics() const override
    {
        std::vector<Metric> all = AveragesExtension::metrics();
        // An item's `avg_us` is that of one call, and a layer's that of one inference.
        if (all.front().ofItems == col::avg.id)
            all.front().ofItems = col::perInference;
        return all;
    }

    std::optional<Table> buildTable(TableId id, const Analysis &) const override
    {
        if (id == tables::deviceItems && m_figures.items.rowCount > 0)
            return m_figures.items;
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &, Table &table) const override
    {
        if (id != tables::summary)
            return;
        // What a delegate runs has no sizes.
        if (m_figures.layers.numbers(col::outputBytes).size() < m_figures.layers.rowCount) {
            if (Column *weights = table.find(col::weightBytes))
                weights->spec.label = "Weights, where known";
            if (Column *outputs = table.find(col::outputBytes))
                outputs->spec.label = "Activations, where known";
        }
        table.add(col::iterations, std::vector<Value>{m_figures.inferences});
        table.add(initialisation, std::vector<Value>{m_figures.initMicros});
        table.add(col::latencyMean, std::vector<Value>{m_figures.meanMicros});
    }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::operators || id == tables::deviceItems)
            return "LiteRT's operators are the layers. Only loops, branches and some delegates list what is inside "
                   "them.";
        if (id == tables::steps || id == tables::events)
            return "benchmark_model gives only averages. The latency is in its console output.";
        if (id == tables::operatorsByShape || id == tables::precision)
            return "Put the .tflite model beside the profile.";
        if (id == tables::origins || id == tables::blocks)
            return m_profile.network.originAdvice;
        return {};
    }

    void addFindings(const Analysis &analysis, Findings &findings) const override
    {
        litert::addFindings(analysis, findings);
    }

private:
    Figures m_figures;
};

} // namespace

FormatExtensionPtr makeExtension(const Profile &profile, Figures figures)
{
    return std::make_unique<Extension>(profile, std::move(figures));
}

} // namespace layerscope::litert
