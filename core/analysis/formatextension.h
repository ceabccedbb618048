#pragma once

#include "core/analysis/blocks/landmarks.h"
#include "core/analysis/collectivepart.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/host/allocations.h"
#include "core/analysis/metric.h"
#include "core/analysis/tablekind.h"
#include "core/analysis/work/work.h"
#include "core/model/profile.h"
#include "core/support/task.h"

namespace layerscope {

enum class CallList : uint8_t { Layers, Operators, Items };

/// A further measure that a format has for each call of one list.
struct CallMeasure {
    enum class Combine : uint8_t { Sum, Mean };

    ColumnSpec spec;
    /// By the call's index in its list.
    std::function<Number(size_t call)> value;
    /// How the calls of one row give its cell.
    Combine combine = Combine::Sum;
};

/// What a format adds to the shared analysis, so that analysis never asks which format it has.
///
/// Reader::read() makes one, and it lives as long as the profile. It never changes afterwards, because any thread may
/// call it, and several at once. Analysis keeps each table that it is given. A table may ask the analysis for other
/// tables, but never for itself, not even through them: it would wait for its own result.
class FormatExtension
{
public:
    explicit FormatExtension(const Profile &profile) : m_profile(profile) {}
    FormatExtension(const FormatExtension &) = delete;
    FormatExtension &operator=(const FormatExtension &) = delete;
    virtual ~FormatExtension() = default;

    /// What can rank the run. Never empty; the first is the default.
    virtual std::vector<Metric> metrics() const { return {Metric::hostTime()}; }
    /// The table to start with.
    virtual TableId mainTable() const { return m_profile.network.layers.empty() ? tables::operators : tables::layers; }

    /// One of the reader's own tables, or one in place of a shared table. None leaves it to the shared code.
    virtual std::optional<Table> buildTable(TableId, const Analysis &) const { return std::nullopt; }
    /// Changes the columns of a table that has just been built. The rows must stay as they are.
    virtual void amendTable(TableId, const Analysis &, Table &) const {}
    /// Further figures of the layers, which origins and the tree show too. Row n is layer n, whatever the scope.
    virtual Table layerColumns(const Analysis &) const { return {}; }
    virtual std::vector<CallMeasure> callMeasures(CallList) const { return {}; }
    /// For a run that holds only totals: over how many frames, so that recordings of different lengths compare.
    virtual Number frameCount() const { return std::nullopt; }
    /// The columns of `steps` that divide a step.
    virtual std::vector<ColumnId> stageColumns() const { return {}; }
    /// For a table without rows: why, and which file or flag would fill it. For `blocks`: what would show more of them.
    /// For `operators` by shape: what would let the work be counted.
    virtual std::string howToFill(TableId) const { return {}; }

    /// Whether it is the trace of a framework, whose blocks and passes come from host calls. Otherwise the names of
    /// the layers and origins give the blocks.
    virtual bool hasLandmarks() const { return false; }
    /// Only asked when blocks are first needed, so it may take a pass over the calls.
    virtual Landmarks landmarks() const { return {}; }

    // Why it is slow. Each quick question says whether the slow one after it is worth asking. Those may read the file
    // again, and throw FileError; Run keeps their answers.
    virtual bool countsWork() const { return false; }
    virtual RunWork countWork(const Task &) const { return {}; }
    virtual bool recordsAllocations() const { return false; }
    virtual std::vector<MemoryLog> readAllocations(const Task &) const { return {}; }
    /// For matching the collectives in scope with those of other ranks. It may read the file again too.
    virtual RankRecord readRankRecord(const Analysis &, const Task &) const { return {}; }

    virtual std::optional<RecordedGpu> recordedGpu() const { return std::nullopt; }
    /// Whether the trace holds the runtime's calls, which tell why a device was idle.
    virtual bool explainsGaps() const { return false; }
    /// The innermost function of the user's own that covers more than half of the span, on a host thread. The call is
    /// the innermost that does, if any.
    virtual std::optional<SourcePosition> userCodeCovering(TrackId, Span, OperatorCallId) const { return std::nullopt; }

    virtual void addFindings(const Analysis &, Findings &) const {}

    /// An event's arguments. This may read the file again, so call it off the GUI thread. Throws FileError.
    virtual Fields eventDetails(EventId, const Task &) const { return {}; }
    /// Events that light up with this one, such as the calls that handled the same frame.
    virtual std::vector<EventId> relatedEvents(EventId) const { return {}; }
    /// Arrows beyond Timeline::flows, which take a pass over the calls to find.
    virtual std::vector<Flow> furtherFlows() const { return {}; }
    /// Whether any name can say what was fused into a kernel; and the operators that this name lists.
    virtual bool namesShowFusion() const { return false; }
    virtual std::optional<Names> fusedOperators(std::string_view) const { return std::nullopt; }

protected:
    const Profile &m_profile;
};

using FormatExtensionPtr = std::unique_ptr<const FormatExtension>;

} // namespace layerscope
