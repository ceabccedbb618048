#pragma once

#include "core/model/profile.h"

// What holds the memory when most of it is in use.

namespace layerscope {

class Analysis;

/// The allocations and releases in one memory, in order of time.
struct MemoryLog {
    struct Event {
        TrackId track;
        Nanos time;
        int64_t address;
        /// Above 0 for an allocation.
        int64_t bytes;
        /// What was allocated after it.
        double total;
    };

    /// `host` or `device 0`.
    std::string place;
    MemoryPlace kind;
    std::vector<Event> events = {};
};

/// The allocations of one operator and module that are alive at a peak.
struct Holder {
    std::string name;
    LayerId module = {};
    double bytes = 0;
    /// Empty for what was allocated before the recording.
    std::vector<const MemoryLog::Event *> allocations = {};
    /// The call that made the largest of them, if any.
    EventId call = {};
};

struct MemoryPeak {
    const MemoryLog *log;
    double bytes;
    /// Largest first.
    std::vector<Holder> holders;
};

/// One for each memory that has events in scope. Devices come first, and among them the highest peak.
std::vector<MemoryPeak> findMemoryPeaks(const Analysis &analysis);

/// The folded block in which all of a holder's allocations were made; none if they have none in common.
BlockId blockOf(const Analysis &analysis, const Holder &holder);
/// For the first peak: what each block holds, with the blocks inside it.
IdVector<BlockId, Number> heldByBlocks(const Analysis &analysis);

} // namespace layerscope
