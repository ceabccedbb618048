#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/work/bandwidth.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// Some rows of the run's work, costliest first.
struct WorkSet {
    WorkSum sum;
    Refs subjects;
    /// The label of the costliest.
    std::string first;
    Number share;
};

WorkSet workWhere(const Analysis &analysis, const std::function<bool(const WorkRow &)> &test)
{
    WorkSet set;
    for (const WorkRow &row : analysis.work().rows) {
        if (!row.sum.time || !test(row))
            continue;
        if (set.subjects.empty())
            set.first = row.label;
        set.sum.add(row.sum);
        set.subjects.push_back(row.subject);
    }
    set.share = percentOf(set.sum.time, analysis.timeCost());
    return set;
}

/// "12% of the device time".
std::string shareText(const Analysis &analysis, Number share)
{
    return fmt::format("{} of the {}", percentText(share), inSentence(analysis.run()->metrics.front().label));
}

bool isProduct(const WorkRow &row)
{
    return row.work.macs > 0.0;
}

/// Below this a kernel's time is mostly that of starting and draining it.
bool isShort(const WorkSum &sum)
{
    constexpr double shortMicros = 20;
    const Number each = quotient(sum.time, static_cast<double>(sum.calls));
    return each && *each < shortMicros;
}

void findMemoryBound(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 40;
    constexpr double farBelowPercent = 30;
    const auto isBound = [](const WorkRow &row) { return row.sum.bound() == Bound::Memory; };
    const WorkSet set = workWhere(analysis, isBound);
    if (set.share < leastPercent)
        return;
    const WorkSet products = workWhere(analysis, [&](const WorkRow &row) { return isBound(row) && isProduct(row); });
    const WorkSet others = workWhere(analysis, [&](const WorkRow &row) { return isBound(row) && !isProduct(row); });
    const bool isMostlyProducts = products.sum.time > others.sum.time;
    std::string advice =
        "Most of it is elementwise work, norms and copies: fuse them, as a compiler does, or use a narrower type.";
    if (set.sum.peakPercent() < farBelowPercent && isShort(set.sum))
        advice = "The calls are too small even to fill the memory bus: use a larger batch, or fuse them.";
    else if (isMostlyProducts)
        advice = "Most of it is products that do little with each byte: a narrower precision moves fewer, and a larger "
                 "batch reuses the weights.";
    findings.push_back(
        {.rule = "memory-bound",
         .title = "Much of the work is bound by memory",
         .subject = firstAndMore(isMostlyProducts ? products.first : others.first, set.subjects.size()),
         .cost = set.sum.time,
         .evidence = fmt::format(
             "{} goes to work that memory limits, not arithmetic. It reaches {} of the bandwidth of {}.",
             shareText(analysis, set.share), percentText(set.sum.peakPercent()), analysis.work().peaks.source()),
         .advice = std::move(advice),
         .subjects = set.subjects});
}

void findBandwidthBound(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 40;
    const BandwidthUse use = bandwidthUseOf(analysis);
    if (use.percent < leastPercent)
        return;
    Refs subjects;
    for (const LayerId layer : use.layers)
        subjects.emplace_back(analysis.profile().id, layer);
    findings.push_back(
        {.rule = "memory-bound",
         .title = "Many cycles may be bound by DDR bandwidth",
         .subject = firstAndMore(analysis.profile().network.layers[use.layers.front()].shownName(), subjects.size()),
         .cost = use.cycles,
         .evidence = use.verdict(),
         .advice = "Move fewer bytes: quantise to 8 bits, and shrink the tensors of these layers so "
                   "that they stay in on-chip memory.",
         .subjects = subjects});
}

/// What it would save at half of the roofline, which well-shaped products reach.
Number savingAtHalfOfPeak(const WorkSum &sum)
{
    if (!sum.time || !sum.peakPercent())
        return std::nullopt;
    return std::max(0.0, *sum.time - 2 * sum.leastTime);
}

