#pragma once

#include "core/analysis/analysis.h"

namespace layerscope::test {

/// Writes TensorRT's layer file and profile for a chain of layers, each of which reads what the last one wrote.
class MadeEngine
{
public:
    /// What a layer puts out: 16 × 16 positions of so many channels, in a type such as `FP16` or `Int8`.
    struct Output {
        int channels;
        std::string type;
    };

    explicit MadeEngine(Output input) : m_last(std::move(input)) {}

    MadeEngine &layer(std::string_view name, std::string_view type, Output output, double micros,
                      std::string_view moreFields = {});
    /// With a kernel of 1 × 1.
    MadeEngine &convolution(std::string_view name, const Output &output, double micros,
                            std::string_view tactic = "hmma");
    /// Adds trex's metadata, with this as the build's `Precision`, and a T4 as the device.
    MadeEngine &builtWith(std::string_view precision);

    AnalysisPtr analysis(const Scope &scope = {}) const;

private:
    Output m_last;
    Names m_layers;
    Names m_timings;
    std::string m_metadata;
};

} // namespace layerscope::test
