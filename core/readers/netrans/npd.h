#pragma once

#include "core/io/inputfile.h"
#include "core/readers/netrans/costs.h"

namespace layerscope::netrans {

/// The names of the networks in an `.npd`, from its headers; at least one, so that reading can say what is wrong.
Names networkNames(const InputFile &file);

struct Counters {
    struct Node {
        NodeNumber number;
        Costs costs;
        size_t recordCount = 0;
    };
    size_t coreCount = 0;
    /// In order of their first record.
    std::vector<Node> nodes;
};

Counters readCounters(const InputFile &file, size_t network, Profile &profile, const Task &task);

} // namespace layerscope::netrans
