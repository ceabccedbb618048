#include "core/model/shortname.h"

#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <cstdlib>
#include <cxxabi.h>
#include <fmt/format.h>
#include <memory>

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
                                       "__half", "__nv_bfloat16", "__hip_bfloat16", "bfloat16_t", "half_t"});
    return word.size() > 4 && !isDigit(word[0]) && !isWrapper && !isType && !word.ends_with("_traits");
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

/// The numbers among template arguments, which are mostly the sizes of a tile.
Names numbersIn(std::string_view arguments)
{
    constexpr size_t mostNumbers = 7;
    Names numbers;
    for (const std::string_view argument : split(arguments, ",")) {
        std::string_view word = trimmed(afterLast(argument, "<"));
        word = word.substr(0, word.find_first_of("ul>"));
        if (parseInteger(word) && numbers.size() < mostNumbers)
            numbers.emplace_back(word);
    }
    return numbers;
}

/// A library's generated name lists every setting. Its first words say what it is, and its tile which one.
std::string shortGeneratedName(std::string_view name)
{
    constexpr size_t longestStart = 30;
    static const Pattern tile(R"([A-Za-z]*(\d{2,}x\d+(?:x\d+)?))");
    const auto match = tile.search(name);
    if (name.size() <= shortEnough || !match || !std::ranges::all_of(name, isWordCharacter))
        return std::string(name);
    std::string_view start = name.substr(0, static_cast<size_t>((*match)[0].data() - name.data()));
    start = start.substr(0, start.rfind('_', longestStart));
    return fmt::format("{} {}", start, (*match)[1]);
}

std::string shortArguments(std::string_view arguments)
{
    if (arguments.size() <= shortEnoughArguments)
        return std::string(arguments);
    if (const Names words = tellingWords(arguments); !words.empty())
        return join(words, ", ");
    const Names numbers = numbersIn(arguments);
    return numbers.empty() ? "…" : join(numbers, ",");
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
    // CUTLASS launches every kernel through one template, whose argument is the kernel's own name.
    const std::string_view arguments = templateArguments(rest);
    if (arguments.starts_with("cutlass_"))
        return shortGeneratedName(arguments);
    return fmt::format("{}<{}>", function, shortArguments(arguments));
}

} // namespace

std::string demangled(std::string_view name)
{
    if (!name.starts_with("_Z"))
        return std::string(name);
    // The demangler of GCC 12 lacks the 16-bit floats. No kernel uses decimal32, so that stands in for bfloat16.
    const std::string known = replaced(replaced(name, "DF16b", "Df"), "DF16_", "Dh");
    const std::unique_ptr<char, decltype(&std::free)> plain(
        abi::__cxa_demangle(known.c_str(), nullptr, nullptr, nullptr), &std::free);
    return plain ? replaced(plain.get(), "decimal32", "bf16") : std::string(name);
}

std::string shortName(std::string_view name)
{
    if (name.starts_with("_Z")) {
        const std::string signature = demangled(name);
        return shortSignature(signature).value_or(signature);
    }
    if (name.size() <= shortEnough)
        return std::string(name);
    if (auto inSubgraph = shortSubgraphName(name))
        return std::move(*inSubgraph);
    if (isSignature(name))
        return shortSignature(name).value_or(std::string(name));
    return shortGeneratedName(name);
}

std::string shortShapes(std::string_view shapes)
{
    static const Pattern extents(R"(\[(-?\d+(?:, ?-?\d+)*)\])");
    Names parts;
    for (std::string_view rest = shapes; const auto match = extents.search(rest);) {
        const auto start = static_cast<size_t>((*match)[0].data() - rest.data());
        // Paddle puts each argument's name ahead of its shapes.
        const std::string_view lead = afterLast(afterLast(rest.substr(0, start), " "), "]");
        const std::string argument = contains(lead, ":") ? std::string(before(lead, ":")) + ": " : "";
        parts.push_back(argument + replaced(replaced((*match)[1], " ", ""), ",", "×"));
        rest.remove_prefix(start + (*match)[0].size());
    }
    if (parts.empty() && contains(shapes, "[]"))
        return "scalars";
    return parts.empty() ? std::string(shapes) : join(parts, ", ");
}

} // namespace layerscope
