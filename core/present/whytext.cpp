#include "core/present/whytext.h"

#include "core/analysis/work/bandwidth.h"
#include "core/model/shortname.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

/// The time of the counted work that passes the test, as a share of the run's.
template <class Test>
Number shareOfWork(const Analysis &analysis, Test test)
{
    Number time;
    for (const WorkRow &row : analysis.work().rows) {
        if (test(row.sum))
            accumulate(time, row.sum.time);
    }
    return percentOf(time, analysis.timeCost());
}

std::string whyNoVerdict(const Analysis &analysis)
{
    const WorkSums &work = analysis.work();
    const auto isTimedOn = [&](Work::Timing timing) {
        return std::ranges::any_of(work.rows,
                                   [&](const WorkRow &row) { return row.work.timing == timing && row.sum.time; });
    };
    if (!isTimedOn(Work::Timing::OnDevice)) {
        if (isTimedOn(Work::Timing::OnHost))
            return "A CPU's peaks are not recorded: type both in for a verdict (Device…, or --peak-compute and "
                   "--peak-bandwidth).";
        return "No counted work has a time of its own, so it has no rates.";
    }
    if (work.peaks.isKnown())
        return "A peak that this work needs is not known: type it in (Device…, or --peak-compute and "
               "--peak-bandwidth).";
    const std::optional<RecordedGpu> gpu = analysis.format().recordedGpu();
    if (gpu && !gpu->name.empty())
        return fmt::format("The peaks of this “{}” are not known: type them in for a verdict (Device…, or "
                           "--peak-compute and --peak-bandwidth).",
                           gpu->name);
    return "The profile does not name its GPU: choose it for a verdict (Device…, or --gpu).";
}

std::string boundsText(const Analysis &analysis)
{
    const WorkSums &work = analysis.work();
    const double memory = percentOf(work.memoryBound, analysis.timeCost()).value_or(0);
    const double compute = percentOf(work.computeBound, analysis.timeCost()).value_or(0);
    std::string text = fmt::format(
        "{} of the {} is bound by memory and {} by compute, going by {}", formatQuantity(memory, Unit::Percent),
        inSentence(analysis.run()->metrics.front().label), formatQuantity(compute, Unit::Percent), work.peaks.source());
    constexpr double rounding = 0.5;
    if (const double rest = 100 - memory - compute; rest > rounding)
        text += fmt::format("; the other {} cannot be judged", formatQuantity(rest, Unit::Percent));
    return text + ".";
}

/// How near the judged work comes to the peaks, or that it puts them in doubt.
std::string nearnessText(const Analysis &analysis)
{
    constexpr double beyondPercent = 120;
    constexpr double leastShare = 5;
    const Number beyond = shareOfWork(analysis, [&](const WorkSum &sum) { return sum.peakPercent() > beyondPercent; });
    if (beyond >= leastShare)
        return fmt::format("{} runs faster than those peaks allow: caches serve it, or the peaks are too low.",
                           formatQuantity(beyond, Unit::Percent));
    WorkSum judged;
    for (const WorkRow &row : analysis.work().rows) {
        if (row.sum.peakPercent())
            judged.add(row.sum);
    }
    if (!judged.peakPercent())
        return {};
    return fmt::format("The judged work reaches {} of its roofline.",
                       formatQuantity(judged.peakPercent(), Unit::Percent));
}

} // namespace

std::string verdictOnWork(const Analysis &analysis)
{
    if (analysis.work().hasVerdict())
        return joinNonEmpty({boundsText(analysis), nearnessText(analysis)}, " ");
    if (analysis.isInCycles())
        return bandwidthUseOf(analysis).verdict();
    if (analysis.work().rows.empty())
        return {};
    const Number share = shareOfWork(analysis, [](const WorkSum &) { return true; });
    if (!share)
        return whyNoVerdict(analysis);
    return fmt::format("The counted work takes {} of the run. {}", formatQuantity(share, Unit::Percent),
                       whyNoVerdict(analysis));
}

std::string noteOnMethod(const Analysis &analysis, TableId id)
{
    if (id == tables::operatorsByShape && analysis.format().countsWork())
        return joinNonEmpty(
            {"MACs and bytes follow from shapes, as if each tensor moved once.", verdictOnWork(analysis)}, " ");
    if (id == tables::frames || id == tables::criticalPath)
        return "Only frames whose whole way through the graph is in the log count. MediaPipe logs neither a source's "
               "start nor a sink's end, so their own time is not in the latency.";
    if (id == tables::precision)
        return "No profile records why a precision was chosen: each cause is the likeliest for the layer's type and "
               "place.";
    if (id == tables::gaps || id == tables::gapCauses)
        return "A gap is a stretch between two items in which no stream of the device ran anything.";
    return {};
}

Fields describeGap(const Run &run, const Gap &gap)
{
    const Profile &profile = run.profile;
    Fields fields = {{.name = "Idle for", .value = formatQuantity(toMicros(gap.span.length()), Unit::Micros)},
                     {.name = std::string(titleOf(gap.cause)), .value = std::string(explain(gap.cause))}};
    if (gap.wait)
        fields.push_back({.name = "The host had waited in",
                          .value = std::string(profile.strings[profile.timeline.events.name[gap.wait]])});
    // While an item waits in its queue, the host has moved on to unrelated things.
    if (gap.cause != GapCause::LateLaunch && gap.cause != GapCause::Sync)
        return fields;
    const OperatorCallId call = hostCallDuring(run, gap);
    fields.push_back(
        {.name = "Meanwhile the host was in",
         .value = activityCalled(profile, call ? profile.calls.operators[call.index()].name : StringId())});
    if (const std::optional<SourcePosition> code = userCodeDuring(run, gap))
        fields.push_back(
            {.name = "Your code", .value = fmt::format("{} ({}:{})", code->function, code->file, code->line)});
    return fields;
}

bool usesDevice(const Run &run)
{
    const Profile &profile = run.profile;
    return !profile.calls.items.empty() || profile.costModel.lacksCalls() || run.metrics.front().unit == Unit::Cycles ||
           std::ranges::count(profile.network.layers, Processor::Gpu, &Layer::processor) > 0;
}

std::string deviceKeyOf(const Run &run)
{
    const std::optional<RecordedGpu> gpu = run.format->recordedGpu();
    if (usesDevice(run) && gpu)
        return fmt::format("{} {}", gpu->name, gpu->multiprocessors.value_or(0));
    return run.profile.info.format + (usesDevice(run) ? " device" : " host");
}

} // namespace layerscope
