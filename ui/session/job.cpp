#include "ui/session/job.h"

#include "core/support/heap.h"
#include "ui/session/handover.h"
#include "ui/style/text.h"

#include <QThreadPool>

#include <atomic>

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace layerscope {
namespace {

int runningJobs = 0;

/// The token is checked on the GUI thread, where jobs are also cancelled and destroyed, so `action` may use its job.
void post(const std::stop_token &stop, std::function<void()> action)
{
    if (stop.stop_requested())
        return;
    runOnGuiThread([stop, action = std::move(action)] {
        if (!stop.stop_requested())
            action();
    });
}

/// A workspace starts more jobs than a small machine has cores. On Linux, QThread's low priorities do nothing.
void giveWayToGuiThread()
{
#ifdef Q_OS_LINUX
    constexpr int niceness = 7;
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
#endif
}

} // namespace

void Job::cancel()
{
    m_stop.request_stop();
    setRunning(false);
}

bool Job::anyRunning()
{
    return runningJobs > 0;
}

void Job::setRunning(bool running)
{
    if (running == m_running)
        return;
    runningJobs += running ? 1 : -1;
    m_running = running;
}

void Job::fail(const QString &message) const
{
    if (onFailure)
        onFailure(message);
    else
        emit JobFailures::instance().reported(message);
}

void releaseInBackground(std::shared_ptr<const void> held)
{
    if (!held)
        return;
    runInPool([held = std::move(held)]() mutable {
        held.reset();
        returnFreedMemory();
    });
}

JobFailures &JobFailures::instance()
{
    static JobFailures failures;
    return failures;
}

void Job::launch(std::function<Delivery(const Task &)> work, Where where)
{
    cancel();
    m_stop = {};
    Task task{.stop = m_stop.get_token()};
    if (onProgress) {
        task.progress = [this, stop = task.stop, last = std::make_shared<std::atomic<int>>(-1)](double fraction) {
            // Only each half percent goes to the GUI thread, or a fast reader would flood it.
            const int step = static_cast<int>(fraction * 200);
            const int previous = last->exchange(step);
            if (step != previous)
                post(stop, [this, fraction] { onProgress(fraction); });
        };
    }
    const auto attempt = [this, task, work = std::move(work)]() -> Delivery {
        QString message;
        try {
            return work(task);
        } catch (const std::bad_alloc &) {
            message = u"There is not enough memory."_s;
        } catch (const std::exception &failure) {
            message = plainLines(failure.what());
        }
        return [this, message] { fail(message); };
    };
    if (where == Where::Here)
        return attempt()();
    setRunning(true);
    const auto runAndDeliver = [this, attempt, stop = task.stop] {
        post(stop, [this, finish = attempt()] {
            setRunning(false);
            finish();
        });
    };
    if (where == Where::HereLater)
        return post(task.stop, runAndDeliver);
    // Enough threads that a quick job never queues behind a long load.
    QThreadPool *pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(std::max(pool->maxThreadCount(), 8));
    runInPool([runAndDeliver] {
        giveWayToGuiThread();
        runAndDeliver();
    });
}

} // namespace layerscope
