#include "tests/support/driver.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <QApplication>
#include <QSignalSpy>
#include <QThread>
#include <QThreadPool>

#include <atomic>

namespace layerscope::test {

class JobTest : public QObject
{
    Q_OBJECT

private slots:
    void cancellingStopsTheWorkAndDiscardsItsResult()
    {
        const auto rounds = std::make_shared<std::atomic<int>>(0);
        bool isDelivered = false;
        Job job;
        const auto workUntilStopped = [rounds](const Task &task) {
            // Bounded, so that a fault fails the test instead of hanging it.
            while (*rounds < 20'000 && !task.stop.stop_requested()) {
                ++*rounds;
                QThread::msleep(1);
            }
            return 0;
        };
        job.start(workUntilStopped, [&](int) { isDelivered = true; });
        QTRY_VERIFY(*rounds > 0);
        job.cancel();
        QThreadPool::globalInstance()->waitForDone();
        QApplication::processEvents();
        QCOMPARE_LT(rounds->load(), 20'000);
        QVERIFY(!isDelivered);
    }

    void aFailureReachesTheUserByDefault()
    {
        const Driver app;
        Job job;
        const auto fail = [](const Task &) -> int { throw std::runtime_error("it broke"); };
        job.start(fail, [](int) { QFAIL("there is no result"); });
        Driver::settle();
        QCOMPARE(app.message(), u"it broke"_s);
    }

    void aFailureThatIsHandledIsNotReportedTwice()
    {
        const QSignalSpy reported(&JobFailures::instance(), &JobFailures::reported);
        QString handled;
        Job job;
        job.onFailure = [&](const QString &message) { handled = message; };
        job.start([](const Task &) -> int { throw std::bad_alloc(); }, [](int) {});
        QTRY_COMPARE(handled, u"There is not enough memory."_s);
        QCOMPARE(reported.size(), 0);
    }
};

LAYERSCOPE_SUITE("ui/session/job", JobTest)

} // namespace layerscope::test

#include "tst_job.moc"
