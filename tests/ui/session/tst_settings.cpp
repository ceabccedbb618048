#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractItemView>

#include <fstream>

namespace layerscope::test {
namespace {

void storeSettings(const std::string &text)
{
    QSettings file;
    file.sync();
    QDir().mkpath(QFileInfo(file.fileName()).path());
    std::ofstream(toPath(file.fileName()), std::ios::binary) << text;
    file.sync();
}

} // namespace

class SettingsTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void version1OpensWhole()
    {
        storeSettings(contentsOf(LAYERSCOPE_SOURCE_DIR "/tests/ui/session/version1.ini"));
        const Settings settings;
        QCOMPARE(settings.theme(), ThemeChoice::Dark);
        QCOMPARE(settings.recentItems(), QList<QStringList>{{u"/home/user/profiles/vgg7-int8"_s}});
        QCOMPARE(settings.browserFolder(), u"/home/user/profiles"_s);
        QCOMPARE(settings.isColumnShown(u"tensorrt/layers"_s, u"output_precision"_s), true);
        QCOMPARE(settings.layout(u"inspect"_s).closedDocks, QSet<QString>{u"details"_s});
        QVERIFY(!settings.windowGeometry().isEmpty());

        const Driver app(fixture("tensorrt"));
        QVERIFY(app.table()->isVisible());
        QVERIFY(!app.named<QWidget>("details")->isVisible());
    }

    void eachMigrationRunsOnce()
    {
        const std::vector<Settings::Migration> migrations = {
            [](QSettings &file) { file.setValue(u"trail"_s, file.value(u"trail"_s).toString() + u"2"_s); },
            [](QSettings &file) { file.setValue(u"trail"_s, file.value(u"trail"_s).toString() + u"3"_s); }};
        QCOMPARE(Settings().version(), 1);
        QCOMPARE(Settings(migrations).version(), 3);
        QCOMPARE(Settings(migrations).version(), 3);
        QCOMPARE(QSettings().value(u"trail"_s).toString(), u"23"_s);
    }

    void aLaterVersionKeepsItsNumberAndItsKeys()
    {
        storeSettings("[General]\nversion=7\nnewKey=kept\n");
        Driver(fixture("tensorrt")).window.close();
        QCOMPARE(Settings().version(), 7);
        QCOMPARE(QSettings().value(u"newKey"_s).toString(), u"kept"_s);
    }

    void damagedSettingsFallBack()
    {
        for (const char *key : {"window/geometry", "layout/inspect/docks", "theme", "recent", "source/moves"})
            QSettings().setValue(QString::fromLatin1(key), QByteArray("\0\xff nonsense", 11));
        const Driver app(sample("tensorflow"));
        QVERIFY(app.table()->isVisible() && app.timeline()->isVisible());
    }
};

LAYERSCOPE_SUITE("ui/session/settings", SettingsTest)

} // namespace layerscope::test

#include "tst_settings.moc"
