#pragma once

#include "core/model/diagnostics.h"
#include "core/model/events.h"
#include "core/model/network.h"
#include "core/model/stringpool.h"
#include "core/model/table.h"
#include "core/support/task.h"

#include <map>

namespace layerscope {

class Analysis;

enum class NodeKind : uint8_t { Layer, Operator, DeviceItem, Group };
std::string_view nameOf(NodeKind kind);

/// A node of the merged tree. Parents come before their children.
struct Node {
    NodeId parent;
    NodeKind kind;
    StringId name;
    /// The layer that it is, or the nearest one above it.
    LayerId layer = {};
    /// Shown in the window, but no row of `report`: a layer's tactic.
    bool detail = false;
};

enum class Grouping : uint8_t { None, Scope, Type };

/// A measure that can rank every view, and the columns that hold it.
struct Metric {
    std::string_view label;
    Unit unit;
    /// Columns whose rows add up to the whole; a table is ranked by the first that it has.
    std::vector<std::string_view> own;
    /// The tree's column with a node's children included. If empty, the layers' own costs are rolled up.
    std::string_view inclusive = {};
    /// The column for device items; empty where they have no part in this measure.
    std::string_view ofItems = {};

    static Metric hostTime();
    static Metric deviceTime();
    /// Each layer's time on whichever processor ran it.
    static Metric layerTime();
    /// A column that layers and device items both have.
    static Metric of(const ColumnSpec &column, std::string_view label);
};

struct Finding {
    std::string_view rule;
    std::string subject;
    /// The time at stake.
    Number cost;
    std::string evidence;
    std::string advice;
    Refs subjects = {};
    /// It stands ahead of the ranked findings: it is unmeasured, or explains many of them.
    bool leads = false;
};
using Findings = std::vector<Finding>;

/// What a reader adds to the shared analysis, so that analysis never asks which format it has.
struct FormatHooks {
    /// Tables of its own, or in place of the shared ones.
    std::map<TableId, std::function<Table(const Analysis &)>> tables;
    /// Further columns for shared tables.
    std::map<TableId, std::function<void(const Analysis &, Table &)>> amendments;
    std::vector<std::function<void(const Analysis &, Findings &)>> findingRules;
    /// An event's arguments. This may read the file again, so call it off the GUI thread.
    std::function<Fields(EventId, const Task &)> eventDetails;
    /// Events that light up with this one, such as the calls that handled the same frame.
    std::function<std::vector<EventId>(EventId)> relatedEvents;
    /// The operators that a kernel's name says were fused into it.
    std::function<std::optional<Names>(std::string_view name)> fusedOperators;
    /// Why a table is empty, and which file or flag would fill it.
    std::map<TableId, std::string> emptyReasons;
};

/// One run, as a reader leaves it. After finish() it is shared as const and never changes or moves.
struct Profile {
    Profile();
    Profile(const Profile &) = delete;
    Profile &operator=(const Profile &) = delete;

    const RunId id;
    std::string name;
    /// The id in JSON output, and the name for people.
    std::string format;
    std::string formatTitle;
    std::optional<int64_t> rank;
    std::vector<std::string> files;
    /// Device, versions, options: shown as they are.
    std::vector<Section> facts;
    Diagnostics diagnostics;
    StringPool strings;

    IdVector<OriginId, Origin> origins;
    IdVector<LayerId, Layer> layers;
    IdVector<GroupId, FusionGroup> groups;
    /// Columns of `layers` that no scope changes; one row a layer.
    Table layerMeasures;
    /// An origin shows the cost of its whole group, not only of the layers that hold it.
    bool originsCostTheirGroup = false;
    /// Which file or flag would reveal origins, or make them exact.
    std::string originAdvice;
    Graph graph;

    IdVector<NodeId, Node> nodes;
    /// A nested operator is a root as well, so the roots add up to more than the run.
    bool rootsOverlap = false;
    /// Set where the format knows what suits it; otherwise the names decide.
    std::optional<Grouping> naturalGrouping;

    IdVector<AxisId, Axis> axes;
    IdVector<TrackId, Track> tracks;
    Events events;
    std::vector<Flow> flows;
    std::vector<Counter> counters;
    /// In order of start.
    std::vector<Step> steps;
    /// The costs are averages over the run, so no step or range can be left out.
    bool averagesOnly = false;
    /// The columns of `steps` that divide a step.
    std::vector<std::string_view> stageColumns;

    std::vector<LayerCall> layerCalls;
    std::vector<OperatorCall> operatorCalls;
    std::vector<ItemCall> itemCalls;
    std::vector<CallMeasure> layerCallMeasures;
    std::vector<CallMeasure> operatorCallMeasures;
    std::vector<CallMeasure> itemCallMeasures;

    /// Never empty; the first is the default.
    std::vector<Metric> metrics;
    /// Set where neither `layers` nor `operators` is the table to start with.
    std::optional<TableId> mainTable;
    /// Layers may hold only a small part of the cost, so runs are compared by kernel or operator.
    bool layersArePartial = false;
    /// As the format defines them for `summary`.
    std::optional<size_t> eventCount;
    std::optional<Nanos> duration;
    FormatHooks hooks;

    /// Links origins back to their layers, finds fates and fusion groups, and puts steps and samples in order.
    void finish();

    TableId defaultTable() const;
    /// The layer's name for a layer node, else the interned one.
    std::string_view shownName(NodeId node) const;
    Nanos launchTime(const ItemCall &item) const { return events.start[item.launch ? item.launch : item.event]; }
    void addFact(std::string_view section, std::string key, std::string value);
};

using ProfilePtr = std::shared_ptr<const Profile>;

} // namespace layerscope
