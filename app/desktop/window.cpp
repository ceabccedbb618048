#include "app/desktop/desktop.h"
#include "core/analysis/ranking.h"
#include "core/runs/projectfile.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/heap.h"
#include "ui/session/savefile.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/window/mainwindow.h"
#include "ui/window/samples.h"

#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QTemporaryDir>
#include <QThread>
#include <QThreadPool>

#include <cstdlib>
#include <iostream>

namespace layerscope {
namespace {

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

/// Qt aborts where it cannot reach the display. By then nothing can be unwound, so this ends the process itself.
void endIfDisplayIsGone(QtMsgType type, const QMessageLogContext &, const QString &message)
{
    if (type != QtFatalMsg) {
        std::cerr << message.toStdString() << '\n';
        return;
    }
    std::cerr << "layerscope: the display cannot be reached, so there is no window. `layerscope report` and "
                 "`layerscope export` need none.\n";
    std::_Exit(static_cast<int>(ExitStatus::WrongUsage));
}

/// Until no job is left, and the layouts and timers that they set off have run too.
void settle()
{
    int quietRounds = 0;
    while (quietRounds < 10) {
        QApplication::processEvents();
        QThread::msleep(5);
        quietRounds = Job::anyRunning() ? 0 : quietRounds + 1;
    }
}

std::optional<ThemeChoice> themeOf(const Arguments &arguments)
{
    return arguments.chosen<ThemeChoice>(
        "--theme", {{"system", ThemeChoice::System}, {"light", ThemeChoice::Light}, {"dark", ThemeChoice::Dark}});
}

QStringList pathsOf(const Arguments &arguments)
{
    QStringList paths;
    for (const std::string &path : arguments.paths())
        paths << fromPath(path);
    if (paths.isEmpty() && arguments.has("--sample") && !installedSamples().empty())
        paths << installedSamples().front().folder;
    return paths;
}

/// What the options say goes ahead of the scope that a project gives.
Scope withOptions(Scope scope, const Arguments &arguments)
{
    if (arguments.steps() || arguments.range()) {
        scope.steps = arguments.steps();
        scope.range = arguments.range();
    }
    if (arguments.has("--block"))
        scope.groups = arguments.groups();
    scope.device = arguments.device(scope.device);
    return scope;
}

void openPaths(MainWindow &window, const Arguments &arguments)
{
    Document &document = window.session().document;
    const QStringList paths = pathsOf(arguments);
    if (std::ranges::any_of(arguments.paths(), isNamedAsProject))
        window.open(paths);
    else if (!paths.isEmpty() && !document.isLoading()) // A sample gives way to the runs of last time.
        document.open(paths, arguments.value("--run").value_or(""));
    QObject::connect(
        &document, &Document::changed, &window,
        [&window, &document, arguments] {
            document.setScope(withOptions(document.scope(), arguments));
            QStringList others;
            for (const std::string &path : arguments.all("--compare"))
                others << fromPath(path);
            if (!others.isEmpty())
                window.session().comparer.compareWith(others);
            if (const auto view = arguments.value("--view"))
                window.raiseView(QString::fromStdString(*view));
        },
        Qt::SingleShotConnection);
}

ExitStatus takeScreenshot(const Arguments &arguments)
{
    const QSize size = sizeOf(arguments).value_or(QSize(1600, 960));
    const QString file = fromPath(arguments.required("--screenshot"));
    if (!file.endsWith(u".png"_s, Qt::CaseInsensitive))
        throw UsageError("--screenshot writes a .png");
    const auto qt = startQt(Display::Never);
    // The picture neither depends on the user's layout nor changes it.
    const QTemporaryDir scratch;
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratch.path());
    applyTheme(themeOf(arguments).value_or(ThemeChoice::Light));
    MainWindow window;
    Session &session = window.session();
    QString failure;
    QObject::connect(&session, &Session::failed, [&failure](const QString &message) { failure = message; });
    window.resize(size);
    window.show();
    openPaths(window, arguments);
    settle();
    if (!failure.isEmpty())
        throw std::runtime_error(failure.toStdString());
    if (session.document.isOpen() && session.selection.refs().empty())
        session.selection.select(costliest(*session.document.analysis()));
    settle();
    QBuffer png;
    window.grab().save(&png, "PNG");
    saveFile(file, png.data(), inputsOf(session));
    return ExitStatus::Done;
}

ExitStatus openWindow(const Arguments &arguments, Streams)
{
    Names views;
    for (const ViewKind &kind : allViews())
        views.push_back(kind.id.toStdString());
    arguments.choice("--view", views);
    scopeOf(arguments);
    if (arguments.has("--screenshot"))
        return takeScreenshot(arguments);
    const auto theme = themeOf(arguments);
    const auto size = sizeOf(arguments);
    const auto qt = startQt(Display::Needed);
    applyTheme(theme.value_or(Settings().theme()));
    MainWindow window;
    if (size)
        window.resize(*size);
    window.show();
    window.projects().resume(arguments.paths().empty() ? ProjectKeeper::Showing::LastView
                                                       : ProjectKeeper::Showing::Nothing);
    openPaths(window, arguments);
    QApplication::exec();
    return ExitStatus::Done;
}

} // namespace

