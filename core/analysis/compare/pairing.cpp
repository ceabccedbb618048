#include "core/analysis/compare/pairing.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <set>

namespace layerscope {

namespace {

Rows rowsCalled(const Names &names, const Table &table, Names &unknown)
{
    const std::set<std::string> wanted(names.begin(), names.end());
    std::set<std::string> found;
    Rows rows;
    for (uint32_t row = 0; row < table.rowCount; ++row) {
        if (const std::string name = pairingNameOf(table, row); wanted.contains(name)) {
            rows.push_back(row);
            found.insert(name);
        }
    }
    std::ranges::set_difference(wanted, found, std::back_inserter(unknown));
    return rows;
}

/// A block includes those inside it, which would otherwise count twice.
Rows outermostBlocksOf(const Rows &rows, const Analysis &run)
{
    const auto blockOf = [&](uint32_t row) { return run.table(tables::blocks).subjectsOf(row).front().block(); };
    Rows outermost = rows;
    std::erase_if(outermost, [&](uint32_t inner) {
        return std::ranges::any_of(rows, [&](uint32_t outer) {
            return outer != inner && run.blockMap().blocks.holds(blockOf(outer), blockOf(inner));
        });
    });
    return outermost;
}

} // namespace

std::string pairingNameOf(const Table &table, size_t row)
{
    if (table.subjectsOf(row).front().block())
        return pathLabel(*table.value(col::path, row).names());
    return table.text(col::name, row);
}

void applyPairings(const std::vector<Pairing> &pairings, const Sides<AnalysisPtr> &runs, TableId id,
                   std::vector<MatchedSet> &sets, Diagnostics &diagnostics)
{
    Names unknown;
    for (const Pairing &pairing : pairings) {
        if (pairing.table != id.key())
            continue;
        MatchedSet own{.match = Match::User};
        for (const size_t side : {baseSide, newSide}) {
            own.rows[side] = rowsCalled(pairing.rows[side], runs[side]->table(id), unknown);
            if (id == tables::blocks)
                own.rows[side] = outermostBlocksOf(own.rows[side], *runs[side]);
            for (MatchedSet &set : sets)
                std::erase_if(set.rows[side],
                              [&](uint32_t row) { return std::ranges::binary_search(own.rows[side], row); });
        }
        sets.push_back(std::move(own));
    }
    std::erase_if(sets, [](const MatchedSet &set) { return set.rows[baseSide].empty() && set.rows[newSide].empty(); });
    for (MatchedSet &set : sets) {
        if (set.rows[newSide].empty())
            set.match = Match::BaseOnly;
        else if (set.rows[baseSide].empty())
            set.match = Match::NewOnly;
    }
    if (!unknown.empty())
        diagnostics.warn({}, "A corrected pairing names what these runs do not have: " + joinSome(unknown, 3) + ".");
}

} // namespace layerscope
