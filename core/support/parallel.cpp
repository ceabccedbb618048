#include "core/support/parallel.h"

#include "core/support/cpusection.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace layerscope {

size_t coreCount()
{
#ifdef __linux__
    // A cluster's scheduler gives a task only some of the host's cores.
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return static_cast<size_t>(CPU_COUNT(&allowed));
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

void parallelFor(size_t count, const std::function<void(size_t)> &work, size_t threads)
{
    if (count == 1)
        return work(0);
    std::atomic<size_t> next = 0;
    std::exception_ptr failure;
    std::mutex mutex;
    const auto run = [&] {
        const CpuSection section(CpuSection::Kind::Shared);
        try {
            for (size_t i = next++; i < count; i = next++)
                work(i);
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            if (!failure)
                failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (size_t i = 1; i < std::min(threads, count); ++i) {
            try {
                helpers.emplace_back(run);
            } catch (const std::system_error &) {
                break; // Under a tight memory cap the threads that we have do all the work.
            }
        }
        run();
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace layerscope
