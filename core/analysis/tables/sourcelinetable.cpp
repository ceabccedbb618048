#include "core/analysis/tables/builders.h"

namespace layerscope {

namespace {

/// The lines that made these layers, for runs whose layers have positions.
Table linesOf(const Analysis &analysis, const Rows &layers)
{
    const Profile &profile = analysis.profile();
    const Table &costs = analysis.layerCosts();
    std::map<SourcePosition, Rows> lines;
    for (const uint32_t layer : layers) {
        const auto &position = profile.network.layers[LayerId(layer)].position;
        if (position && costs.number(col::calls, layer) > 0.0)
            lines[*position].push_back(layer);
    }

    // Layers with positions are the nodes of a graph, which do not nest.
    const auto totalOf = [&costs](ColumnId id, const Rows &rows) {
        const Column *column = costs.find(id);
        return column ? aggregate(*column, rows, Overlap::None) : Value();
    };
    // Only TensorFlow times a layer in two ways.
    const bool hasOpTimes = costs.find(col::opTotal) != nullptr;
    TableBuilder builder;
    for (const auto &[at, rows] : lines) {
        Refs subjects;
        for (const uint32_t layer : rows)
            subjects.emplace_back(profile.id, LayerId(layer));
        builder.addRow(std::move(subjects));
        builder.set(col::file, at.file).set(col::line, at.line).set(col::function, Value::unlessEmpty(at.function));
        builder.set(col::opTotal, totalOf(hasOpTimes ? col::opTotal : col::total, rows));
        builder.set(col::execTotal, totalOf(hasOpTimes ? col::hostTotal : col::total, rows));
        builder.set(col::deviceTotal, totalOf(col::deviceTotal, rows));
        builder.set(col::nodeCount, rows.size());
        builder.set(col::execCount, totalOf(col::calls, rows));
    }
    Table table = builder.finish();
    table.rankedBy = table.hasNumbers(col::deviceTotal) ? col::deviceTotal : col::execTotal;
    return table;
}

} // namespace

Table sourceLineTable(const Analysis &analysis)
{
    return linesOf(analysis, analysis.layerCosts().allRows());
}

Table filteredSourceLines(const Analysis &analysis, const std::function<Rows(const Table &)> &choose)
{
    const auto hasPosition = [](const Layer &layer) { return layer.position.has_value(); };
    const Profile &profile = analysis.profile();
    if (!profile.costModel.layersAreModules() && std::ranges::any_of(profile.network.layers, hasPosition))
        return linesOf(analysis, choose(analysis.layerCosts()));
    const Table &lines = analysis.table(tables::sourceLines);
    return lines.select(choose(lines));
}

} // namespace layerscope
