#include "tests/support/driver.h"
#include "tests/support/madetrace.h"
#include "tests/support/support.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/widgets/splitbar.h"

#include <QAbstractItemView>
#include <QSettings>
#include <QSpinBox>

namespace layerscope::test {

class VerdictStripTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void eachPartLeadsToItsEvidence()
    {
        Driver app(sample("mediapipe-synthetic"));
        QTest::mouseClick(app.named<QWidget>("speed"), Qt::LeftButton);
        Driver::settle();
        QVERIFY(!app.named<QWidget>("frames")->visibleRegion().isEmpty());

        auto *split = app.named<SplitBar>("split");
        QVERIFY(split->isVisible());
        QTest::mouseClick(split, Qt::LeftButton, {}, split->barOf(1).center().toPoint());
        Driver::settle();
        QVERIFY(app.table()->isVisible());
        QCOMPARE(Driver::selectedNames(app.table()), QStringList(plain(split->split().parts[1].name)));

        QTest::keyClick(app.named<QWidget>("advice"), Qt::Key_Return);
        Driver::settle();
        QVERIFY(app.named<QWidget>("findings")->isVisible());
        QCOMPARE(app.window.session().selection.refs(), split->split().parts[0].subjects);
    }

    void itFollowsTheStepsByTheirOwnNumbers()
    {
        MadeTrace trace;
        trace.step({0, 900}).call("op", {0, 10}).step({1000, 100}).call("op", {1000, 10});
        const Scratch folder;
        Driver app(
            folder.write("run.json", replaced(replaced(trace.text(), "Step#0", "Step#41"), "Step#1", "Step#42")));
        const auto *speed = app.named<QWidget>("speed");
        QCOMPARE(speed->accessibleName(), u"Speed: 500 µs"_s);
        auto *first = app.named<QSpinBox>("First step");
        QCOMPARE(first->text(), u"41"_s);
        first->selectAll();
        app.type(first, u"42\r"_s);
        QCOMPARE(speed->accessibleName(), u"Speed: 100 µs"_s);
        app.window.session().document.close();
        QVERIFY(!speed->isVisible());
    }

    void aCaptionIsCutBetweenSentences()
    {
        Caption caption;
        caption.resize(caption.fontMetrics().horizontalAdvance(u"The first is short. The second is"_s), 20);
        caption.setCaption(u"The first is short. The second is a good deal longer."_s);
        QVERIFY(caption.shownText().startsWith(u"The first is short.  More"_s));
        QTest::keyClick(&caption, Qt::Key_Space);
        CHECK_CONTAINS(caption.shownText(), "a good deal longer.");
    }
};

LAYERSCOPE_SUITE("ui/window/verdictstrip", VerdictStripTest)

} // namespace layerscope::test

#include "tst_verdictstrip.moc"
