#include "ui/charts/htmlreport.h"

#include "core/analysis/chartdata.h"
#include "core/analysis/details.h"
#include "core/analysis/ranking.h"
#include "core/report/quantities.h"
#include "core/report/query.h"
#include "core/support/text.h"
#include "ui/text.h"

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
    "height:auto}</style>\n";

QString tag(const QString &name, std::string_view text, const QString &cssClass = {})
{
    return u'<' + name + (cssClass.isEmpty() ? QString() : u" class=\""_s + cssClass + u'"') + u'>' + escaped(text) +
           u"</"_s + name + u">\n"_s;
}

QString tableHtml(Table table)
{
    table.dropEmptyColumns();
    std::erase_if(table.columns, [](const Column &column) {
        return column.spec.shown != Shown::Main || column.spec.id == col::origins.id;
    });
    const auto classOf = [](const Column &column) {
        return column.spec.unit != Unit::Text                                                           ? u"n"_s
               : isAnyOf(column.spec.id, {col::type.id, col::precision.id, col::kind.id, col::rule.id}) ? u"w"_s
                                                                                                        : QString();
    };
    QString html = u"<table><tr>"_s;
    for (const Column &column : table.columns)
        html += tag(u"th"_s, column.spec.label, classOf(column));
    for (size_t row = 0; row < std::min(table.rowCount, topRows); ++row) {
        html += u"</tr><tr>"_s;
        for (const Column &column : table.columns)
            html += tag(u"td"_s, elideMiddle(formatValue(column.shown(row), column.spec.unit), 400), classOf(column));
    }
    return html + u"</tr></table>"_s +
           (table.rowCount > topRows
                ? tag(u"p"_s, "The first " + std::to_string(topRows) + " of " + counted(table.rowCount, "row") + ".",
                      u"m"_s)
                : QString());
}

QString factsHtml(const Analysis &analysis, bool summary)
{
    QString html;
    for (const Details::Part &part : describe(analysis, {}).parts) {
        if (part.title == "Files" || (part.title == "Summary") != summary)
            continue; // Paths say more about the sender's machine than a shared page should.
        html += tag(u"h2"_s, part.title) + u"<table>"_s;
        for (const Details::Line &line : part.lines)
            html += u"<tr>"_s + tag(u"td"_s, line.name, u"m"_s) + tag(u"td"_s, line.value) + u"</tr>"_s;
        html += u"</table>"_s;
    }
    return html;
}

} // namespace

QByteArray htmlReport(const ChartRequest &request, const Diagnostics &diagnostics)
{
    const Analysis &analysis = *request.analysis;
    const std::string title = analysis.profile().name + scopeText(analysis.scope());
    QString html = QString::fromUtf8(head) + tag(u"title"_s, title) + u"</head><body>"_s + tag(u"h1"_s, title) +
                   tag(u"p"_s, analysis.profile().formatTitle + " profile, read by Layerscope.", u"m"_s);
    for (const Diagnostic &diagnostic : diagnostics)
        html += tag(u"p"_s, (diagnostic.severity == Severity::Warning ? "Warning: " : "Note: ") + diagnostic.message);
    if (!analysis.findings().empty())
        html += tag(u"h2"_s, "Findings") + tableHtml(analysis.table(TableId::Findings));
    html += factsHtml(analysis, true) + tag(u"h2"_s, "Charts");
    for (const auto &[name, picture] : drawableCharts(request)) {
        const QString svg = QString::fromUtf8(encode(picture, PictureFormat::Svg));
        const QString element = svg.mid(svg.indexOf(u"<svg"_s));
        html += picture.size.height() > 1200 ? u"<details>"_s + tag(u"summary"_s, name) + element + u"</details>"_s
                                             : u"<div>"_s + element + u"</div>"_s;
    }
    for (const TableId id : {TableId::Layers, TableId::Calculators, TableId::Modules, TableId::Operators,
                             TableId::DeviceItems, TableId::SourceLines, TableId::Stages, TableId::Memory}) {
        const Table table = withShares(analysis, id);
        Rows rows = table.allRows();
        if (const Column *share = table.find(col::share.id))
            sortRows(rows, share->value, true);
        if (!rows.empty())
            html += tag(u"h2"_s, nameOf(id).title) + tag(u"p"_s, rankingOf(analysis, id).caption, u"m"_s) +
                    tableHtml(table.select(std::move(rows)));
    }
    return (html + factsHtml(analysis, false) + u"</body></html>\n"_s).toUtf8();
}

} // namespace layerscope
