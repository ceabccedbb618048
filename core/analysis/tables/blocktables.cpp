#include "core/analysis/tables/blocktables.h"

#include "core/analysis/blocks/blockcosts.h"
#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/families.h"
#include "core/analysis/tables/workcolumns.h"
#include "core/support/containers.h"

namespace layerscope {
namespace {

/// The ids of a block's costs end in their unit.
struct CostKeys {
    const char *total;
    const char *self;
    const char *estimated;
    const char *shared;
};

CostKeys keysFor(Unit unit)
{
    switch (unit) {
    case Unit::Cycles:
        return {"cost_cycles", "self_cycles", "estimated_cycles", "shared_cycles"};
    case Unit::Bytes:
        return {"cost_bytes", "self_bytes", "estimated_bytes", "shared_bytes"};
    case Unit::Macs:
        return {"cost_macs", "self_macs", "estimated_macs", "shared_macs"};
    default:
        return {"cost_us", "self_us", "estimated_us", "shared_us"};
    }
}

ColumnSpec specOf(Pass pass)
{
    constexpr std::array<ColumnSpec, allPasses.size()> specs = {col::forward, col::recompute, col::backward,
                                                                ColumnSpec("optimizer_us", "Optimizer", Unit::Micros),
                                                                col::dataloader};
    return specs[static_cast<size_t>(pass)].aggregatedAs(Aggregation::Inclusive).main();
}

class BlockColumns
{
public:
    BlockColumns(const Analysis &analysis, std::vector<BlockId> rows)
        : m_analysis(analysis), m_map(analysis.blockMap()), m_costs(analysis.blockCosts()),
          m_rows(shared(std::move(rows))), m_table{.rowCount = m_rows->size()}
    {}

    Table build()
    {
        m_table.subjects = [rows = m_rows, run = m_analysis.profile().id](size_t row) {
            return (*rows)[row] ? Refs{Ref(run, (*rows)[row])} : Refs();
        };
        addDescriptions();
        addCosts();
        if (m_map.hasBackward)
            addPasses();
        m_table.add(col::period, reader([&blocks = m_map.blocks](BlockId id) { return blocks[id].period; }));
        return std::move(m_table);
    }

private:
    template <class Read>
    CellReader reader(Read read) const
    {
        return [rows = m_rows, read](size_t row) -> Value {
            if (!(*rows)[row])
                return {};
            return read((*rows)[row]);
        };
    }

    CellReader costReader(Number BlockCost::*member) const
    {
        return reader([&costs = m_costs, member](BlockId id) { return costs[id].*member; });
    }

    void addDescriptions()
    {
        const Hierarchy &blocks = m_map.blocks;
        m_table.add(col::name, reader([&blocks](BlockId id) { return blocks[id].name; })).brief =
            reader([&blocks](BlockId id) { return pathLabel(blocks.pathOf(id)); });
        m_table.add(col::path.onRequest(), reader([&blocks](BlockId id) { return blocks.pathOf(id); }));
        m_table.add(col::type, reader([&blocks](BlockId id) { return Value::unlessEmpty(blocks[id].type); }));
        m_table.add(col::blockSource, reader([&blocks](BlockId id) { return nameOf(blocks[id].source); }));
        m_table.add(col::instances,
                    reader([&analysis = m_analysis](BlockId id) { return instanceCount(analysis, id); }));
    }

    void addCosts()
    {
        const Metric &metric = m_analysis.metric();
        const CostKeys keys = keysFor(metric.unit);
        const ColumnSpec total(keys.total, metric.label, metric.unit, Aggregation::Inclusive, Shown::Main);
        m_table.add(total, costReader(&BlockCost::total));
        m_table.rankedBy = total;
        m_table.add({keys.self, "Without inner blocks", metric.unit, Aggregation::Sum, Shown::Main},
                    costReader(&BlockCost::self));
        m_table.add(col::percent.labelled("% of the run").aggregatedAs(Aggregation::Inclusive),
                    reader([&costs = m_costs, whole = m_analysis.runCost()](BlockId id) {
                        return percentOf(costs[id].total, whole);
                    }));
        m_table.add({keys.estimated, "Placed by estimate", metric.unit, Aggregation::Inclusive, Shown::Main},
                    costReader(&BlockCost::estimated));
        m_table.add({keys.shared, "Shared with other blocks", metric.unit, Aggregation::None, Shown::Main},
                    costReader(&BlockCost::shared));
    }

