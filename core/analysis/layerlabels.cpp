#include "core/analysis/layerlabels.h"

#include "core/analysis/blocks/namepaths.h"
#include "core/analysis/families.h"
#include "core/model/shortname.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"

#include <fmt/format.h>
#include <unordered_map>

namespace layerscope {
namespace {

/// The scopes of a node's name, without those that the next one repeats: `layer1` ahead of `layer1.0`.
Names modulePathOf(const Origin &origin)
{
    if (!contains(origin.name, "/"))
        return {};
    Names path = origin.path ? *origin.path : pathInName(origin.name);
    // The call that was compiled, such as `jit(step)`, is the same for nearly all.
    while (origin.path && !path.empty() && path.front().ends_with(')'))
        path.erase(path.begin());
    Names kept;
    for (size_t i = 0; i < path.size(); ++i) {
        const std::string_view next = i + 1 < path.size() ? std::string_view(path[i + 1]) : "";
        if (!next.starts_with(path[i] + ".") && !(origin.path && next.starts_with(path[i] + "_")))
            kept.push_back(path[i]);
    }
    return kept;
}

/// `Add_1` for `/layer1/Add_1_output_0_65`.
std::string lastPartOf(std::string_view name)
{
    stripSuffix(name, "/");
    std::string_view part = before(afterLast(name, "/"), "_output_");
    // Acuity puts a node's type ahead of its name, which mostly starts with the same.
    if (after(part, "_").starts_with(std::string(before(part, "_")) + "_"))
        part = after(part, "_");
    return std::string(part);
}

/// One node of the model, as a label uses it.
struct Part {
    Names module;
    std::string node;
    /// What it does: `Add`.
    std::string operation;
};

Part partOf(const Origin &origin)
{
    static const Pattern numbers(R"((_\d+)+$)");
    Part part{.module = modulePathOf(origin), .node = lastPartOf(origin.name), .operation = origin.type};
    if (part.operation.empty())
        part.operation = contains(part.node, "_") ? numbers.removeAll(part.node) : part.node;
    part.operation = replaced(part.operation, "Normalization", "Norm");
    return part;
}

/// Beside real work, these are not worth a mention.
bool isIncidental(const Part &part)
{
    return containsIgnoringCase(part.operation, "quantize") ||
           isAnyOf(lowerCase(part.operation), {"constant", "const", "identity", "variable", "variablev2"});
}

Names commonStart(const std::vector<Part> &parts)
{
    std::optional<Names> common;
    for (const Part &part : parts) {
        if (part.module.empty())
            continue;
        if (common)
            common->erase(std::ranges::mismatch(*common, part.module).in1, common->end());
        else
            common = part.module;
    }
    return common.value_or(Names());
}

/// The passes of one block have the same path.
std::string markOf(std::optional<Pass> pass)
{
    if (pass == Pass::Recompute)
        return " (again)";
    return pass == Pass::Backward ? " (bwd)" : "";
}

/// How much a label says. Layers that read the same go on to the next.
enum class Detail : uint8_t { Module, Node, Number };

class Labeller
{
public:
    explicit Labeller(const Network &network) : m_network(network), m_hasPasses(network.hasPasses())
    {
        for (const Origin &origin : network.origins)
            m_parts.add(partOf(origin));
        dropNameOfModel();
        for (const Part &part : m_parts) {
            if (isIncidental(part))
                continue;
            std::string path;
            for (const std::string &scope : part.module) {
                path += path.empty() ? scope : "/" + scope;
                if (++m_nodesWithin[path] == 1)
                    countEndsOf(path);
            }
        }
    }

