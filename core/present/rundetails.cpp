#include "core/present/rundetails.h"

#include "core/analysis/labels.h"
#include "core/analysis/tables/blocktables.h"
#include "core/present/captions.h"
#include "core/present/detaillines.h"
#include "core/present/whytext.h"
#include "core/support/containers.h"

namespace layerscope {
namespace {

/// The ten figures that matter most, and then the others.
void addSummary(const Analysis &analysis, Details &details)
{
    constexpr size_t mostKeyFacts = 10;
    Table summary = analysis.table(tables::summary);
    // A run without layers or origins does not have 0 of them: the terms do not apply to it.
    for (const ColumnSpec &count : {col::layerCount, col::originCount, col::moduleCoverage, col::blockCoverage}) {
        if (summary.number(count, 0) == 0.0)
            summary.remove(count);
    }
    std::vector<ColumnId> key = {col::frameRate,         col::latencyMedian, col::latencyMean,    col::stepMedian,
                                 col::estimatedTime,     col::stepCount,     col::frameCount,     col::duration,
                                 col::deviceBusyPercent, col::idle,          col::commExposed,    col::layerCount,
                                 col::originCount,       col::sumMacs,       col::peakDeviceBytes};
    for (const Column &column : summary.columns) {
        if (column.spec.shown == Shown::Main)
            appendUnique(key, column.spec.id);
    }
    std::erase_if(key, [&](ColumnId id) { return !summary.number(id, 0); });
    Lines facts;
    if (const auto gpu = analysis.format().recordedGpu(); gpu && !gpu->name.empty() && usesDevice(*analysis.run()))
        facts.push_back({"GPU", gpu->name});
    if (!remainderOf(summary.number(col::layerCoverage, 0)))
        std::erase(key, col::layerCoverage.id);
    key.resize(std::min(key.size(), mostKeyFacts - facts.size()));
    appendAll(facts, linesOfRow(onlyColumns(summary, key), 0));
    addPart(details, {.title = "Summary", .lines = std::move(facts), .kind = Details::Part::Kind::Summary});
    Lines others = linesOfRow(summary, 0, key);
    if (analysis.depth() == Depth::Full)
        others.push_back({"Work", verdictOnWork(analysis)});
    addPart(details, {.title = "More figures", .lines = std::move(others)});
}

} // namespace

Details describeRun(const Analysis &analysis)
{
    const RunInfo &info = analysis.profile().info;
    Details details{.kind = info.formatTitle + " run", .title = labelOfRun(info), .unfoldedParts = 1};
    addSummary(analysis, details);
    for (const Section &section : info.facts)
        addPart(details, {.title = section.title, .lines = linesOfFields(section.fields)});
    Lines files;
    for (const std::string &path : info.files)
        files.push_back({std::string(afterLast(path, "/")), path});
    addPart(details, {.title = "Files", .lines = std::move(files), .kind = Details::Part::Kind::Files});
    return details;
}

} // namespace layerscope
