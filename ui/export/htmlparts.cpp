#include "ui/export/htmlparts.h"

#include "core/present/costsplit.h"
#include "core/present/verdict.h"
#include "core/support/unicode.h"
#include "core/table/columns.h"
#include "ui/export/picturefile.h"
#include "ui/style/text.h"

#include <fmt/format.h>

#include <span>

namespace layerscope {

namespace {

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
    ".big{font-size:19px;font-weight:600}.warning{color:#a85a00}.better{color:#14785a}.worse{color:#b8321f}.note{white-"
    "space:pre-wrap}summary{cursor:pointer;margin:.8em 0}</style>\n";

/// Numbers stand to the right, and single words are not broken.
QString classOf(const ColumnSpec &spec)
{
    if (spec.unit != Unit::Text)
        return u"n"_s;
    if (hasElement(std::array{col::type.id, col::precision.id, col::kind.id}, spec.id))
        return u"w"_s;
    return {};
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

} // namespace

ReportChart toReportChart(const NamedPicture &chart)
{
    return {
        .name = chart.name, .svg = encode(chart.picture, PictureFormat::Svg), .height = chart.picture.size.height()};
}

QString tag(const QString &name, std::string_view text, const QString &cssClass)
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

QString classOfTrend(double trend)
{
    if (trend == 0)
        return {};
    return trend > 0 ? u"worse"_s : u"better"_s;
}

QString tableHtml(Table table, size_t mostRows)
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
    for (size_t row = 0; row < std::min(table.rowCount, mostRows); ++row) {
        html += u"</tr><tr>"_s;
        for (const Column &column : table.columns) {
            const double trend = column.trend ? column.trend(row).number().value_or(0) : 0;
            html += tag(u"td"_s, elideMiddle(formatValue(column.shown(row), column.spec.unit), 400),
                        (classOf(column.spec) + u' ' + classOfTrend(trend)).trimmed());
        }
    }
    html += u"</tr></table>"_s;
    if (table.rowCount > mostRows)
        html += mutedTag(u"p"_s, fmt::format("Top {} of {}.", mostRows, counted(table.rowCount, "row")));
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

QString verdictHtml(const Analysis &analysis)
{
    constexpr size_t mostParts = 4;
    const Verdict verdict = verdictOf(analysis);
    const CostSplit split = costSplitOf(analysis);
    QString html = u"<div class=\"verdict\">"_s + statementHtml("Speed", verdict.speed, false) +
                   statementHtml("Limited by", verdict.limit, false);
    if (!split.parts.empty()) {
        html += u"<div class=\"wide\">"_s + mutedTag(u"p"_s, split.title);
        for (const CostSplit::Part &part : std::span(split.parts).first(std::min(split.parts.size(), mostParts)))
            html += u"<p><b>"_s + escaped(formatQuantity(part.percent, Unit::Percent)) + u"</b> "_s +
                    escaped(part.name) + u"</p>"_s;
        html += u"</div>"_s;
    }
    return html + statementHtml("What to try", verdict.advice, true) + u"</div>"_s;
}

QString diagnosticsHtml(const Diagnostics &diagnostics)
{
    QString html;
    for (const Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Warning)
            html += tag(u"p"_s, "Warning: " + diagnostic.message, u"warning"_s);
        else
            html += mutedTag(u"p"_s, "Note: " + diagnostic.message);
    }
    return html;
}

QString notesHtml(const std::vector<ComparedRun> &runs)
{
    const auto noteHtml = [](const std::string &subject, const std::string &text) {
        return u"<tr>"_s + mutedTag(u"td"_s, subject) + u"<td class=\"note\">"_s + plainLines(text).toHtmlEscaped() +
               u"</td></tr>"_s;
    };
    QString rows;
    for (const ComparedRun &run : runs) {
        if (!run.note.empty())
            rows += noteHtml(run.label, run.note);
        for (const auto &[subject, text] : run.notes)
            rows += noteHtml(run.label + " › " + subject, text);
    }
    return rows.isEmpty() ? rows : tag(u"h2"_s, "Notes") + u"<table>"_s + rows + u"</table>"_s;
}

QByteArray htmlPage(std::string_view title, const QString &body)
{
    return (QString::fromUtf8(head) + tag(u"title"_s, title) + u"</head><body>"_s + body + u"</body></html>\n"_s)
        .toUtf8();
}

} // namespace layerscope
