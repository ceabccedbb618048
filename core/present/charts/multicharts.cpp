#include "core/present/charts/multicharts.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/tables/blocktables.h"
#include "core/present/charts/comparisoncharts.h"
#include "core/present/comparisontext.h"
#include "core/present/multitext.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

constexpr size_t mostSeries = 8;

double greatestOf(const BarData::Series &series)
{
    return std::ranges::max(series.values).value_or(0);
}

/// Takes the greatest of the series, in their order. What they leave of each run's total becomes one more.
BarData stacked(const MultiComparison &comparison, std::string_view by, std::vector<BarData::Series> series)
{
    const Comparison &pair = *comparison.pairs.front();
    BarData data{.title = fmt::format("Runs by {}", by),
                 .subtitle = fmt::format("{}, by {}.", join(headlinesOf(comparison), "; "), basisOf(comparison)),
                 .valueLabel = costLabelOf(pair),
                 .unit = comparison.unit(),
                 .tellsSeriesApart = true};
    while (series.size() > mostSeries)
        series.erase(std::ranges::min_element(series, {}, greatestOf));
    BarData::Series rest{.name = std::string(restSeries), .values = {}};
    for (size_t run = 0; run < comparison.runCount(); ++run) {
        data.categories.push_back({.label = comparison.run(run).label, .subjects = {}});
        const double total = comparison.totalOf(run).value_or(0);
        double left = total;
        for (const BarData::Series &shown : series)
            left -= shown.values[run].value_or(0);
        constexpr double rounding = 1e-6;
        rest.values.push_back(left > total * rounding ? Number(left) : std::nullopt);
    }
    if (greatestOf(rest) > 0)
        series.push_back(std::move(rest));
    data.series = std::move(series);
    return data;
}

/// Chooses rows of a comparison by block so that, in every run, none lies in another.
class BlockLevel
{
public:
    explicit BlockLevel(const MultiComparison &comparison) : m_all(comparison) {}

    std::vector<BarData::Series> series() const
    {
        Rows level = rowsUnder(nullptr);
        if (level.empty())
            return {};
        constexpr double mostOfAll = 66;
        constexpr int mostLevels = 30;
        for (int depth = 0; depth < mostLevels; ++depth) {
            const auto greatest =
                std::ranges::max_element(level, {}, [&](size_t row) { return m_all.rows[row].costs[0]; });
            const MultiComparison::Row &outer = m_all.rows[*greatest];
            const Rows inner = rowsUnder(&outer);
            if (percentOf(outer.costs[0], m_all.totalOf(0)) < mostOfAll || inner.empty())
                break;
            level.erase(greatest);
            appendAll(level, inner);
            sortUnique(level);
        }
        // What one run fuses across blocks is unplaced there and left out in the other, so both go into the rest.
        std::erase_if(level, [this](uint32_t row) { return m_all.rows[row].name == nameOf(BlockSource::Unplaced); });
        // The rows come by the size of their change, so a great many can be cut here.
        constexpr size_t mostBlocks = 500;
        level.resize(std::min(level.size(), mostBlocks));
        m_all.sortAsInModel(level);
        return seriesOf(level);
    }

private:
    const Hierarchy &blocksOf(size_t run) const { return m_all.run(run).analysis->blockMap().blocks; }
    BlockId blockOf(size_t run, uint32_t row) const { return m_all.tableOf(run).subjectsOf(row).front().block(); }

    /// Those that, in some run, lie directly in the row; without one, at the top.
    Rows rowsUnder(const MultiComparison::Row *outer) const
    {
        const auto liesUnder = [&](size_t run, uint32_t own) {
            const BlockId parent = blocksOf(run)[blockOf(run, own)].parent;
            if (!outer)
                return !parent;
            return std::ranges::any_of(outer->rows[run], [&](uint32_t row) { return blockOf(run, row) == parent; });
        };
        Rows rows;
        for (uint32_t row = 0; row < m_all.rows.size(); ++row) {
            for (size_t run = 0; run < m_all.runCount(); ++run) {
                if (std::ranges::any_of(m_all.rows[row].rows[run], [&](uint32_t own) { return liesUnder(run, own); })) {
                    rows.push_back(row);
                    break;
                }
            }
        }
        return rows;
    }

