#include "core/analysis/compare/multicomparison.h"

#include "core/analysis/compare/difftable.h"
#include "core/analysis/compare/lentblocks.h"
#include "core/analysis/tree/blocktree.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unionfind.h"
#include "core/table/columns.h"

#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

ComparisonPtr comparePair(const ComparisonRequest &request, Sides<size_t> runs, TableId table, const Task &task)
{
    const ComparedRun &base = request.runs[runs[baseSide]];
    const ComparedRun &next = request.runs[runs[newSide]];
    UsersInput input{.labels = {base.label, next.label}};
    for (ComparisonRequest::Correction correction : request.corrections) {
        if (!std::ranges::is_permutation(correction.runs, runs))
            continue;
        if (correction.runs != runs)
            std::ranges::reverse(correction.pairing.rows);
        input.pairings.push_back(std::move(correction.pairing));
    }
    return compare(base.analysis, next.analysis, table, request.measure, task, input);
}

TableId tableFor(const ComparisonRequest &request, std::optional<TableId> wanted)
{
    if (wanted)
        return *wanted;
    std::vector<AnalysisPtr> runs(request.runs.size());
    std::ranges::transform(request.runs, runs.begin(), &ComparedRun::analysis);
    return suitableTable(runs, request.measure);
}

/// Makes the rows of all runs from the sets of their pairs. A member is a row of any run's table, counted through.
class Joiner
{
public:
    Joiner(const MultiComparison &comparison, const Task &task)
        : m_all(comparison), m_task(task), m_firsts(firstMembersOf(comparison)), m_joined(m_firsts.back())
    {}

    std::vector<MultiComparison::Row> rows()
    {
        for (size_t run = 1; run < m_all.runCount(); ++run) {
            for (const MatchedSet &set : m_all.pairs[run - 1]->sets)
                join(membersOf(set, {0, run}));
        }
        // Matches carry on from run to run, so hundreds of runs need not each meet all the others.
        constexpr size_t reach = 12;
        for (size_t first = 1; first < m_all.runCount(); ++first) {
            for (size_t second = first + 1; second < std::min(m_all.runCount(), first + reach); ++second)
                matchOthers({first, second});
        }
        return gather();
    }

private:
    using Members = std::vector<size_t>;

    static Members firstMembersOf(const MultiComparison &comparison)
    {
        Members firsts = {0};
        for (size_t run = 0; run < comparison.runCount(); ++run)
            firsts.push_back(firsts.back() + comparison.tableOf(run).rowCount);
        return firsts;
    }

    Members membersOf(const MatchedSet &set, Sides<size_t> runs) const
    {
        Members members;
        for (const size_t side : {baseSide, newSide}) {
            for (const uint32_t row : set.rows[side])
                members.push_back(m_firsts[runs[side]] + row);
        }
        return members;
    }

    void join(const Members &members)
    {
        for (const size_t member : members)
            m_joined.join(members.front(), member);
    }

    /// A set is named by its least member, and the base's come first.
    bool lacksBase(size_t member) { return m_joined.find(member) >= m_firsts[1]; }

    bool hasRowsThatBaseLacks(size_t run) const
    {
        return std::ranges::count(m_all.pairs[run - 1]->sets, Match::NewOnly, &MatchedSet::match) > 0;
    }

    void matchOthers(Sides<size_t> runs)
    {
        const bool isCorrected = std::ranges::any_of(m_all.request.corrections, [&](const auto &correction) {
            return std::ranges::is_permutation(correction.runs, runs);
        });
        if (!isCorrected && !(hasRowsThatBaseLacks(runs[0]) && hasRowsThatBaseLacks(runs[1])))
            return;
        const ComparisonPtr pair = comparePair(m_all.request, runs, m_all.rowsOf(), m_task);
        for (const MatchedSet &set : pair->sets) {
            Members members = membersOf(set, runs);
            if (set.match != Match::User)
                std::erase_if(members, [this](size_t member) { return !lacksBase(member); });
            join(members);
        }
    }

