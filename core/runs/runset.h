#pragma once

#include "core/analysis/scope.h"
#include "core/readers/discovery.h"
#include "core/runs/rankjob.h"

namespace layerscope {

namespace col {
inline constexpr ColumnSpec run{"run", "Run", Text, None, Main};
inline constexpr ColumnSpec format{"format", "Format", Text, None, Main};
inline constexpr ColumnSpec straggler{"straggler", "Straggler", Text, None, Main};
} // namespace col

/// How many of these runs may be read at the same time, as cores and memory allow.
size_t runsAtOnce(const Discovery &discovery);

/// The digests of all the runs that were opened together, such as the ranks of one job.
class RunSet
{
public:
    /// Reads the runs a few at a time and drops them, which bounds the memory.
    RunSet(const Discovery &discovery, std::optional<StepRange> steps, const Task &task = {},
           OutlineDetail detail = OutlineDetail::All);
    /// The jobs point into it.
    RunSet(const RunSet &) = delete;
    RunSet &operator=(const RunSet &) = delete;

    /// In the order of the discovery's runs.
    const std::vector<RunDigest> &digests() const { return m_digests; }
    /// The `runs` table: row n is digest n. A run that could not be read keeps its row.
    const Table &table() const { return m_table; }
    Diagnostics warnings() const;
    const std::vector<RankJob> &jobs() const { return m_jobs; }
    const RankJob &jobOf(size_t run) const;
    bool isStraggler(size_t run) const { return m_table.value(col::straggler, run) == Value(true); }

private:
    std::vector<RunDigest> m_digests;
    std::vector<RankJob> m_jobs;
    Table m_table;
};

using RunSetPtr = std::shared_ptr<const RunSet>;

} // namespace layerscope
