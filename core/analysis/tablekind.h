#pragma once

#include "core/table/table.h"

namespace layerscope {

class Analysis;

/// Names a table. It can only be written out in the source, never made from text at run time.
class TableId
{
public:
    constexpr TableId() = default;
    consteval explicit TableId(const char *key) : m_key(key) {}

    constexpr std::string_view key() const { return m_key; }
    constexpr explicit operator bool() const { return !m_key.empty(); }
    constexpr auto operator<=>(const TableId &) const = default;

private:
    std::string_view m_key;
};

/// All that the command line, the window and the HTML report need to offer a table.
struct TableKind {
    TableId id;
    std::string_view title;
    /// What one row is.
    std::string_view noun;
    /// Lists of tables go by this number. There are gaps, so that a format can put its own between the shared ones.
    int place;
    /// None for a format's own table, which its FormatExtension builds.
    Table (*build)(const Analysis &) = nullptr;
    /// Adds what every format has, whoever built the table.
    void (*complete)(const Analysis &, Table &) = nullptr;
    /// Adds the columns that Depth::Quick leaves out. They come last, and are computed only when a cell is read.
    void (*deepen)(const Analysis &, Table &) = nullptr;
    /// Set for a table too large or too slow to build ahead: says whether it would have rows, without building it.
    bool (*wouldHaveRows)(const Analysis &) = nullptr;
    /// The table of which it is a finer form, and whose key it shares.
    TableId refines = {};
    /// Its rows come in an order worth keeping, such as that of execution.
    bool isOrdered = false;
    /// A row stands for all the calls of one operator or device item.
    bool rowsGoByName = false;
    /// Its rows hold time that the run's cost leaves out, so its shares are of its own total.
    bool exceedsRunCost = false;
    /// Its rows divide the whole of the run's cost, by whichever metric is chosen. They may nest.
    bool dividesRunCost = false;
    /// A dock of its own shows it, so the table dock does not.
    bool hasOwnDock = false;
    bool isInHtmlReport = false;

    /// As `--table` takes it.
    std::string_view key() const { return (refines ? refines : id).key(); }
    bool isLarge() const { return wouldHaveRows != nullptr; }
};

/// The tables that every format has, in order of place.
const std::vector<TableKind> &sharedTables();

// Those that other code asks for. A table that nothing else reads needs no line here.
namespace tables {
inline constexpr TableId summary("summary");
inline constexpr TableId blocks("blocks");
inline constexpr TableId unfoldedBlocks("blocks-unfolded");
inline constexpr TableId passes("passes");
inline constexpr TableId layers("layers");
inline constexpr TableId origins("origins");
inline constexpr TableId operators("operators");
inline constexpr TableId operatorsByShape("operators-by-shape");
inline constexpr TableId deviceItems("device-items");
inline constexpr TableId sourceLines("source-lines");
inline constexpr TableId steps("steps");
inline constexpr TableId stages("stages");
inline constexpr TableId precision("precision");
inline constexpr TableId gaps("gaps");
inline constexpr TableId gapCauses("gap-causes");
inline constexpr TableId allocations("allocations");
inline constexpr TableId frames("frames");
inline constexpr TableId criticalPath("critical-path");
inline constexpr TableId events("events");
inline constexpr TableId findings("findings");
inline constexpr TableId tree("tree");
} // namespace tables

} // namespace layerscope
