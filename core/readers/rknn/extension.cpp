#include "core/readers/rknn/extension.h"

#include "core/analysis/analysis.h"
#include "core/analysis/findings/layerset.h"
#include "core/analysis/statistics.h"
#include "core/readers/common/averages.h"
#include "core/readers/common/tensors.h"

#include <fmt/format.h>

namespace layerscope::rknn {
namespace {

using enum Aggregation;

constexpr ColumnSpec cycles = col::cycles.labelled("Cycles, estimated");
constexpr ColumnSpec ddrCycles{"ddr_cycles", "DDR cycles, estimated", Unit::Cycles, Sum};
constexpr ColumnSpec npuCycles{"npu_cycles", "NPU cycles, estimated", Unit::Cycles, Sum};
constexpr ColumnSpec macUsage{"mac_usage_percent", "MAC usage", Unit::Percent, None, Shown::Main};
constexpr ColumnSpec corePercent{"core_percent", "Planned share of each core", Unit::Percent};
constexpr ColumnSpec rwBytes{"rw_bytes", "Read and written", Unit::Bytes, Sum};
constexpr ColumnSpec medianSum{"layer_sum_median_us", "Median sum of the layers", Unit::Micros, None, Shown::Main};
constexpr ColumnSpec expectedLimit{"expected_limit", "Expected limit"};

Number macsOf(const TableRow &row)
{
    if (!row.isConvolution())
        return std::nullopt;
    const std::vector<Tensor> inputs = tensorsIn(row.inputShapes);
    const std::vector<Tensor> outputs = tensorsIn(row.outputShapes);
    if (inputs.size() < 2 || outputs.empty())
        return std::nullopt;
    return macsOfProduct(inputs[1], outputs.front(), 1);
}

void findIdleMacs(const Analysis &analysis, Findings &findings)
{
    constexpr double lowUsage = 10;
    constexpr double leastPercent = 20;
    const Table &costs = analysis.layerCosts();
    const Layer *first = &analysis.profile().network.layers.front();
    const auto rowOf = [first](const Layer &layer) { return static_cast<size_t>(&layer - first); };
    const LayerSet set = layersWhere(analysis, [&](const Layer &layer) {
        const Number usage = costs.number(macUsage, rowOf(layer));
        return usage && *usage < lowUsage && costs.number(col::macs, rowOf(layer));
    });
    if (set.share < leastPercent)
        return;
    findings.push_back(
        {.rule = "low-mac-usage",
         .title = "Convolutions leave the NPU mostly idle",
         .subject = set.name,
         .cost = set.cost,
         .evidence = fmt::format("{} goes to {} whose MAC usage is under {}%.", set.shareText(),
                                 counted(set.subjects.size(), "convolution"), lowUsage),
         .advice = "Fewer MACs will gain little there. Few or unaligned channels, depthwise kernels and small tensors "
                   "are the usual causes; expected_limit says where the compiler expects memory to be the limit.",
         .subjects = set.subjects});
}

class Extension : public FormatExtension
{
public:
    Extension(const Profile &profile, Recording recording, Table ofLast)
        : FormatExtension(profile), m_recording(std::move(recording)), m_ofLast(std::move(ofLast))
    {}

    std::vector<Metric> metrics() const override
    {
        std::vector<Metric> found;
        if (m_recording.hasTimes)
            found.push_back(Metric::layerTime());
        for (Metric metric : {Metric::of("cycles", "Estimated cycles", cycles), Metric::of("macs", "MACs", col::macs),
                              Metric::of("rw-bytes", "Bytes read and written", rwBytes)}) {
            metric.isOfOneStep = true;
            if (m_ofLast.total(metric.own.front()) > 0.0)
                found.push_back(metric);
        }
        return found.empty() ? FormatExtension::metrics() : found;
    }

    Table layerColumns(const Analysis &analysis) const override
    {
        size_t lastInScope = m_recording.tables.size() - 1;
        while (lastInScope > 0 && !analysis.showsStep(lastInScope))
            --lastInScope;
        return lastInScope + 1 == m_recording.tables.size() ? m_ofLast : figuresOf(m_recording.tables[lastInScope]);
    }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::summary)
            table.add(col::macs.labelled("MACs of the convolutions").main().unsummed(),
                      std::vector<Value>{analysis.layerCosts().total(col::macs)});
        if (id == tables::summary && m_recording.hasTimes)
            table.add(medianSum, std::vector<Value>{median(analysis.table(tables::steps).numbers(col::wall))});
        if (id != tables::steps || table.rowCount == 0)
            return;
        table.remove(col::start);
        table.remove(col::stepLength);
        table.add(col::wall.labelled("Sum of the layers"), table.at(col::wall).value);
    }

    void addFindings(const Analysis &analysis, Findings &findings) const override { findIdleMacs(analysis, findings); }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::operators || id == tables::deviceItems)
            return "The runtime reports whole layers only.";
        if (id == tables::operatorsByShape)
            return "The table cuts long lists of shapes, so they do not give a layer's bytes. Its MAC usage says how "
                   "near the peak it runs.";
        if (id == tables::events && m_recording.hasTimes)
            return "The runtime reports no starts. The timeline lays the layers end to end.";
        if (id == tables::steps || id == tables::events)
            return "For times, run on the board with RKNN_LOG_LEVEL=4, or call eval_perf() with perf_debug=True.";
        return {};
    }

private:
    Recording m_recording;
    Table m_ofLast;
};

} // namespace

Table figuresOf(const TableRows &rows)
{
    const bool hasTimes = rows.front().micros.has_value();
    TableBuilder builder;
    for (const TableRow &row : rows) {
        const bool hasCycles = row.ddrCycles > 0 || row.npuCycles > 0 || row.totalCycles > 0;
        const auto ifAny = [hasCycles](Value value) { return hasCycles ? std::move(value) : Value(); };
        builder.addRow().set(hasTimes ? cycles.onRequest() : cycles, ifAny(row.totalCycles));
        builder.set(ddrCycles, ifAny(row.ddrCycles)).set(npuCycles, ifAny(row.npuCycles));
        builder.set(expectedLimit, ifAny(row.ddrCycles > row.npuCycles ? "memory" : "compute"));
        builder.set(col::macs, macsOf(row)).set(macUsage, row.macUsagePercent);
        builder.set(corePercent, row.corePercents.empty() ? Value() : Value(row.corePercents))
            .set(rwBytes, row.rwBytes);
    }
    Table figures = builder.finish();
    if (!hasTimes)
        addShareOf(cycles, figures);
    return figures;
}

FormatExtensionPtr makeExtension(const Profile &profile, Recording recording, Table ofLast)
{
    return std::make_unique<Extension>(profile, std::move(recording), std::move(ofLast));
}

} // namespace layerscope::rknn
