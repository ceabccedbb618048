#include "core/readers/common/averages.h"

#include "core/support/limits.h"

namespace layerscope {

namespace {

bool hasSeveralDevices(const Network &network)
{
    std::string_view first;
    for (const Layer &layer : network.layers) {
        if (first.empty())
            first = layer.device;
        else if (!layer.device.empty() && layer.device != first)
            return true;
    }
    return false;
}

NodeId addNodes(LayerId id, NodeMerger &nodes, Profile &profile)
{
    const NodeId node = nodes.layer({}, id);
    if (const std::string &tactic = profile.network.layers[id].tactic; !tactic.empty()) {
        const NodeId detail = nodes.child(node, NodeKind::DeviceItem, profile.strings.intern(tactic));
        profile.calls.nodes[detail].detail = true;
    }
    return node;
}

} // namespace

void layEndToEnd(const Table &figures, const ColumnSpec &length, std::string_view caveat, Profile &profile)
{
    const bool showsDevices = hasSeveralDevices(profile.network);
    NodeMerger nodes(profile);
    TrackIndex tracks(profile);
    AxisId axis;
    Nanos now = 0;
    for (const LayerId id : profile.network.layers.ids()) {
        const Layer &layer = profile.network.layers[id];
        const NodeId node = addNodes(id, nodes, profile);
        const Number figure = figures.number(length, id.index());
        if (!figure)
            continue;
        if (!axis) {
            axis = profile.timeline.axes.add(
                {.title = "Layers, end to end", .caveat = std::string(caveat), .unit = length.unit, .recorded = false});
        }
        const Nanos duration = fromMicros(*figure);
        const auto addEventOn = [&](const Track &track) {
            profile.timeline.events.add(tracks.of(track), profile.calls.nodes[node].name, Role::Layer, now, duration,
                                        node);
        };
        addEventOn({.name = "All layers", .axis = axis});
        if (showsDevices && !layer.device.empty())
            addEventOn({.name = layer.device, .group = "By device", .axis = axis, .groupOrder = 1});
        if (!layer.type.empty())
            addEventOn({.name = layer.type, .group = "By type", .axis = axis, .groupOrder = 2});
        now = std::min(now + duration, limits::timeNanos);
    }
}

void addShareOf(ColumnId column, Table &figures)
{
    const Number whole = figures.total(column);
    std::vector<Value> shares;
    shares.reserve(figures.rowCount);
    for (size_t row = 0; row < figures.rowCount; ++row)
        shares.emplace_back(percentOf(figures.number(column, row), whole));
    figures.add(col::percent, std::move(shares));
}

std::vector<Metric> metricsOfAverages(const Table &figures, bool hasTimes)
{
    std::vector<Metric> found;
    if (hasTimes)
        found.push_back(Metric::layerTime(col::avg));
    for (const Metric &metric :
         {Metric::of("macs", "MACs", col::macs), Metric::of("weight-bytes", "Weight bytes", col::weightBytes),
          Metric::of("output-bytes", "Output bytes", col::outputBytes)}) {
        if (figures.total(metric.own.front()) > 0.0)
            found.push_back(metric);
    }
    if (found.empty())
        found.push_back(Metric::hostTime());
    return found;
}

std::vector<Metric> AveragesExtension::metrics() const
{
    return metricsOfAverages(m_figures, m_figures.hasNumbers(col::avg));
}

RunWork AveragesExtension::countWork(const Task &) const
{
    const Network &network = m_profile.network;
    RunWork run;
    for (const LayerId id : network.layers.ids()) {
        const Layer &layer = network.layers[id];
        Work work{.macs = m_figures.number(col::macs, id.index()),
                  .arithmetic = arithmeticOf(layer.precision == "UINT8" ? "INT8" : layer.precision),
                  .timing = layer.processor == Processor::Cpu ? Work::Timing::OnHost : Work::Timing::OnDevice};
        if (!work.macs)
            continue;
        for (const ColumnId bytes : {col::inputBytes.id, col::weightBytes.id, col::outputBytes.id})
            accumulate(work.bytes, m_figures.number(bytes, id.index()));
        run.layers.push_back({.layer = id, .work = work, .cost = m_figures.number(col::avg, id.index())});
    }
    return run;
}

} // namespace layerscope
