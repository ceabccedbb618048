#include "core/readers/onnxruntime/pairing.h"

#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <set>
#include <unordered_set>

namespace layerscope::onnxruntime {

namespace {

using NodeId = ModelGraph::NodeId;

/// "Old" nodes are those of the original model.
class Pairing
{
public:
    Pairing(const ModelGraph &original, const ModelGraph &optimized) : m_original(original), m_optimized(optimized) {}

    IdVector<NodeId, Replaced> run(const Task &task)
    {
        findCarriers();
        pairByName();
        pairInputs();
        std::ranges::for_each(m_optimized.nodes, [this](const OnnxNode &node) { pairByWeights(node); });
        for (const NodeId id : m_optimized.nodes.ids()) {
            task.check();
            pairOutputs(id);
        }
        for (const auto &[renamed, tensor] : m_pairs)
            m_borders.insert(tensor);
        IdVector<NodeId, Replaced> result(m_optimized.nodes.size(), ModelNodes());
        for (const std::vector<size_t> &group : groups()) {
            task.check();
            // Each node of a group gets all of its origins.
            constexpr size_t largestGroup = 200;
            const Replaced origins = group.size() <= largestGroup ? Replaced(originsOf(group)) : std::nullopt;
            const bool onlyCarriers =
                std::ranges::all_of(group, [&](size_t node) { return m_isCarrier[NodeId(node)]; });
            for (const size_t node : group) {
                if (onlyCarriers || !m_isCarrier[NodeId(node)])
                    result[NodeId(node)] = origins;
            }
        }
        return result;
    }

private:
    void pair(const std::string &renamed, const std::string &tensor)
    {
        if (!renamed.empty() && !tensor.empty())
            m_pairs.try_emplace(renamed, tensor);
    }
    std::string pairOf(const std::string &renamed) const { return lookUp(m_pairs, renamed).value_or(""); }
    bool isType(NodeId old, TextList types) const { return old && isAnyOf(m_original.nodes[old].type, types); }

    /// A carrier only moves or re-lays data. A twin is the original's node that a new one still is.
    void findCarriers()
    {
        for (const OnnxNode &node : m_optimized.nodes) {
            NodeId twin = m_original.producer(firstOf(node.outputs));
            if (!isType(twin, {node.type}))
                twin = m_original.named(node.name);
            const bool hasTwin = isType(twin, {node.type});
            if (hasTwin)
                m_twins.insert(twin);
            m_isCarrier.push_back(
                isAnyOf(node.type, {"ReorderInput", "ReorderOutput", "MemcpyFromHost", "MemcpyToHost"}) ||
                (!hasTwin && isAnyOf(node.type, {"Transpose", "Reshape", "Cast"})));
        }
    }

    void pairByName()
    {
        const auto pairIfKnown = [&](const std::string &tensor) {
            if (m_original.producer(tensor) || m_original.inputs.contains(tensor))
                pair(tensor, tensor);
        };
        std::ranges::for_each(m_optimized.inputs, pairIfKnown);
        for (const OnnxNode &node : m_optimized.nodes)
            std::ranges::for_each(node.outputs, pairIfKnown);
    }

    void pairInputs()
    {
        // Backwards, so that a pairing passes through a whole chain of carriers.
        for (size_t count = m_optimized.nodes.size(); count > 0; --count) {
            const NodeId id(count - 1);
            const OnnxNode &node = m_optimized.nodes[id];
            if (m_isCarrier[id] && !m_optimized.initializers.contains(firstOf(node.inputs)))
                pair(firstOf(node.inputs), pairOf(firstOf(node.outputs)));
        }
        for (const OnnxNode &node : m_optimized.nodes) {
            auto [old, isPlainTensor] = m_original.hintOf(node.name);
            if (!isPlainTensor || m_pairs.contains(firstOf(node.inputs)))
                continue;
            while (old && !isType(old, {node.type}))
                old = m_original.previous(old);
            if (old)
                pair(firstOf(node.inputs), firstOf(m_original.nodes[old].inputs));
        }
    }

