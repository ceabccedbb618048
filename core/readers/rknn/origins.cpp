#include "core/readers/rknn/origins.h"

#include "core/support/containers.h"

namespace layerscope::rknn {
namespace {

std::string_view withoutType(std::string_view fullName)
{
    return contains(fullName, ":") ? after(fullName, ":") : fullName;
}

/// The compiler puts in reshapes and transposes, and names them after a tensor.
bool isInserted(std::string_view name)
{
    return endsWithAny(name, {"_rs", "-rs", "_tp", "-tp", "_mm", "-mm"});
}

/// Without the mark of a node that the compiler rewrote, as it does a Gemm into `Gemm_1#2`. Empty for no node.
std::string_view nodeNameIn(std::string_view name)
{
    if (isInserted(name))
        return {};
    for (const std::string_view mark : {"#", "_2conv", "_2deconv", "_2sdpa", "_2slice", "_2split", "_ConvAdd"})
        name = before(name, mark);
    return name;
}

void markIfInserted(const TableRow &row, Layer &layer)
{
    if (layer.origins.empty() && isInserted(row.fullName)) {
        layer.inserted = true;
        layer.belongsOnAccelerator = true;
    }
}

/// Follows the model from a convolution's first node, for as long as its type lists what comes next.
class FusionFinder
{
public:
    FusionFinder(const ModelOrigins &model, const Network &network) : m_model(model), m_isNamed(network.origins.size())
    {
        for (const Layer &layer : network.layers) {
            for (const OriginId origin : layer.origins)
                m_isNamed[origin] = true;
        }
    }

    void complete(Layer &layer) const
    {
        OriginId node = layer.origins.front();
        if (const auto &users = m_model.usersOf(node);
            users.size() == 1 && areFree(users) && m_model.typeOf(users.front()) == "BatchNormalization") {
            node = users.front();
            layer.origins.push_back(node);
        }
        if (const auto fused = nodesAfter(node, after(layer.type, "Conv"))) {
            appendAll(layer.origins, *fused);
            layer.evidence = Evidence::Derived;
        } else {
            layer.originAdvice = "Its type lists more than follows this node in the model, so the rest is not traced.";
        }
    }

private:
    bool areFree(const std::vector<OriginId> &nodes) const
    {
        return std::ranges::none_of(nodes, [this](OriginId node) { return bool(m_isNamed[node]); });
    }

    OriginId userOfType(const std::vector<OriginId> &users, std::string_view type) const
    {
        const auto found =
            std::ranges::find(users, type, [this](OriginId user) -> std::string_view { return m_model.typeOf(user); });
        return found == users.end() ? OriginId() : *found;
    }

    /// None unless they account for all of `types`.
    std::optional<std::vector<OriginId>> nodesAfter(OriginId node, std::string_view types) const
    {
        std::vector<OriginId> nodes;
        while (!types.empty()) {
            const std::vector<OriginId> &users = m_model.usersOf(node);
            if (users.empty() || users.size() > 2 || !areFree(users))
                return std::nullopt;
            const std::string &firstType = m_model.typeOf(users.front());
            const OriginId sigmoid = userOfType(users, "Sigmoid");
            const OriginId product = userOfType(users, "Mul");
            if (users.size() == 1 && !firstType.empty() && types.starts_with(firstType)) {
                types.remove_prefix(firstType.size());
                nodes.push_back(users.front());
            } else if (sigmoid && product && types.starts_with("ExSwish")) {
                stripPrefix(types, "ExSwish");
                nodes.insert(nodes.end(), {sigmoid, product});
            } else {
                return std::nullopt;
            }
            node = nodes.back();
        }
        return nodes;
    }

    const ModelOrigins &m_model;
    /// By the full name of some row.
    IdVector<OriginId, bool> m_isNamed;
};

} // namespace

void makeOriginsOfNames(const TableRows &rows, Profile &profile)
{
    OriginIndex index(profile);
    for (const LayerId id : profile.network.layers.ids()) {
        const TableRow &row = rows[id.index()];
        if (row.isEnd())
            continue;
        if (const std::string_view name = nodeNameIn(withoutType(row.fullName)); !name.empty())
            profile.network.layers[id].origins.push_back(index.named(name));
        markIfInserted(row, profile.network.layers[id]);
    }
}

void findOriginsInModel(const TableRows &rows, const ModelOrigins &model, Network &network)
{
    for (const LayerId id : network.layers.ids()) {
        const TableRow &row = rows[id.index()];
        if (row.isEnd())
            continue;
        const std::string_view name = withoutType(row.fullName);
        const OriginId exact = model.named(name);
        if (const OriginId node = exact ? exact : model.named(nodeNameIn(name)))
            network.layers[id].origins.push_back(node);
        markIfInserted(row, network.layers[id]);
    }
    const FusionFinder finder(model, network);
    for (const LayerId id : network.layers.ids()) {
        if (Layer &layer = network.layers[id]; rows[id.index()].isConvolution() && !layer.origins.empty())
            finder.complete(layer);
    }
}

} // namespace layerscope::rknn
