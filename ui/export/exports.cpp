#include "ui/export/exports.h"

#include "core/present/captions.h"
#include "core/present/multitext.h"
#include "core/support/text.h"
#include "core/table/writers.h"
#include "ui/export/htmlcomparison.h"
#include "ui/export/htmlreport.h"
#include "ui/export/picturefile.h"
#include "ui/session/savefile.h"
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
    return picture.paintsOnGuiThread ? Job::Where::HereLater : Job::Where::Background;
}

/// One export, as a chain of jobs. It belongs to the session, and deletes itself after the last step or a failure.
class Export : public QObject
{
    Q_OBJECT

public:
    explicit Export(Session &session)
        : QObject(&session), m_session(session), m_runName(plain(session.label())), m_inputs(inputsOf(session))
    {
        job.onFailure = [this](const QString &message) {
            emit m_session.failed(message);
            end();
        };
        job.onProgress = [this](double fraction) { setProgress(fraction); };
    }

    template <class Work, class Done>
    void step(Work work, Done done, Job::Where where = Job::Where::Background)
    {
        job.start(std::move(work), std::move(done), where);
        emit m_session.exportsChanged();
    }

    /// Empty if the user cancels, which ends the export.
    QString askWhere(QWidget *parent, const QString &name, const QString &filters)
    {
        static const QRegularExpression unsafe(uR"([^\w.\-]+)"_s, QRegularExpression::UseUnicodePropertiesOption);
        const QString suggestion = QString(m_runName + u'-' + name).replace(unsafe, u"_"_s);
        emit m_session.exportsChanged();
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
    void save(const QString &file, std::function<QByteArray(const Task &)> content)
    {
        const auto write = [file, content = std::move(content), inputs = m_inputs](const Task &task) {
            const QByteArray bytes = content(task);
            task.check();
            saveFile(file, bytes, inputs);
            return u"Saved "_s + QDir::toNativeSeparators(file);
        };
        step(write, [this](const QString &message) { announce(message); });
    }

    /// Paints one chart after the other, each on a thread that suits it, and then goes on with all the results.
    void paintForReport(std::vector<NamedPicture> charts, const std::function<void(std::vector<ReportChart>)> &then)
    {
        m_charts = std::move(charts);
        paintNext(then, {});
    }

    void saveEach(std::vector<NamedPicture> charts, const QString &folder)
    {
        m_charts = std::move(charts);
        saveNext(folder, 0);
    }

    void cancel()
    {
        job.cancel();
        announce(u"Cancelled the export"_s);
    }

    void sayComparisonIsLeftOut(const std::string &why)
    {
        emit m_session.failed(u"The export leaves out the comparison: "_s + plainLines(why));
    }

    double progress() const { return m_progress; }

    void announce(const QString &message)
    {
        emit m_session.announced(message);
        end();
    }

    Job job;

private:
    void paintNext(const std::function<void(std::vector<ReportChart>)> &then, const std::vector<ReportChart> &painted)
    {
        if (painted.size() == m_charts.size())
            return then(painted);
        setProgress(static_cast<double>(painted.size()) / static_cast<double>(m_charts.size()));
        const NamedPicture &chart = m_charts[painted.size()];
        const auto goOn = [this, then, painted](ReportChart result) {
            std::vector<ReportChart> longer = painted;
            longer.push_back(std::move(result));
            paintNext(then, longer);
        };
        step([chart](const Task &) { return toReportChart(chart); }, goOn, whereToPaint(chart.picture));
    }

    /// Each chart makes two files.
    void saveNext(const QString &folder, size_t saved)
    {
        if (saved == 2 * m_charts.size())
            return announce(u"Saved %1 charts, as PNG and SVG, in "_s.arg(m_charts.size()) + folder);
        setProgress(static_cast<double>(saved) / static_cast<double>(2 * m_charts.size()));
        const NamedPicture &chart = m_charts[saved / 2];
        const QString file = QDir(folder).filePath(plain(chart.name)) + (saved % 2 == 0 ? u".png"_s : u".svg"_s);
        const auto write = [this, folder, file, saved](const Painted &painted) {
            step(
                [file, painted, saved, inputs = m_inputs](const Task &) {
                    saveFile(file, bytesOf(painted), inputs);
                    return saved + 1;
                },
                [this, folder](size_t count) { saveNext(folder, count); });
        };
        step([picture = chart.picture, file](const Task &) { return paintAs(picture, pictureFormatOf(file)); }, write,
             whereToPaint(chart.picture));
    }

    void setProgress(double fraction)
    {
        m_progress = fraction;
        emit m_session.exportsChanged();
    }

    void end()
    {
        deleteLater();
        emit m_session.exportsChanged();
    }

    Session &m_session;
    QString m_runName;
    Names m_inputs;
    double m_progress = 0;
    /// Kept here and not in the jobs, so that what was painted on the GUI thread is also destroyed there.
    std::vector<NamedPicture> m_charts;
};

/// All that a report or All Charts holds.
struct Contents {
    /// What the page is written from.
    struct Subjects {
        ComparedRun run;
        /// Null unless the ranks of its job have been read.
        std::shared_ptr<const RankJob> job;
        /// Null if no runs are compared.
        MultiComparisonPtr comparison = {};
    };

