#include "core/readers/onnxruntime/pairing.h"

#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/support/unionfind.h"

#include <set>
#include <unordered_set>

namespace layerscope::onnxruntime {

namespace {

using NodeId = ModelGraph::NodeId;

class Pairing
{
public:
    Pairing(const ModelGraph &original, const ModelGraph &optimized) : m_old(original), m_new(optimized) {}

    IdVector<NodeId, ModelNodes> run()
    {
        findCarriers();
        pairByName();
        pairInputs();
        for (const NodeId id : m_new.nodes.ids())
            pairOutputs(id);
        for (const auto &[renamed, tensor] : m_same)
            m_borders.insert(tensor);
        IdVector<NodeId, ModelNodes> result(m_new.nodes.size());
        for (const std::vector<size_t> &group : groups()) {
            const ModelNodes origins = originsOf(group);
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
            m_same.try_emplace(renamed, tensor);
    }
    std::string pairOf(const std::string &renamed) const { return lookUp(m_same, renamed).value_or(""); }
    bool isType(NodeId old, TextList types) const { return old && isAnyOf(m_old.nodes[old].type, types); }

    /// A carrier only moves or re-lays data. A twin is the original's node that a new one still is.
    void findCarriers()
    {
        for (const OnnxNode &node : m_new.nodes) {
            NodeId twin = m_old.producer(firstOf(node.outputs));
            if (!isType(twin, {node.type}))
                twin = m_old.named(node.name);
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
            if (m_old.producer(tensor) || m_old.inputs.contains(tensor))
                pair(tensor, tensor);
        };
        std::ranges::for_each(m_new.inputs, pairIfKnown);
        for (const OnnxNode &node : m_new.nodes)
            std::ranges::for_each(node.outputs, pairIfKnown);
    }

    void pairInputs()
    {
        for (size_t i = m_new.nodes.size(); i-- > 0;) {
            const OnnxNode &node = m_new.nodes[NodeId(i)];
            if (m_isCarrier[NodeId(i)] && !m_new.initializers.contains(firstOf(node.inputs)))
                pair(firstOf(node.inputs), pairOf(firstOf(node.outputs)));
        }
        for (const OnnxNode &node : m_new.nodes) {
            auto [old, isPlainTensor] = m_old.hintOf(node.name);
            if (!isPlainTensor || m_same.contains(firstOf(node.inputs)))
                continue;
            while (old && !isType(old, {node.type}))
                old = m_old.previous(old);
            if (old)
                pair(firstOf(node.inputs), firstOf(m_old.nodes[old].inputs));
        }
    }

    NodeId withSameInputs(const OnnxNode &node) const
    {
        Names wanted = m_old.dataInputs(node);
        for (std::string &tensor : wanted)
            tensor = pairOf(tensor);
        ModelNodes found = m_old.readers(firstOf(wanted));
        std::erase_if(found, [&](NodeId old) {
            return !isType(old, {node.type}) || m_old.dataInputs(m_old.nodes[old]) != wanted;
        });
        return found.size() == 1 ? found.front() : NodeId();
    }

    NodeId nextWorking(NodeId old) const
    {
        do
            old = m_old.next(old);
        while (old && isNoOp(m_old.nodes[old]));
        return old;
    }

    /// The last of the original's nodes that `node` took in, starting from `old`.
    NodeId lastFused(const OnnxNode &node, NodeId old) const
    {
        const NodeId first = old;
        const auto advance = [&](TextList types) {
            old = old ? nextWorking(old) : old;
            old = isType(old, types) ? old : NodeId();
        };
        if (isAnyOf(node.type, {"Gemm", "FusedGemm"}) && isType(old, {"MatMul"}))
            advance({"Add"});
        if (isAnyOf(node.type, {"Conv", "FusedConv"}) && node.inputs.size() > 3 && !node.inputs[3].empty())
            advance({"Add", "Sum"});
        if (!node.activation.empty() && !(old == first && isType(old, {node.activation})))
            advance({node.activation});
        NodeId next = old ? m_old.next(old) : old;
        if (isType(next, {"Relu", "Clip"}) && !m_twins.contains(next))
            next = m_old.next(next);
        return isType(next, {"QuantizeLinear"}) && !m_twins.contains(next) ? next : old;
    }

    void pairOutputs(NodeId id)
    {
        const OnnxNode &node = m_new.nodes[id];
        if (std::ranges::all_of(node.outputs,
                                [&](const std::string &tensor) { return tensor.empty() || m_same.contains(tensor); }))
            return;
        if (m_isCarrier[id])
            return pair(firstOf(node.outputs), pairOf(firstOf(node.inputs)));
        NodeId old = m_old.hintOf(node.name).node;
        if (!old)
            old = withSameInputs(node);
        if (!old || m_old.nodes[old].outputs.size() != node.outputs.size())
            return;
        old = lastFused(node, old);
        for (size_t i = 0; old && i < std::min(node.outputs.size(), m_old.nodes[old].outputs.size()); ++i)
            pair(node.outputs[i], m_old.nodes[old].outputs[i]);
    }

    std::vector<std::vector<size_t>> groups() const
    {
        UnionFind sets(m_new.nodes.size());
        for (const NodeId id : m_new.nodes.ids()) {
            for (const std::string &tensor : m_new.nodes[id].inputs) {
                if (const NodeId source = m_new.producer(tensor); source && !m_same.contains(tensor))
                    sets.join(source.index(), id.index());
            }
        }
        return sets.sets();
    }

    ModelNodes originsOf(const std::vector<size_t> &group) const
    {
        std::unordered_set<std::string> flowing;
        std::unordered_set<std::string_view> types;
        for (const size_t member : group) {
            types.insert(m_new.nodes[NodeId(member)].type);
            for (const std::string &tensor : m_new.nodes[NodeId(member)].inputs) {
                if (!std::ranges::binary_search(group, m_new.producer(tensor).index()))
                    flowing.insert(pairOf(tensor));
            }
        }
        flowing.erase("");
        std::set<NodeId> last;
        for (const size_t member : group) {
            for (const std::string &tensor : m_new.nodes[NodeId(member)].outputs) {
                if (const NodeId old = m_old.producer(pairOf(tensor)); old && !flowing.contains(pairOf(tensor)))
                    last.insert(old);
            }
        }
        std::set<NodeId> met = last;
        for (ModelNodes open(last.begin(), last.end()); !open.empty();) {
            const NodeId old = open.back();
            open.pop_back();
            for (const std::string &tensor : m_old.dataInputs(m_old.nodes[old])) {
                if (const NodeId source = m_old.producer(tensor);
                    source && !m_borders.contains(tensor) && met.insert(source).second)
                    open.push_back(source);
            }
        }
        // What does not depend on the group's inputs is a duplicate that the runtime removed.
        ModelNodes origins;
        for (const NodeId old : met) {
            const OnnxNode &node = m_old.nodes[old];
            if (!last.contains(old) && std::ranges::none_of(node.inputs, [&](const std::string &tensor) {
                    return !tensor.empty() && flowing.contains(tensor);
                }))
                continue;
            flowing.insert(node.outputs.begin(), node.outputs.end());
            if (!isNoOp(node) || types.contains(node.type))
                origins.push_back(old);
        }
        return origins;
    }

    const ModelGraph &m_old;
    const ModelGraph &m_new;
    IdVector<NodeId, bool> m_isCarrier;
    std::unordered_set<NodeId> m_twins;
    /// From the optimized model's tensors to the original's.
    std::unordered_map<std::string, std::string> m_same;
    std::unordered_set<std::string> m_borders;
};

} // namespace

IdVector<NodeId, ModelNodes> replacedNodes(const ModelGraph &original, const ModelGraph &optimized)
{
    return Pairing(original, optimized).run();
}

} // namespace layerscope::onnxruntime
