#pragma once

#include "core/analysis/formatextension.h"
#include "core/model/builders.h"
#include "core/table/table.h"

// For runs that hold one figure for each layer, and no starts. In `figures`, row n is layer n.
namespace layerscope {

/// Adds a node for each layer to the tree, and lays the layers end to end on the timeline: once in a row, once more by
/// type, and by device if there are several. `caveat` tells the user so.
void layEndToEnd(const Table &figures, const ColumnSpec &length, std::string_view caveat, Profile &profile);

/// Sets `percent`: each row's share of that column.
void addShareOf(ColumnId column, Table &figures);

/// Time if there is any, then the sizes that are known.
std::vector<Metric> metricsOfAverages(const Table &figures, bool hasTimes);

/// Ranks by those, and counts the work of the layers whose MACs are known.
class AveragesExtension : public FormatExtension
{
public:
    AveragesExtension(const Profile &profile, Table figures) : FormatExtension(profile), m_figures(std::move(figures))
    {}

    std::vector<Metric> metrics() const override;
    Table layerColumns(const Analysis &) const override { return m_figures; }
    bool countsWork() const override { return m_figures.hasNumbers(col::macs); }
    RunWork countWork(const Task &) const override;

private:
    Table m_figures;
};

} // namespace layerscope
