#include "core/analysis/work/worksums.h"

#include "core/analysis/analysis.h"
#include "core/analysis/blocks/blockmap.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// One call's work in scope, or that of one layer of a run of averages.
struct Piece {
    const Work &work;
    WorkSum sum;
    LayerId layer;
    /// Null for such a layer.
    const OperatorCall *call = nullptr;
    uint32_t kind = 0;

    /// As does an operator on the CPU in a run that is ranked by device time. It would inflate a rate.
    bool costsNothing() const { return sum.time.value_or(0) <= 0; }

    WorkSum forRates() const
    {
        if (costsNothing())
            return {.calls = sum.calls,
                    .macs = sum.macs,
                    .bytes = sum.bytes,
                    .time = {},
                    .timedMacs = {},
                    .timedBytes = {}};
        return sum;
    }
};

class PieceMaker
{
public:
    PieceMaker(const Analysis &analysis, const Peaks &peaks)
        : m_analysis(analysis), m_profile(analysis.profile()), m_work(analysis.run()->work()), m_peaks(peaks)
    {
        const bool isAllOnHost =
            std::ranges::all_of(m_work.kinds, [](const Work &work) { return work.timing == Work::Timing::OnHost; });
        m_peaksAreOfHost = isAllOnHost && peaks.isComputeTyped && peaks.isBandwidthTyped;
    }

    template <class Visit>
    void forEach(Visit visit) const
    {
        for (const RunWork::OfLayer &entry : m_work.layers)
            visit(Piece{.work = entry.work, .sum = sumOf(entry.work, true, entry.cost, 1), .layer = entry.layer});

        const Counted<OperatorCall> &counted = m_analysis.counted().operators;
        for (const auto &[id, kind] : m_work.calls) {
            if (const OperatorCall *call = counted.find(id.index()))
                visit(pieceOf(*call, m_profile.calls.operators[id.index()], kind));
        }
    }

private:
    /// `whole` is the same call without the scope.
    Piece pieceOf(const OperatorCall &call, const OperatorCall &whole, uint32_t kind) const
    {
        const Work &work = m_work.kinds[kind];
        const bool isOnDevice = work.timing == Work::Timing::OnDevice;
        const Nanos cost = isOnDevice ? call.deviceTotal : m_analysis.filter().lengthOf(call.event);
        const Nanos wholeCost = isOnDevice ? whole.deviceTotal : m_profile.timeline.events.duration[call.event];
        const bool startsInScope = m_analysis.filter().hasStartOf(call.event);
        const double part = quotient(toMicros(cost), toMicros(wholeCost)).value_or(startsInScope ? 1 : 0);
        const Number time = work.timing == Work::Timing::LaunchOnly ? Number() : toMicros(cost);
        return {.work = work,
                .sum = sumOf(work, startsInScope, time, part),
                .layer = m_profile.layerOf(call.event),
                .call = &call,
                .kind = kind};
    }

    WorkSum sumOf(const Work &work, bool startsInScope, Number time, double part) const
    {
        WorkSum sum;
        if (startsInScope) {
            sum.calls = 1;
            sum.macs = work.macs;
            sum.bytes = work.bytes;
        }
        if (!time)
            return sum;
        sum.time = time;
        sum.timedMacs = scaled(work.macs, part);
        sum.timedBytes = scaled(work.bytes, part);
        const Number computeTime = work.macs > 0.0 ? quotient(sum.timedMacs, m_peaks.macsIn(work.arithmetic)) : 0;
        const Number memoryTime = quotient(sum.timedBytes, m_peaks.bytes);
        sum.lacksPeak = !computeTime || !memoryTime || (work.timing == Work::Timing::OnHost && !m_peaksAreOfHost);
        if (!sum.lacksPeak) {
            sum.computeTime = *computeTime;
            sum.memoryTime = *memoryTime;
            sum.leastTime = std::max(*computeTime, *memoryTime);
        }
        return sum;
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const RunWork &m_work;
    const Peaks &m_peaks;
    /// No sheet is about a CPU, but a user may type one's peaks.
    bool m_peaksAreOfHost = false;
};

/// Gathers the pieces into WorkRows.
class RowMaker
{
public:
    explicit RowMaker(const Profile &profile) : m_profile(profile) {}

    void add(const Piece &piece)
    {
        const bool goesByLayer = !m_profile.costModel.layersAreModules();
        const uint64_t key = goesByLayer ? piece.layer.index() : piece.kind;
        const auto [entry, isNew] = m_places.try_emplace(key, Place{.row = m_rows.size(), .greatest = piece.sum.time});
        if (isNew)
            m_rows.push_back(goesByLayer ? rowOfLayer(piece) : rowOfCall(piece));
        WorkRow &row = m_rows[entry->second.row];
        row.sum.add(piece.forRates());
        if (!goesByLayer && piece.sum.time > entry->second.greatest) {
            entry->second.greatest = piece.sum.time;
            row.subject = Ref(m_profile.id, piece.call->event);
        }
    }

