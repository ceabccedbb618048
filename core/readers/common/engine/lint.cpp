#include "core/readers/common/engine/lint.h"

#include "core/analysis/analysis.h"
#include "core/analysis/precision/networkends.h"
#include "core/readers/common/engine/layerfile.h"
#include "core/readers/common/engine/measures.h"
#include "core/support/pattern.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace layerscope::tensorrt {
namespace {

constexpr ptrdiff_t channelAxis = 1;

/// The rules for one layer.
class Linter
{
public:
    Linter(const Analysis &analysis, const NetworkEnds &ends, LayerId id, Findings &findings)
        : m_costs(analysis.layerCosts()), m_layer(analysis.profile().network.layers[id]),
          m_subject(analysis.profile().id, id), m_isAtInput(ends.isAtInput(id)), m_isAtOutput(ends.isAtOutput(id)),
          m_timeColumn(analysis.profile().calls.layers.empty() ? col::avg : col::total), m_findings(findings)
    {}

    void check()
    {
        // A log names the implementation, such as CaskConvolution, where a layer file names the operation.
        if (!m_layer.type.ends_with("Convolution")) {
            checkConversion();
            return;
        }
        checkTensorCores();
        checkFloatOutput();
        checkChannelAlignment();
    }

private:
    Number figure(ColumnId id) const { return m_costs.number(id, m_subject.layer().index()); }
    Number layerTime() const { return figure(m_timeColumn); }

    /// The caller says in the result what could be saved, or that nothing can.
    Finding &report(std::string_view rule, std::string_view title, std::string evidence, std::string advice)
    {
        return m_findings.emplace_back(Finding{.rule = rule,
                                               .title = title,
                                               .subject = m_layer.name,
                                               .cost = layerTime(),
                                               .evidence = std::move(evidence),
                                               .advice = std::move(advice),
                                               .subjects = {m_subject}});
    }

    /// Tensor Cores multiply dense tiles, which a few channels, groups, or a single position do not fill.
    bool couldUseTensorCores() const
    {
        constexpr int64_t fewestChannels = 32;
        constexpr double fewestPositions = 8;
        const std::optional<int64_t> channels = extentOfFirst(m_layer.inputs, channelAxis);
        const Number channelsOfGroup =
            channels ? quotient(static_cast<double>(*channels), figure(groups).value_or(1)) : Number();
        return channelsOfGroup.value_or(fewestChannels) >= fewestChannels &&
               figure(gemmM).value_or(fewestPositions) >= fewestPositions;
    }

    void checkTensorCores()
    {
        static const Pattern tensorCore(R"((?i)tensor\d|[ihg]mma|884|1688|8816|16816|16832)");
        if (!isAnyOf(m_layer.precision, {"FP16", "BF16", "FP8", "INT8"}) || m_layer.tactic.empty() ||
            tensorCore.foundIn(m_layer.tactic))
            return;
        constexpr std::string_view rule = "conv-no-tensor-core";
        const std::string evidence =
            fmt::format("This {} convolution's tactic shows no sign of Tensor Cores.", m_layer.precision);
        if (couldUseTensorCores())
            report(rule, "Convolutions do without Tensor Cores", evidence,
                   "Align its channels, or build with a higher --builderOptimizationLevel.")
                .saving = scaled(layerTime(), 0.5);
        else
            report(rule, "Convolutions too narrow for Tensor Cores", evidence,
                   "With under 32 input channels in a group, or a single position, that is usually the faster choice.")
                .isActionable = false;
    }

    void checkFloatOutput()
    {
        if (m_layer.precision != "INT8" || !isAnyOf(m_layer.outputPrecision, {"FP16", "BF16", "FP32"}))
            return;
        constexpr std::string_view rule = "int8-conv-float-output";
        const std::string evidence = fmt::format("This convolution reads INT8 but writes {}.", m_layer.outputPrecision);
        if (m_isAtOutput) {
            report(rule, "The last INT8 convolutions write floats", evidence, "That is normal at a network's output.")
                .isActionable = false;
            return;
        }
        // Its time is taken to go with its bytes.
        const double spareFraction = m_layer.outputPrecision == "FP32" ? 0.75 : 0.5;
        const Number spared = quotient(scaled(figure(col::outputBytes), spareFraction), figure(col::totalBytes));
        report(rule, "INT8 convolutions write floats", evidence,
               "Quantise its output too: put a Q/DQ pair right after its activation.")
            .saving = spared ? scaled(layerTime(), *spared) : Number();
    }

