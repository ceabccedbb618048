#include "ui/export/htmlcomparison.h"

#include "core/analysis/blocks/blocknames.h"
#include "core/present/comparisontext.h"
#include "core/present/multitext.h"
#include "ui/style/text.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

QString standingsHtml(const MultiComparison &comparison)
{
    const std::vector<Standing> standings = standingsOf(comparison);
    QString html = u"<div class=\"verdict\">"_s;
    for (size_t run = 0; run < standings.size(); ++run) {
        const Standing &standing = standings[run];
        html += u"<div>"_s + mutedTag(u"p"_s, comparison.run(run).label) +
                tag(u"p"_s, standing.verdict, (u"big "_s + classOfTrend(standing.trend)).trimmed()) +
                tag(u"p"_s, standing.figure) + u"</div>"_s;
    }
    const std::string sentence = fmt::format("{}, by {}.", join(headlinesOf(comparison), "; "), basisOf(comparison));
    return html + u"</div>"_s + tag(u"p"_s, joinNonEmpty({sentence, scopeNoteOf(comparison)}, " "));
}

/// The first of the rows stand open, and the others are folded away.
QString rowsHtml(const MultiComparison &comparison, Rows rows, std::string_view remark)
{
    constexpr size_t mostRows = 1000;
    constexpr size_t leastFolded = 10;
    const Comparison &pair = *comparison.pairs.front();
    const Table table = shownCostsTable(comparison, Room::Wide);
    Rows folded;
    if (rows.size() >= topRows + leastFolded) {
        folded.assign(rows.begin() + topRows, rows.end());
        rows.resize(topRows);
    }
    if (comparison.rowsOf() == tables::blocks)
        comparison.sortAsInModel(rows);
    QString html =
        tag(u"h2"_s, fmt::format("By {}", pair.noun())) +
        mutedTag(u"p"_s, fmt::format("{}. {} A dash says that the run has no such cost.", costLabelOf(pair), remark)) +
        tableHtml(table.select(rows), mostRows);
    if (!folded.empty())
        html += u"<details>"_s + tag(u"summary"_s, fmt::format("{} that changed less", counted(folded.size(), "row"))) +
                tableHtml(table.select(folded), mostRows) + u"</details>"_s;
    return html;
}

/// Without those that are all of the block around them, and so would only repeat its figures.
Rows tellingBlocks(const MultiComparison &byBlock)
{
    std::map<std::string_view, const MultiComparison::Row *> byName;
    for (const MultiComparison::Row &row : byBlock.rows)
        byName[row.name] = &row;
    Rows rows;
    for (uint32_t i = 0; i < byBlock.rows.size(); ++i) {
        const MultiComparison::Row &row = byBlock.rows[i];
        const auto around = lookUp(byName, std::string_view(row.name).substr(0, row.name.rfind(pathLabel({"", ""}))));
        if (!around || *around == &row || (*around)->costs != row.costs)
            rows.push_back(i);
    }
    return rows;
}

QString blocksHtml(const MultiComparisonPtr &comparison, const Task &task)
{
    if (!comparesByBlock(*comparison))
        return {};
    const MultiComparisonPtr byBlock = comparedBy(comparison, tables::blocks, task);
    Diagnostics further = byBlock->diagnostics;
    std::erase_if(further, [&](const Diagnostic &any) { return hasElement(comparison->diagnostics, any); });
    return rowsHtml(*byBlock, tellingBlocks(*byBlock), "A block includes those inside it.") + diagnosticsHtml(further);
}

} // namespace

QString comparisonHtml(const MultiComparisonPtr &comparison, const std::vector<ReportChart> &charts, const Task &task)
{
    const auto chartsHtml = [&](bool areOfPairs) {
        QString html;
        for (const ReportChart &chart : charts) {
            if (chart.name.starts_with(comparisonPrefix) && isDigit(chart.name[comparisonPrefix.size()]) == areOfPairs)
                html += chartHtml(chart);
        }
        return html;
    };
    const MultiComparisonPtr byRow =
        comparison->rowsOf() == tables::blocks ? comparedBy(comparison, std::nullopt, task) : comparison;
    QString html = tag(u"h1"_s, titleOf(*comparison)) +
                   mutedTag(u"p"_s, counted(comparison->runCount(), "run") + ", compared by Layerscope.");
    html +=
        standingsHtml(*comparison) + diagnosticsHtml(allDiagnosticsOf(*byRow)) + notesHtml(comparison->request.runs);
    html += tag(u"h2"_s, "The runs") + tableHtml(standingsTable(*comparison), SIZE_MAX);
    html += mutedTag(u"p"_s, "The charts and tables below hold the cost of each part. Parts are timed one by one, so "
                             "their sum need not equal the latency.");
    html += chartsHtml(false) + blocksHtml(comparison, task);
    html += rowsHtml(*byRow, costsTable(*byRow).allRows(),
                     "A row holds all that does the same work in each run, and the greatest change comes first.");
    html += tag(u"h2"_s, "The greatest changes") + chartsHtml(true) + tag(u"h2"_s, "What limits each run");
    for (const ComparedRun &run : comparison->request.runs) {
        task.check();
        html += tag(u"h3"_s, run.label) + verdictHtml(*run.analysis);
    }
    return html;
}

} // namespace layerscope
