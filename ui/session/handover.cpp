#include "ui/session/handover.h"

#include <QCoreApplication>
#include <QEvent>
#include <QThreadPool>

#include <atomic>

namespace layerscope {
namespace {

/// What a thread did before send() is seen by another after receive().
class Passage
{
public:
    void send() { m_count.fetch_add(1, std::memory_order_release); }
    void receive() const { static_cast<void>(m_count.load(std::memory_order_acquire)); }

private:
    std::atomic<unsigned> m_count = 0;
};

Passage toPool;
Passage toGuiThread;

class PooledAction : public QRunnable
{
public:
    explicit PooledAction(std::function<void()> action) : m_action(std::move(action)) {}

    void run() override
    {
        toPool.receive();
        m_action();
    }

private:
    std::function<void()> m_action;
};

struct PostedAction : QEvent {
    explicit PostedAction(std::function<void()> posted) : QEvent(QEvent::User), action(std::move(posted)) {}

    std::function<void()> action;
};

class Receiver : public QObject
{
protected:
    void customEvent(QEvent *event) override
    {
        toGuiThread.receive();
        static_cast<PostedAction *>(event)->action();
    }
};

/// It belongs to the thread that first asks for it, so runInPool() does before any other can.
Receiver &receiver()
{
    static Receiver instance;
    return instance;
}

} // namespace

void runInPool(std::function<void()> action)
{
    receiver();
    auto *runnable = new PooledAction(std::move(action));
    toPool.send();
    QThreadPool::globalInstance()->start(runnable);
}

void runOnGuiThread(std::function<void()> action)
{
    auto *event = new PostedAction(std::move(action));
    toGuiThread.send();
    QCoreApplication::postEvent(&receiver(), event);
}

} // namespace layerscope
