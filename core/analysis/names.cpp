#include "core/analysis/names.h"

#include "core/support/containers.h"
#include "core/support/text.h"

namespace layerscope {
namespace {

bool isWordCharacter(char c)
{
    return isLetter(c) || isDigit(c) || c == '_';
}

/// The identifiers among template arguments that say what a generic kernel does.
Names tellingWords(std::string_view arguments)
{
    Names words;
    for (size_t at = 0; at < arguments.size() && words.size() < 2; ++at) {
        const size_t start = at;
        while (at < arguments.size() && isWordCharacter(arguments[at]))
            ++at;
        const std::string_view word = arguments.substr(start, at - start);
        const bool isNamespace = arguments.substr(at).starts_with("::");
        const bool isPlumbing =
            startsWithAny(word, {"gpu_kernel_impl", "TensorIterator", "Array", "array", "OffsetCalculator",
                                 "TrivialOffset", "lambda", "operator", "BinaryFunctor", "AUnaryFunctor",
                                 "BUnaryFunctor", "ReduceOp", "func_wrapper", "LoadWith", "StoreWith"});
        const bool isType = isAnyOf(word, {"float", "double", "unsigned", "false", "signed", "const", "short",
                                           "BFloat16", "__half", "__nv_bfloat16"});
        if (word.size() > 4 && !isDigit(word[0]) && !isNamespace && !isPlumbing && !isType)
            appendUnique(words, std::string(word));
    }
    return words;
}

} // namespace

std::string shortName(std::string_view name)
{
    constexpr size_t shortEnough = 48;
    // In `outer__inner__Node`, the node and its nearest scope say most.
    if (const std::string_view last = afterLast(name, "__"); name.size() > shortEnough && !last.empty() &&
                                                             last.size() < name.size() && last[0] != toLower(last[0]) &&
                                                             std::ranges::all_of(name, isWordCharacter))
        return std::string(last) + " (" + std::string(afterLast(name.substr(0, name.size() - last.size() - 2), "__")) +
               ")";
    if (name.size() <= shortEnough ||
        !(name.starts_with("void ") ||
          (name.ends_with(')') &&
           (contains(name, "::") || (name.ends_with(">)") && !contains(before(name, "("), " "))))))
        return std::string(name);
    if (containsAny(name, {"/", " + "}) && !name.starts_with("void "))
        return std::string(name); // A fused layer, such as PWN(a + onnx::Div_1).
    const std::string plain = replaced(name, "(anonymous namespace)::", "");
    const size_t end = std::min(plain.find_first_of("<("), plain.size());
    const std::string_view function = afterLast(afterLast(std::string_view(plain).substr(0, end), " "), "::");
    if (function.empty())
        return std::string(name);
    size_t close = end;
    for (int depth = 0; close < plain.size() && (depth += (plain[close] == '<') - (plain[close] == '>')) > 0;)
        ++close;
    if (close == end)
        return std::string(function);
    const std::string_view arguments = std::string_view(plain).substr(end + 1, close - end - 1);
    const Names words = tellingWords(arguments);
    return std::string(function) + "<" +
           (words.empty() || arguments.size() <= 24 ? elideMiddle(arguments, 24) : join(words, ", ") + ", …") + ">";
}

Names namesOf(const Profile &profile, const std::vector<OriginId> &origins, size_t limit)
{
    Names names;
    for (size_t i = 0; i < std::min(origins.size(), limit); ++i)
        names.push_back(profile.origins[origins[i]].name);
    if (origins.size() > limit)
        names.push_back("and " + withThousands(static_cast<int64_t>(origins.size() - limit)) + " more");
    return names;
}

std::string_view fullNameOf(const Profile &profile, Ref ref)
{
    if (ref.layer())
        return profile.layers[ref.layer()].shownName();
    if (ref.origin())
        return profile.origins[ref.origin()].name;
    if (ref.node())
        return profile.shownName(ref.node());
    if (!ref.event())
        return profile.strings[ref.name()];
    const NodeId node = profile.events.node[ref.event()];
    return node && profile.nodes[node].kind == NodeKind::Layer ? profile.shownName(node)
                                                               : profile.strings[profile.events.name[ref.event()]];
}

std::string labelOf(const Profile &profile, Ref ref)
{
    return shortName(fullNameOf(profile, ref));
}

std::vector<std::string_view> scopesOf(std::string_view name)
{
    constexpr size_t deepest = 32;
    if (contains(name, " "))
        return {}; // A description, such as "Reformatting CopyNode for /a/b", is no path.
    std::vector<std::string_view> scopes = split(name, contains(name, "/") ? "/" : contains(name, "__") ? "__" : ".");
    scopes.pop_back();
    std::erase(scopes, std::string_view());
    scopes.resize(std::min(scopes.size(), deepest));
    return scopes;
}

} // namespace layerscope
