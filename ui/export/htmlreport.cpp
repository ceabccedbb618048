#include "ui/export/htmlreport.h"

#include "core/present/advice.h"
#include "core/present/captions.h"
#include "core/present/details.h"
#include "core/present/ranktext.h"
#include "core/present/showntables.h"
#include "core/present/whytext.h"
#include "core/support/unicode.h"
#include "core/table/query.h"
#include "ui/style/text.h"

#include <fmt/format.h>

#include <span>

namespace layerscope {

namespace {

/// `chart` goes between the heading and the table.
QString costliestRowsHtml(const Analysis &analysis, const TableKind &kind, const QString &chart = {})
{
    const Table table = withShares(analysis, kind.id);
    if (table.rowCount == 0)
        return {};
    Rows rows = table.allRows();
    if (const Column *share = table.find(col::share))
        sortRows(rows, share->value, true);
    // The costliest blocks are shown, but each under its parent.
    if (kind.id == tables::blocks)
        std::ranges::sort(std::span(rows).first(std::min(rows.size(), topRows)));
    return tag(u"h2"_s, kind.title) + chart +
           mutedTag(u"p"_s, joinNonEmpty({shareCaption(analysis, kind.id), noteOnMethod(analysis, kind.id)}, ". ")) +
           tableHtml(table.select(std::move(rows)));
}

QString adviceHtml(std::string_view heading, const Advice &advice)
{
    constexpr size_t mostEntries = 5;
    if (advice.groups.empty())
        return {};
    QString html = tag(u"h2"_s, heading) + mutedTag(u"p"_s, advice.lead);
    for (const AdviceGroup &group : advice.groups) {
        const std::string priority = group.priority ? upperCase(nameOf(*group.priority)) : "";
        html += tag(u"h3"_s, group.title) + mutedTag(u"p"_s, joinNonEmpty({priority, group.stake}, " · ")) + u"<ul>"_s;
        for (const AdviceGroup::Entry &entry :
             std::span(group.entries).first(std::min(group.entries.size(), mostEntries)))
            html +=
                tag(u"li"_s, joinNonEmpty({elideMiddle(entry.name, 120), entry.figure}, ", ") + ": " + entry.detail);
        if (group.entries.size() > mostEntries)
            html += mutedTag(u"li"_s, fmt::format("And {} more.", group.entries.size() - mostEntries));
        html += u"</ul>"_s + tag(u"p"_s, group.remedy);
    }
    return html;
}

QString greatestFirstHtml(const Table &table, ColumnId by)
{
    Rows rows = table.allRows();
    if (const Column *column = table.find(by))
        sortRows(rows, column->value, true);
    return rows.empty() ? QString() : tableHtml(table.select(std::move(rows)));
}

QString jobHtml(const RankJob &job)
{
    const JobVerdict verdict = verdictOn(job);
    return tag(u"h2"_s, labelOfJob(job) + ": " + inSentence(verdict.title)) +
           tag(u"p"_s, joinNonEmpty({verdict.evidence, missingRanksNote(job)}, " ")) +
           greatestFirstHtml(shownRanks(job), col::late) + tag(u"h3"_s, "Collectives, the longest wait first") +
           mutedTag(u"p"_s, join(notesOnCollectives(job), " ")) + greatestFirstHtml(shownCollectives(job), col::waited);
}

QString factsHtml(const Details &facts, Details::Part::Kind kind)
{
    QString html;
    for (const Details::Part &part : facts.parts) {
        if (part.kind != kind)
            continue;
        html += tag(kind == Details::Part::Kind::Summary ? u"h2"_s : u"h3"_s, part.title) + u"<table>"_s;
        for (const Details::Line &line : part.lines)
            html += u"<tr>"_s + mutedTag(u"td"_s, line.name) + tag(u"td"_s, line.text()) + u"</tr>"_s;
        html += u"</table>"_s;
    }
    return html;
}

} // namespace

QString runHtml(const ComparedRun &run, const std::vector<ReportChart> &charts, const RankJob *job, const Task &task)
{
    const Analysis &analysis = *run.analysis;
    QString html = tag(u"h1"_s, titleOf(analysis, run.label)) +
                   mutedTag(u"p"_s, analysis.profile().info.formatTitle + " profile, read by Layerscope.");
    html += tag(u"h2"_s, "Verdict") + verdictHtml(analysis) + diagnosticsHtml(run.diagnostics) + notesHtml({run});
    if (job && job->ranks.size() > 1)
        html += jobHtml(*job);
    const auto blocksChart = std::ranges::find(charts, tables::blocks.key(), &ReportChart::name);
    if (blocksChart != charts.end())
        html += costliestRowsHtml(analysis, analysis.kindOf(tables::blocks), chartHtml(*blocksChart));
    html += adviceHtml("Findings", adviceOnFindings(analysis));
    html += adviceHtml("Layers outside the main precision", adviceOnPrecision(analysis));
    for (const TableKind &kind : analysis.run()->tables) {
        task.check();
        if (kind.isInHtmlReport && kind.id != tables::blocks)
            html += costliestRowsHtml(analysis, kind);
    }
    html += tag(u"h2"_s, "Charts");
    for (const ReportChart &chart : charts) {
        if (chart.name != tables::blocks.key() && !chart.name.starts_with(comparisonPrefix))
            html += chartHtml(chart);
    }
    // The list of files is left out: paths say more about the sender's machine than a shared page should.
    const Details facts = describe(analysis, {});
    html += factsHtml(facts, Details::Part::Kind::Summary) + u"<details>"_s +
            tag(u"summary"_s, "Further figures, the device and the build") +
            factsHtml(facts, Details::Part::Kind::Other) + u"</details>"_s;
    return html;
}

} // namespace layerscope
