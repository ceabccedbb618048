#include "core/readers/openvino/execgraph.h"

#include "core/support/containers.h"

#include <deque>

namespace layerscope::openvino {
namespace {

Number macsOf(std::string_view type, const Tensor &weights, const std::vector<Tensor> &outputs)
{
    if (outputs.empty())
        return std::nullopt;
    if (type == "Convolution")
        return macsOfProduct(weights, outputs.front(), 1);
    const std::optional<int64_t> features = extentOfFirst({weights}, -1);
    if (type == "FullyConnected" && features)
        return scaled(elementCount(outputs.front()), static_cast<double>(*features));
    return std::nullopt;
}

} // namespace

ExecGraph::ExecGraph(Net net) : m_net(std::move(net))
{
    std::vector<int64_t> positions;
    for (const NetLayer &layer : m_net.layers) {
        if (!layer.isNested)
            m_order.push_back(m_micros.size());
        const Number micros = parseNumber(layer.attribute("execTimeMcs"));
        m_micros.push_back(micros >= 0.0 ? micros : Number());
        positions.push_back(parseInteger(layer.attribute("execOrder")).value_or(INT64_MAX));
    }
    std::ranges::stable_sort(m_order, {}, [&](size_t layer) { return positions[layer]; });
    findConstants();
}

void ExecGraph::findConstants()
{
    const size_t count = m_net.layers.size();
    std::vector<std::vector<size_t>> readers(count);
    std::vector<size_t> inputsInDoubt(count);
    std::vector<size_t> toVisit;
    for (size_t layer = 0; layer < count; ++layer) {
        if (m_net.layers[layer].type == "Const") {
            toVisit.push_back(layer);
            continue;
        }
        for (const Port &port : m_net.layers[layer].inputs) {
            if (port.source)
                readers[*port.source].push_back(layer);
            if (port.source || !m_net.isWhole)
                ++inputsInDoubt[layer];
        }
    }
    m_isConstant.assign(count, false);
    while (!toVisit.empty()) {
        const size_t layer = toVisit.back();
        toVisit.pop_back();
        m_isConstant[layer] = true;
        for (const size_t reader : readers[layer]) {
            --inputsInDoubt[reader];
            if (inputsInDoubt[reader] == 0)
                toVisit.push_back(reader);
        }
    }
}

bool ExecGraph::hasTimes() const
{
    return std::ranges::any_of(m_order, [this](size_t layer) { return m_micros[layer].has_value(); });
}

Names ExecGraph::takeTimesFrom(const std::vector<LayerRow> &counted)
{
    std::unordered_map<std::string_view, std::deque<size_t>> untimed;
    for (const size_t layer : m_order) {
        if (!m_isConstant[layer])
            untimed[m_net.layers[layer].name].push_back(layer);
    }
    Names lost;
    for (const LayerRow &row : counted) {
        std::deque<size_t> *layers = pointerTo(untimed, row.layer.name);
        if (layers && !layers->empty()) {
            m_micros[layers->front()] = row.micros;
            layers->pop_front();
        } else if (row.micros) {
            lost.push_back(row.layer.name);
        }
    }
    return lost;
}

bool ExecGraph::hasMostOf(const CounterBlock &block) const
{
    std::unordered_set<std::string_view> names;
    for (const NetLayer &layer : m_net.layers)
        names.insert(layer.name);
    ptrdiff_t lead = 0;
    for (const PerfCounter &counter : block.counters) {
        if (counter.status == PerfCounter::Status::Executed && !counter.name.ends_with("..."))
            lead += names.contains(counter.name) ? 1 : -1;
    }
    return lead >= 0;
}

bool ExecGraph::isRow(size_t layer) const
{
    const bool isEnd = isAnyOf(m_net.layers[layer].type, {"Input", "Output", "Result"});
    return !m_isConstant[layer] && (m_micros[layer] || !isEnd);
}

LayerRow ExecGraph::rowOf(size_t layer) const
{
    const NetLayer &source = m_net.layers[layer];
    LayerRow row{.layer = {.name = source.name,
                           .type = source.type,
                           .precision = precisionNamed(source.attribute("runtimePrecision")),
                           .tactic = std::string(source.attribute("primitiveType")),
                           .evidence = Evidence::Recorded,
                           .fields = source.data},
                 .micros = m_micros[layer]};
    for (const std::string_view name : split(source.attribute("originalLayersNames"), ","))
        row.nodeNames.emplace_back(name);
    for (const Port &port : source.outputs)
        row.layer.outputs.push_back(port.tensor);
    row.outputBytes = bytesOf(row.layer.outputs);
    if (!source.outputs.empty())
        row.layer.outputPrecision = source.outputs.front().tensor.precision;

    std::vector<Tensor> weights;
    for (size_t i = 0; i < source.inputs.size(); ++i) {
        const Port &port = source.inputs[i];
        if (!port.source) {
            if (!m_net.isWhole)
                return row; // Nothing says which inputs are weights.
        } else if (m_isConstant[*port.source]) {
            weights.push_back(port.tensor);
            if (i == 1)
                row.macs = macsOf(source.type, port.tensor, row.layer.outputs);
        } else {
            row.layer.inputs.push_back(port.tensor);
            row.layer.inputs.back().name = m_net.layers[*port.source].name;
        }
    }
    row.inputBytes = bytesOf(row.layer.inputs);
    if (!weights.empty())
        row.weightBytes = bytesOf(weights);
    return row;
}

std::vector<LayerRow> ExecGraph::rows() const
{
    std::vector<LayerRow> rows;
    for (const size_t layer : m_order) {
        if (isRow(layer))
            rows.push_back(rowOf(layer));
    }
    return rows;
}

void ExecGraph::drawIn(Profile &profile) const
{
    if (!m_net.isWhole)
        return;
    Graph &graph = profile.network.graph;
    std::vector<std::optional<size_t>> vertices(m_net.layers.size());
    size_t rowCount = 0;
    for (const size_t layer : m_order) {
        if (m_isConstant[layer])
            continue;
        vertices[layer] = graph.vertices.size();
        graph.vertices.push_back({.name = m_net.layers[layer].name});
        if (isRow(layer)) {
            graph.vertices.back().subject = Ref(profile.id, LayerId(rowCount));
            ++rowCount;
        }
    }
    for (const size_t layer : m_order) {
        for (const Port &port : m_net.layers[layer].inputs) {
            const std::optional<size_t> from = port.source ? vertices[*port.source] : std::nullopt;
            const std::optional<size_t> to = vertices[layer];
            if (from && to && from != to)
                graph.edges.push_back({.from = *from, .to = *to, .tensor = port.tensor});
        }
    }
}

} // namespace layerscope::openvino
