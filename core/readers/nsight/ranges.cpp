#include "core/readers/nsight/ranges.h"

#include "core/support/pattern.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

constexpr std::string_view moduleMark = "{'Module': '";

std::optional<Pattern::Groups> onnxNodeIn(std::string_view text)
{
    static const Pattern node(R"((\w+)\.(\d+)\((.*)\))");
    return text.ends_with(')') ? node.matchWhole(text) : std::nullopt;
}

bool namesAStep(std::string_view text)
{
    static const Pattern step(R"((?i)(^|[^a-z])(profilerstep|step|iter|iteration|batch)[ _#:=-]*\d)");
    return step.foundIn(text);
}

std::string withStarsForNumbers(std::string_view text)
{
    std::string starred;
    for (size_t i = 0; i < text.size(); ++i) {
        if (!isDigit(text[i]))
            starred += text[i];
        else if (i == 0 || !isDigit(text[i - 1]))
            starred += '*';
    }
    return starred;
}

} // namespace

std::string inputShapesIn(std::string_view text)
{
    std::string shapes(before(after(text, ", sizes = "), ", input_op_ids = "));
    std::erase(shapes, ' ');
    return shapes;
}

std::string_view tellingPartOf(std::string_view text)
{
    if (text.starts_with(moduleMark))
        return text.substr(0, text.find('\'', moduleMark.size()));
    if (text.starts_with('{') || onnxNodeIn(text))
        return text;
    for (size_t comma = text.find(','); comma != std::string_view::npos; comma = text.find(',', comma + 1)) {
        if (startsWithAny(text.substr(comma), {", seq = ", ", op_id = ", ", sizes = ", ", input_op_ids = "}))
            return text.substr(0, comma);
    }
    return text;
}

RangeText readRangeText(std::string_view part, bool isCut)
{
    if (stripPrefix(part, moduleMark))
        return {.kind = RangeKind::Module, .name = std::string(part)};
    if (part.starts_with('{'))
        return {.kind = RangeKind::TimelineOnly, .name = std::string(part)};
    if (const auto node = isCut ? std::nullopt : onnxNodeIn(part)) {
        const std::string name =
            (*node)[3].empty() ? fmt::format("{}_{}", (*node)[1], (*node)[2]) : std::string((*node)[3]);
        return {.kind = RangeKind::OnnxNode, .name = name, .type = std::string((*node)[1])};
    }
    if (namesAStep(part))
        return {.kind = RangeKind::Step, .name = withStarsForNumbers(part)};
    return {.kind = isCut || part.starts_with("aten::") ? RangeKind::Operator : RangeKind::Own,
            .name = std::string(part)};
}

RangeKind kindInDomain(std::string_view domain, std::string_view text, bool isInInference)
{
    if (domain == "TensorRT" && startsWithAny(text, {"ExecutionContext::enqueue", "ExecutionContext::execute"}))
        return RangeKind::Inference;
    // In TensorRT 10, each kernel of a ForeignNode has a range in Myelin's domain.
    if (isInInference && (domain == "TensorRT" || (domain == "myelin-exec" && !text.starts_with("myelin"))))
        return RangeKind::EngineLayer;
    return RangeKind::Library;
}

} // namespace layerscope::nsight
