#include "core/analysis/precision/precision.h"

#include "core/analysis/precision/networkends.h"
#include "core/analysis/ranking.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

namespace cause {
constexpr PrecisionCause networkEnd{"network-io", "Converts the network's input or output",
                                    "Feed and read the network in its own precision (in trtexec, --inputIOFormats and "
                                    "--outputIOFormats). Otherwise this is normal."};
constexpr PrecisionCause conversion{
    "conversion", "Converts between layers of different precisions",
    "It goes away once the layers on both sides have one precision, so start with those."};
constexpr PrecisionCause notArithmetic{"not-arithmetic", "Works on shapes, indices or masks",
                                       "Nothing: these have no narrower form."};
constexpr PrecisionCause opaque{"opaque", "A subgraph of which only the ends are known",
                                "Inside it may have any precision. The findings say how to look, if it costs much."};
constexpr PrecisionCause narrower{"narrower", "Already narrower than the rest",
                                  "Nothing, unless the conversions around it cost more than it gains."};
constexpr PrecisionCause lastProduct{"network-output", "Writes what the network puts out",
                                     "Nothing: results are normally wide."};
constexpr PrecisionCause wideOutput{
    "wide-output", "Its output is wide, because what follows is not quantised or has no such kernel",
    "Quantise what follows too: put a Q/DQ pair right after its activation, and on both inputs of a residual add."};
constexpr PrecisionCause wideConsumer{"wide-consumer", "Its output is wide, because what follows runs wider",
                                      "Look at why the next layer does."};
constexpr PrecisionCause sensitive{"sensitive", "Kept wide for accuracy, as norms, softmax and reductions are",
                                   "Leave it. If it is in FP32, try 16 bits and check the accuracy."};
constexpr PrecisionCause carried{"carried", "Inserted by the runtime, to hand on what a wider layer writes or reads",
                                 "Nothing here: it follows the layers beside it."};
constexpr PrecisionCause unquantisedProduct{
    "not-quantised", "Its input has no Q/DQ pair or scale, or a float kernel was faster",
    "Quantise its input and weights. If they are, give it channels in multiples of 16."};
constexpr PrecisionCause unquantisedOther{
    "no-quantised-kernel", "Its neighbours are not quantised, or its type has no 8-bit kernel",
    "Put Q/DQ pairs around it, or replace it with an operator that fuses into the layer before, such as ReLU."};
constexpr PrecisionCause no16Bits{
    "16-bits-not-enabled", "Not quantised, and in FP32 because no layer uses 16 bits",
    "Enable FP16 beside the quantisation (trtexec --fp16), so that what is left over takes half the bytes."};
constexpr PrecisionCause chosen{"chosen-wide", "The model fixes its type, or the wider kernel was faster",
                                "Look for a Cast or a precision constraint before it."};
} // namespace cause

/// Of the precisions that arithmetic is done in.
std::optional<int> bitsOf(std::string_view precision)
{
    static const std::map<std::string_view, int> bits = {{"FP4", 4},   {"INT4", 4},   {"INT8", 8},
                                                         {"FP8", 8},   {"INT16", 16}, {"FP16", 16},
                                                         {"BF16", 16}, {"FP32", 32},  {"FP64", 64}};
    return lookUp(bits, precision);
}

/// Signed or not, 8-bit integers run on the same units.
std::string_view unsignedAsSigned(std::string_view precision)
{
    return precision == "UINT8" ? "INT8" : precision;
}

std::string_view computedIn(const Layer &layer)
{
    return layer.isQuantisedOperator ? "INT8" : unsignedAsSigned(layer.precision);
}

std::string_view writtenIn(const Layer &layer)
{
    return layer.outputPrecision.empty() ? computedIn(layer) : unsignedAsSigned(layer.outputPrecision);
}

bool onlyConverts(const Layer &layer)
{
    if (isAnyOf(layer.type, {"Cast", "QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear"}))
        return true;
    return (layer.movesData || layer.type == "Scale") && computedIn(layer) != writtenIn(layer);
}

bool isSensitive(const Layer &layer)
{
    return containsAny(lowerCase(layer.type), {"softmax", "norm", "reduce", "topk"});
}

std::string mainPrecisionOf(const Network &network, const Column *time, Number wholeTime)
{
    constexpr double leastPercent = 20;
    const bool isTimed = wholeTime > 0.0;
    std::map<std::string_view, double> weights;
    double whole = 0;
    for (const LayerId id : network.layers.ids()) {
        const Layer &layer = network.layers[id];
        // What a conversion reads says nothing about where the arithmetic is done.
        if (!bitsOf(computedIn(layer)) || onlyConverts(layer))
            continue;
        const double weight = isTimed ? time->number(id.index()).value_or(0) : 1;
        weights[computedIn(layer)] += weight;
        whole += weight;
    }
    if (weights.empty())
        return {};
    const auto rankOf = [&](const auto &entry) {
        const bool isSizeable = percentOf(entry.second, whole) >= leastPercent;
        return std::tuple(isSizeable, isSizeable ? -bitsOf(entry.first).value_or(0) : 0, entry.second);
    };
    return std::string(std::ranges::max_element(weights, {}, rankOf)->first);
}