    void checkChannelAlignment()
    {
        const int64_t alignment = m_layer.precision == "INT8" ? 16 : 8;
        Names unaligned;
        // Of the padded work, going by the channels that the author can choose.
        double usefulFraction = 1;
        const auto checkSide = [&](std::string_view side, const std::vector<Tensor> &tensors, bool isGiven) {
            const auto channels = extentOfFirst(tensors, channelAxis);
            if (!channels || *channels % alignment == 0)
                return;
            unaligned.push_back(counted(static_cast<size_t>(*channels), fmt::format("{} channel", side)));
            const auto count = static_cast<double>(*channels);
            if (!isGiven && *channels > alignment / 2)
                usefulFraction *= count / (count + static_cast<double>(alignment - *channels % alignment));
        };
        checkSide("input", m_layer.inputs, m_isAtInput);
        checkSide("output", m_layer.outputs, m_isAtOutput);
        if (unaligned.empty())
            return;
        constexpr std::string_view rule = "conv-channel-alignment";
        const std::string evidence =
            fmt::format("It has {}, which is no multiple of {}.", join(unaligned, " and "), alignment);
        if (usefulFraction < 1)
            report(
                rule, "Convolutions have unaligned channels", evidence,
                "They are padded anyway, so choose a multiple: the next lower is faster, and the next higher is free.")
                .saving = scaled(layerTime(), 1 - usefulFraction);
        else
            report(rule, "Unaligned channels that the data or the task sets", evidence,
                   "Leave it. An image's colours or a task's classes set that count.")
                .isActionable = false;
    }

    void checkConversion()
    {
        const auto origin = std::ranges::find(m_layer.fields, "Origin", &Field::name);
        const bool quantizes = m_layer.type == "Scale" ||
                               (m_layer.type == "Reformat" && origin != m_layer.fields.end() && origin->value == "QDQ");
        const bool converts = !m_layer.precision.empty() && !m_layer.outputPrecision.empty() &&
                              m_layer.precision != m_layer.outputPrecision;
        const bool crossesInt8 = (m_layer.precision == "INT8") != (m_layer.outputPrecision == "INT8");
        if (quantizes && crossesInt8)
            reportConversion("unfused-quantize", "Quantisation steps are layers of their own",
                             "Move the Q/DQ pair so that it fuses.");
        else if (converts && m_layer.type == "Slice")
            reportConversion("slice-converts-type", "Slices change the precision",
                             "Keep its neighbours in one precision.");
        else if (converts && isAnyOf(m_layer.type, {"Reformat", "MyelinReformat"}))
            reportConversion("reformat-converts-type", "Reformats change the precision between layers",
                             "Keep its neighbours in one precision.");
    }

    void reportConversion(std::string_view rule, std::string_view title, std::string advice)
    {
        if (m_isAtInput || m_isAtOutput) {
            title = "The network's inputs and outputs are converted";
            advice = "To save it, feed and read the engine in the precision and layout that it computes in: see "
                     "--inputIOFormats and --outputIOFormats.";
        }
        report(rule, title, fmt::format("This {} converts {}.", m_layer.type, m_layer.precisionText()),
               std::move(advice))
            .saving = layerTime();
    }

    const Table &m_costs;
    const Layer &m_layer;
    Ref m_subject;
    bool m_isAtInput;
    bool m_isAtOutput;
    /// A recording of calls has sums over the run where trtexec has an average.
    ColumnId m_timeColumn;
    Findings &m_findings;
};

} // namespace

void addLintFindings(const Analysis &analysis, Findings &findings)
{
    const Network &network = analysis.profile().network;
    const NetworkEnds ends(network);
    for (const LayerId id : network.layers.ids())
        Linter(analysis, ends, id, findings).check();
}

} // namespace layerscope::tensorrt
