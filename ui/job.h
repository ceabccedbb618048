#pragma once

#include "core/support/task.h"

#include <QString>

#include <memory>

namespace layerscope {

/// Work off the GUI thread. Starting again, or destroying the job, cancels what it was doing and discards that result.
class Job
{
public:
    enum class Where : uint8_t { Background, Here };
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
        launch(
            [work = std::move(work), done = std::move(done)](const Task &task) -> std::function<void()> {
                return
                    [result = std::make_shared<decltype(work(task))>(work(task)), done] { done(std::move(*result)); };
            },
            where);
    }

    void cancel();
    bool isRunning() const { return m_running; }
    /// Whether any job at all is still at work.
    static bool anyRunning();

    std::function<void(double)> onProgress;
    std::function<void(const QString &message)> onFailure;

private:
    void launch(std::function<std::function<void()>(const Task &)> work, Where where);
    void setRunning(bool running);

    std::stop_source m_stop;
    bool m_running = false;
};

} // namespace layerscope
