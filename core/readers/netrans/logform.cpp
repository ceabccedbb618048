#include "core/analysis/analysis.h"
#include "core/analysis/statistics.h"
#include "core/analysis/tables/builders.h"
#include "core/readers/netrans/driverlog.h"
#include "core/readers/netrans/extension.h"
#include "core/readers/netrans/forms.h"
#include "core/support/containers.h"
#include "core/support/limits.h"

#include <fmt/format.h>

namespace layerscope::netrans {

namespace {

constexpr ColumnSpec passCount{"pass_count", "Passes", Unit::Count, Aggregation::None, Shown::Main};
constexpr std::array counterSpecs = {col::cycles, col::readBytes, col::writeBytes};

/// What the tables add up. Each pass is a step, so that warm-up can be left out.
struct Passes {
    DriverLog log;
    /// For each block of a pass.
    std::vector<LayerId> layers = {};
    std::vector<StringId> items = {};
    IdVector<LayerId, Numbers> uids = {};

    std::vector<size_t> inScope(const Analysis &analysis) const
    {
        std::vector<size_t> passes;
        for (size_t pass = 0; pass < log.passCount(); ++pass) {
            if (analysis.scope().hasStep(pass))
                passes.push_back(pass);
        }
        return passes;
    }
    const Block &at(size_t pass, size_t place) const { return log.blocks[pass * log.passLength + place]; }
};

void setTimes(TableBuilder &builder, const Numbers &micros)
{
    Tally tally;
    for (const double time : micros)
        tally.add(fromMicros(time));
    builder.set(col::total, tally.total())
        .set(col::avg, tally.average())
        .set(col::median, median(micros))
        .set(col::min, tally.min())
        .set(col::max, tally.max());
}

Table layerFigures(const Analysis &analysis, const Passes &passes)
{
    struct Row {
        Numbers times;
        std::array<Number, 3> counters;
    };
    IdVector<LayerId, Row> rows(analysis.profile().network.layers.size());
    const std::vector<size_t> chosen = passes.inScope(analysis);
    for (const size_t pass : chosen) {
        IdVector<LayerId, Number> times(rows.size());
        for (size_t place = 0; place < passes.log.passLength; ++place) {
            const Block &block = passes.at(pass, place);
            const std::array counters = {block.cycles(), block.readBytes, block.writeBytes};
            accumulate(times[passes.layers[place]], block.micros);
            for (size_t i = 0; i < counters.size(); ++i)
                accumulate(rows[passes.layers[place]].counters[i], counters[i]);
        }
        for (const LayerId id : rows.ids()) {
            if (times[id])
                rows[id].times.push_back(*times[id]);
        }
    }
    TableBuilder builder;
    for (const LayerId id : rows.ids()) {
        setTimes(builder.addRow().set(col::calls, chosen.size()), rows[id].times);
        for (size_t i = 0; i < counterSpecs.size(); ++i)
            builder.set(counterSpecs[i], quotient(rows[id].counters[i], static_cast<double>(chosen.size())));
        builder.set(column::fusedUids, passes.uids[id]);
    }
    Table table = builder.finish();
    addPercent(table, table.hasNumbers(col::total) ? col::total : col::cycles);
    return table;
}

Table itemRows(const Analysis &analysis, const Passes &passes)
{
    const Profile &profile = analysis.profile();
    std::map<StringId, std::vector<size_t>> places;
    for (size_t place = 0; place < passes.items.size(); ++place)
        places[passes.items[place]].push_back(place);
    const std::vector<size_t> chosen = passes.inScope(analysis);
    TableBuilder builder;
    for (const auto &[name, list] : places) {
        const Block &first = passes.at(0, list.front());
        Numbers times;
        for (const size_t pass : chosen) {
            for (const size_t place : list) {
                if (const Number time = passes.at(pass, place).micros)
                    times.push_back(*time);
            }
        }
        builder.addRow({Ref::toItem(profile.id, name)})
            .set(col::name, profile.strings[name])
            .set(col::kind.onRequest(), "node")
            .set(col::layer.onRequest(), profile.network.layers[passes.layers[list.front()]].name);
        builder.set(col::type, Value::unlessEmpty(first.op))
            .set(col::device.main(), Value::unlessEmpty(engineNames({first.engine})))
            .set(col::calls, list.size() * chosen.size());
        setTimes(builder, times);
    }
    Table table = builder.finish();
    addPercent(table, col::total);
    table.rankedBy = col::total.id;
    return table;
}

std::string layerNameAt(const Passes &passes, size_t place)
{
    if (!passes.log.hasHeaders)
        return fmt::format("op_{}", place);
    const Block &block = passes.at(0, place);
    return fmt::format("{} #{}", block.layerName, block.layerId);
}

void addLayers(Passes &passes, const Companions &companions, Profile &profile)
{
    std::map<std::string, LayerId> byName;
    LayersByUid holders;
    IdVector<LayerId, std::vector<Engine>> engines;
    for (size_t place = 0; place < passes.log.passLength; ++place) {
        const Block &block = passes.at(0, place);
        const std::string name = layerNameAt(passes, place);
        LayerId &id = byName[name];
        if (!id) {
            id = profile.network.layers.add({.name = name, .type = block.layerName});
            passes.uids.emplace_back();
            engines.emplace_back();
        }
        passes.layers.push_back(id);
        engines[id].push_back(block.engine);
        if (profile.network.layers[id].tactic.empty())
            profile.network.layers[id].tactic = block.kernel;
        if (const auto uid = fusedUidOf(block.uid); uid && block.engine != Engine::Nbg) {
            appendUnique(passes.uids[id], static_cast<double>(*block.uid));
            appendUnique(holders[*uid], id);
        }
        if (passes.log.hasHeaders)
            passes.items.push_back(profile.strings.intern(fmt::format("{} op {}", name, block.index)));
    }
    // Only headers give the uids that lead to the model.
    if (passes.log.hasHeaders)
        linkOrigins(companions, holders, profile);
    else
        linkOrigins({}, holders, profile);
    for (const LayerId id : profile.network.layers.ids()) {
        Layer &layer = profile.network.layers[id];
        setEngines(layer, engines[id]);
        if (companions.model && !layer.origins.empty())
            layer.alias = fmt::format("{} ({})", profile.network.origins[layer.origins.front()].name, layer.name);
        if (hasElement(engines[id], Engine::Nbg))
            profile.diagnostics.warn({}, "The network ran as one precompiled binary. For figures per layer, export "
                                         "without --pack-nbg-unify, or record an .npd.");
    }
}

Axis passAxis(bool hasTimes)
{
    if (hasTimes)
        return {.title = "Passes",
                .caveat = "Laid end to end: the log has no timestamps, and profiling slows the run.",
                .unit = Unit::Micros,
                .recorded = false};
    return {.title = "Passes",
            .caveat = "Laid end to end in cycles: the log has no times.",
            .unit = Unit::Cycles,
            .recorded = false};
}

Track trackOf(Engine engine)
{
    std::string name = engine == Engine::None ? "Operations" : engineNames({engine});
    return {.name = std::move(name), .group = "NPU", .groupOrder = 1};
}

void addTimeline(const Passes &passes, bool hasTimes, Profile &profile)
{
    profile.timeline.axes.add(passAxis(hasTimes));
    TrackIndex tracks(profile);
    NodeMerger tree(profile);
    Events &events = profile.timeline.events;
    Nanos now = 0;
    for (size_t pass = 0; pass < passes.log.passCount(); ++pass) {
        const Nanos passStart = now;
        EventId layerEvent;
        for (size_t place = 0; place < passes.log.passLength; ++place) {
            const Block &block = passes.at(pass, place);
            const Number cost = hasTimes ? block.micros : block.cycles();
            const Nanos length = fromMicros(cost.value_or(0));
            const NodeId layer = tree.layer({}, passes.layers[place]);
            if (!layerEvent || events.node[layerEvent] != layer)
                layerEvent = events.add(tracks.of({.name = "Layers", .order = 1}),
                                        profile.strings.intern(profile.shownName(layer)), Role::Layer, now, 0, layer);
            if (passes.log.hasHeaders) {
                const NodeId item = tree.child(layer, NodeKind::DeviceItem, passes.items[place]);
                events.add(tracks.of(trackOf(block.engine)), passes.items[place], Role::NpuNode, now, length, item);
            }
            now = std::min(now + length, limits::timeNanos);
            events.duration[layerEvent] = now - events.start[layerEvent];
        }
        const std::string name = fmt::format("Pass {}", pass);
        const EventId event = events.add(tracks.of({.name = "Passes"}), profile.strings.intern(name), Role::Step,
                                         passStart, now - passStart);
        profile.timeline.steps.push_back({.name = name, .span = {.start = passStart, .end = now}, .event = event});
    }
}

class LogExtension : public Extension
{
public:
    LogExtension(const Profile &profile, Passes passes, bool hasTimes)
        : Extension(profile), m_passes(std::move(passes)), m_hasTimes(hasTimes)
    {}