    /// A convolution whose name says nothing still reads what the one with the same weights did, unless it took in the
    /// node ahead of that.
    void pairByWeights(const OnnxNode &node)
    {
        if (!isAnyOf(node.type, {"Conv", "FusedConv"}) || node.inputs.size() < 2 || m_original.hintOf(node.name).node)
            return;
        const ModelNodes &readers = m_original.readers(node.inputs[1]);
        if (!m_original.initializers.contains(node.inputs[1]) || readers.size() != 1 ||
            !isType(readers.front(), {"Conv"}))
            return;
        if (!isAbsorbed(m_original.previous(readers.front()),
                        {"Pad", "Transpose", "Cast", "Reshape", "DequantizeLinear"}))
            pair(node.inputs.front(), firstOf(m_original.nodes[readers.front()].inputs));
    }

    /// The only old node of this type that reads the same data, if there is exactly one.
    NodeId withSameInputs(const OnnxNode &node) const
    {
        Names wanted = m_original.dataInputs(node);
        for (std::string &tensor : wanted)
            tensor = pairOf(tensor);
        ModelNodes found = m_original.readers(firstOf(wanted));
        std::erase_if(found, [&](NodeId old) {
            return !isType(old, {node.type}) || m_original.dataInputs(m_original.nodes[old]) != wanted;
        });
        return found.size() == 1 ? found.front() : NodeId();
    }

    NodeId nextWorking(NodeId old) const
    {
        old = m_original.next(old);
        while (old && isNoOp(m_original.nodes[old]))
            old = m_original.next(old);
        return old;
    }

    /// The next working node if it has one of these types, and else none.
    NodeId nextOfType(NodeId old, TextList types) const
    {
        if (!old)
            return {};
        const NodeId next = nextWorking(old);
        return isType(next, types) ? next : NodeId();
    }

    /// It has one of these types, and is no node of the optimized model any more.
    bool isAbsorbed(NodeId old, TextList types) const { return isType(old, types) && !m_twins.contains(old); }

    /// The last of the original's nodes that `node` took in, starting from `first`; none if they do not fit.
    NodeId lastFused(const OnnxNode &node, NodeId first) const
    {
        NodeId last = first;
        if (isAnyOf(node.type, {"Gemm", "FusedGemm"}) && isType(last, {"MatMul"}))
            last = nextOfType(last, {"Add"});
        // A fourth input of a convolution is the other side of a fused sum.
        constexpr size_t sumInput = 3;
        if (isAnyOf(node.type, {"Conv", "FusedConv"}) && node.inputs.size() > sumInput &&
            !node.inputs[sumInput].empty())
            last = nextOfType(last, {"Add", "Sum"});
        const bool standsOnActivation = last == first && isType(last, {node.activation});
        if (!node.activation.empty() && !standsOnActivation)
            last = nextOfType(last, {node.activation});
        if (!last)
            return {};

        NodeId next = m_original.next(last);
        if (isAbsorbed(next, {"Relu", "Clip"}))
            next = m_original.next(next);
        return isAbsorbed(next, {"QuantizeLinear"}) ? next : last;
    }

    void pairOutputs(NodeId id)
    {
        const OnnxNode &node = m_optimized.nodes[id];
        if (std::ranges::all_of(node.outputs,
                                [&](const std::string &tensor) { return tensor.empty() || m_pairs.contains(tensor); }))
            return;
        if (m_isCarrier[id]) {
            pair(firstOf(node.outputs), pairOf(firstOf(node.inputs)));
            return;
        }
        NodeId old = m_original.hintOf(node.name).node;
        if (!old)
            old = withSameInputs(node);
        if (!old || m_original.nodes[old].outputs.size() != node.outputs.size())
            return;
        old = lastFused(node, old);
        if (!old)
            return;
        for (size_t i = 0; i < std::min(node.outputs.size(), m_original.nodes[old].outputs.size()); ++i)
            pair(node.outputs[i], m_original.nodes[old].outputs[i]);
    }

