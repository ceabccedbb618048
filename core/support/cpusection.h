#pragma once

#include <chrono>
#include <cstdint>

namespace layerscope {

/// Says of this thread's CPU time, for as long as the object lives, whether more cores would share it. The benchmark
/// takes the serial share of a load from that, which it could not tell from the run times on few cores.
class CpuSection
{
public:
    /// Outside all sections a thread is Serial.
    enum class Kind : uint8_t { Serial, Shared };

    explicit CpuSection(Kind kind);
    ~CpuSection();
    CpuSection(const CpuSection &) = delete;
    CpuSection &operator=(const CpuSection &) = delete;

    /// Of all threads, since the program started.
    static std::chrono::nanoseconds sharedTime();

private:
    Kind m_outer;
};

} // namespace layerscope
