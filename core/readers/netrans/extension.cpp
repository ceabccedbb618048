#include "core/readers/netrans/extension.h"

#include "core/readers/netrans/costs.h"
#include "core/readers/netrans/findings.h"
#include "core/readers/netrans/rates.h"
#include "core/support/containers.h"

namespace layerscope::netrans {

namespace {

constexpr ColumnSpec groupColumn{"group", "Group"};

/// A group is named after its origin with the least uid.
void addGroupColumn(const Network &network, Table &origins)
{
    const auto rankOf = [&](OriginId id) {
        return std::pair(network.origins[id].uid.value_or(INT64_MAX), std::string_view(network.origins[id].name));
    };
    IdVector<GroupId, OriginId> leaders;
    for (const FusionGroup &group : network.groups)
        leaders.push_back(group.origins.empty() ? OriginId() : std::ranges::min(group.origins, {}, rankOf));
    origins.add(groupColumn, [&network, leaders = shared(std::move(leaders))](size_t row) {
        const GroupId group = network.origins[OriginId(row)].group;
        return network.origins[(*leaders)[group]].name;
    });
}

void amendCountedOrigins(Table &origins)
{
    // An origin without layers is known to have no nodes.
    for (const ColumnSpec &spec : {column::nodeCount, column::unmeasuredNodes}) {
        if (const Column *count = origins.find(spec))
            origins.add(spec.unsummed(), [read = count->value](size_t row) { return read(row).number().value_or(0); });
    }
    // The busiest core of a group is found after adding up each core, not before.
    if (const Column *cycles = origins.find(column::cyclesPerCore)) {
        origins.add(col::maxCoreCycles.unsummed(), [read = cycles->value](size_t row) {
            const Value perCore = read(row);
            if (const Numbers *cores = perCore.numbers())
                return Value(std::ranges::max(*cores));
            return Value();
        });
    }
}

class CountedExtension : public Extension
{
public:
    CountedExtension(const Profile &profile, CountedFigures figures) : Extension(profile), m_figures(std::move(figures))
    {}

    std::vector<Metric> metrics() const override
    {
        std::vector<Metric> found;
        if (m_figures.coreCount > 1) {
            found.push_back(Metric::of("cycles-of-the-busiest-core", col::maxCoreCycles.label, col::maxCoreCycles));
            found.back().ofItems = column::layerCoreCycles;
            found.push_back(Metric::of("cycles-of-all-cores", "Cycles of all cores", col::cycles));
        } else {
            found.push_back(Metric::of("cycles", "Cycles", col::maxCoreCycles));
        }
        found.push_back(Metric::of("ddr-reads", "DDR reads", col::readBytes));
        found.push_back(Metric::of("ddr-writes", "DDR writes", col::writeBytes));
        found.push_back(Metric::of("macs", "MACs", col::macs));
        return found;
    }

    std::optional<Table> buildTable(TableId id, const Analysis &) const override
    {
        if (id == tables::deviceItems)
            return m_figures.nodes;
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::origins) {
            amendCountedOrigins(table);
        } else if (id == tables::summary) {
            for (const Column &column : m_figures.summary.columns) {
                // Each layer waits for its own busiest core, so the run takes longer than any one core works.
                if (column.spec.id == col::maxCoreCycles.id)
                    table.add(column.spec.labelled("Work of the most loaded core").unsummed(), column.value);
                else if (column.spec.id != col::percent.id)
                    table.add(column.spec.main().unsummed(), column.value);
            }
            if (m_figures.coreCount > 1)
                table.add(column::layerCoreCycles.labelled("Busiest-core cycles of all layers").main().unsummed(),
                          std::vector<Value>{m_figures.layers.total(col::maxCoreCycles)});
        }
        Extension::amendTable(id, analysis, table);
    }

    bool countsWork() const override { return true; }
    RunWork countWork(const Task &) const override { return workOfCounters(m_figures.layers); }

    Table layerColumns(const Analysis &) const override { return m_figures.layers; }

    std::string howToFill(TableId id) const override
    {
        if (id == tables::deviceItems && !m_figures.nodes)
            return "A report has no nodes. Open the .npd and the node trace that it was made from.";
        return Extension::howToFill(id);
    }

private:
    CountedFigures m_figures;
};

} // namespace

void Extension::amendTable(TableId id, const Analysis &analysis, Table &table) const
{
    if (id == tables::origins)
        addGroupColumn(m_profile.network, table);
    addRates(id, analysis, table);
}

std::string Extension::howToFill(TableId id) const
{
    if (id == tables::origins)
        return m_profile.network.originAdvice;
    return {};
}

void Extension::addFindings(const Analysis &analysis, Findings &findings) const
{
    netrans::addFindings(analysis, findings);
}

FormatExtensionPtr makeCountedExtension(const Profile &profile, CountedFigures figures)
{
    return std::make_unique<CountedExtension>(profile, std::move(figures));
}

} // namespace layerscope::netrans
