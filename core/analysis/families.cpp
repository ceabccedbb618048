#include "core/analysis/families.h"

#include "core/analysis/deviceactivity.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"

namespace layerscope {
namespace {

struct Rule {
    Family family;
    /// Is searched for in the name of an operator, or in a layer's type, in lower case.
    Pattern ofOperator;
    /// The same for the name of a kernel.
    Pattern ofKernel;
};

/// The first rule that matches wins: a fused attention kernel also has `gemm` in its name, and so has a convolution.
const std::vector<Rule> &rules()
{
    static const std::vector<Rule> all = {
        {Family::Attention, Pattern("attention|attn|fmha"),
         Pattern("attention|attn|fmha|flash_?(fwd|bwd)|_mha|paged_|mla_|sdpa")},
        {Family::Convolution,
         Pattern(
             R"(convolution|conv_?[123]d|conv_?transpose|transpose_conv|^(fused|qlinear|nhwc|de)?conv\b|^conv(add|clip|ex|leaky|mul|p?relu|sigmoid|tanh))"),
         Pattern(
             R"(conv([^e]|$)|_[sh]\d*cudnn_|fprop|dgrad|wgrad|winograd|implicit_gemm|igemm_(fwd|bwd|wrw)|im2col|col2im)")},
        {Family::Matmul,
         Pattern(
             R"(matmul|gemm|(::|_|^)(b|add|addb|baddb)?mm\b|(::|^)linear\b|full(y[_ ]?)?connect|matrixmul|^dot( |_general|$))"),
         Pattern("gemm|gemv|matmul|^cijk_|nvjet|splitkreduce|wvsplitk|cutlass.*(tensorop|wmma)|^triton_tem_.*mm|fused_"
                 "moe")},
        {Family::Normalization, Pattern("(batch|layer|group|instance|rms|response)_?norm|^lrn"),
         Pattern("(batch|layer|group|instance|rms)_?norm|lrn|bn_(fw|bw)|_rms_")},
        {Family::Reduction,
         Pattern(R"(softmax|pool|^reduce|(::|^)(sum|mean|amax|amin|argmax|argmin|prod|cumsum|topk|norm|var|std)\b)"),
         Pattern("reduc|softmax|pool|argmax|topk|scan|^triton_(red|per)_")},
        {Family::Copy, Pattern(R"((::|^)(copy_|cat|concat\w*|clone|transpose|reformat\w*|memcpy\w*)$)"),
         Pattern("memcpy|memset|copy|transpose|nchwtonhwc|nhwctonchw|concat")},
        {Family::Elementwise,
         Pattern(
             R"((::|^)(_foreach_\w+|(add|sub|mul|div|neg|pow|sqrt|rsqrt|exp|log|relu|gelu|silu|sigmoid|tanh|clamp|fill)_?)$)"),
         Pattern("elementwise|pointwise|^triton_poi_|multi_tensor_apply|relu|gelu|silu|act_and_mul|rotary|rope|dropout|"
                 "cwise|eigenmeta")},
    };
    return all;
}

Family firstMatch(std::string_view name, Pattern Rule::*pattern)
{
    const std::string lower = lowerCase(name);
    for (const Rule &rule : rules()) {
        if ((rule.*pattern).foundIn(lower))
            return rule.family;
    }
    return Family::Other;
}

/// Communication and the runtime's own copies are that, whoever launches them.
bool nameIsCertain(std::string_view name)
{
    return isCollective(name) || startsWithAny(lowerCase(name), {"memcpy", "memset"});
}

} // namespace

std::string_view nameOf(Family family)
{
    constexpr std::array<std::string_view, familyCount> names = {"matmul",        "attention",   "convolution",
                                                                 "normalization", "elementwise", "reduction",
                                                                 "communication", "copy",        "other"};
    return names[static_cast<size_t>(family)];
}

Family familyOfKernel(std::string_view name)
{
    if (isCollective(name))
        return Family::Communication;
    return firstMatch(name, &Rule::ofKernel);
}

Family familyOfOperator(std::string_view name)
{
    return firstMatch(name, &Rule::ofOperator);
}

Families::Families(const Profile &profile) : m_profile(profile)
{
    std::unordered_map<std::string_view, Family> ofLaunchers;
    const auto familyOfLauncher = [&](NodeId id) {
        if (!id)
            return Family::Other;
        const Node &node = profile.calls.nodes[id];
        std::string_view name = profile.strings[node.name];
        if (node.kind == NodeKind::Layer) {
            // A module launches work of all kinds.
            const Layer &layer = profile.network.layers[node.layer];
            name = layer.isModule() ? std::string_view() : layer.type;
        }
        const auto [entry, isNew] = ofLaunchers.try_emplace(name);
        if (isNew)
            entry->second = familyOfOperator(name);
        return entry->second;
    };
    for (const Node &node : profile.calls.nodes) {
        if (node.kind != NodeKind::DeviceItem)
            continue;
        const Family family = familyOfLauncher(node.parent);
        const auto [entry, isNew] = m_known.try_emplace(node.name, family);
        if (!isNew && entry->second != family)
            entry->second = Family::Other;
    }
    for (auto &[name, family] : m_known) {
        if (family == Family::Other || nameIsCertain(profile.strings[name]))
            family = familyOfKernel(profile.strings[name]);
    }
}

Family Families::of(StringId item) const
{
    if (const auto family = lookUp(m_known, item))
        return *family;
    return familyOfKernel(m_profile.strings[item]);
}

} // namespace layerscope
