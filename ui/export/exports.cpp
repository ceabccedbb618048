#include "ui/export/exports.h"

#include "core/table/writers.h"
#include "ui/export/htmlreport.h"
#include "ui/export/picturefile.h"
#include "ui/export/savefile.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QEventLoop>
#include <QFileDialog>
#include <QFileInfo>
#include <QRegularExpression>

#include <sstream>

namespace layerscope {
namespace {

Job::Where whereToPaint(const Picture &picture)
{
    return picture.paintsOnGuiThread ? Job::Where::Here : Job::Where::Background;
}

/// One export, as a chain of jobs. It belongs to the session, and deletes itself after the last step or a failure.
class Export : public QObject
{
    Q_OBJECT

public:
    explicit Export(Session &session)
        : QObject(&session), m_session(session), m_runName(plain(session.document.profile().info.name)),
          m_inputs(inputsOf(session))
    {
        job.onFailure = [this](const QString &message) {
            emit m_session.failed(message);
            end();
        };
    }

    /// Empty if the user cancels, which ends the export.
    QString askWhere(QWidget *parent, const QString &name, const QString &filters)
    {
        static const QRegularExpression unsafe(uR"([^\w.\-]+)"_s, QRegularExpression::UseUnicodePropertiesOption);
        const QString suggestion = QString(m_runName + u'-' + name).replace(unsafe, u"_"_s);
        QFileDialog dialog(parent, u"Export"_s, QDir(Settings().exportFolder()).filePath(suggestion), filters);
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(QFileInfo(name).suffix());
        connect(&dialog, &QFileDialog::filterSelected, &dialog, [&dialog](const QString &filter) {
            dialog.setDefaultSuffix(filter.section(u'.', -1).chopped(1)); // A filter ends like "(*.svg)".
        });
        if (dialog.exec() != QDialog::Accepted) {
            end();
            return {};
        }
        QString file = dialog.selectedFiles().constFirst();
        Settings().setExportFolder(QFileInfo(file).absolutePath());
        return file;
    }

    /// The last step: writes what `content` gives.
    void save(const QString &file, std::function<QByteArray()> content, Job::Where where = Job::Where::Background)
    {
        const auto write = [file, content = std::move(content), inputs = m_inputs](const Task &) {
            saveFile(file, content(), inputs);
            return u"Saved "_s + QDir::toNativeSeparators(file);
        };
        job.start(write, [this](const QString &message) { announce(message); }, where);
    }

    /// Paints one chart after the other, each on a thread that suits it, and then goes on with all the results.
    template <class Result>
    void paintEach(std::vector<NamedPicture> charts, const std::function<Result(const NamedPicture &)> &paint,
                   const std::function<void(std::vector<Result>)> &then)
    {
        m_charts = std::move(charts);
        paintNext(paint, then, std::vector<Result>());
    }

    void announce(const QString &message)
    {
        emit m_session.announced(message);
        end();
    }

    const Names &inputs() const { return m_inputs; }

    Job job;

private:
    template <class Paint, class Then, class Result>
    void paintNext(const Paint &paint, const Then &then, const std::vector<Result> &results)
    {
        if (results.size() == m_charts.size())
            return then(results);
        const NamedPicture &chart = m_charts[results.size()];
        const auto goOn = [this, paint, then, results](Result result) {
            std::vector<Result> longer = results;
            longer.push_back(std::move(result));
            paintNext(paint, then, longer);
        };
        job.start([chart, paint](const Task &) { return paint(chart); }, goOn, whereToPaint(chart.picture));
    }

    void end() { deleteLater(); }

