#include "core/readers/litert/modelmatch.h"

#include "core/readers/litert/origins.h"
#include "core/support/containers.h"
#include "core/table/columns.h"

#include <set>

namespace layerscope::litert {
namespace {

using Kind = MainRow::Kind;
using Product = ModelGraph::Operator::Product;

bool fits(const MainRow &row, const ModelGraph &model)
{
    if (row.number >= model.operators.size())
        return false;
    // Joined and split as the row's were, since a name may hold the separator.
    const std::string written = join(model.outputNamesOf(model.operators[row.number]), ", ");
    return std::ranges::equal(row.tensors, split(written, ", "), [](std::string_view own, std::string_view name) {
        return own == name || own == "Unknown";
    });
}

struct OperatorTensors {
    std::vector<Tensor> inputs;
    std::vector<Tensor> weights;
    std::vector<Tensor> outputs;
};

OperatorTensors tensorsOf(const ModelGraph::Operator &op, const ModelGraph &model)
{
    OperatorTensors tensors;
    for (const size_t tensor : op.inputs) {
        if (model.isWeight[tensor])
            tensors.weights.push_back(model.tensors[tensor]);
        else
            tensors.inputs.push_back(model.tensors[tensor]);
    }
    for (const size_t tensor : op.outputs)
        tensors.outputs.push_back(model.tensors[tensor]);
    return tensors;
}

void describePair(const ModelGraph::Operator &op, Layer &layer)
{
    layer.evidence = Evidence::Estimated;
    layer.originAdvice =
        "The delegate's convolutions and fully connected layers are paired with the model's by their order.";
    // XNNPACK runs a 1 × 1 convolution as a matrix product, but it is judged as what the author wrote.
    if (op.product == Product::Convolution && layer.type != "Convolution") {
        layer.recordedType = layer.type;
        layer.type = "Convolution";
    }
}

bool runsIntegersAsFloats(const Layer &layer)
{
    return layer.precision == "FP32" && !layer.inputs.empty() && contains(layer.inputs.front().precision, "INT8");
}

} // namespace

const MainRow *firstMisfit(const std::vector<MainRow> &rows, const ModelGraph &model)
{
    const auto found =
        std::ranges::find_if(rows, [&](const MainRow &row) { return row.kind == Kind::Operator && !fits(row, model); });
    return found == rows.end() ? nullptr : &*found;
}

ModelMatch::ModelMatch(const std::vector<MainRow> &rows, ModelGraph model)
    : m_model(std::move(model)), m_operatorOfRow(rows.size()), m_layerOfOperator(m_model.operators.size())
{
    for (size_t row = 0; row < rows.size(); ++row) {
        if (rows[row].kind == Kind::Operator) {
            m_operatorOfRow[row] = rows[row].number;
            m_layerOfOperator[rows[row].number] = LayerId(row);
        }
    }
    const auto innerCount = std::ranges::count(rows, Kind::Inner, &MainRow::kind);
    if (innerCount == std::ssize(rows)) {
        pairInnerRows(rows);
    } else if (innerCount == 0 && std::ranges::count(rows, Kind::Partition, &MainRow::kind) == 1) {
        const auto row = static_cast<size_t>(std::ranges::find(rows, Kind::Partition, &MainRow::kind) - rows.begin());
        std::ranges::replace(m_layerOfOperator, LayerId(), LayerId(row));
    }
}

void ModelMatch::pairInnerRows(const std::vector<MainRow> &rows)
{
    std::vector<size_t> productRows;
    for (size_t row = 0; row < rows.size(); ++row) {
        if (startsWithAny(rows[row].row.type, {"Convolution", "Deconvolution", "Fully Connected"}))
            productRows.push_back(row);
    }
    std::ranges::stable_sort(productRows, {}, [&](size_t row) { return rows[row].number; });
    std::vector<size_t> products;
    for (size_t op = 0; op < m_model.operators.size(); ++op) {
        if (m_model.operators[op].product != Product::None)
            products.push_back(op);
    }
    m_isPaired = products.size() == productRows.size();
    for (size_t i = 0; m_isPaired && i < products.size(); ++i) {
        m_operatorOfRow[productRows[i]] = products[i];
        m_layerOfOperator[products[i]] = LayerId(productRows[i]);
    }
}

void ModelMatch::addTensors(const ModelGraph::Operator &op, Layer &layer) const
{
    OperatorTensors tensors = tensorsOf(op, m_model);
    layer.inputs = std::move(tensors.inputs);
    layer.outputs = std::move(tensors.outputs);
    if (layer.precision.empty() && !op.inputs.empty())
        layer.precision = m_model.tensors[op.inputs.front()].precision;
    // A delegate may compute in another precision than the model's.
    if (!m_isPaired && !op.outputs.empty())
        layer.outputPrecision = layer.outputs.front().precision;
}

void ModelMatch::describeLayers(Profile &profile) const
{
    std::vector<Writer> writers;
    writers.reserve(m_model.operators.size());
    for (const ModelGraph::Operator &op : m_model.operators)
        writers.push_back({.number = writers.size(), .tensors = m_model.outputNamesOf(op)});
    const std::vector<std::vector<OriginId>> origins = addOriginsOf(writers, profile);
    for (size_t op = 0; op < origins.size(); ++op) {
        if (!m_layerOfOperator[op])
            continue;
        Layer &layer = profile.network.layers[m_layerOfOperator[op]];
        appendAll(layer.origins, origins[op]);
        if (layer.isOpaque) {
            layer.evidence = Evidence::Derived;
            layer.originAdvice = "The only partition holds every operator of the model that has no row of its own.";
            continue;
        }
        addTensors(m_model.operators[op], layer);
        if (m_isPaired)
            describePair(m_model.operators[op], layer);
    }
    if (m_isPaired && std::ranges::any_of(profile.network.layers, runsIntegersAsFloats))
        profile.diagnostics.warn(profile.info.files.back(),
                                 "Operators that are quantised in this model ran in FP32, so it is probably not the "
                                 "one that was profiled. Origins and sizes may be wrong.");
    if (!hasElement(m_layerOfOperator, LayerId()))
        drawGraph(profile);
}

void ModelMatch::drawGraph(Profile &profile) const
{
    Graph &graph = profile.network.graph;
    for (const LayerId layer : profile.network.layers.ids())
        graph.vertices.push_back({.name = profile.network.layers[layer].name, .subject = Ref(profile.id, layer)});
    std::vector<std::optional<size_t>> writers(m_model.tensors.size());
    for (const size_t tensor : m_model.inputs) {
        writers[tensor] = graph.vertices.size();
        graph.vertices.push_back({.name = m_model.tensors[tensor].name});
    }
    std::set<std::pair<size_t, size_t>> drawn;
    for (size_t op = 0; op < m_model.operators.size(); ++op) {
        const size_t reader = m_layerOfOperator[op].index();
        for (const size_t tensor : m_model.operators[op].inputs) {
            const std::optional<size_t> writer = writers[tensor];
            if (!writer || writer == reader)
                continue;
            const bool isNew = drawn.emplace(tensor, reader).second;
            if (isNew)
                graph.edges.push_back({.from = *writer, .to = reader, .tensor = m_model.tensors[tensor]});
        }
        for (const size_t tensor : m_model.operators[op].outputs)
            writers[tensor] = reader;
    }
}

void ModelMatch::setSizes(size_t row, TableBuilder &builder) const
{
    const std::optional<size_t> number = m_operatorOfRow[row];
    if (!number)
        return;
    const ModelGraph::Operator &op = m_model.operators[*number];
    const auto [inputs, weights, outputs] = tensorsOf(op, m_model);
    builder.set(col::inputBytes, bytesOf(inputs)).set(col::outputBytes, bytesOf(outputs));
    builder.set(col::weightBytes, bytesOf(weights));
    const bool hasMacs = op.product == Product::Convolution || op.product == Product::FullyConnected;
    if (hasMacs && op.inputs.size() > 1 && !outputs.empty())
        builder.set(col::macs, macsOfProduct(m_model.tensors[op.inputs[1]], outputs.front(), -1));
}

} // namespace layerscope::litert
