#include "core/readers/litert/rownames.h"

#include "core/readers/common/devices.h"
#include "core/support/containers.h"

namespace layerscope::litert {
namespace {

using Kind = MainRow::Kind;

MainRow classified(OperatorRow source)
{
    MainRow main{.row = std::move(source)};
    std::string_view name = main.row.name;
    const std::string_view digits = afterLast(name, ":");
    const std::optional<uint64_t> number = parseUnsigned(digits);
    name.remove_suffix(digits.size());
    if (!number || !stripSuffix(name, ":"))
        return main;
    main.number = *number;
    if (name.starts_with("Delegate/")) {
        main.kind = Kind::Inner;
    } else if (stripPrefix(name, "[") && stripSuffix(name, "]")) {
        main.kind = contains(main.row.type, "Delegate") ? Kind::Partition : Kind::Operator;
        for (const std::string_view tensor : split(name, ", "))
            main.tensors.emplace_back(tensor);
    }
    return main;
}

std::string_view deviceOf(Kind kind, std::string_view type)
{
    constexpr std::string_view unknownAccelerator = "accelerator";
    // XNNPACK's types give a layout, such as `(NHWC, F32)`.
    if (kind == Kind::Inner)
        return contains(type, "(N") ? "CPU" : unknownAccelerator;
    if (kind != Kind::Partition || containsAny(type, {"XNNPack", "Flex"}))
        return "CPU";
    return containsAny(type, {"Gpu", "Metal"}) ? "GPU" : unknownAccelerator;
}

std::string_view precisionInType(std::string type)
{
    static const std::map<std::string_view, std::string_view> precisions = {
        {"F32", "FP32"}, {"F16", "FP16"}, {"QS8", "INT8"}, {"QC8", "INT8"}, {"QD8", "INT8"}, {"QU8", "UINT8"}};
    std::ranges::replace_if(type, [](char c) { return !isLetter(c) && !isDigit(c); }, ' ');
    for (const std::string_view word : splitWords(type)) {
        if (const auto precision = lookUp(precisions, word))
            return *precision;
    }
    return {};
}

} // namespace

Layer MainRow::toLayer() const
{
    Layer layer{.name = row.name,
                .type = row.type,
                .device = std::string(deviceOf(kind, row.type)),
                .evidence = Evidence::ReadFromName,
                .inserted = kind == Kind::Runtime,
                .isOpaque = kind == Kind::Partition,
                .isBookkeeping = kind == Kind::Runtime};
    layer.processor = processorNamed(layer.device);
    if (kind == Kind::Inner) {
        layer.type = before(row.type, " (");
        layer.tactic = row.type;
        layer.precision = precisionInType(row.type);
    }
    layer.movesData =
        isAnyOf(layer.type, {"QUANTIZE", "DEQUANTIZE", "CAST", "TRANSPOSE", "RESHAPE", "Copy", "Convert", "Transpose"});
    return layer;
}

bool runsSubgraphs(const Layer &layer)
{
    return isAnyOf(layer.type,
                   {"WHILE", "IF", "CALL", "CALL_ONCE", "STABLEHLO_WHILE", "STABLEHLO_CASE", "STABLEHLO_COMPOSITE"});
}

std::vector<MainRow> mainRowsOf(std::vector<OperatorRow> rows)
{
    std::vector<MainRow> main;
    main.reserve(rows.size());
    for (OperatorRow &row : rows)
        main.push_back(classified(std::move(row)));
    // The tool's own order is shuffled once a loop has run.
    if (std::ranges::all_of(main, [](const MainRow &entry) { return entry.kind == Kind::Operator; }))
        std::ranges::stable_sort(main, {}, &MainRow::number);
    else
        std::ranges::stable_sort(main, {}, [](const MainRow &entry) { return entry.row.runOrder; });
    return main;
}

} // namespace layerscope::litert
