#include "core/readers/mediapipe/findings.h"

#include "core/analysis/findings/rules.h"

#include <fmt/format.h>

namespace layerscope::mediapipe {

void findBottleneck(const Table &operators, const FrameTimes &times, Findings &findings)
{
    constexpr size_t fewestCalculators = 3;
    constexpr double leastPercentOfAll = 30;
    constexpr double leastPercentOfEvenShare = 150;
    constexpr double cappedPercent = 70;
    if (operators.rowCount < fewestCalculators)
        return;
    // It must be well above an even share too, or one of three equal calculators would qualify.
    const double leastPercent =
        std::max(leastPercentOfAll, leastPercentOfEvenShare / static_cast<double>(operators.rowCount));
    const uint32_t row = operators.greatestRow(col::hostTotal);
    const Number micros = operators.number(col::hostTotal, row);
    const Number share = percentOf(micros, operators.total(col::hostTotal, Overlap::None));
    if (share <= leastPercent)
        return;
    const Number average = operators.number(col::hostAvg, row);
    Finding finding{.rule = "bottleneck-calculator",
                    .title = "One calculator caps the frame rate",
                    .subject = operators.text(col::name, row),
                    .cost = micros,
                    .evidence = fmt::format("It takes {} of all calculators' time, {} a call.", percentText(share),
                                            timeText(average)),
                    .advice = "A calculator handles one packet at a time, so this one caps the frame rate: shrink "
                              "its work, move it to a GPU or other accelerator, or run it on fewer frames.",
                    .subjects = operators.subjectsOf(row)};
    const Number cap = quotient(microsInSecond, average);
    const Number percentOfCap = percentOf(times.framesPerSecond(), cap);
    if (percentOfCap && *percentOfCap < cappedPercent) {
        finding.title = "One calculator takes much of the time";
        finding.evidence +=
            fmt::format(" That allows {} frames a second, but the graph delivers {}: the source, or a "
                        "wait for each frame's whole chain, sets the rate.",
                        formatQuantity(cap, Unit::Ratio), formatQuantity(times.framesPerSecond(), Unit::Ratio));
        finding.advice = "To lower the latency, shrink its work, or move it to a GPU or other accelerator.";
    }
    findings.push_back(std::move(finding));
}

void findGrowingLatency(RunId run, const FrameTimes &times, Findings &findings)
{
    constexpr size_t fewestInThird = 3;
    constexpr double leastGrowth = 2;
    const std::span<const WholeFrame> frames = times.whole;
    const size_t third = frames.size() / 3;
    if (third < fewestInThird)
        return;
    const Number early = medianLatencyOf(frames.first(third));
    const Number middle = medianLatencyOf(frames.subspan(third, third));
    const Number late = medianLatencyOf(frames.last(third));
    if (late < scaled(early, leastGrowth) || middle <= early || late <= middle)
        return;
    // Frames that have merely become costlier leave before the next one enters.
    if (frames[frames.size() - 2].span.end <= frames.back().span.start)
        return;
    findings.push_back(
        {.rule = "growing-latency",
         .title = "Frames queue up",
         .subject = "The graph's sources",
         .cost = {},
         .evidence = fmt::format("The median latency grows from {} in the first third of the frames to {} in the last.",
                                 timeText(early), timeText(late)),
         .advice = "Frames enter faster than they leave. For live input, drop frames early with a "
                   "FlowLimiterCalculator. For a file, only the frame rate matters.",
         .subjects = {Ref(run, frames.back().chain.back())}});
}

void findThrottling(RunId run, const std::vector<EventId> &throttles, Findings &findings)
{
    if (throttles.empty())
        return;
    findings.push_back(
        {.rule = "throttling",
         .title = "Frames come faster than they are taken",
         .subject = "The graph's sources",
         .cost = {},
         .evidence = fmt::format("A full queue stopped the sources {}.", counted(throttles.size(), "time")),
         .advice = "Frames come faster than the slowest calculator takes them: speed it up, or drop frames early with "
                   "a FlowLimiterCalculator.",
         .subjects = {Ref(run, throttles.front())}});
}

} // namespace layerscope::mediapipe