    void addPasses()
    {
        const bool hasModules = m_map.hasBlocksFrom(BlockSource::Module);
        for (const Pass pass : allPasses) {
            const bool occurs = m_costs.ofPasses[static_cast<size_t>(pass)].has_value();
            if (!occurs && pass > Pass::Backward)
                continue;
            // In a trace, only modules show a recomputation.
            const bool isKnown = pass != Pass::Recompute || hasModules || !m_map.isOfTrace;
            const auto costOf = [&map = m_map, &costs = m_costs, pass, isKnown](BlockId id) -> Number {
                const double cost = costs[id].passes.of(pass);
                if (!costs[id].total || !isKnown)
                    return std::nullopt;
                if (pass == Pass::Backward && cost == 0 && !map.canTraceBackwardTo(id))
                    return std::nullopt;
                return cost;
            };
            m_table.add(occurs ? specOf(pass) : specOf(pass).onRequest(), reader(costOf));
        }
    }

    const Analysis &m_analysis;
    const BlockMap &m_map;
    const BlockCosts &m_costs;
    std::shared_ptr<const std::vector<BlockId>> m_rows;
    Table m_table;
};

} // namespace

Table tableOfBlocks(const Analysis &analysis, std::vector<BlockId> rows)
{
    return BlockColumns(analysis, std::move(rows)).build();
}

void deepenBlocks(const Analysis &analysis, Table &blocks)
{
    addWorkOfBlocks(analysis, blocks);
    if (analysis.format().recordsAllocations()) {
        const ColumnSpec held("held_bytes", "Held at the memory peak", Unit::Bytes, Aggregation::Inclusive);
        blocks.add(held, [&analysis, subjects = blocks.subjects](size_t row) {
            return analysis.memoryOfBlocks()[subjects(row).front().block()];
        });
    }
    blocks.add(col::block, [&hierarchy = analysis.blockMap().blocks, subjects = blocks.subjects](size_t row) {
        const Refs refs = subjects(row);
        return refs.empty() ? Value() : Value(blockKey(hierarchy, refs.front().block()));
    });
}

template <Folding folding>
Table blockTable(const Analysis &analysis)
{
    std::vector<BlockId> rows = analysis.blockMap().blocks.inOrder(folding);
    std::erase_if(rows, [&costs = analysis.blockCosts()](BlockId id) { return !costs[id].occurs(); });
    return tableOfBlocks(analysis, std::move(rows));
}

template Table blockTable<Folding::Folded>(const Analysis &);
template Table blockTable<Folding::Unfolded>(const Analysis &);

Table passTable(const Analysis &analysis)
{
    if (!analysis.hasPasses())
        return {};
    const BlockCosts &costs = analysis.blockCosts();
    const ColumnSpec cost("cost_us", analysis.metric().label, Unit::Micros, Aggregation::Sum, Shown::Main);
    TableBuilder builder;
    const auto addRow = [&](std::string_view name, Number micros) {
        if (micros)
            builder.addRow()
                .set(col::name, name)
                .set(cost, micros)
                .set(col::percent.labelled("% of the run"), percentOf(micros, analysis.runCost()));
    };
    for (const Pass pass : allPasses)
        addRow(nameOf(pass), costs.ofPasses[static_cast<size_t>(pass)]);
    addRow("communication", costs.communication);
    Table table = builder.finish();
    table.rankedBy = cost;
    return table;
}

void addFamilies(const Analysis &analysis, Table &items)
{
    const Families families(analysis.profile());
    std::vector<Value> values;
    for (size_t row = 0; row < items.rowCount; ++row) {
        const std::string kind = items.text(col::kind, row);
        if (kind == nameOf(Role::Memcpy) || kind == nameOf(Role::Memset))
            values.emplace_back(nameOf(Family::Copy));
        else
            values.emplace_back(nameOf(families.of(items.subjectsOf(row).front().name())));
    }
    items.add(col::family, std::move(values));
}

} // namespace layerscope