    std::string labelOf(LayerId id, Detail detail) const
    {
        const Layer &layer = m_network.layers[id];
        if (detail == Detail::Number)
            return fmt::format("{} #{}", labelOf(id, Detail::Node), id.index() + 1);
        if (!layer.servedLayer.empty())
            return labelOfCopy(layer);
        const std::vector<Part> parts = partsOf(layer);
        if (layer.isOpaque && !parts.empty())
            return labelOfSubgraph(parts);
        if (parts.empty() && layer.name.starts_with('{') && !layer.placingNames.empty())
            return labelOfSubgraph(
                {partOf({.name = layer.placingNames.front()}), partOf({.name = layer.placingNames.back()})});
        if (parts.empty())
            return labelWithoutOrigins(id);

        // A generated kernel does a stretch of one module's work, whose nodes would make too long a list.
        const Names common = commonStart(parts);
        const bool isGenerated = layer.name.starts_with('_') && parts.size() > 2;
        if (isGenerated && detail == Detail::Module && !common.empty() &&
            std::ranges::all_of(parts, [&](const Part &part) { return part.module == common; }))
            return textOf(common);
        return headOf(layer, parts.front(), detail) + tailOf(parts, !moduleOfWeights(layer).empty()) +
               markOf(layer.pass);
    }

private:
    /// Keras puts the model's own name ahead of every layer's, which are long enough without it.
    void dropNameOfModel()
    {
        const auto hasOwnPath = [](const Origin &origin) { return origin.path.has_value(); };
        if (m_hasPasses || std::ranges::none_of(m_network.origins, hasOwnPath) || commonStart(m_parts).empty())
            return;
        for (Part &part : m_parts) {
            if (part.module.size() > 1)
                part.module.erase(part.module.begin());
        }
    }

    void countEndsOf(std::string_view path)
    {
        for (; !path.empty(); path = after(path, "/"))
            ++m_modulesEndingIn[std::string(path)];
    }

    bool isAllOfItsModule(const Part &part) const { return lookUp(m_nodesWithin, join(part.module, "/")) == 1; }

    /// A long path loses the outer scopes, for as long as it still names one module.
    std::string textOf(const Names &module) const
    {
        // A label may also have to say its pass.
        const size_t shortEnough = m_hasPasses ? 16 : 26;
        std::string path = join(module, "/");
        for (size_t left = module.size(); left > 2 && path.size() > shortEnough; --left) {
            std::string shorter(after(path, "/"));
            if (lookUp(m_modulesEndingIn, shorter) > 1)
                break;
            path = std::move(shorter);
        }
        return path;
    }

    /// The node that the layer is built around comes first.
    std::vector<Part> partsOf(const Layer &layer) const
    {
        std::vector<Part> parts;
        parts.reserve(layer.origins.size());
        for (const OriginId id : layer.origins)
            parts.push_back(m_parts[id]);
        if (layer.isOpaque || parts.size() < 2)
            return parts;
        if (!std::ranges::all_of(parts, isIncidental))
            std::erase_if(parts, isIncidental);
        const auto product =
            std::ranges::find_if(parts, [](const Part &part) { return isProduct(familyOfOperator(part.operation)); });
        if (product != parts.end())
            std::rotate(parts.begin(), product, product + 1);
        return parts;
    }

    static std::string moduleOfWeights(const Layer &layer)
    {
        if (layer.weightNames.empty())
            return {};
        const std::string &name = layer.weightNames.front();
        return name.substr(0, name.rfind('.'));
    }

    std::string headOf(const Layer &layer, const Part &part, Detail detail) const
    {
        if (part.module.empty()) {
            const std::string module = moduleOfWeights(layer);
            return module.empty() ? part.node : module;
        }
        // In a module of several primitives, the product is what the module is for.
        const bool isItsProduct = m_hasPasses && isProduct(familyOfOperator(layer.type));
        if ((isAllOfItsModule(part) || isItsProduct) && !isIncidental(part) && detail == Detail::Module)
            return textOf(part.module);
        // The product for a weight's gradient goes by the transpose after it.
        return textOf(part.module) + "/" + (isItsProduct && part.node == "transpose" ? layer.type : part.node);
    }