bool losesToAlignment(const WorkRow &row)
{
    constexpr double fastEnoughPercent = 50;
    const bool usesTensorCores = row.work.arithmetic != Arithmetic::Fp32 && row.work.arithmetic != Arithmetic::Other;
    return row.work.unalignedExtent && usesTensorCores && row.work.timing == Work::Timing::OnDevice &&
           row.sum.peakPercent() < fastEnoughPercent;
}

std::string_view adviceOnSlowProduct(const Analysis &analysis, const WorkRow &row)
{
    if (const LayerId id = row.subject.layer()) {
        const Layer &layer = analysis.profile().network.layers[id];
        if (layer.precision == "INT8" && layer.outputPrecision.starts_with("FP"))
            return "It reads INT8 but writes floats, which takes a slower kernel: quantise what follows it too.";
    }
    if (isShort(row.sum))
        return "A product this small cannot fill the device: use a larger batch, or merge products that share an "
               "input.";
    return "Give it more parallel work, with a larger batch or more channels, or try another layout or autotuning.";
}

void findSlowProducts(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 3;
    constexpr double farBelowPercent = 20;
    for (const WorkRow &row : analysis.work().rows) {
        const Number share = percentOf(row.sum.time, analysis.timeCost());
        if (share < leastPercent || !isProduct(row))
            continue;
        Finding finding{.rule = "below-roofline",
                        .title = "Costly products run far below the roofline",
                        .subject = firstAndMore(row.label, 1),
                        .cost = row.sum.time,
                        .saving = savingAtHalfOfPeak(row.sum),
                        .evidence = {},
                        .advice = {},
                        .subjects = {row.subject}};
        if (losesToAlignment(row)) {
            finding.rule = "unaligned-product";
            finding.title = "Costly products have an extent that is no multiple of 8";
            finding.evidence = fmt::format("It takes {}, in {}, with an extent of {}.", shareText(analysis, share),
                                           nameOf(row.work.arithmetic), row.work.unalignedExtent.value_or(0));
            finding.advice =
                "Tensor Cores need multiples of 8 for their fast kernels: pad the features or the vocabulary to one.";
            findings.push_back(std::move(finding));
        } else if (row.sum.peakPercent() && row.sum.peakPercent() < farBelowPercent) {
            finding.evidence =
                fmt::format("It takes {}, and reaches {} of its roofline, going by {}.", shareText(analysis, share),
                            percentText(row.sum.peakPercent()), analysis.work().peaks.source());
            finding.advice = adviceOnSlowProduct(analysis, row);
            if (row.work.hasFewChannels) {
                finding.title = "Convolutions of an image run below the roofline";
                finding.advice = "Its few input channels cannot fill the device's tiles, which is normal.";
                finding.saving.reset();
                finding.isActionable = false;
            }
            findings.push_back(std::move(finding));
        }
    }
}

} // namespace

void findInefficientWork(const Analysis &analysis, Findings &findings)
{
    if (analysis.isInCycles()) {
        findBandwidthBound(analysis, findings);
    } else if (analysis.format().countsWork()) {
        findMemoryBound(analysis, findings);
        findSlowProducts(analysis, findings);
    }
}

void findFp32Products(const Analysis &analysis, std::string_view advice, Findings &findings)
{
    constexpr double leastPercent = 25;
    if (!analysis.format().countsWork())
        return;
    const WorkSet set = workWhere(analysis, [](const WorkRow &row) {
        const bool is32Bits = row.work.arithmetic == Arithmetic::Fp32 || row.work.arithmetic == Arithmetic::Tf32;
        return isProduct(row) && is32Bits && row.work.timing == Work::Timing::OnDevice;
    });
    if (set.share < leastPercent)
        return;
    findings.push_back({.rule = precisionRule,
                        .title = "Products run in 32 bits",
                        .subject = firstAndMore(set.first, set.subjects.size()),
                        .cost = set.sum.time,
                        .saving = scaled(set.sum.time, 0.5),
                        .evidence = fmt::format("Matrix products and convolutions on FP32 tensors take {}. "
                                                "In 16 bits they usually take half as long, or less.",
                                                shareText(analysis, set.share)),
                        .advice = std::string(advice),
                        .subjects = set.subjects});
}

} // namespace layerscope
