#include "core/model/shortname.h"

#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

constexpr size_t shortEnough = 48;
constexpr size_t shortEnoughArguments = 24;

bool isWordCharacter(char c)
{
    return isLetter(c) || isDigit(c) || c == '_';
}

/// In `outer__inner__Node`, the node and its nearest scope say most.
std::optional<std::string> shortSubgraphName(std::string_view name)
{
    const size_t separator = name.rfind("__");
    if (separator == std::string_view::npos || !std::ranges::all_of(name, isWordCharacter))
        return std::nullopt;
    const std::string_view node = name.substr(separator + 2);
    const bool isClassName = !node.empty() && node[0] != toLower(node[0]);
    if (!isClassName)
        return std::nullopt;
    return fmt::format("{} ({})", node, afterLast(name.substr(0, separator), "__"));
}

bool isSignature(std::string_view name)
{
    if (name.starts_with("void "))
        return true;
    // A fused layer, such as PWN(a + onnx::Div_1), also has brackets and colons.
    if (!name.ends_with(')') || containsAny(name, {"/", " + "}))
        return false;
    const bool takesTemplateType = name.ends_with(">)") && !contains(before(name, "("), " ");
    return contains(name, "::") || takesTemplateType;
}

/// What stands between the `<` that `text` starts with and its partner, or the end.
std::string_view templateArguments(std::string_view text)
{
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '<')
            ++depth;
        else if (text[at] == '>')
            --depth;
        if (depth == 0)
            return text.substr(1, at - 1);
    }
    return text.substr(1);
}

/// Element types and the wrappers of PyTorch's generic kernels occur everywhere, and so tell nothing.
bool isTelling(std::string_view word)
{
    const bool isWrapper =
        startsWithAny(word, {"gpu_kernel_impl", "TensorIterator", "Array", "array", "OffsetCalculator", "TrivialOffset",
                             "lambda", "operator", "BinaryFunctor", "AUnaryFunctor", "BUnaryFunctor", "ReduceOp",
                             "func_wrapper", "LoadWith", "StoreWith"});
    const bool isType = isAnyOf(word, {"float", "double", "unsigned", "false", "signed", "const", "short", "BFloat16",
                                       "__half", "__nv_bfloat16"});
    return word.size() > 4 && !isDigit(word[0]) && !isWrapper && !isType;
}

/// The first two identifiers among template arguments that say what a generic kernel does.
Names tellingWords(std::string_view arguments)
{
    Names words;
    while (!arguments.empty() && words.size() < 2) {
        const std::string_view word(arguments.begin(), std::ranges::find_if_not(arguments, isWordCharacter));
        arguments.remove_prefix(word.size());
        const bool isNamespace = arguments.starts_with("::");
        if (!isNamespace && isTelling(word))
            appendUnique(words, std::string(word));
        arguments.remove_prefix(std::min<size_t>(1, arguments.size()));
    }
    return words;
}

std::string shortArguments(std::string_view arguments)
{
    const Names words = tellingWords(arguments);
    if (words.empty() || arguments.size() <= shortEnoughArguments)
        return elideMiddle(arguments, shortEnoughArguments);
    return join(words, ", ") + ", …";
}

std::optional<std::string> shortSignature(std::string_view name)
{
    const std::string stripped = replaced(name, "(anonymous namespace)::", "");
    const std::string_view signature = stripped;
    const std::string_view head = signature.substr(0, signature.find_first_of("<("));
    const std::string_view function = afterLast(afterLast(head, " "), "::");
    if (function.empty())
        return std::nullopt;
    const std::string_view rest = signature.substr(head.size());
    if (!rest.starts_with('<'))
        return std::string(function);
    return fmt::format("{}<{}>", function, shortArguments(templateArguments(rest)));
}

} // namespace

std::string shortName(std::string_view name)
{
    if (name.size() <= shortEnough)
        return std::string(name);
    if (auto inSubgraph = shortSubgraphName(name))
        return std::move(*inSubgraph);
    if (isSignature(name))
        return shortSignature(name).value_or(std::string(name));
    return std::string(name);
}

} // namespace layerscope
