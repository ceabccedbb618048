#pragma once

#include "core/support/task.h"

#include <QObject>

#include <cstdint>
#include <memory>

namespace layerscope {

/// Work off the GUI thread. Starting again, or destroying the job, cancels what it was doing and discards that result.
class Job
{
public:
    enum class Where : uint8_t {
        Background,
        Here,
        /// On the GUI thread, but after it has painted and taken input.
        HereLater
    };

    /// Small inputs are handled at once, which spares the screen a flicker.
    static Where forRows(size_t count) { return count > 5000 ? Where::Background : Where::Here; }

    Job() = default;
    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;
    ~Job() { cancel(); }

    /// `work(task)` must own all that it uses. `done(result)` and the two callbacks run on the GUI thread.
    template <class Work, class Done>
    void start(Work work, Done done, Where where = Where::Background)
    {
        const auto produce = [work = std::move(work), done = std::move(done)](const Task &task) -> Delivery {
            // Behind a pointer, because a std::function must be copyable and the result need not be.
            const auto result = std::make_shared<decltype(work(task))>(work(task));
            return [result, done] { done(std::move(*result)); };
        };
        launch(produce, where);
    }
    void cancel();
    bool isRunning() const { return m_running; }
    /// Whether any job at all is still at work.
    static bool anyRunning();

    std::function<void(double)> onProgress;
    /// For a job that shows its failure in its own place. Without this, JobFailures tells the user.
    std::function<void(const QString &message)> onFailure;

private:
    /// What is left to do on the GUI thread.
    using Delivery = std::function<void()>;

    void launch(std::function<Delivery(const Task &)> work, Where where);
    void setRunning(bool running);
    void fail(const QString &message) const;

    std::stop_source m_stop;
    bool m_running = false;
};

/// Freeing a large run takes longer than the window may wait.
void releaseInBackground(std::shared_ptr<const void> held);

/// Where the failures go that no job handles itself.
class JobFailures : public QObject
{
    Q_OBJECT

public:
    static JobFailures &instance();

signals:
    void reported(const QString &message);
};

} // namespace layerscope
