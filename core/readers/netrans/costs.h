#pragma once

#include "core/model/builders.h"
#include "core/model/profile.h"
#include "core/readers/netrans/files.h"
#include "core/support/parallel.h"
#include "core/table/columns.h"
#include "core/table/table.h"

namespace layerscope::netrans {

/// Cycles, DDR bytes read, DDR bytes written and MACs, each for every core; all empty where nothing was measured.
struct Costs {
    std::array<Numbers, 4> perCore;

    const Numbers &cyclesPerCore() const { return perCore[0]; }
    bool isMeasured() const { return !cyclesPerCore().empty(); }
    Number cycles() const;
    Number busiestCore() const;
    void add(const Costs &other);
    /// Sets the cost columns of the builder's last row.
    void write(TableBuilder &builder, Number runCycles) const;
};

namespace column {
inline constexpr ColumnSpec fusedUids{"fused_uids", "Fused uids", Unit::Label};
inline constexpr ColumnSpec nodeCount{"node_count", "Nodes", Unit::Count, Aggregation::Cost};
inline constexpr ColumnSpec unmeasuredNodes{"unmeasured_nodes", "Nodes without counters", Unit::Count,
                                            Aggregation::Cost};
inline constexpr ColumnSpec coreCount{"core_count", "Cores", Unit::Count, Aggregation::None, Shown::Main};
/// A node's part in its layer's `max_core_cycles`. The nodes' own busiest cores differ, so those add up to more.
inline constexpr ColumnSpec layerCoreCycles{"layer_core_cycles", "Cycles on the layer's busiest core", Unit::Cycles,
                                            Aggregation::Cost};
inline constexpr auto cyclesPerCore =
    ColumnSpec("cycles_per_core", "Cycles per core", Unit::Cycles, Aggregation::Cost).splitting(col::cycles);
} // namespace column

/// Lays work end to end on each core. A layer starts on all cores at once, so it is as long as its busiest one.
class CycleTimeline
{
public:
    /// `runCosts` sets the width of work without counters.
    CycleTimeline(Profile &profile, const Costs &runCosts);
    void addWork(NodeId node, const Costs &costs, Engine engine);
    /// Ends the layer that holds the work since the last one.
    void endLayer(NodeId node, bool isMeasured);

private:
    Profile &m_profile;
    TrackIndex m_tracks;
    Nanos m_unmeasuredWidth;
    Nanos m_layerStart = 0;
    /// Where each core's work ends so far.
    std::vector<Nanos> m_coreEnds;
};

} // namespace layerscope::netrans
