#include "core/readers/common/engine/origins.h"

#include "core/support/containers.h"
#include "core/support/pattern.h"

namespace layerscope::tensorrt {
namespace {

/// A name may hold `]`, so an entry ends only at one before a separator, another entry or the end.
Names metadataOrigins(std::string_view metadata)
{
    constexpr std::string_view opener = "[ONNX Layer: ";
    Names names;
    for (metadata = after(metadata, opener); !metadata.empty(); metadata = after(metadata, opener)) {
        for (size_t end = metadata.find(']'); end != std::string_view::npos; end = metadata.find(']', end + 1)) {
            const std::string_view rest = metadata.substr(end + 1);
            if (rest.empty() || startsWithAny(rest, {"\x1e", "\x1f", opener})) {
                names.emplace_back(metadata.substr(0, end));
                metadata = rest;
                break;
            }
        }
    }
    return names;
}

bool isInsertedCopy(std::string_view name)
{
    static const Pattern oldReformatter(R"( (input|output) reformatter \d+$)");
    return name.starts_with("Reformatting CopyNode") || oldReformatter.foundIn(name) ||
           endsWithAny(name, {" copy", " finish", " to nvm", " from nvm", "HostCopy]", "DeviceCopy]"});
}

bool isBookkeeping(std::string_view name)
{
    return startsWithAny(name, {"dummy_shape_call", "[trainStation"});
}

/// Splits the name of a fused layer into the names that it was made of.
std::vector<std::string_view> piecesOf(std::string_view name)
{
    static const Pattern myelinKernel(R"(_myl\d+_\d+$)");
    std::vector<std::string_view> separators = {" + ", " || "};
    if (name.starts_with("{ForeignNode[") && name.ends_with("]}")) {
        stripPrefix(name, "{ForeignNode[");
        stripSuffix(name, "]}");
        separators.emplace_back("...");
    } else if (name.starts_with('{') && name.ends_with('}')) {
        name = name.substr(1, name.size() - 2);
        separators.emplace_back(",");
    }
    if (const auto match = myelinKernel.search(name)) {
        name.remove_suffix((*match)[0].size());
        separators.emplace_back("+");
    }
    if (contains(name, "PWN("))
        separators.insert(separators.begin(), ", ");
    std::vector<std::string_view> pieces = {name};
    for (const std::string_view separator : separators) {
        std::vector<std::string_view> finer;
        for (const std::string_view piece : pieces)
            appendAll(finer, split(piece, separator));
        pieces = std::move(finer);
    }
    return pieces;
}

/// Takes off what the builder puts around the name of a node.
std::string_view cleaned(std::string_view piece)
{
    static const Pattern prefix(
        "^(reshape_before_|reshape_after_|transpose_before_|copied_squeeze_after_|squeeze_after_)");
    static const Pattern suffix(R"((_copy_input|_copy_output|_clone_\d+)$)");
    static const Pattern torchName(R"(\[[^\]]*\][-_]\[[^\]]*\][-_]\[(.*)\])");
    while (piece.starts_with("PWN("))
        stripPrefix(piece, "PWN(");
    auto unmatched = std::ranges::count(piece, ')') - std::ranges::count(piece, '(');
    while (unmatched > 0 && piece.ends_with(')')) {
        piece.remove_suffix(1);
        --unmatched;
    }
    if (const auto match = prefix.search(piece))
        piece.remove_prefix((*match)[0].size());
    if (const auto match = suffix.search(piece))
        piece.remove_suffix((*match)[0].size());
    if (const auto match = torchName.matchWhole(piece))
        return (*match)[1];
    return piece;
}

bool namesATensor(std::string_view piece)
{
    static const Pattern output(R"(_output_\d+$)");
    return piece.empty() || contains(piece, "(Unnamed Layer*") ||
           startsWithAny(piece, {"ONNXTRT_", "onnx::", "__my", "unsqueeze_node_after_"}) || output.foundIn(piece) ||
           endsWithAny(piece, {":0", ".weight", ".bias", ".running_mean", ".running_var"});
}

Names weightsWithin(std::string_view name)
{
    Names weights;
    for (const std::string_view piece : piecesOf(name)) {
        if (endsWithAny(piece, {".weight", ".bias"}) && !contains(piece, " "))
            weights.emplace_back(cleaned(piece));
    }
    return weights;
}

/// The layer that a copy was inserted for, if its name says.
std::string_view layerServedBy(std::string_view copy)
{
    static const Pattern reformatting(R"(Reformatting CopyNode for (?:Input|Output) Tensor \d+ to (.*))");
    static const Pattern oldReformatter(R"((.*) (?:input|output) reformatter \d+)");
    for (const Pattern *pattern : {&reformatting, &oldReformatter}) {
        if (const auto match = pattern->matchWhole(copy))
            return (*match)[1];
    }
    return {};
}

void addPlacingNames(std::string_view name, Layer &layer)
{
    layer.servedLayer = layerServedBy(name);
    layer.followsServedLayer = containsAny(name, {"for Output Tensor", " output reformatter "});
    if (!layer.servedLayer.empty())
        layer.placingNames = cleanedPiecesOf(layer.servedLayer);
    else if (name.starts_with('{') || stripSuffix(name, " copy"))
        layer.placingNames = cleanedPiecesOf(name);
}

std::string originName(const OnnxNode &node)
{
    if (node.name.empty() && !node.outputs.empty())
        return "node_of_" + node.outputs.front();
    return node.name;
}

} // namespace

Names cleanedPiecesOf(std::string_view name)
{
    Names names;
    for (const std::string_view piece : piecesOf(name))
        names.emplace_back(cleaned(piece));
    return names;
}

OriginFinder::OriginFinder(Profile &profile, const std::optional<OnnxModel> &model)
    : m_index(profile), m_hasModel(model.has_value())
{
    if (!model)
        return;
    std::unordered_map<std::string_view, OriginId> writers;
    for (const OnnxNode &node : model->nodes) {
        if (node.inSubgraph && node.name.empty())
            continue;
        const OriginId id = m_index.named(originName(node));
        Origin &origin = profile.network.origins[id];
        origin.type = node.type;
        origin.index = id.index();
        origin.fields = node.fields();
        m_producers.resize(profile.network.origins.size());
        m_consumers.resize(profile.network.origins.size());
        for (const std::string &input : node.inputs) {
            if (const auto writer = lookUp(writers, input); writer && !input.empty()) {
                m_producers[id].push_back(*writer);
                m_consumers[*writer].push_back(id);
            }
        }
        for (const std::string &output : node.outputs)
            writers[output] = id;
    }
    m_modelNodeCount = profile.network.origins.size();
}

void OriginFinder::describe(const EngineLayer &source, Layer &layer)
{
    layer.weightNames = weightsWithin(source.name);
    Names names = metadataOrigins(source.field("Metadata"));
    layer.evidence = names.empty() ? Evidence::ReadFromName : Evidence::Recorded;
    if (names.empty()) {
        names = namesWithin(source);
        layer.inserted = isInsertedCopy(source.name) || isBookkeeping(source.name);
        addPlacingNames(source.name, layer);
    }
    for (const std::string &name : names)
        layer.origins.push_back(m_index.named(name));
    if (layer.evidence == Evidence::Recorded || !source.name.starts_with("{ForeignNode[") ||
        !contains(source.name, "..."))
        return;
    layer.originAdvice = "A ForeignNode's name gives only the two ends of its subgraph.";
    if (!m_hasModel)
        layer.originAdvice += " Put the .onnx beside the profile to see the nodes between them.";
    else if (layer.origins.size() > 1)
        layer.estimatedOrigins = between(layer.origins.front(), layer.origins.back());
}

Names OriginFinder::namesWithin(const EngineLayer &source) const
{
    const std::string_view name = source.name;
    if (source.type() == "Constant" || isInsertedCopy(name) || isBookkeeping(name) ||
        startsWithAny(name, {"__my", "_gemm_mha"}) || contains(name, "^bb^"))
        return {};
    Names names;
    for (const std::string_view piece : piecesOf(name)) {
        const std::string_view candidate = cleaned(piece);
        if (namesAnOrigin(candidate))
            names.emplace_back(candidate);
    }
    return names;
}

bool OriginFinder::namesAnOrigin(std::string_view piece) const
{
    if (!m_hasModel)
        return !namesATensor(piece);
    const OriginId origin = m_index.find(piece);
    return origin && origin.index() < m_modelNodeCount;
}

std::vector<OriginId> OriginFinder::between(OriginId first, OriginId last) const
{
    const auto reach = [&](OriginId from, const IdVector<OriginId, std::vector<OriginId>> &links) {
        IdVector<OriginId, bool> reached(m_modelNodeCount);
        std::vector<OriginId> open = {from};
        while (!open.empty()) {
            const OriginId node = open.back();
            open.pop_back();
            for (const OriginId next : links[node]) {
                if (!reached[next])
                    open.push_back(next);
                reached[next] = true;
            }
        }
        return reached;
    };
    const auto downstream = reach(first, m_consumers);
    const auto upstream = reach(last, m_producers);
    std::vector<OriginId> nodes;
    for (const OriginId node : downstream.ids()) {
        if (downstream[node] && upstream[node])
            nodes.push_back(node);
    }
    return nodes;
}

} // namespace layerscope::tensorrt
