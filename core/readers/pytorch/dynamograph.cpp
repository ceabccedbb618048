#include "core/readers/pytorch/dynamograph.h"

#include "core/readers/pytorch/names.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"

#include <map>
#include <set>

namespace layerscope::pytorch {
namespace {

/// The last word of what is called. Dynamo prints Python's operators as such, and they get their usual names.
std::string typeOf(std::string_view expression)
{
    static const Pattern call(R"(^[\w.]*?(\w+)\()");
    static const Pattern binary(R"(^\S+ (\S+) )");
    static const std::map<std::string_view, std::string> operators = {
        {"+", "add"},  {"-", "sub"}, {"*", "mul"}, {"/", "truediv"}, {"//", "floordiv"}, {"%", "mod"}, {"**", "pow"},
        {"&", "and_"}, {"|", "or_"}, {"^", "xor"}, {"@", "matmul"},  {"==", "eq"},       {"!=", "ne"}, {"<", "lt"},
        {"<=", "le"},  {">", "gt"},  {">=", "ge"}, {"<<", "lshift"}, {">>", "rshift"}};
    if (const auto match = call.search(expression))
        return std::string((*match)[1]);
    if (const auto match = binary.search(expression); match && operators.contains((*match)[1]))
        return operators.at((*match)[1]);
    if (expression.ends_with(']'))
        return "getitem";
    if (expression.starts_with('-'))
        return "neg";
    if (expression.starts_with('~'))
        return "invert";
    return std::string(contains(expression, ".") ? afterLast(expression, ".") : "");
}

/// "4×64 f32" for `f32[4, 64][64, 1]cpu`.
std::string shapeIn(std::string_view annotation)
{
    if (!contains(annotation, "["))
        return {};
    const std::string extents = replaced(before(after(annotation, "["), "]"), ", ", "×");
    return joinNonEmpty({extents, std::string(before(annotation, "["))}, " ");
}

/// Where a parameter or buffer lives.
struct Owner {
    /// The variable through which the code reached it: mostly `self`.
    std::string root;
    std::string module;
};

Owner ownerOfFirstParameter(std::string_view expression)
{
    static const Pattern parameter(R"(\b(\w+?)_(?:parameters|buffers)_\w)");
    const auto match = parameter.search(expression);
    if (!match)
        return {};
    constexpr std::string_view separator = "_modules_";
    std::string_view root = before((*match)[1], separator);
    // A local or a global.
    if (startsWithAny(root, {"l_", "g_"}))
        root.remove_prefix(2);
    return {.root = std::string(root), .module = replaced(after((*match)[1], separator), separator, ".")};
}

/// A function may call several models, whose modules must not be mixed up.
void setModules(std::vector<Origin> &origins, const std::vector<Owner> &owners)
{
    std::set<std::string_view> roots;
    for (const Owner &owner : owners)
        roots.insert(owner.root);
    roots.erase("");
    for (size_t i = 0; i < origins.size(); ++i) {
        const bool needsRoot = roots.size() > 1 && owners[i].root != "self";
        origins[i].module = joinNonEmpty({needsRoot ? owners[i].root : "", owners[i].module}, ".");
    }
}

} // namespace

std::vector<Origin> originsInGraph(std::string_view python)
{
    static const Pattern comment(R"(^# File: (.*?):(\d+) in (.*?), code: ?(.*))");
    static const Pattern assignment(R"re(^(\w+)(?: ?: "([^"]*)")? = (.*))re");
    std::vector<Origin> origins;
    std::vector<Owner> owners;
    std::set<std::string_view> names;
    std::optional<SourcePosition> position;
    std::string_view code;
    for (const std::string_view line : split(python, "\n")) {
        if (const auto match = comment.search(trimmed(line))) {
            position = {.file = std::string((*match)[1]),
                        .line = parseInteger((*match)[2]).value_or(0),
                        .function = std::string((*match)[3])};
            code = (*match)[4];
            continue;
        }
        const auto match = assignment.search(trimmed(line));
        if (!position || !match)
            continue;
        // The body of a loop or a checkpoint is printed after the graph, and may use its names again.
        const bool isNew = names.insert((*match)[1]).second;
        if (!isNew)
            continue;
        const std::string_view expression = trimmed(before((*match)[3], ";"));
        origins.push_back({.name = std::string((*match)[1]),
                           .type = typeOf(expression),
                           .index = origins.size(),
                           .shapes = {.input = {}, .output = shapeIn((*match)[2])},
                           .fields = {{"Code", std::string(code)}},
                           .position = position});
        owners.push_back(ownerOfFirstParameter(expression));
    }
    setModules(origins, owners);
    return origins;
}

std::optional<SourcePosition> userLineInTraceback(std::string_view traceback)
{
    static const Pattern frame(R"re(^File "(.*)", line (\d+), in (.*))re");
    std::optional<SourcePosition> innermost;
    for (const std::string_view line : split(traceback, "\n")) {
        const auto match = frame.search(trimmed(line));
        if (match && isUsersFile(replaced((*match)[1], "\\", "/")))
            innermost = {.file = std::string((*match)[1]),
                         .line = parseInteger((*match)[2]).value_or(0),
                         .function = std::string((*match)[3])};
    }
    return innermost;
}

} // namespace layerscope::pytorch
