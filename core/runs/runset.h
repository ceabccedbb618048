#pragma once

#include "core/analysis/scope.h"
#include "core/readers/discovery.h"
#include "core/runs/digest.h"

namespace layerscope {

namespace col {
inline constexpr ColumnSpec format{"format", "Format", Text, None, Main};
inline constexpr ColumnSpec rank{"rank", "Rank", Label, None, Main};
inline constexpr ColumnSpec straggler{"straggler", "Straggler", Text, None, Main};
} // namespace col

/// The digests of all the runs that were opened together, such as the ranks of one job.
class RunSet
{
public:
    /// Reads the runs a few at a time and drops them, which bounds the memory.
    RunSet(const Discovery &discovery, std::optional<StepRange> steps, const Task &task = {});

    /// In the order of the discovery's runs.
    const std::vector<RunDigest> &digests() const { return m_digests; }
    /// The `runs` table: row n is digest n. A run that could not be read keeps its row.
    const Table &table() const { return m_table; }
    Diagnostics warnings() const;
    /// The rank that the others wait for; none unless the runs are the ranks of one job.
    std::optional<size_t> straggler() const { return m_straggler; }

private:
    std::vector<RunDigest> m_digests;
    std::optional<size_t> m_straggler;
    Table m_table;
};

using RunSetPtr = std::shared_ptr<const RunSet>;

/// How long a rank works in a step, not counting its wait for the others.
Number ownWorkOf(const RunDigest &digest);

} // namespace layerscope
