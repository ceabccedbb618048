#pragma once

#include "core/model/profile.h"
#include "core/readers/common/xspace.h"

namespace layerscope::xla {

enum class Device : uint8_t { Cpu, Gpu, Tpu };

/// What an event says of the instruction that it ran. Its texts point into the XSpace.
struct Site {
    std::optional<uint64_t> program;
    std::string_view module;
    std::string_view instruction;
    /// Only for the kernel of a replayed graph, which does not name its own instruction.
    std::string_view kernel = {};
    /// What a TPU adds, from the first event.
    Fields details = {};
};
using SiteId = Id<struct SiteTag>;

/// What the planes hold beside the profile's events, before any of it is looked up in a program.
struct Recording {
    struct HloEvent {
        EventId event;
        SiteId site;
    };
    struct Item {
        EventId event;
        EventId launch = {};
    };

    Device device = Device::Cpu;
    IdVector<SiteId, Site> sites;
    /// In order of id.
    std::vector<HloEvent> hloEvents;
    std::vector<Item> items;
    /// Where each event lies in the file.
    IdVector<EventId, uint32_t> offsets;
    size_t tensorFlowExecutions = 0;
};

/// Whether a file of this profiler is for this reader: it has HLO events, and no more executions of TensorFlow's.
bool isMostlyHlo(const InputFile &file, const Task &task);

/// Adds the tracks, the events and the steps to the profile.
Recording readRecording(const XSpace &space, Profile &profile, const Task &task);

/// The two parts of `MODULE(ID)`.
std::optional<std::pair<std::string_view, uint64_t>> programNamed(std::string_view name);

} // namespace layerscope::xla
