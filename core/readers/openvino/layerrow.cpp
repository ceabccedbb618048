#include "core/readers/openvino/layerrow.h"

#include "core/support/containers.h"
#include "core/support/pattern.h"

#include <map>

namespace layerscope::openvino {

std::string precisionNamed(std::string_view word)
{
    static const std::map<std::string_view, std::string_view> precisions = {
        {"f32", "FP32"}, {"fp32", "FP32"}, {"f16", "FP16"},  {"fp16", "FP16"}, {"bf16", "BF16"}, {"i4", "INT4"},
        {"i8", "INT8"},  {"i32", "INT32"}, {"i64", "INT64"}, {"u4", "UINT4"},  {"u8", "UINT8"}};
    return std::string(lookUp(precisions, lowerCase(word)).value_or(""));
}

std::string_view subgraphPrefixOf(std::string_view name)
{
    static const Pattern prefix(R"(^subgraph\d+: )");
    if (!name.starts_with("subgraph"))
        return {};
    const auto match = prefix.search(name);
    return match ? match->front() : std::string_view();
}

} // namespace layerscope::openvino