    std::vector<Metric> metrics() const override
    {
        std::vector<Metric> found;
        if (m_hasTimes)
            found.push_back(Metric::layerTime());
        if (m_hasTimes && !m_passes.log.blocks.front().cycles())
            return found;
        // The log's counters are added up by layer, so device items have no part in them.
        for (const auto &[key, spec] :
             {std::pair("cycles", col::cycles), {"ddr-read", col::readBytes}, {"ddr-written", col::writeBytes}})
            found.push_back({.key = key, .label = spec.label, .unit = spec.unit, .own = {spec}, .isOfOneStep = true});
        return found;
    }

    std::optional<Table> buildTable(TableId id, const Analysis &analysis) const override
    {
        if (id == tables::deviceItems)
            return itemRows(analysis, m_passes);
        return std::nullopt;
    }

    void amendTable(TableId id, const Analysis &analysis, Table &table) const override
    {
        if (id == tables::steps && !m_hasTimes)
            turnLengthsIntoCycles(table);
        else if (id == tables::summary)
            amendSummary(analysis, table);
        Extension::amendTable(id, analysis, table);
    }

    Table layerColumns(const Analysis &analysis) const override { return layerFigures(analysis, m_passes); }

private:
    /// Without times, the passes were laid end to end in cycles.
    static void turnLengthsIntoCycles(Table &steps)
    {
        if (const Column *length = steps.find(col::stepLength))
            steps.add(col::cycles, CellReader(length->value));
        steps.remove(col::stepLength);
        steps.remove(col::start);
        steps.remove(col::wall);
        steps.rankedBy = col::cycles;
    }

    void amendSummary(const Analysis &analysis, Table &summary) const
    {
        const size_t count = m_passes.inScope(analysis).size();
        summary.add(col::eventCount, std::vector<Value>{count * m_passes.log.passLength});
        summary.add(col::duration, std::vector<Value>{analysis.layerCosts().total(col::total)});
        summary.add(passCount, std::vector<Value>{count});
        for (const ColumnSpec &spec : counterSpecs)
            summary.add(spec.unsummed(), std::vector<Value>{analysis.layerCosts().total(spec)});
    }

    Passes m_passes;
    bool m_hasTimes;
};

} // namespace

FormatExtensionPtr readLogForm(const InputFile &file, const Companions &companions, Profile &profile, const Task &task)
{
    Passes passes{.log = readDriverLog(file, profile.diagnostics, task)};
    const bool hasTimes =
        std::ranges::any_of(passes.log.blocks, [](const Block &block) { return block.micros.has_value(); });
    addLayers(passes, companions, profile);
    addTimeline(passes, hasTimes, profile);
    return std::make_unique<LogExtension>(profile, std::move(passes), hasTimes);
}

} // namespace layerscope::netrans
