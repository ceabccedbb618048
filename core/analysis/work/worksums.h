#pragma once

#include "core/analysis/work/peaks.h"

#include <map>

namespace layerscope {

enum class Bound : uint8_t { Memory, Compute };
std::string_view nameOf(Bound bound);

/// Some counted calls together. Times are microseconds, or an NPU's cycles.
struct WorkSum {
    /// Of the calls that start in scope.
    size_t calls = 0;
    Number macs;
    Number bytes;

    // What rates are made of. A call that a range cuts adds the part of its work that it adds of its time.
    Number time;
    Number timedMacs;
    Number timedBytes;
    /// How long the arithmetic, the traffic, and each call's slower of the two would take at the device's peaks.
    double computeTime = 0;
    double memoryTime = 0;
    double leastTime = 0;
    bool lacksPeak = false;

    void add(const WorkSum &other);

    Number intensity() const { return quotient(macs, bytes); }
    Number macRate() const { return quotient(timedMacs, time); }
    Number byteRate() const { return quotient(timedBytes, time); }
    /// Caches can take it past 100.
    Number peakPercent() const;
    std::optional<Bound> bound() const;
};

/// What a point of the roofline, or a finding, is about: a layer, or in a framework's trace an operator with one set
/// of shapes and one type.
struct WorkRow {
    std::string label;
    /// The layer's type, or the operator's name.
    std::string type;
    /// The layer, or the costliest call.
    Ref subject;
    /// Of one call.
    Work work;
    WorkSum sum = {};
};

/// The work in one scope.
struct WorkSums {
    Peaks peaks;
    WorkSum all;
    /// The time of the calls that are bound by each.
    Number memoryBound;
    Number computeBound;
    /// Costliest first.
    std::vector<WorkRow> rows;

    /// A layer's time is all of its own, counted or not.
    IdVector<LayerId, WorkSum> ofLayers;
    std::map<StringId, WorkSum> ofOperators;
    /// By an operator's name and shapes.
    std::map<std::pair<StringId, StringId>, WorkSum> ofShapes;

    bool hasVerdict() const { return memoryBound || computeBound; }
};

// What Analysis keeps.
WorkSums sumWork(const Analysis &analysis);
/// With the blocks inside each.
IdVector<BlockId, WorkSum> sumWorkOfBlocks(const Analysis &analysis);

} // namespace layerscope
