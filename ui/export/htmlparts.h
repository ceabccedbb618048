#pragma once

#include "core/analysis/analysis.h"
#include "ui/export/chartpictures.h"

namespace layerscope {

// What the pages of a run and of a comparison are made of. All text is escaped here.

/// A chart, ready to go into a page.
struct ReportChart {
    std::string name;
    QByteArray svg;
    int height;
};

/// Paints the picture, so mind its `paintsOnGuiThread`.
ReportChart toReportChart(const NamedPicture &chart);

QString tag(const QString &name, std::string_view text, const QString &cssClass = {});
QString mutedTag(const QString &name, std::string_view text);
/// The class that colours a change: see Column::trend.
QString classOfTrend(double trend);

inline constexpr size_t topRows = 25;
/// The main columns of the first rows, and a line that says how many there are if that is not all.
QString tableHtml(Table table, size_t mostRows = topRows);
QString chartHtml(const ReportChart &chart);
QString verdictHtml(const Analysis &analysis);
/// Without their files: paths say more about the sender's machine than a shared page should.
QString diagnosticsHtml(const Diagnostics &diagnostics);
/// The user's notes on the runs and their layers, under a heading. Empty if there are none.
QString notesHtml(const std::vector<ComparedRun> &runs);

/// One page that needs no other file and runs no script.
QByteArray htmlPage(std::string_view title, const QString &body);

} // namespace layerscope
