#include "core/readers/common/onnxmodel.h"

#include "core/io/protobuf/wiremessage.h"
#include "core/io/protobuf/wirestream.h"
#include "core/support/containers.h"
#include "core/support/unicode.h"

namespace layerscope {
namespace {

using WireField = WireStream::Field;

// Field numbers of onnx.proto.
enum : uint8_t { ModelIrVersion = 1, ModelVersion = 5, ModelGraph = 7, ModelOpset = 8, OpsetDomain = 1 };
enum : uint8_t { GraphNode = 1, GraphInitializer = 5, GraphInput = 11, GraphOutput = 12, GraphSparseInitializer = 15 };
enum : uint8_t { NodeInput = 1, NodeOutput = 2, NodeName = 3, NodeType = 4, NodeAttribute = 5 };
enum : uint8_t { AttributeName = 1, AttributeText = 4, AttributeGraph = 6, AttributeGraphs = 11 };
enum : uint8_t { TensorExtents = 1, TensorName = 8, ValueName = 1, SparseValues = 1 };

class ModelParser
{
public:
    ModelParser(const InputFile &file, const Task &task) : m_stream(file.open(task)), m_task(task) {}

    OnnxModel parse()
    {
        while (const auto field = m_stream.next()) {
            if (field->hasContent && field->number == ModelGraph)
                graph(*field, 0);
            else if (field->hasContent && field->number == ModelOpset)
                m_model.opsetDomains.push_back(textField(*field, OpsetDomain));
        }
        return std::move(m_model);
    }

    bool damaged() const { return m_stream.damaged() || m_tooDeep; }

private:
    template <class Visit>
    void inside(const WireField &message, Visit visit)
    {
        m_stream.enter();
        while (const auto field = m_stream.next(message.end)) {
            if (field->hasContent)
                visit(*field);
        }
        m_stream.leave(message);
    }

    std::string text(const WireField &field) { return validUtf8(m_stream.content(field)); }

    std::string textField(const WireField &message, uint32_t number)
    {
        std::string result;
        inside(message, [&](const WireField &field) {
            if (field.number == number)
                result = text(field);
        });
        return result;
    }

    void graph(const WireField &message, size_t depth)
    {
        constexpr size_t deepestSubgraph = 64;
        if (depth > deepestSubgraph)
            m_tooDeep = true;
        if (m_tooDeep)
            return;
        size_t place = 0;
        inside(message, [&](const WireField &field) {
            m_task.check();
            if (field.number == GraphNode) {
                node(field, depth, place);
            } else if (field.number == GraphInitializer) {
                initializer(field);
            } else if (field.number == GraphInput) {
                m_model.inputs.push_back(textField(field, ValueName));
            } else if (field.number == GraphOutput) {
                m_model.outputs.push_back(textField(field, ValueName));
            } else if (field.number == GraphSparseInitializer) {
                inside(field, [&](const WireField &part) {
                    if (part.number == SparseValues)
                        m_model.initializers.insert(textField(part, TensorName));
                });
            }
        });
    }

    void initializer(const WireField &message)
    {
        constexpr size_t leastKernelAxes = 3;
        std::string name;
        std::vector<int64_t> extents;
        m_stream.enter();
        while (const auto field = m_stream.next(message.end)) {
            if (field->number == TensorName && field->hasContent) {
                name = text(*field);
            } else if (field->number == TensorExtents) {
                const std::string packed = field->hasContent ? m_stream.content(*field) : "";
                const WireMessage::Field list{
                    .value = field->value, .bytes = packed, .encoded = {}, .hasBytes = field->hasContent};
                appendAll(extents, list.integers());
            }
        }
        m_stream.leave(message);
        if (extents.size() >= leastKernelAxes)
            m_model.kernelExtents[name] = std::move(extents);
        m_model.initializers.insert(std::move(name));
    }

    void node(const WireField &message, size_t depth, size_t &place)
    {
        OnnxNode result;
        inside(message, [&](const WireField &field) {
            if (field.number == NodeInput)
                result.inputs.push_back(text(field));
            else if (field.number == NodeOutput)
                result.outputs.push_back(text(field));
            else if (field.number == NodeName)
                result.name = text(field);
            else if (field.number == NodeType)
                result.type = text(field);
            else if (field.number == NodeAttribute)
                attribute(field, depth, result);
        });
        result.inSubgraph = depth > 0;
        if (result.type != "Constant") {
            result.place = place;
            ++place;
        }
        if (!m_stream.damaged())
            m_model.nodes.push_back(std::move(result));
    }

    void attribute(const WireField &message, size_t depth, OnnxNode &owner)
    {
        bool isActivation = false;
        inside(message, [&](const WireField &field) {
            if (field.number == AttributeName) {
                isActivation = text(field) == "activation";
            } else if (field.number == AttributeText && isActivation) {
                owner.activation = text(field);
            } else if (field.number == AttributeGraph || field.number == AttributeGraphs) {
                owner.hasSubgraph = true;
                graph(field, depth + 1);
            }
        });
    }

    WireStream m_stream;
    const Task &m_task;
    OnnxModel m_model;
    bool m_tooDeep = false;
};

} // namespace

Fields OnnxNode::fields() const
{
    return {{"Inputs", join(inputs, ", ")}, {"Outputs", join(outputs, ", ")}};
}

bool looksLikeOnnx(const Probe &probe)
{
    constexpr char irVersionTag = '\x08';
    if (!probe.head().starts_with(irVersionTag))
        return false;
    // The IR version is followed by a few short fields of the model, then its graph.
    WireStream stream(memorySource(std::make_shared<const std::string>(probe.head())));
    while (const auto field = stream.next()) {
        if (field->number == ModelGraph)
            return field->hasContent;
        const bool shouldHaveContent = field->number != ModelIrVersion && field->number != ModelVersion;
        if (field->number > ModelOpset || field->hasContent != shouldHaveContent)
            return false;
    }
    return false;
}

OnnxModel readOnnxModel(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    ModelParser parser(file, task);
    OnnxModel model = parser.parse();
    if (parser.damaged())
        diagnostics.warn(file.path(), "The model is cut short or damaged; " + counted(model.nodes.size(), "node") +
                                          " before that point could be read.");
    return model;
}

} // namespace layerscope
