#include "core/readers/pytorch/names.h"

#include "core/support/pattern.h"
#include "core/support/text.h"

#include <algorithm>

namespace layerscope::pytorch {

namespace {

/// The ATen names that hold an underscore themselves.
constexpr std::string_view compoundNames =
    "_adaptive_avg_pool2d _log_softmax _native_batch_norm_legit _native_batch_norm_legit_functional "
    "_native_batch_norm_legit_no_training "
    "_prepare_softmax_online _safe_softmax _scaled_dot_product_cudnn_attention _scaled_dot_product_efficient_attention "
    "_scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu _scaled_mm _to_copy _unsafe_index "
    "_unsafe_index_put _unsafe_view "
    "as_strided avg_pool2d bitwise_and bitwise_not bitwise_or clamp_max clamp_min constant_pad_nd "
    "embedding_dense_backward empty_like floor_divide "
    "full_like index_add index_put index_select leaky_relu lift_fresh logical_and logical_not logical_or masked_fill "
    "max_pool2d_with_indices "
    "native_batch_norm native_dropout native_group_norm native_layer_norm new_ones new_zeros nll_loss_backward "
    "nll_loss_forward ones_like "
    "repeat_interleave scalar_tensor scatter_add select_scatter slice_scatter split_with_sizes var_mean zeros_like";

bool startsWithWords(std::string_view text, std::string_view words)
{
    return stripPrefix(text, words) && (text.empty() || text[0] == '_');
}

} // namespace

std::optional<Names> fusedOperators(std::string_view kernel)
{
    static const Pattern pattern(R"((?:triton_[a-z]+|(?:graph_\d+_)?cpp)_fused_(.+)_\d+)");
    static const std::vector<std::string_view> known = splitWords(compoundNames);
    const auto match = contains(kernel, "_fused_") ? pattern.matchWhole(kernel) : std::nullopt;
    if (!match)
        return std::nullopt;
    Names names;
    for (std::string_view rest = (*match)[1]; !rest.empty();) {
        size_t length = 0;
        for (const std::string_view name : known)
            length = std::max(length, startsWithWords(rest, name) ? name.size() : 0);
        if (length == 0)
            length = std::min(rest.find('_', rest.find_first_not_of('_')), rest.size());
        for (const std::string_view ending : {"_backward_data", "_backward"}) {
            if (startsWithWords(rest.substr(length), ending)) {
                length += ending.size();
                break;
            }
        }
        names.emplace_back(rest.substr(0, length));
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return names;
}

std::optional<SourcePosition> userFrame(std::string_view frame)
{
    // An unescaped Windows path has been read as escapes; this puts its letters back.
    std::string text;
    for (const char c : frame) {
        const size_t escape = std::string_view("\b\f\n\r\t").find(c);
        text += c == '\\' || escape != std::string_view::npos ? '/' : c;
        if (escape != std::string_view::npos)
            text += "bfnrt"[escape];
    }
    static const Pattern pattern(R"((.*)\((\d+)\): (.*))");
    const auto match = pattern.matchWhole(text);
    if (!match || startsWithAny((*match)[1], {"<", "torch/"}) || contains((*match)[1], "/torch/"))
        return std::nullopt;
    return SourcePosition{std::string((*match)[1]), parseInteger((*match)[2]).value_or(0), std::string((*match)[3])};
}

bool isBackwardNode(std::string_view name)
{
    return name.starts_with("autograd::engine::evaluate_function");
}

} // namespace layerscope::pytorch