    Session &m_session;
    QString m_runName;
    Names m_inputs;
    /// Kept here and not in the jobs, so that what was painted on the GUI thread is also destroyed there.
    std::vector<NamedPicture> m_charts;
};

auto chartsOfOpenRun(const Session &session, ChartChoice choice)
{
    const ChartRequest request{
        .input = {.analysis = session.document.analysis(), .chosen = session.selection.highlight().chosen()},
        .colours = session.document.state().colours};
    return [request, choice](const Task &task) { return drawableCharts(request, choice, task); };
}

} // namespace

Names inputsOf(const Session &session)
{
    Names inputs;
    for (const Document *document : {&session.document, &session.comparer.other()}) {
        if (document->isOpen())
            appendAll(inputs, filesOf(*document->state().discovery));
    }
    return inputs;
}

void exportPicture(Session &session, QWidget *parent, const QString &name, PictureMaker make)
{
    // The picture comes first, so that the user is not asked for a name when there is nothing to save.
    auto *work = new Export(session);
    work->job.start(std::move(make), [work, parent, name](const Picture &picture) {
        const QString file =
            work->askWhere(parent, name + u".png"_s, u"PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"_s);
        if (!file.isEmpty())
            work->save(file, [picture, file] { return encode(picture, pictureFormatOf(file)); }, whereToPaint(picture));
    });
}

void exportCsv(Session &session, QWidget *parent, const QString &name, TableSource source)
{
    auto *work = new Export(session);
    const QString file = work->askWhere(parent, name + u".csv"_s, u"CSV (*.csv)"_s);
    if (file.isEmpty())
        return;
    work->save(file, [source = std::move(source)] {
        std::ostringstream text;
        writeCsv(text, source.table);
        return QByteArray::fromStdString(text.str());
    });
}

void exportHtmlReport(Session &session, QWidget *parent)
{
    auto *work = new Export(session);
    const auto makeCharts = chartsOfOpenRun(session, ChartChoice::ForHtmlReport);
    const Document::State state = session.document.state();
    const QString file = work->askWhere(parent, u"report.html"_s, u"HTML (*.html)"_s);
    if (file.isEmpty())
        return;
    const auto savePage = [work, file, state](const std::vector<ReportChart> &charts) {
        work->save(file, [state, charts] { return htmlReport(*state.analysis, state.diagnostics, charts); });
    };
    work->job.start(makeCharts, [work, savePage](std::vector<NamedPicture> charts) {
        work->paintEach<ReportChart>(std::move(charts), toReportChart, savePage);
    });
}

void exportAllCharts(Session &session, const QString &folder)
{
    auto *work = new Export(session);
    const auto saveChart = [folder, inputs = work->inputs()](const NamedPicture &chart) {
        const QString stem = QDir(folder).filePath(plain(chart.name));
        saveFile(stem + u".png"_s, encode(chart.picture, PictureFormat::Png), inputs);
        saveFile(stem + u".svg"_s, encode(chart.picture, PictureFormat::Svg), inputs);
        return stem;
    };
    const auto announce = [work, folder](const std::vector<QString> &saved) {
        work->announce(u"Saved %1 charts, as PNG and SVG, in "_s.arg(saved.size()) + folder);
    };
    work->job.start(chartsOfOpenRun(session, ChartChoice::All),
                    [work, saveChart, announce](std::vector<NamedPicture> charts) {
                        work->paintEach<QString>(std::move(charts), saveChart, announce);
                    });
}

void copyPicture(Session &session, PictureMaker make)
{
    auto *work = new Export(session);
    const auto copy = [work](const QImage &image) {
        QApplication::clipboard()->setImage(image);
        work->announce(u"Copied the picture to the clipboard"_s);
    };
    work->job.start(std::move(make), [work, copy](const Picture &picture) {
        work->job.start([picture](const Task &) { return toImage(picture); }, copy, whereToPaint(picture));
    });
}

void finishExports(Session &session)
{
    const auto isAtWork = [](const Export *work) { return work->job.isRunning(); };
    while (std::ranges::any_of(session.findChildren<Export *>(), isAtWork))
        QApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
}

} // namespace layerscope

#include "exports.moc"
