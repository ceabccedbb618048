#include "core/present/detaillines.h"

#include "core/model/shortname.h"
#include "core/support/containers.h"

namespace layerscope {

void addPart(Details &details, Details::Part part)
{
    std::erase_if(part.lines, [](const Details::Line &line) { return line.text().empty() && !line.link; });
    if (!part.lines.empty())
        details.parts.push_back(std::move(part));
}

Table onlyColumns(const Table &table, const std::vector<ColumnId> &ids)
{
    Table part{.rowCount = table.rowCount};
    for (const ColumnId id : ids) {
        if (const Column *column = table.find(id))
            part.columns.push_back(*column);
    }
    return part;
}

Lines linesOfFields(const Fields &fields)
{
    Lines result;
    for (const Field &field : fields) {
        const bool holdsShapes =
            containsAny(lowerCase(field.name), {"shapes", "dims"}) && field.value.starts_with("[[");
        result.push_back({field.name, holdsShapes ? shortShapes(field.value) : field.value});
    }
    return result;
}

Lines linesOfRow(const Table &table, size_t index, std::vector<ColumnId> leftOut)
{
    leftOut.insert(leftOut.end(), {col::name, col::origins, col::layers, col::sharesWith, col::estimatedOrigins,
                                   col::originSource, col::percent});
    std::vector<ColumnId> perCall = {col::median,    col::min,       col::max,       col::hostAvg,
                                     col::hostMin,   col::hostMax,   col::deviceAvg, col::deviceMin,
                                     col::deviceMax, col::kernelAvg, col::kernelMin, col::kernelMax};
    if (table.find(col::total))
        perCall.push_back(col::avg);
    Lines result;
    for (const Column &column : table.columns) {
        // A layer's cost is also one of its self times, under the same heading.
        const bool isRepeated = std::ranges::find(result, column.spec.label, &Details::Line::name) != result.end();
        const bool isName = &column == &table.columns.front() && column.brief;
        if (isRepeated || isName || hasElement(leftOut, column.spec.id) || column.shown(index).isNull())
            continue;
        Value value = column.value(index);
        if (column.spec.id == col::inputShapes.id && value.text())
            value = shortShapes(*value.text());
        else if (column.spec.id == col::type.id)
            value = column.shown(index);
        // The mean, median, min and max of one call are all its time again.
        const bool isOfOneCall = table.number(col::calls, index) == 1.0 && hasElement(perCall, column.spec.id);
        if (!value.isNull() && !isOfOneCall)
            result.push_back(
                {.name = std::string(column.spec.label), .value = std::move(value), .unit = column.spec.unit});
    }
    return result;
}

} // namespace layerscope
