#include "ui/export/htmlcomparison.h"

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

QString rowsHtml(const MultiComparison &comparison, std::string_view remark)
{
    constexpr size_t mostRows = 1000;
    const Comparison &pair = *comparison.pairs.front();
    const Table table = shownCostsTable(comparison, Room::Wide);
    QString html =
        tag(u"h2"_s, fmt::format("By {}", pair.noun())) +
        mutedTag(u"p"_s, fmt::format("{}, the greatest change first. {} A dash says that the run has no such cost.",
                                     costLabelOf(pair), remark)) +
        tableHtml(table);
    if (table.rowCount <= topRows)
        return html;
    Rows rest = table.allRows();
    rest.erase(rest.begin(), rest.begin() + topRows);
    return html + u"<details>"_s + tag(u"summary"_s, fmt::format("The other {}", counted(rest.size(), "row"))) +
           tableHtml(table.select(rest), mostRows) + u"</details>"_s;
}

QString blocksHtml(const MultiComparisonPtr &comparison, const Task &task)
{
    if (!comparesByBlock(*comparison))
        return {};
    const MultiComparisonPtr byBlock = comparedBy(comparison, tables::blocks, task);
    Diagnostics further = byBlock->diagnostics;
    std::erase_if(further, [&](const Diagnostic &any) { return hasElement(comparison->diagnostics, any); });
    return rowsHtml(*byBlock, "A block includes those inside it.") + diagnosticsHtml(further);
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
    html += rowsHtml(*byRow, "A row holds all that does the same work in each run, and every cost is in one row.");
    html += tag(u"h2"_s, "The greatest changes") + chartsHtml(true) + tag(u"h2"_s, "What limits each run");
    for (const ComparedRun &run : comparison->request.runs) {
        task.check();
        html += tag(u"h3"_s, run.label) + verdictHtml(*run.analysis);
    }
    return html;
}

} // namespace layerscope
