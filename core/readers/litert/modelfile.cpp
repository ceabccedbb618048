#include "core/readers/litert/modelfile.h"

#include "core/readers/litert/model_generated.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

namespace layerscope::litert {
namespace {

using Product = ModelGraph::Operator::Product;

std::string_view precisionOf(int8_t type)
{
    static const std::map<int8_t, std::string_view> precisions = {{0, "FP32"},  {1, "FP16"}, {2, "INT32"}, {3, "UINT8"},
                                                                  {4, "INT64"}, {6, "BOOL"}, {7, "INT16"}, {9, "INT8"},
                                                                  {17, "INT4"}, {18, "BF16"}};
    return lookUp(precisions, type).value_or("");
}

Product productOf(const schema::Model &model, const schema::Operator &op)
{
    enum : int8_t { Conv2d = 3, DepthwiseConv2d = 4, FullyConnected = 9, TransposeConv = 67 };
    if (!model.codes() || op.code_index() >= model.codes()->size())
        return Product::None;
    const int8_t code = model.codes()->Get(op.code_index())->code();
    if (code == Conv2d || code == DepthwiseConv2d)
        return Product::Convolution;
    if (code == FullyConnected)
        return Product::FullyConnected;
    return code == TransposeConv ? Product::TransposedConvolution : Product::None;
}

/// Copies a graph out of the buffer. Its tables may share their lists and names, so a small file could stand for any
/// amount of them; a real one never holds more than it is long.
class GraphReader
{
public:
    GraphReader(const schema::Model &model, size_t fileBytes) : m_model(model), m_allowance(fileBytes) {}

    std::optional<ModelGraph> read(const schema::Graph &source)
    {
        for (uint32_t i = 0; source.tensors() && i < source.tensors()->size() && m_isSound; ++i)
            m_graph.tensors.push_back(tensorOf(*source.tensors()->Get(i)));
        m_graph.isWeight.assign(m_graph.tensors.size(), true);
        m_graph.inputs = placesIn(source.inputs());
        for (const size_t tensor : m_graph.inputs)
            m_graph.isWeight[tensor] = false;
        for (uint32_t i = 0; source.operators() && i < source.operators()->size() && m_isSound; ++i)
            addOperator(*source.operators()->Get(i));
        if (!m_isSound)
            return std::nullopt;
        return std::move(m_graph);
    }

private:
    void spend(size_t amount)
    {
        m_isSound = m_isSound && amount <= m_allowance;
        m_allowance -= std::min(amount, m_allowance);
    }

    Tensor tensorOf(const schema::Tensor &source)
    {
        std::vector<int64_t> extents;
        if (source.shape())
            extents.assign(source.shape()->begin(), source.shape()->end());
        std::string name = source.name() ? validUtf8(source.name()->str()) : "";
        spend(extents.size() + name.size());
        return makeTensor(std::move(name), std::move(extents), precisionOf(source.type()), {});
    }

    std::vector<size_t> placesIn(const flatbuffers::Vector<int32_t> *list)
    {
        std::vector<size_t> places;
        if (!list)
            return places;
        spend(list->size());
        for (const int32_t place : *list) {
            // An optional input that was left out is -1.
            if (place >= std::ssize(m_graph.tensors))
                m_isSound = false;
            else if (place >= 0)
                places.push_back(static_cast<size_t>(place));
        }
        return places;
    }

    void addOperator(const schema::Operator &source)
    {
        m_graph.operators.push_back({.product = productOf(m_model, source),
                                     .inputs = placesIn(source.inputs()),
                                     .outputs = placesIn(source.outputs())});
        for (const size_t tensor : m_graph.operators.back().outputs)
            m_graph.isWeight[tensor] = false;
    }

    const schema::Model &m_model;
    size_t m_allowance;
    bool m_isSound = true;
    ModelGraph m_graph;
};

std::optional<ModelGraph> graphIn(const std::string &bytes, size_t index)
{
    const auto *data = reinterpret_cast<const uint8_t *>(bytes.data());
    flatbuffers::Verifier verifier(data, bytes.size());
    if (!schema::VerifyModelBuffer(verifier))
        return std::nullopt;
    const schema::Model &model = *schema::GetModel(data);
    if (!model.graphs() || index >= model.graphs()->size())
        return std::nullopt;
    return GraphReader(model, bytes.size()).read(*model.graphs()->Get(static_cast<uint32_t>(index)));
}

} // namespace

Names ModelGraph::outputNamesOf(const Operator &op) const
{
    Names names;
    for (const size_t tensor : op.outputs)
        names.push_back(tensors[tensor].name);
    return names;
}

bool isModelFile(const Probe &probe)
{
    constexpr size_t identifierStart = 4;
    return probe.head().size() > identifierStart &&
           probe.head().substr(identifierStart).starts_with(schema::ModelIdentifier());
}

std::optional<ModelGraph> readModelGraph(const InputFile &file, size_t graph, Diagnostics &diagnostics,
                                         const Task &task)
{
    try {
        if (std::optional<ModelGraph> read = graphIn(file.readAll(diagnostics, task), graph))
            return read;
        diagnostics.warn(file.path(), "The model is cut short or damaged, and is not used.");
    } catch (const FileError &failure) {
        diagnostics.warn(file.path(), "The model is not used: " + failure.cause());
    }
    return std::nullopt;
}

} // namespace layerscope::litert