    /// The optimized nodes, joined wherever a tensor between them is unpaired.
    std::vector<std::vector<size_t>> groups() const
    {
        UnionFind sets(m_optimized.nodes.size());
        for (const NodeId id : m_optimized.nodes.ids()) {
            for (const std::string &tensor : m_optimized.nodes[id].inputs) {
                if (const NodeId source = m_optimized.producer(tensor); source && !m_pairs.contains(tensor))
                    sets.join(source.index(), id.index());
            }
        }
        return sets.sets();
    }

    /// The original's tensors that the group reads from outside itself.
    std::unordered_set<std::string> inputsOf(const std::vector<size_t> &group) const
    {
        std::unordered_set<std::string> inputs;
        for (const size_t member : group) {
            for (const std::string &tensor : m_optimized.nodes[NodeId(member)].inputs) {
                if (!std::ranges::binary_search(group, m_optimized.producer(tensor).index()))
                    inputs.insert(pairOf(tensor));
            }
        }
        inputs.erase("");
        return inputs;
    }

    /// The old nodes that write the group's outputs, except those that it only passes on.
    std::set<NodeId> lastNodesOf(const std::vector<size_t> &group, const std::unordered_set<std::string> &inputs) const
    {
        std::set<NodeId> last;
        for (const size_t member : group) {
            for (const std::string &renamed : m_optimized.nodes[NodeId(member)].outputs) {
                const std::string tensor = pairOf(renamed);
                const NodeId old = m_original.producer(tensor);
                if (old && !inputs.contains(tensor))
                    last.insert(old);
            }
        }
        return last;
    }

    /// These nodes and all that feed them, without crossing a tensor that the optimized model still has.
    std::set<NodeId> withUpstream(const std::set<NodeId> &last) const
    {
        std::set<NodeId> met = last;
        ModelNodes open(last.begin(), last.end());
        while (!open.empty()) {
            const NodeId old = open.back();
            open.pop_back();
            for (const std::string &tensor : m_original.dataInputs(m_original.nodes[old])) {
                const NodeId source = m_original.producer(tensor);
                if (!source || m_borders.contains(tensor) || met.contains(source))
                    continue;
                met.insert(source);
                open.push_back(source);
            }
        }
        return met;
    }

    ModelNodes originsOf(const std::vector<size_t> &group) const
    {
        std::unordered_set<std::string_view> types;
        for (const size_t member : group)
            types.insert(m_optimized.nodes[NodeId(member)].type);
        // The group's inputs, and as the loop goes on, all that is computed from them.
        std::unordered_set<std::string> flowing = inputsOf(group);
        const auto isFlowing = [&](const std::string &tensor) { return !tensor.empty() && flowing.contains(tensor); };
        const std::set<NodeId> last = lastNodesOf(group, flowing);
        ModelNodes origins;
        for (const NodeId old : withUpstream(last)) {
            const OnnxNode &node = m_original.nodes[old];
            // What does not depend on the group's inputs is a duplicate that the runtime removed.
            if (!last.contains(old) && std::ranges::none_of(node.inputs, isFlowing))
                continue;
            flowing.insert(node.outputs.begin(), node.outputs.end());
            if (!isNoOp(node) || types.contains(node.type))
                origins.push_back(old);
        }
        return origins;
    }

    const ModelGraph &m_original;
    const ModelGraph &m_optimized;
    IdVector<NodeId, bool> m_isCarrier;
    std::unordered_set<NodeId> m_twins;
    /// From the optimized model's tensors to the original's.
    std::unordered_map<std::string, std::string> m_pairs;
    /// The original's tensors that have a pair.
    std::unordered_set<std::string> m_borders;
};

} // namespace

IdVector<NodeId, Replaced> replacedNodes(const ModelGraph &original, const ModelGraph &optimized, const Task &task)
{
    return Pairing(original, optimized).run(task);
}

} // namespace layerscope::onnxruntime
