#include "core/readers/xla/opname.h"

#include "core/support/containers.h"

namespace layerscope::xla {

namespace {

constexpr std::string_view recomputationScope = "rematted_computation";

/// Takes off `wrapper(` and `)`, and says whether they were there.
bool unwrap(std::string_view &scope, std::string_view wrapper)
{
    if (!scope.starts_with(wrapper) || !scope.substr(wrapper.size()).starts_with('(') || !scope.ends_with(')'))
        return false;
    scope = scope.substr(wrapper.size() + 1, scope.size() - wrapper.size() - 2);
    return true;
}

/// A vmap stays, as it is in every pass: `vmap(transpose(jvp(f)))` gives `vmap(f)`.
std::string withoutGradients(std::string_view scope)
{
    size_t maps = 0;
    for (;;) {
        if (unwrap(scope, "vmap"))
            ++maps;
        else if (!unwrap(scope, "jvp") && !unwrap(scope, "transpose"))
            break;
    }
    std::string name;
    for (size_t i = 0; i < maps; ++i)
        name += "vmap(";
    return name.append(scope).append(maps, ')');
}

bool isTransposed(std::string_view scope)
{
    return contains(scope, "transpose(jvp(") || scope.starts_with("transpose(");
}

} // namespace

Names scopesIn(std::string_view opName)
{
    constexpr size_t deepest = 32;
    Names scopes;
    size_t start = 0;
    size_t open = 0;
    for (size_t i = 0; i < opName.size() && scopes.size() < deepest; ++i) {
        const char c = opName[i];
        if (c == '(' || c == '[') {
            ++open;
        } else if ((c == ')' || c == ']') && open > 0) {
            --open;
        } else if (c == '/' && open == 0) {
            if (i > start)
                scopes.emplace_back(opName.substr(start, i - start));
            start = i + 1;
        }
    }
    return scopes;
}

Names blockPathIn(std::string_view opName)
{
    Names path;
    std::optional<size_t> gradientStart;
    for (const std::string &scope : scopesIn(opName)) {
        const std::string name = withoutGradients(scope);
        const bool isBodyOfLoop = name == "body" && !path.empty() && path.back() == "while";
        if (isBodyOfLoop || isAnyOf(name, {"", "checkpoint", recomputationScope, "closed_call", "jit(main)"}))
            continue;
        // Behind a checkpoint, the backward pass starts the path again from the function that was differentiated.
        if (name != scope && gradientStart && path[*gradientStart] == name)
            path.resize(*gradientStart);
        else if (name != scope && !gradientStart)
            gradientStart = path.size();
        path.push_back(name);
    }
    return path;
}

Pass passIn(std::string_view opName)
{
    const Names scopes = scopesIn(opName);
    if (hasElement(scopes, recomputationScope))
        return Pass::Recompute;
    return std::ranges::any_of(scopes, isTransposed) ? Pass::Backward : Pass::Forward;
}

std::string primitiveIn(std::string_view opName)
{
    const std::string_view last = afterLast(opName, "/");
    const auto isOfWord = [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '-'; };
    return {last.begin(), std::ranges::find_if_not(last, isOfWord)};
}

} // namespace layerscope::xla
