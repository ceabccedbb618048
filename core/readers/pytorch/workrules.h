#pragma once

#include "core/analysis/work/work.h"

#include <string_view>

namespace layerscope::pytorch {

/// A call's arguments as the trace spells them: JSON lists, each empty where the trace lacks it.
struct CallArguments {
    std::string_view shapes;
    std::string_view types;
    std::string_view values;
};

/// How the work of one ATen operator follows from its arguments.
struct WorkRule {
    enum class Form : uint8_t {
        Product,
        /// With a bias ahead of its factors.
        ProductAndSum,
        ScaledProduct,
        Convolution,
        ConvolutionBackward,
        Attention,
        AttentionBackward,
        Normalisation,
        NormalisationBackward,
        Elementwise,
        Copy,
    };

    Form form;
    /// For attention: the argument that says whether it is causal.
    size_t causalArgument = 0;

    /// Otherwise, calls that differ only in `values` do the same work.
    bool needsValues() const { return form >= Form::Convolution && form <= Form::AttentionBackward; }
    /// None where the arguments give neither MACs nor bytes.
    std::optional<Work> workOf(const CallArguments &arguments) const;
};

/// None for an operator that is not counted.
std::optional<WorkRule> workRuleOf(std::string_view name);

/// For an entry of `Input type`; 0 for one that is no tensor's, or unknown.
double elementBytesOf(std::string_view type);

} // namespace layerscope::pytorch
