#include "core/analysis/blocks/namepaths.h"

#include "core/model/names.h"
#include "core/support/pattern.h"

#include <algorithm>

namespace layerscope {
namespace {

using Parts = std::vector<std::string_view>;

bool isNumber(std::string_view part)
{
    return !part.empty() && std::ranges::all_of(part, isDigit);
}

/// Quantisation tools wrap each input and weight in a module that the author never wrote.
bool isQuantiser(std::string_view part)
{
    static const Pattern quantiser(R"(\w*_quantizer(_\d+)?)");
    return contains(part, "_quantizer") && quantiser.matchWhole(part).has_value();
}

/// A bare number is an index into the part before it.
Names withIndexesJoined(const Parts &parts)
{
    Names path;
    for (const std::string_view part : parts) {
        if (isNumber(part) && !path.empty())
            path.push_back(path.back() + "." + std::string(part));
        else if (!part.empty() && !isQuantiser(part))
            path.emplace_back(part);
    }
    return path;
}

} // namespace

Names pathInName(std::string_view name)
{
    // Acuity's name for the node that hands out a result.
    stripPrefix(name, "attach_");
    Parts scopes = scopesOf(name);
    if (contains(name, "/")) {
        // Tools join two names into one. The first ends at its tensor, or at an underscore ahead of the second's slash.
        const auto endsFirstName = [](std::string_view scope) {
            static const Pattern joint(R"(_output_\d|^[A-Z][A-Za-z]+(_\d+)?_$)");
            return joint.foundIn(scope);
        };
        scopes.erase(std::ranges::find_if(scopes, endsFirstName), scopes.end());
        std::erase_if(scopes, isQuantiser);
        return {scopes.begin(), scopes.end()};
    }
    // Names that a tool made up: `onnx::Mul_41`, `__myl_MulAdd`, and numbered tensors such as `input.12`.
    if (contains(name, "::") || name.starts_with('_') || isNumber(afterLast(name, ".")))
        return {};
    return withIndexesJoined(scopes);
}

bool isNamedAfterTensor(std::string_view name)
{
    return contains(name, "_output_") && containsAny(name, {"_QuantizeLinear", "_DequantizeLinear"});
}

void KnownScopes::learn(std::string_view name)
{
    if (!contains(name, "/"))
        return;
    std::string prefix;
    for (const std::string &scope : layerscope::pathInName(name)) {
        prefix += scope + "/";
        m_prefixes.insert(prefix);
    }
}

Names KnownScopes::pathInName(std::string_view name) const
{
    Names path = layerscope::pathInName(name);
    if (contains(name, "/"))
        return path;
    Names agreed;
    std::string prefix;
    for (size_t i = 0; i < path.size(); ++i) {
        const bool isList = i + 1 < path.size() && path[i + 1].starts_with(path[i] + ".");
        if (isList && !m_prefixes.contains(prefix + path[i] + "/") && m_prefixes.contains(prefix + path[i + 1] + "/"))
            continue;
        agreed.push_back(path[i]);
        prefix += path[i] + "/";
    }
    return agreed;
}

Names pathOfModule(std::string_view module)
{
    constexpr size_t deepest = 32;
    Parts parts = split(module, ".");
    parts.resize(std::min(parts.size(), deepest));
    return withIndexesJoined(parts);
}

} // namespace layerscope