    Subjects subjects;
    /// Why the runs that are marked could not be compared.
    std::string failure = {};
    std::vector<NamedPicture> charts = {};
};

auto contentsOf(const Session &session, ChartChoice choice)
{
    const Document::State &state = session.document.state();
    const EntryId shown = session.runs.shown();
    ComparedRun run =
        requestOf(session.runs.project(), {{.id = shown, .analysis = state.analysis, .diagnostics = state.diagnostics}})
            .runs.front();
    if (session.runs.conditionOf(shown) == RunList::Condition::Changed)
        run.diagnostics.push_back(changeWarning(*session.runs.project().find(shown)));
    const ChartRequest request{.input = {.analysis = state.analysis,
                                         .chosen = session.selection.highlight().chosen(),
                                         .runs = session.allRuns.runs(),
                                         .runOfJob = state.run,
                                         .ranks = session.allRuns.choice().ranks,
                                         .collective = session.allRuns.choice().collective,
                                         .label = run.label},
                               .colours = state.colours};
    const Contents::Subjects open{.run = run, .job = {session.allRuns.runs(), session.allRuns.job()}};
    return [open, request, choice, compareRuns = session.comparer.work()](const Task &task) {
        const Comparer::Result compared = compareRuns(task);
        Contents contents{
            .subjects = open, .failure = compared.failure, .charts = drawableCharts(request, choice, task)};
        contents.subjects.comparison = compared.comparison;
        if (compared.comparison)
            appendAll(contents.charts, comparisonCharts(compared.comparison, compared.colours, choice, task));
        return contents;
    };
}

/// The comparison leads, if the open run is a part of it.
QByteArray pageOf(const Contents::Subjects &subjects, const std::vector<ReportChart> &charts, const Task &task)
{
    const auto &[open, job, comparison] = subjects;
    const std::string title = titleOf(*open.analysis, open.label);
    const QString ofRun = runHtml(open, charts, job.get(), task);
    if (!comparison)
        return htmlPage(title, ofRun);
    const QString ofComparison = comparisonHtml(comparison, charts, task);
    if (std::ranges::count(comparison->request.runs, open.label, &ComparedRun::label) == 0)
        return htmlPage(title, ofRun + u"<hr/>"_s + ofComparison);
    return htmlPage(titleOf(*comparison), ofComparison + u"<hr/>"_s + ofRun);
}

QList<Export *> exportsAtWork(const Session &session)
{
    QList<Export *> exports = session.findChildren<Export *>();
    exports.removeIf([](const Export *work) { return !work->job.isRunning(); });
    return exports;
}

std::string csvOf(const Table &table, char separator, const Task &task)
{
    std::ostringstream text;
    writeCsv(text, table, separator, task);
    return std::move(text).str();
}

} // namespace

