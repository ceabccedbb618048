#include "core/analysis/work/peaks.h"

#include "core/analysis/analysis.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"

namespace layerscope {

namespace {

/// The build turns resources/devices.csv into a string literal.
constexpr std::string_view deviceTable =
#include <devices.inc>
    ;

/// The columns that are read come first, and none of them is quoted.
GpuSheet sheetIn(std::string_view line)
{
    constexpr size_t firstRate = 4;
    constexpr size_t rateCount = static_cast<size_t>(Arithmetic::Other);
    const std::vector<std::string_view> cells = split(line, ",");
    LAYERSCOPE_ASSERT(cells.size() > firstRate + rateCount);
    GpuSheet sheet{.name = std::string(cells[0]),
                   .pattern = std::string(cells[1]),
                   .multiprocessors = parseInteger(cells[2]),
                   .mostGibibytes = parseNumber(cells[3]),
                   .rates = {},
                   .gigabytesPerSecond = parseNumber(cells[firstRate + rateCount])};
    for (size_t i = 0; i < rateCount; ++i)
        sheet.rates[i] = parseNumber(cells[firstRate + i]);
    // Before Ampere, Tensor Cores have no TF32.
    Number &tf32 = sheet.rates[static_cast<size_t>(Arithmetic::Tf32)];
    if (!tf32)
        tf32 = sheet.rates[static_cast<size_t>(Arithmetic::Fp32)];
    return sheet;
}

bool fits(const GpuSheet &sheet, const RecordedGpu &gpu)
{
    constexpr double gibibyte = 1 << 30;
    if (sheet.multiprocessors && gpu.multiprocessors && sheet.multiprocessors != gpu.multiprocessors)
        return false;
    if (sheet.mostGibibytes && gpu.memoryBytes > *sheet.mostGibibytes * gibibyte)
        return false;
    return Pattern("(?i)" + sheet.pattern).foundIn(gpu.name);
}

const GpuSheet *sheetOf(const Analysis &analysis)
{
    if (analysis.isInCycles())
        return nullptr;
    if (const std::string &named = analysis.scope().device.gpu; !named.empty())
        return gpuCalled(named);
    const std::optional<RecordedGpu> recorded = analysis.format().recordedGpu();
    return recorded ? findGpu(*recorded) : nullptr;
}

} // namespace

std::string_view nameOf(Arithmetic arithmetic)
{
    constexpr std::array<std::string_view, arithmeticCount> names = {"FP32", "TF32", "FP16", "BF16", "FP8", "INT8", ""};
    return names[static_cast<size_t>(arithmetic)];
}

bool namesTf32(std::string_view kernel)
{
    return containsAny(kernel, {"tf32", "tensorop"});
}

Arithmetic arithmeticOf(std::string_view precision, std::string_view kernel)
{
    if (precision == nameOf(Arithmetic::Fp32) && namesTf32(kernel))
        return Arithmetic::Tf32;
    for (size_t i = 0; i < arithmeticCount; ++i) {
        if (precision == nameOf(static_cast<Arithmetic>(i)))
            return static_cast<Arithmetic>(i);
    }
    return Arithmetic::Other;
}

double elementsOf(const std::vector<int64_t> &extents, size_t firstAxis)
{
    double product = 1;
    for (size_t axis = firstAxis; axis < extents.size(); ++axis)
        product *= static_cast<double>(extents[axis]);
    return product;
}

std::optional<int64_t> unalignedAmong(std::initializer_list<int64_t> extents)
{
    constexpr int64_t alignment = 8;
    for (const int64_t extent : extents) {
        if (extent > alignment && extent % alignment != 0)
            return extent;
    }
    return std::nullopt;
}

const std::vector<GpuSheet> &knownGpus()
{
    static const std::vector<GpuSheet> sheets = [] {
        std::vector<GpuSheet> found;
        const std::vector<std::string_view> lines = split(trimmed(deviceTable), "\n");
        for (size_t i = 1; i < lines.size(); ++i)
            found.push_back(sheetIn(lines[i]));
        return found;
    }();
    return sheets;
}

const GpuSheet *findGpu(const RecordedGpu &gpu)
{
    // ROCm may record no name. The number of compute units then has to tell.
    if (contains(gpu.name, "MIG") || (gpu.name.empty() && !gpu.multiprocessors))
        return nullptr;
    const auto found = std::ranges::find_if(knownGpus(), [&](const GpuSheet &sheet) { return fits(sheet, gpu); });
    return found == knownGpus().end() ? nullptr : &*found;
}

const GpuSheet *gpuCalled(std::string_view name)
{
    for (const GpuSheet &sheet : knownGpus()) {
        if (lowerCase(sheet.name) == lowerCase(name))
            return &sheet;
    }
    return findGpu({.name = std::string(name)});
}

std::string Peaks::source() const
{
    if (!sheet || (isComputeTyped && isBandwidthTyped))
        return "the peaks that were typed in";
    if (isComputeTyped || isBandwidthTyped)
        return "the " + sheet->name + " with a peak that was typed in";
    return "the " + sheet->name;
}

Peaks peaksOf(const Analysis &analysis)
{
    constexpr double macsPerTeraOperation = 1e6 / 2;
    constexpr double perGiga = 1000;
    const DeviceSettings &typed = analysis.scope().device;
    Peaks peaks;
    peaks.sheet = sheetOf(analysis);
    if (peaks.sheet) {
        std::ranges::transform(peaks.sheet->rates, peaks.macs.begin(),
                               [](Number rate) { return scaled(rate, macsPerTeraOperation); });
        peaks.bytes = scaled(peaks.sheet->gigabytesPerSecond, perGiga);
    }
    const double factor = analysis.isInCycles() ? 1 : perGiga;
    peaks.isComputeTyped = typed.peakCompute.has_value();
    peaks.isBandwidthTyped = typed.peakBandwidth.has_value();
    if (peaks.isComputeTyped)
        peaks.macs.fill(scaled(typed.peakCompute, factor));
    if (peaks.isBandwidthTyped)
        peaks.bytes = scaled(typed.peakBandwidth, factor);
    return peaks;
}

} // namespace layerscope
