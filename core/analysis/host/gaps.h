#pragma once

#include "core/analysis/statistics.h"
#include "core/model/profile.h"

#include <array>

// Why a device stood idle between its items.

namespace layerscope {

class Analysis;
struct Run;

enum class GapCause : uint8_t { LateLaunch, Sync, StreamWait, Overhead, Unknown };
inline constexpr std::array allGapCauses = {GapCause::LateLaunch, GapCause::Sync, GapCause::StreamWait,
                                            GapCause::Overhead, GapCause::Unknown};

/// Its id in the tables, its name for people, and a sentence on what happened.
std::string_view nameOf(GapCause cause);
std::string_view titleOf(GapCause cause);
std::string_view explain(GapCause cause);

/// A stretch in which no stream of a device ran anything.
struct Gap {
    Span span;
    /// In CallTree::items: the one that ends it.
    uint32_t item;
    /// For GapCause::Sync: the last call in which the host waited for the device.
    EventId wait;
    GapCause cause;
    /// The length of all earlier gaps of its device.
    Nanos idleBefore = 0;
};

struct DeviceGaps {
    /// The heading of the device's tracks.
    std::string heading;
    /// In order of time.
    std::vector<Gap> gaps;

    /// "GPU 0".
    std::string_view shortName() const { return before(heading, " · "); }
    /// Null if there is none.
    const Gap *firstEndingAfter(Nanos time) const;
    Nanos idleWithin(Span span) const;
};

/// Among all items, whatever the scope. Run::gaps() keeps them.
std::vector<DeviceGaps> findGaps(const Profile &profile);
/// Null unless the item ends one.
const Gap *gapBefore(const Run &run, EventId item);

/// The call that covered most of the gap, on the thread that then launched the next item.
OperatorCallId hostCallDuring(const Run &run, const Gap &gap);
/// The user's own function that did.
std::optional<SourcePosition> userCodeDuring(const Run &run, const Gap &gap);

/// A gap that counts in a scope, cut to its range.
struct CountedGap {
    const DeviceGaps *device;
    const Gap *gap;
    Span span;
};

/// Those that an item of the chosen steps ends, device by device.
std::vector<CountedGap> gapsInScope(const Analysis &analysis);

/// The gaps of one cause that the host spent in one way.
struct IdleShare {
    GapCause cause;
    /// The name of the host's call; for GapCause::Sync, of the operator that waited. None where there is none.
    StringId call;
    Tally lengths = {};
    const Gap *longest = nullptr;
};

/// Longest first.
std::vector<IdleShare> idleSharesOf(const Run &run, const std::vector<CountedGap> &gaps);
/// "aten::item"; or for no call, or only the step around it, "Python between operators".
std::string activityCalled(const Profile &profile, StringId call);
/// Empty where the cause has nothing to do with the host.
std::string activityOf(const Profile &profile, const IdleShare &share);
/// The line of the user's code that its longest gap leads to.
std::optional<SourcePosition> userCodeOf(const Run &run, const IdleShare &share);

} // namespace layerscope
