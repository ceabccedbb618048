#include "tests/support/support.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <QSettings>
#include <QThreadPool>

// usage: layerscope_tests SUITE [Qt Test's own arguments]
int main(int argc, char *argv[])
{
    using namespace layerscope;
    const auto suite = test::suites().find(argc > 1 ? argv[1] : "");
    if (suite == test::suites().end()) {
        qCritical("Name a suite: ui/views/inspect for tests/ui/views/tst_inspect.cpp");
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false"); // The offscreen plug-in's notes on what it cannot do.
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    QApplication::setOrganizationName(u"layerscope-tests"_s);
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    applyTheme(ThemeChoice::Light);
    const int status = QTest::qExec(suite->second().get(), argc - 1, argv + 1);
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
