#include "ui/export/htmlreport.h"

#include "core/present/advice.h"
#include "core/present/captions.h"
#include "core/present/costsplit.h"
#include "core/present/details.h"
#include "core/present/showntables.h"
#include "core/present/verdict.h"
#include "core/present/whytext.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "core/table/query.h"
#include "ui/export/picturefile.h"
#include "ui/style/text.h"

#include <fmt/format.h>

#include <span>

namespace layerscope {

namespace {

constexpr size_t topRows = 25;
constexpr std::string_view head =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src "
    "data:\"/>\n"
    "<style>body{font:14px/1.45 sans-serif;color:#14181d;background:#fff;max-width:1140px;margin:2em auto;padding:0 "
    "1em}"
    "h2{margin-top:1.8em;border-bottom:1px solid #d5dae1}table{border-collapse:collapse;margin:.6em 0}"
    "th,td{padding:3px 10px;text-align:left;vertical-align:top;overflow-wrap:anywhere}th{border-bottom:1px solid "
    "#d5dae1;white-space:nowrap}"
    "tr:nth-child(even){background:#f5f7f9}.n{text-align:right;white-space:nowrap}.w{white-space:nowrap}.m{color:#"
    "5c6673}svg{max-width:100%;"
    "height:auto}.verdict{display:flex;flex-wrap:wrap;gap:12px}.verdict>div{flex:1 1 170px;border:1px solid #d5dae1;"
    "border-radius:6px;padding:8px 14px}.verdict>div.wide{flex:2 1 280px}.verdict p{margin:.15em 0}"
    ".big{font-size:19px;font-weight:600}.warning{color:#a85a00}summary{cursor:pointer;margin:.8em 0}</style>\n";

QString tag(const QString &name, std::string_view text, const QString &cssClass = {})
{
    QString opening = name;
    if (!cssClass.isEmpty())
        opening += u" class=\"%1\""_s.arg(cssClass);
    return u"<%1>%2</%3>\n"_s.arg(opening, escaped(text), name);
}

QString mutedTag(const QString &name, std::string_view text)
{
    return tag(name, text, u"m"_s);
}

/// Numbers stand to the right, and single words are not broken.
QString classOf(const ColumnSpec &spec)
{
    if (spec.unit != Unit::Text)
        return u"n"_s;
    if (hasElement(std::array{col::type.id, col::precision.id, col::kind.id}, spec.id))
        return u"w"_s;
    return {};
}

QString tableHtml(Table table)
{
    table.dropEmptyColumns();
    std::erase_if(table.columns, [](const Column &column) {
        // A page's reader cannot ask for more columns, so those that say why a row is slow are kept.
        if (hasElement(std::array{col::sumMacs.id, col::peakPercent.id, col::bound.id}, column.spec.id))
            return false;
        return column.spec.shown != Shown::Main || column.spec.id == col::origins.id;
    });
    QString html = u"<table><tr>"_s;
    for (const Column &column : table.columns)
        html += tag(u"th"_s, column.spec.label, classOf(column.spec));
    for (size_t row = 0; row < std::min(table.rowCount, topRows); ++row) {
        html += u"</tr><tr>"_s;
        for (const Column &column : table.columns)
            html +=
                tag(u"td"_s, elideMiddle(formatValue(column.shown(row), column.spec.unit), 400), classOf(column.spec));
    }
    html += u"</tr></table>"_s;
    if (table.rowCount > topRows)
        html += mutedTag(u"p"_s, fmt::format("Top {} of {}.", topRows, counted(table.rowCount, "row")));
    return html;
}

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

QString statementHtml(std::string_view question, const Verdict::Statement &statement, bool isWide)
{
    if (statement.figure.empty())
        return {};
    // Short lines are separate figures, unless one leads on to the next.
    const bool isOneSentence = isWide || endsWithAny(statement.lines.front(), {",", " takes", " say"});
    return (isWide ? u"<div class=\"wide\">"_s : u"<div>"_s) + mutedTag(u"p"_s, question) +
           tag(u"p"_s, statement.figure, u"big"_s) + tag(u"p"_s, join(statement.lines, isOneSentence ? " " : "; ")) +
           u"</div>"_s;
}

QString verdictHtml(const Analysis &analysis)
{
    constexpr size_t mostParts = 4;
    const Verdict verdict = verdictOf(analysis);
    const CostSplit split = costSplitOf(analysis);
    QString html = tag(u"h2"_s, "Verdict") + u"<div class=\"verdict\">"_s +
                   statementHtml("Speed", verdict.speed, false) + statementHtml("Limited by", verdict.limit, false);
    if (!split.parts.empty()) {
        html += u"<div class=\"wide\">"_s + mutedTag(u"p"_s, split.title);
        for (const CostSplit::Part &part : std::span(split.parts).first(std::min(split.parts.size(), mostParts)))
            html += u"<p><b>"_s + escaped(formatQuantity(part.percent, Unit::Percent)) + u"</b> "_s +
                    escaped(part.name) + u"</p>"_s;
        html += u"</div>"_s;
    }
    return html + statementHtml("What to try", verdict.advice, true) + u"</div>"_s;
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

QString chartHtml(const ReportChart &chart)
{
    constexpr int tallestUnfolded = 1200;
    // Without the XML declaration, which may not stand inside a page.
    const QString element = QString::fromUtf8(chart.svg.mid(chart.svg.indexOf("<svg")));
    if (chart.height > tallestUnfolded)
        return u"<details>"_s + tag(u"summary"_s, chart.name) + element + u"</details>"_s;
    return u"<div>"_s + element + u"</div>"_s;
}

} // namespace

ReportChart toReportChart(const NamedPicture &chart)
{
    return {
        .name = chart.name, .svg = encode(chart.picture, PictureFormat::Svg), .height = chart.picture.size.height()};
}

QByteArray htmlReport(const Analysis &analysis, const Diagnostics &diagnostics, const std::vector<ReportChart> &charts,
                      const Task &task)
{
    const std::string title = titleOf(analysis);
    QString html = QString::fromUtf8(head) + tag(u"title"_s, title) + u"</head><body>"_s + tag(u"h1"_s, title) +
                   mutedTag(u"p"_s, analysis.profile().info.formatTitle + " profile, read by Layerscope.");
    html += verdictHtml(analysis);
    for (const Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Warning)
            html += tag(u"p"_s, "Warning: " + diagnostic.message, u"warning"_s);
        else
            html += mutedTag(u"p"_s, "Note: " + diagnostic.message);
    }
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
        if (chart.name != tables::blocks.key())
            html += chartHtml(chart);
    }
    // The list of files is left out: paths say more about the sender's machine than a shared page should.
    const Details facts = describe(analysis, {});
    html += factsHtml(facts, Details::Part::Kind::Summary) + u"<details>"_s +
            tag(u"summary"_s, "Further figures, the device and the build") +
            factsHtml(facts, Details::Part::Kind::Other) + u"</details></body></html>\n"_s;
    return html.toUtf8();
}

} // namespace layerscope