    std::vector<MultiComparison::Row> gather()
    {
        const size_t count = m_all.runCount();
        std::vector<MultiComparison::Row> rows;
        std::map<size_t, size_t> places;
        std::set<std::pair<size_t, std::string>> listedOrigins;
        for (size_t run = 1; run < count; ++run) {
            const Comparison &pair = *m_all.pairs[run - 1];
            for (size_t i = 0; i < pair.sets.size(); ++i) {
                m_task.check();
                const MatchedSet &set = pair.sets[i];
                const auto [place, isNew] =
                    places.try_emplace(m_joined.find(membersOf(set, {0, run}).front()), rows.size());
                if (isNew)
                    rows.push_back({.name = pair.table.text(col::name, i),
                                    .match = set.match,
                                    .rows = std::vector<Rows>(count),
                                    .isNoise = std::vector<bool>(count, true)});
                MultiComparison::Row &row = rows[place->second];
                appendAll(row.rows[0], set.rows[baseSide]);
                appendAll(row.rows[run], set.rows[newSide]);
                row.match = weakerOf(row.match, set.match);
                if (pair.table.value(col::withinNoise, i) != Value(true) && !pair.isWaiting(set))
                    row.isNoise[run] = false;
                const Value origins = pair.table.value(col::origins, i);
                for (const std::string &origin : *origins.names()) {
                    if (listedOrigins.emplace(place->second, origin).second)
                        row.origins.push_back(origin);
                }
            }
        }
        for (MultiComparison::Row &row : rows)
            complete(row);
        return rows;
    }

    void complete(MultiComparison::Row &row) const
    {
        if (row.match == Match::Origins && !row.origins.empty())
            row.name = nameOfOrigins(row.origins);
        for (size_t run = 0; run < row.rows.size(); ++run) {
            sortUnique(row.rows[run]);
            row.costs.push_back(m_all.costsOf(run).costOf(row.rows[run]));
            if (run == 0 || row.rows[run].empty())
                row.isNoise[run] = false;
        }
    }

    const MultiComparison &m_all;
    const Task &m_task;
    /// Each run's first member, and at the end their number.
    Members m_firsts;
    UnionFind m_joined;
};

double greatestChangeOf(const MultiComparison::Row &row)
{
    double greatest = 0;
    for (const Number &cost : row.costs)
        greatest = std::max(greatest, std::abs(deltaOf({row.costs.front(), cost}).value_or(0)));
    return greatest;
}

/// What does not hold for every pair says which run it is about.
Diagnostics diagnosticsOf(const MultiComparison &comparison)
{
    Diagnostics all = comparison.request.caveats;
    for (const ComparisonPtr &pair : comparison.pairs) {
        for (Diagnostic diagnostic : pair->diagnostics) {
            const bool isOfAll = std::ranges::all_of(comparison.pairs, [&](const ComparisonPtr &other) {
                return hasElement(other->diagnostics, diagnostic);
            });
            if (!isOfAll)
                diagnostic.message =
                    fmt::format("“{}” against the base: {}", pair->labels[newSide], diagnostic.message);
            appendUnique(all, diagnostic);
        }
    }
    return all;
}

} // namespace

Refs MultiComparison::subjectsOf(const Row &row) const
{
    Refs subjects;
    for (size_t index = 0; index < runCount(); ++index) {
        for (const uint32_t own : row.rows[index])
            subjects.push_back(tableOf(index).subjectsOf(own).front());
    }
    return subjects;
}

void MultiComparison::sortAsInModel(Rows &places) const
{
    std::ranges::stable_sort(places, {}, [this](uint32_t place) {
        const std::vector<Rows> &ofRuns = rows[place].rows;
        const auto first = std::ranges::find_if_not(ofRuns, &Rows::empty);
        return std::pair(first - ofRuns.begin(), first == ofRuns.end() ? 0 : first->front());
    });
}

MultiComparisonPtr compareAll(ComparisonRequest request, const Task &task)
{
    LAYERSCOPE_ASSERT(request.runs.size() > 1);
    const TableId table = tableFor(request, request.table);
    MultiComparison result{.request = std::move(request)};
    for (size_t run = 1; run < result.runCount(); ++run)
        result.pairs.push_back(comparePair(result.request, {0, run}, table, task));
    if (const std::optional<size_t> lender =
            table == tables::blocks ? lenderAmong(result.request.runs) : std::nullopt) {
        ComparisonRequest byLayer = result.request;
        byLayer.table = tables::layers;
        lendBlocks(*compareAll(std::move(byLayer), task), *lender, result);
    } else {
        result.rows = Joiner(result, task).rows();
        result.diagnostics = diagnosticsOf(result);
    }
    std::ranges::stable_sort(result.rows, std::greater(), greatestChangeOf);
    return shared(std::move(result));
}

bool comparesByBlock(const MultiComparison &comparison)
{
    const std::vector<ComparedRun> &runs = comparison.request.runs;
    return lenderAmong(runs) ||
           std::ranges::all_of(runs, [](const ComparedRun &run) { return blocksSuit(*run.analysis); });
}

MultiComparisonPtr comparedBy(const MultiComparisonPtr &comparison, std::optional<TableId> table, const Task &task)
{
    if (tableFor(comparison->request, table) == comparison->rowsOf())
        return comparison;
    ComparisonRequest request = comparison->request;
    request.table = table;
    return compareAll(std::move(request), task);
}

} // namespace layerscope
