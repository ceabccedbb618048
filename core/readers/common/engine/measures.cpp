#include "core/readers/common/engine/measures.h"

#include "core/io/json/json.h"
#include "core/support/containers.h"
#include "core/support/text.h"
#include "core/table/columns.h"

namespace layerscope::tensorrt {
namespace {

constexpr ColumnSpec subtype{"subtype", "Implementation"};
constexpr ColumnSpec biasBytes{"bias_bytes", "Bias", Unit::Bytes, Aggregation::Sum};
constexpr ColumnSpec activationBytes{"activation_bytes", "Activations", Unit::Bytes, Aggregation::Sum};
constexpr ColumnSpec kernelSize{"kernel_size", "Kernel size"};
constexpr ColumnSpec gemmN{"gemm_n", "GEMM N", Unit::Count};
constexpr ColumnSpec gemmK{"gemm_k", "GEMM K", Unit::Count};
constexpr ColumnSpec reformatOrigin{"reformat_origin", "Reformat reason"};
constexpr ColumnSpec operations{"operations", "Pointwise operations", Unit::Count};
constexpr ColumnSpec stream{"stream", "Stream", Unit::Label};

constexpr ptrdiff_t batchAxis = 0;
constexpr ptrdiff_t channelAxis = 1;
constexpr ptrdiff_t firstSpatialAxis = 2;

Json jsonField(const EngineLayer &layer, const std::string &key)
{
    return Json::parse(layer.field(key)).value_or(Json());
}

Number product(Number a, Number b)
{
    if (!b)
        return std::nullopt;
    return scaled(a, *b);
}

Number parameterBytes(const EngineLayer &layer, const std::string &key)
{
    Json parameter = jsonField(layer, key);
    if (!parameter.isObject())
        parameter = jsonField(layer, "Conv" + key);
    const Number count = parameter["Count"].number();
    const auto type = elementType(parameter["Type"].string());
    if (count && type)
        return std::ceil(*count * type->bytes);
    // No elements take no bytes, whatever their type.
    if (count == 0.0)
        return count;
    return std::nullopt;
}

Number inputExtent(const EngineLayer &layer, ptrdiff_t axis)
{
    const auto extent = extentOfFirst(layer.inputs, axis);
    if (!extent)
        return std::nullopt;
    return static_cast<double>(*extent);
}

/// The convolution's own output, before the pooling that ConvActPool adds.
Number unpooledElements(const EngineLayer &layer, const std::vector<int64_t> &kernel)
{
    Number elements = product(inputExtent(layer, batchAxis), parseNumber(layer.field("ConvOutMaps")));
    for (size_t axis = 0; axis < kernel.size(); ++axis) {
        const auto parameter = [&](const std::string &key, double fallback) {
            const std::vector<int64_t> values = jsonField(layer, "Conv" + key).integers();
            return axis < values.size() ? static_cast<double>(values[axis]) : fallback;
        };
        const Number input = inputExtent(layer, firstSpatialAxis + static_cast<ptrdiff_t>(axis));
        if (!input || parameter("Stride", 1) <= 0)
            return std::nullopt;
        const double span = *input + parameter("PrePadding", 0) + parameter("PostPadding", 0) -
                            parameter("Dilation", 1) * (static_cast<double>(kernel[axis]) - 1) - 1;
        elements = scaled(elements, std::floor(span / parameter("Stride", 1)) + 1);
    }
    return elements;
}

Number convolutionMacs(const EngineLayer &layer, const std::string &type, TableBuilder &builder)
{
    const bool pools = type == "ConvActPool";
    const std::string prefix = pools ? "Conv" : "";
    const Tensor kernel{.extents = jsonField(layer, prefix + "Kernel").integers()};
    if (!kernel.extents || kernel.extents->empty())
        return std::nullopt;
    const double groupCount = parseNumber(layer.field(prefix + "Groups")).value_or(1);
    const Number outMaps = parseNumber(layer.field(prefix + "OutMaps"));
    builder.set(kernelSize, kernel.shapeText()).set(groups, groupCount);
    if (type == "Deconvolution")
        return product(product(elementsOfFirst(layer.inputs), quotient(outMaps, groupCount)), elementCount(kernel));
    const Number outputs = pools ? unpooledElements(layer, *kernel.extents) : elementsOfFirst(layer.outputs);
    const Number perOutput = product(quotient(inputExtent(layer, channelAxis), groupCount), elementCount(kernel));
    builder.set(gemmM, quotient(outputs, outMaps)).set(gemmN, outMaps).set(gemmK, perOutput);
    return product(outputs, perOutput);
}

Number macsOf(const EngineLayer &layer, TableBuilder &builder)
{
    const std::string type = layer.type();
    if (isAnyOf(type, {"Convolution", "Deconvolution", "ConvActPool"}))
        return convolutionMacs(layer, type, builder);
    if (type == "MatrixMultiply") {
        const ptrdiff_t summedAxis = layer.field("MatrixOpA") == "TRANSPOSE" ? -2 : -1;
        return product(elementsOfFirst(layer.outputs), inputExtent(layer, summedAxis));
    }
    return std::nullopt;
}

} // namespace

void addMeasures(const EngineLayer &layer, TableBuilder &builder)
{
    Number input;
    Number output;
    if (layer.detailed) {
        input = bytesOf(layer.inputs);
        output = bytesOf(layer.outputs);
    }
    Number weights = parameterBytes(layer, "Weights");
    if (!weights && !layer.constants.empty())
        weights = bytesOf(layer.constants);
    Number activations;
    Number all;
    if (input && output) {
        activations = *input + *output;
        all = *activations + weights.value_or(0);
    }

    builder.set(subtype, Value::unlessEmpty(layer.field("LayerType")));
    builder.set(col::inputBytes, input).set(col::outputBytes, output).set(col::weightBytes, weights);
    builder.set(biasBytes, parameterBytes(layer, "Bias")).set(activationBytes, activations).set(col::totalBytes, all);
    const Number macs = macsOf(layer, builder);
    builder.set(col::macs, macs).set(col::intensity, quotient(macs, all));
    builder.set(reformatOrigin, Value::unlessEmpty(layer.field("Origin")));
    builder.set(operations, parseInteger(layer.field("NbOperations")))
        .set(stream, parseInteger(layer.field("StreamId")));
}

void addRates(Table &layers)
{
    const auto source = shared(layers);
    const auto addRate = [&](const ColumnSpec &rate, const ColumnSpec &dividend, const ColumnSpec &divisor) {
        layers.add(rate, [source, dividend, divisor](size_t row) {
            return quotient(source->number(dividend, row), source->number(divisor, row));
        });
    };
    addRate(col::macRate, col::macs, col::avg);
    addRate(col::byteRate, col::totalBytes, col::avg);
    addRate({"operation_us", "Time per operation", Unit::Micros}, col::avg, operations);
}

} // namespace layerscope::tensorrt