std::shared_ptr<void> startQt(Display display)
{
    if (QCoreApplication::instance())
        return nullptr;
    if (display == Display::Never) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // Or the offscreen plug-in would print notes on what it cannot do.
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    } else if (!hasDisplay()) {
        throw UsageError("there is no display for the window. `layerscope report` and `layerscope export` need none.");
    }
    // Qt keeps these. It gets none of the real arguments, because it would take some, such as -style, for its own.
    stopHoardingMemory();

    static int argc = 1;
    static char name[] = "layerscope";
    static char *argv[] = {name, nullptr};
    const QtMessageHandler usualHandler = qInstallMessageHandler(endIfDisplayIsGone);
    const std::shared_ptr<QApplication> application(new QApplication(argc, argv), [](QApplication *done) {
        QThreadPool::globalInstance()->waitForDone(); // Cancelled jobs still hold their run.
        delete done;
    });
    qInstallMessageHandler(usualHandler);
    QApplication::setOrganizationName(u"layerscope"_s);
    QApplication::setApplicationName(u"layerscope"_s);
    QApplication::setApplicationVersion(QStringLiteral(LAYERSCOPE_VERSION));
    QApplication::setDesktopFileName(u"org.layerscope.Layerscope"_s);
    QApplication::setWindowIcon(QIcon(u":/layerscope.svg"_s));
    QSettings::setDefaultFormat(QSettings::IniFormat);
    if (display == Display::Never)
        QApplication::setFont(QFont(u"Sans Serif"_s, 9));
    return application;
}

Command windowCommand()
{
    std::vector<OptionSpec> options = {
        {"--run", "NAME", "the run to open, by its name or a unique part of it"},
        {"--steps", "A-B", "count only these steps, from 0"},
        {"--skip-steps", "N", "leave out the first N steps"},
        {"--range", "A-B", "count only what ran in these microseconds"},
        blockOption(),
        {"--sample", "", "without a PATH, open a sample"},
        {"--compare", "PATH", "a profile to compare with; may be repeated"},
        {"--view", "ID", "bring this view to the front, such as layers-chart"},
        {"--theme", "THEME", "system, light or dark"},
        {"--size", "WxH", "the window's size"},
        {"--screenshot", "FILE", "select the costliest layer, save the window as a PNG and quit; needs no display"},
    };
    appendAll(options, deviceOptions());
    return {.name = "",
            .operands = "[PATH...]",
            .summary = "Open the window, on profiles or on a project.",
            .options = std::move(options),
            .run = openWindow};
}

} // namespace layerscope
