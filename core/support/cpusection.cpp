#include "core/support/cpusection.h"

#include <atomic>
#include <ctime>
#include <utility>

namespace layerscope {

namespace {

using Kind = CpuSection::Kind;

std::atomic<int64_t> sharedNanos = 0;

int64_t nanosOfThread()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return int64_t(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

/// Gives the kind that held until now.
Kind switchTo(Kind kind)
{
    thread_local Kind current = Kind::Serial;
    thread_local int64_t sharedSince = 0;
    if (current == Kind::Serial && kind == Kind::Shared)
        sharedSince = nanosOfThread();
    else if (current == Kind::Shared && kind == Kind::Serial)
        sharedNanos += nanosOfThread() - sharedSince;
    return std::exchange(current, kind);
}

} // namespace

CpuSection::CpuSection(Kind kind) : m_outer(switchTo(kind)) {}

CpuSection::~CpuSection()
{
    switchTo(m_outer);
}

std::chrono::nanoseconds CpuSection::sharedTime()
{
    return std::chrono::nanoseconds(sharedNanos.load());
}

} // namespace layerscope