class CauseFinder
{
public:
    CauseFinder(const Network &network, std::string_view main)
        : m_network(network), m_ends(network), m_main(main), m_isQuantised(bitsOf(main) <= 8),
          m_uses16Bits(std::ranges::any_of(network.layers, [](const Layer &layer) {
              return bitsOf(computedIn(layer)) == 16 || bitsOf(writtenIn(layer)) == 16;
          }))
    {}

    const PrecisionCause &of(LayerId id) const
    {
        const Layer &layer = m_network.layers[id];
        if (layer.isOpaque || isAnyOf(lowerCase(layer.type), {"while", "if", "loop", "tensoriterator"}))
            return cause::opaque;
        if (onlyConverts(layer))
            return m_ends.isAtInput(id) || m_ends.isAtOutput(id) ? cause::networkEnd : cause::conversion;
        if (computedIn(layer) == m_main)
            return ofOutput(id);
        if (!bitsOf(computedIn(layer)))
            return cause::notArithmetic;
        if (bitsOf(computedIn(layer)) < bitsOf(m_main))
            return cause::narrower;
        if (isSensitive(layer))
            return cause::sensitive;
        if (layer.inserted)
            return cause::carried;
        if (!m_isQuantised)
            return cause::chosen;
        if (isProduct(layer))
            return cause::unquantisedProduct;
        const bool couldUse16Bits = layer.processor == Processor::Gpu && !m_uses16Bits;
        return couldUse16Bits ? cause::no16Bits : cause::unquantisedOther;
    }

private:
    const PrecisionCause &ofOutput(LayerId id) const
    {
        const std::optional<int> bits = bitsOf(writtenIn(m_network.layers[id]));
        if (!bits)
            return cause::notArithmetic;
        if (bits < bitsOf(m_main))
            return cause::narrower;
        if (m_ends.isAtOutput(id))
            return cause::lastProduct;
        return m_isQuantised ? cause::wideOutput : cause::wideConsumer;
    }

    const Network &m_network;
    NetworkEnds m_ends;
    std::string_view m_main;
    bool m_isQuantised;
    bool m_uses16Bits;
};

} // namespace

bool hasPrecisions(const Analysis &analysis)
{
    return !std::ranges::all_of(analysis.profile().network.layers, &std::string::empty, &Layer::precision);
}

PrecisionUse precisionUseOf(const Analysis &analysis)
{
    const Network &network = analysis.profile().network;
    const Column *time = layerTimeColumn(analysis);
    const Number whole = time ? analysis.layerCosts().total(time->spec) : Number();
    PrecisionUse use{.main = mainPrecisionOf(network, time, whole), .whole = whole};
    if (use.main.empty())
        return use;
    const CauseFinder causes(network, use.main);
    const Table &inScope = analysis.table(tables::layers);
    for (size_t row = 0; row < inScope.rowCount; ++row) {
        const LayerId id = inScope.subjectsOf(row).front().layer();
        const Layer &layer = network.layers[id];
        if (!layer.precision.empty() && (computedIn(layer) != use.main || writtenIn(layer) != use.main))
            use.outliers.push_back(
                {.layer = id, .cost = time ? time->number(id.index()) : Number(), .cause = &causes.of(id)});
    }
    std::ranges::stable_sort(use.outliers, std::greater(), &PrecisionOutlier::cost);
    return use;
}

Table precisionTable(const Analysis &analysis)
{
    using enum Aggregation;
    using enum Shown;
    ColumnSpec cost("time_us", "Time", Unit::Micros, Sum, Main);
    if (analysis.isInCycles())
        cost = analysis.countsCycles() ? col::maxCoreCycles : col::cycles.labelled("Cycles, estimated");
    const Profile &profile = analysis.profile();
    const PrecisionUse use = precisionUseOf(analysis);
    TableBuilder builder;
    for (const PrecisionOutlier &outlier : use.outliers) {
        const Layer &layer = profile.network.layers[outlier.layer];
        builder.addRow({Ref(profile.id, outlier.layer)});
        builder.set(col::name, layer.name).set(col::type, Value::unlessEmpty(layer.type));
        builder.set(col::precision, layer.precision)
            .set(col::outputPrecision.main(), Value::unlessEmpty(layer.outputPrecision));
        builder.set({"main_precision", "The run's main precision"}, use.main);
        builder.set(cost, outlier.cost)
            .set(col::percent.labelled("% of all layers"), percentOf(outlier.cost, use.whole));
        builder.set(col::cause.onRequest(), outlier.cause->id);
        builder.set({"likely_cause", "Likely cause", Unit::Text, None, Main}, outlier.cause->text);
        builder.set({"remedy", "Remedy", Unit::Text, None, Main}, outlier.cause->remedy);
    }
    return builder.finish();
}

} // namespace layerscope
