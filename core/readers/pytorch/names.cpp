#include "core/readers/pytorch/names.h"

#include "core/readers/pytorch/atennames.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::pytorch {

namespace {

bool startsWithWords(std::string_view text, std::string_view words)
{
    return text.starts_with(words) && (text.size() == words.size() || text[words.size()] == '_');
}

/// The length of the first operator name in a list joined by underscores: the longest known name, or else one word.
size_t firstOperatorLength(std::string_view list)
{
    constexpr size_t longestName = 80;
    size_t length = 0;
    for (size_t end = 1; end <= std::min(list.size(), longestName); ++end) {
        if ((end == list.size() || list[end] == '_') && isCompoundOperator(list.substr(0, end)))
            length = end;
    }
    if (length == 0)
        length = std::min(list.find('_', list.find_first_not_of('_')), list.size());
    for (const std::string_view ending : {"_backward_data", "_backward"}) {
        if (startsWithWords(list.substr(length), ending))
            return length + ending.size();
    }
    return length;
}

/// A Windows path that was written unescaped has been read with escapes, such as a tab for `\t`. This puts those
/// letters back, and turns every backslash into a slash.
std::string withForwardSlashes(std::string_view path)
{
    constexpr std::string_view controls = "\b\f\n\r\t";
    constexpr std::string_view letters = "bfnrt";
    std::string result;
    for (const char c : path) {
        const size_t escape = controls.find(c);
        if (escape != std::string_view::npos) {
            result += '/';
            result += letters[escape];
        } else if (c == '\\') {
            result += '/';
        } else {
            result += c;
        }
    }
    return result;
}

} // namespace

std::optional<Names> fusedOperators(std::string_view kernel)
{
    static const Pattern pattern(R"((?:triton_[a-z]+|(?:graph_\d+_)?cpp)_fused_(.+)_\d+)");
    if (!contains(kernel, "_fused_"))
        return std::nullopt;
    const auto match = pattern.matchWhole(kernel);
    if (!match)
        return std::nullopt;
    Names names;
    for (std::string_view rest = (*match)[1]; !rest.empty();) {
        const size_t length = firstOperatorLength(rest);
        names.emplace_back(rest.substr(0, length));
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return names;
}

std::optional<SourcePosition> userFrame(std::string_view frame)
{
    const std::string text = withForwardSlashes(frame);
    static const Pattern pattern(R"((.*)\((\d+)\): (.*))");
    const auto match = pattern.matchWhole(text);
    if (!match)
        return std::nullopt;
    const std::string_view file = (*match)[1];
    if (!isUsersFile(file))
        return std::nullopt;
    return SourcePosition{
        .file = std::string(file), .line = parseInteger((*match)[2]).value_or(0), .function = std::string((*match)[3])};
}

bool isUsersFile(std::string_view path)
{
    return !startsWithAny(path, {"<", "torch/"}) && !contains(path, "/torch/");
}

bool isBackwardNode(std::string_view name)
{
    return name.starts_with(evaluationMark);
}

bool isOptimizerStep(std::string_view name)
{
    return name.starts_with("Optimizer.");
}

bool isServingStep(std::string_view name)
{
    return startsWithAny(name, {"execute_", "step["});
}

std::optional<std::string_view> compiledGraphKey(std::string_view name)
{
    if (!stripPrefix(name, "## Call CompiledFxGraph "))
        return std::nullopt;
    return before(name, " ");
}

std::optional<ModuleKey> annotatedModule(std::string_view name)
{
    if (!stripPrefix(name, "nn.Module: ") || !stripSuffix(name, ")") || !contains(name, " ("))
        return std::nullopt;
    return ModuleKey{.name = std::string(name.substr(0, name.rfind(" ("))),
                     .type = std::string(afterLast(name, " (")),
                     .naming = ModuleNaming::ByAttribute};
}

std::optional<int64_t> rankInName(std::string_view fileName)
{
    static const Pattern rank(R"(rank[-_]?(\d+))");
    const auto match = rank.search(fileName);
    if (!match)
        return std::nullopt;
    return parseInteger((*match)[1]);
}

bool launchesKernels(const Profile &profile)
{
    return hasNameWith(profile, "Launch") &&
           std::ranges::any_of(profile.calls.operators, [&](const OperatorCall &call) {
               return profile.timeline.events.role[call.event] == Role::Call &&
                      contains(profile.strings[call.name], "Launch");
           });
}

bool hasNameWith(const Profile &profile, std::string_view part)
{
    for (const StringId name : profile.strings.ids()) {
        if (contains(profile.strings[name], part))
            return true;
    }
    return false;
}

} // namespace layerscope::pytorch