    std::vector<WorkRow> finish()
    {
        std::ranges::stable_sort(m_rows, std::greater(), [](const WorkRow &row) { return row.sum.time; });
        return std::move(m_rows);
    }

private:
    struct Place {
        size_t row;
        Number greatest;
    };

    WorkRow rowOfLayer(const Piece &piece) const
    {
        const Layer &layer = m_profile.network.layers[piece.layer];
        return {.label = layer.shownName(),
                .type = layer.type,
                .subject = Ref(m_profile.id, piece.layer),
                .work = piece.work};
    }

    /// "aten::mm 64×128, 128×32": the shapes without those of scalars.
    WorkRow rowOfCall(const Piece &piece) const
    {
        Names shapes;
        for (const std::string_view part : split(m_profile.strings[piece.call->shapes], "]")) {
            if (contains(part, "[") && !afterLast(part, "[").empty())
                shapes.push_back(replaced(afterLast(part, "["), ",", "×"));
        }
        const std::string_view name = m_profile.strings[piece.call->name];
        return {.label = fmt::format("{} {}", name, join(shapes, ", ")),
                .type = std::string(name),
                .subject = Ref(m_profile.id, piece.call->event),
                .work = piece.work};
    }

    const Profile &m_profile;
    std::unordered_map<uint64_t, Place> m_places;
    std::vector<WorkRow> m_rows;
};

} // namespace

std::string_view nameOf(Bound bound)
{
    return bound == Bound::Memory ? "memory" : "compute";
}

void WorkSum::add(const WorkSum &other)
{
    calls += other.calls;
    for (const auto member :
         {&WorkSum::macs, &WorkSum::bytes, &WorkSum::time, &WorkSum::timedMacs, &WorkSum::timedBytes})
        accumulate(this->*member, other.*member);
    computeTime += other.computeTime;
    memoryTime += other.memoryTime;
    leastTime += other.leastTime;
    lacksPeak = lacksPeak || other.lacksPeak;
}

Number WorkSum::peakPercent() const
{
    return lacksPeak ? Number() : percentOf(leastTime, time);
}

std::optional<Bound> WorkSum::bound() const
{
    if (!peakPercent())
        return std::nullopt;
    return computeTime > memoryTime ? Bound::Compute : Bound::Memory;
}

WorkSums sumWork(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    WorkSums sums;
    sums.peaks = peaksOf(analysis);
    sums.ofLayers.resize(profile.network.layers.size());
    RowMaker rows(profile);
    PieceMaker(analysis, sums.peaks).forEach([&](const Piece &piece) {
        const WorkSum rated = piece.forRates();
        sums.all.add(rated);
        rows.add(piece);
        if (const std::optional<Bound> bound = rated.bound())
            accumulate(bound == Bound::Memory ? sums.memoryBound : sums.computeBound, rated.time);
        if (piece.layer)
            sums.ofLayers[piece.layer].add(piece.sum);
        if (piece.call) {
            sums.ofOperators[piece.call->name].add(rated);
            sums.ofShapes[{piece.call->name, piece.call->shapes}].add(rated);
        }
    });
    sums.rows = rows.finish();
    if (!profile.costModel.lacksCalls()) {
        for (const LayerId id : sums.ofLayers.ids()) {
            if (sums.ofLayers[id].time)
                sums.ofLayers[id].time = analysis.layerCosts().number(col::total, id.index());
        }
    }
    return sums;
}

IdVector<BlockId, WorkSum> sumWorkOfBlocks(const Analysis &analysis)
{
    const BlockMap &map = analysis.blockMap();
    const Events &events = analysis.profile().timeline.events;
    HostPlaces::Cursor cursor(map.host);
    IdVector<PlaceId, WorkSum> ofPlaces(map.places.size());
    const Peaks peaks = peaksOf(analysis);
    PieceMaker(analysis, peaks).forEach([&](const Piece &piece) {
        const PlaceId place = map.isOfTrace
                                  ? cursor.at(events.track[piece.call->event], events.start[piece.call->event]).place
                                  : map.ofLayers[piece.layer];
        ofPlaces[map.orUnplaced(place)].add(piece.forRates());
    });
    return map.rolledUp(ofPlaces, [](WorkSum &sum, const WorkSum &part) { sum.add(part); });
}

} // namespace layerscope
