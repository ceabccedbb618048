#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/timeline/timelinewidget.h"

#include <QAbstractItemView>
#include <QDockWidget>
#include <QTableView>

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

        Driver app(fixture("tensorrt"));
        QVERIFY(app.table()->isVisible());
        QVERIFY(!app.named<QWidget>("details")->isVisible());
        const auto *table = app.in<QTableView>("table");
        QStringList shownColumns;
        for (int column = 0; column < table->model()->columnCount(); ++column) {
            if (!table->isColumnHidden(column))
                shownColumns << table->model()->headerData(column, Qt::Horizontal).toString();
        }
        QVERIFY(shownColumns.contains(u"Output precision"_s));

        // The file has the tree at 402 of 1,500 pixels. In a wide window, a first start would give it 22%.
        app.window.resize(1920, 1080);
        Driver::settle();
        const auto *tree = app.named<QDockWidget>("tree-dock");
        QCOMPARE(qRound(100.0 * tree->width() / tree->parentWidget()->width()), 27);
        // The workspaces and docks that it does not know are as at a first start.
        app.show("graph");
        QVERIFY(app.named<QWidget>("graph-details")->x() >= 0 && app.named<QWidget>("graph-details")->width() > 300);

        app.window.close();
        QCOMPARE(Settings().layout(u"inspect"_s).closedDocks, QSet<QString>{u"details"_s});
        QCOMPARE(Settings().theme(), ThemeChoice::Dark);
        QCOMPARE(Settings().recentItems().back(), QStringList(u"/home/user/profiles/vgg7-int8"_s));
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
