#pragma once

#include "core/analysis/compare/matching.h"

namespace layerscope {

/// The user's word that these rows of two runs do the same work, and go with no others. One side may be empty.
struct Pairing {
    /// The key of the table.
    std::string table;
    /// As pairingNameOf() gives them.
    Sides<Names> rows;

    bool operator==(const Pairing &) const = default;
};

/// A row's recorded name; for a block, its path.
std::string pairingNameOf(const Table &table, size_t row);

/// Takes the rows of each pairing out of their sets, and makes a set of them. A later pairing wins over an earlier.
/// Warns of names that the runs do not have.
void applyPairings(const std::vector<Pairing> &pairings, const Sides<AnalysisPtr> &runs, TableId id,
                   std::vector<MatchedSet> &sets, Diagnostics &diagnostics);

} // namespace layerscope