Names inputsOf(const Session &session)
{
    Names inputs;
    if (session.document.isOpen())
        inputs = filesOf(*session.document.state().discovery);
    for (const Entry &entry : session.runs.project().entries) {
        inputs.push_back(entry.location.file);
        const FoundRun found = entry.id == session.runs.shown() ? FoundRun() : session.runs.known(entry.id);
        if (found.run)
            appendAll(inputs, filesOf(*found.discovery));
    }
    return inputs;
}

void exportPicture(Session &session, QWidget *parent, const QString &name, PictureMaker make)
{
    // The picture comes first, so that the user is not asked for a name when there is nothing to save.
    auto *work = new Export(session);
    work->step(std::move(make), [work, parent, name](const Picture &picture) {
        const QString file =
            work->askWhere(parent, name + u".png"_s, u"PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"_s);
        if (file.isEmpty())
            return;
        const auto save = [work, file](const Painted &painted) {
            work->save(file, [painted](const Task &) { return bytesOf(painted); });
        };
        work->step([picture, file](const Task &) { return paintAs(picture, pictureFormatOf(file)); }, save,
                   whereToPaint(picture));
    });
}

void exportCsv(Session &session, QWidget *parent, const QString &name, TableSource source)
{
    auto *work = new Export(session);
    const QString file = work->askWhere(parent, name + u".csv"_s, u"CSV (*.csv)"_s);
    if (file.isEmpty())
        return;
    work->save(file, [source = std::move(source)](const Task &task) {
        return QByteArray::fromStdString(csvOf(source.table, ',', task));
    });
}

void exportHtmlReport(Session &session, QWidget *parent)
{
    auto *work = new Export(session);
    const auto makeContents = contentsOf(session, ChartChoice::ForHtmlReport);
    const QString file = work->askWhere(parent, u"report.html"_s, u"HTML (*.html)"_s);
    if (file.isEmpty())
        return;
    work->step(makeContents, [work, file](Contents contents) {
        if (!contents.failure.empty()) {
            work->sayComparisonIsLeftOut(contents.failure);
            contents.subjects.run.diagnostics.warn(
                {}, "The runs that were to be compared could not be, so this page holds only one.");
        }
        const auto savePage = [work, file, subjects = contents.subjects](const std::vector<ReportChart> &charts) {
            work->save(file, [subjects, charts](const Task &task) { return pageOf(subjects, charts, task); });
        };
        work->paintForReport(std::move(contents.charts), savePage);
    });
}

void exportAllCharts(Session &session, const QString &folder)
{
    auto *work = new Export(session);
    work->step(contentsOf(session, ChartChoice::All), [work, folder](Contents contents) {
        if (!contents.failure.empty())
            work->sayComparisonIsLeftOut(contents.failure);
        work->saveEach(std::move(contents.charts), folder);
    });
}

void copyPicture(Session &session, PictureMaker make)
{
    auto *work = new Export(session);
    const auto copy = [work](const QImage &image) {
        QApplication::clipboard()->setImage(image);
        work->announce(u"Copied the picture to the clipboard"_s);
    };
    work->step(std::move(make), [work, copy](const Picture &picture) {
        work->step([picture](const Task &) { return toImage(picture); }, copy, whereToPaint(picture));
    });
}

void copyRows(Session &session, TableSource source)
{
    auto *work = new Export(session);
    const size_t count = source.table.rowCount;
    const auto copy = [work, count](const QString &text) {
        QApplication::clipboard()->setText(text);
        work->announce(u"Copied %1 to the clipboard"_s.arg(plain(counted(count, "row"))));
    };
    work->step([source = std::move(source)](
                   const Task &task) { return QString::fromStdString(csvOf(source.table, '\t', task)); },
               copy, count > 500 ? Job::Where::Background : Job::Where::Here);
}

std::optional<double> exportProgress(const Session &session)
{
    const QList<Export *> exports = exportsAtWork(session);
    return exports.isEmpty() ? std::nullopt : std::optional(exports.front()->progress());
}

void cancelExports(Session &session)
{
    for (Export *work : exportsAtWork(session))
        work->cancel();
}

void finishExports(Session &session)
{
    while (!exportsAtWork(session).isEmpty())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
}

} // namespace layerscope

#include "exports.moc"