    /// " + Add + Relu". Where the model has nothing but numbered nodes, those keep their numbers.
    static std::string tailOf(const std::vector<Part> &parts, bool hasWeights)
    {
        constexpr size_t mostNamed = 2;
        constexpr size_t longestNode = 14;
        const bool isBare = parts.front().module.empty() && !hasWeights;
        std::string tail;
        for (size_t i = 1; i < parts.size() && i <= mostNamed; ++i)
            tail += " + " + (isBare && parts[i].node.size() <= longestNode ? parts[i].node : parts[i].operation);
        if (parts.size() > mostNamed + 1)
            tail += fmt::format(" +{}", parts.size() - mostNamed - 1);
        return tail;
    }

    std::string textOfNode(const Part &part) const { return joinNonEmpty({textOf(part.module), part.node}, "/"); }

    std::string labelOfCopy(const Layer &layer) const
    {
        std::string served = layer.servedLayer;
        const auto isNode = [](const std::string &name) {
            return !endsWithAny(name, {".weight", ".bias"}) && !containsAny(name, {"::", " ", "uantize"});
        };
        if (const auto node = std::ranges::find_if(layer.placingNames, isNode); node != layer.placingNames.end()) {
            const Part part = partOf({.name = *node});
            served = isAllOfItsModule(part) ? textOf(part.module) : textOfNode(part);
        }
        return layer.followsServedLayer ? served + " → Reformat" : "Reformat → " + served;
    }

    std::string labelOfSubgraph(const std::vector<Part> &parts) const
    {
        if (const Names common = commonStart(parts); !common.empty())
            return textOf(common) + " subgraph";
        if (parts.size() == 1)
            return "Subgraph with " + textOfNode(parts.front());
        return fmt::format("Subgraph {} to {}", textOfNode(parts.front()), textOfNode(parts.back()));
    }

    std::string labelWithoutOrigins(LayerId id) const
    {
        constexpr size_t longestDescription = 40;
        const Layer &layer = m_network.layers[id];
        if (!layer.alias.empty())
            return layer.alias;
        const bool isDescription = layer.name.size() > longestDescription && contains(layer.name, " ");
        if (isDescription && !layer.type.empty())
            return fmt::format("{} #{}", layer.type, id.index() + 1);
        if (layer.name.starts_with('/') && !contains(layer.name, " "))
            return textOfNode(partOf({.name = layer.name}));
        return shortName(layer.name);
    }

    const Network &m_network;
    bool m_hasPasses;
    IdVector<OriginId, Part> m_parts;
    /// By a module's path, with the nodes of the modules inside it.
    std::unordered_map<std::string, size_t> m_nodesWithin;
    std::unordered_map<std::string, size_t> m_modulesEndingIn;
};

} // namespace

IdVector<LayerId, std::string> labelsOfLayers(const Profile &profile)
{
    const Network &network = profile.network;
    IdVector<LayerId, std::string> labels(network.layers.size());
    if (profile.costModel.layersAreModules()) {
        std::ranges::transform(network.layers, labels.begin(),
                               [](const Layer &layer) { return shortName(layer.name); });
        return labels;
    }
    const Labeller labeller(network);
    for (const LayerId id : labels.ids())
        labels[id] = labeller.labelOf(id, Detail::Module);
    for (const Detail detail : {Detail::Node, Detail::Number}) {
        std::unordered_map<std::string, size_t> uses;
        for (const std::string &label : labels)
            ++uses[label];
        for (const LayerId id : labels.ids()) {
            if (uses.at(labels[id]) > 1)
                labels[id] = labeller.labelOf(id, detail);
        }
    }
    return labels;
}

std::string labelOfOrigin(const Origin &origin)
{
    // A path of its own leaves out what tells one origin from another.
    if (!origin.module.empty() || origin.path || !contains(origin.name, "/") || contains(origin.name, " "))
        return origin.shownName();
    const Part part = partOf(origin);
    return joinNonEmpty({join(part.module, "/"), part.node}, "/");
}

} // namespace layerscope
