#pragma once

#include "core/model/network.h"
#include "core/readers/litert/recording.h"

namespace layerscope::litert {

/// A row of the main graph, with what its name and type tell.
struct MainRow {
    enum class Kind : uint8_t {
        /// Operator `number` of the graph.
        Operator,
        /// Many operators that a delegate runs as one.
        Partition,
        /// A delegate's own operator. `number` starts anew in each partition.
        Inner,
        /// Such as allocating tensors.
        Runtime,
    };

    OperatorRow row;
    Kind kind = Kind::Runtime;
    size_t number = 0;
    /// Those that an operator or a partition writes.
    Names tensors = {};

    /// With all that needs no model.
    Layer toLayer() const;
};

/// A loop, a branch or a call.
bool runsSubgraphs(const Layer &layer);

/// In order of execution.
std::vector<MainRow> mainRowsOf(std::vector<OperatorRow> rows);

} // namespace layerscope::litert