    std::vector<BarData::Series> seriesOf(const Rows &level) const
    {
        std::vector<BarData::Series> series;
        series.reserve(level.size());
        for (const size_t row : level)
            series.push_back({.name = m_all.rows[row].name, .values = std::vector<Number>(m_all.runCount())});
        if (m_all.lender) {
            // Lent blocks are of one hierarchy, so none of a level lies in another.
            for (size_t i = 0; i < level.size(); ++i)
                series[i].values = m_all.rows[level[i]].costs;
            return series;
        }
        for (size_t run = 0; run < m_all.runCount(); ++run) {
            std::set<BlockId> chosen;
            for (const size_t row : level) {
                for (const uint32_t own : m_all.rows[row].rows[run])
                    chosen.insert(blockOf(run, own));
            }
            for (size_t i = 0; i < level.size(); ++i) {
                for (const uint32_t own : m_all.rows[level[i]].rows[run]) {
                    // The runs' hierarchies may differ, and a cost counts only in the outermost.
                    BlockId around = blocksOf(run)[blockOf(run, own)].parent;
                    while (around && !chosen.contains(around))
                        around = blocksOf(run)[around].parent;
                    if (!around)
                        accumulate(series[i].values[run], m_all.costsOf(run).cost[own]);
                }
            }
        }
        return series;
    }

    const MultiComparison &m_all;
};

} // namespace

BarData runsByBlock(const MultiComparisonPtr &comparison)
{
    if (!comparesByBlock(*comparison))
        throw NothingToDraw("Not all of these runs have blocks.");
    const MultiComparisonPtr byBlock = comparedBy(comparison, tables::blocks);
    BarData data = stacked(*byBlock, "block", BlockLevel(*byBlock).series());
    const auto differs = [&](size_t run) {
        return formatQuantity(byBlock->totalOf(run), data.unit) != formatQuantity(comparison->totalOf(run), data.unit);
    };
    if (differs(0) || differs(1))
        data.subtitle = fmt::format("Sums of each block's median, so not quite those by {}. {}",
                                    comparison->pairs.front()->noun(), data.subtitle);
    for (const Diagnostic &diagnostic : byBlock->diagnostics) {
        if (!hasElement(comparison->diagnostics, diagnostic))
            data.subtitle += " " + diagnostic.message;
    }
    return data;
}

BarData runsByCategory(const MultiComparisonPtr &comparison, ColumnId category)
{
    const MultiComparisonPtr byRow =
        comparison->rowsOf() == tables::blocks ? comparedBy(comparison, std::nullopt) : comparison;
    // A kernel has no type, but its family says as much.
    const ColumnId column = category == col::type.id && !byRow->tableOf(0).find(category) ? col::family.id : category;
    const bool isAcrossRuntimes =
        std::ranges::any_of(byRow->pairs, [](const ComparisonPtr &pair) { return areOfDifferentFormats(*pair); });
    std::map<std::string, std::vector<Number>> byName;
    for (size_t run = 0; run < byRow->runCount(); ++run) {
        const Table &table = byRow->tableOf(run);
        for (size_t row = 0; row < table.rowCount; ++row) {
            const auto entry =
                byName.try_emplace(groupOfRow(table, row, column, isAcrossRuntimes), byRow->runCount()).first;
            accumulate(entry->second[run], byRow->costsOf(run).cost[row]);
        }
    }
    if (byName.size() == 1 && byName.contains(""))
        throw NothingToDraw(
            fmt::format("These runs do not say which {} any {} has.", category.key(), byRow->pairs.front()->noun()));
    std::vector<BarData::Series> series;
    series.reserve(byName.size());
    for (auto &[name, values] : byName)
        series.push_back({.name = name, .values = std::move(values)});
    std::ranges::stable_sort(series, std::greater(), greatestOf);
    series.resize(std::min(series.size(), mostSeries));
    BarData data = stacked(*byRow, category.key(), std::move(series));
    data.colourBy = category == col::precision.id ? ColourBy::Precision : ColourBy::Type;
    return data;
}

} // namespace layerscope
