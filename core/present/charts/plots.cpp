#include "core/present/charts/plots.h"

#include "core/analysis/memory.h"
#include "core/present/showntables.h"
#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <span>

namespace layerscope {

namespace {

using Style = PlotData::Series::Style;

/// Lets a point select the innermost operator that was running.
void linkToOperators(const Profile &profile, std::vector<PlotData::Point> &points)
{
    const Events &events = profile.timeline.events;
    std::vector<const OperatorCall *> innermost(points.size());
    for (const OperatorCall &call : profile.calls.operators) {
        if (!call.node)
            continue;
        const auto from = std::ranges::lower_bound(points, toMicros(events.start[call.event]), {}, &PlotData::Point::x);
        const double end = toMicros(events.end(call.event));
        for (auto i = static_cast<size_t>(from - points.begin()); i < points.size() && points[i].x < end; ++i) {
            if (!innermost[i] || events.duration[call.event] < events.duration[innermost[i]->event])
                innermost[i] = &call;
        }
    }
    for (size_t i = 0; i < points.size(); ++i) {
        if (!innermost[i])
            continue;
        points[i].label = profile.strings[events.name[innermost[i]->event]];
        points[i].subjects = {Ref(profile.id, innermost[i]->event), Ref(profile.id, innermost[i]->node)};
    }
}

/// Keeps the lowest and the highest sample of each bucket, in order of time.
std::vector<PlotData::Point> thinnedOut(std::span<const Counter::Sample> samples)
{
    constexpr size_t buckets = 500;
    const size_t width = samples.size() / buckets + 1;
    std::vector<PlotData::Point> kept;
    const auto keep = [&](const Counter::Sample &sample) {
        kept.push_back({.x = toMicros(sample.time), .y = sample.value});
    };
    for (size_t first = 0; first < samples.size(); first += width) {
        const auto bucket = samples.subspan(first, std::min(width, samples.size() - first));
        const auto [low, high] = std::ranges::minmax_element(bucket, {}, &Counter::Sample::value);
        keep(*std::min(low, high));
        if (low != high)
            keep(*std::max(low, high));
    }
    return kept;
}

/// A level holds until the next change.
std::vector<PlotData::Point> asStairs(const std::vector<PlotData::Point> &changes)
{
    std::vector<PlotData::Point> stairs;
    for (const PlotData::Point &point : changes) {
        if (!stairs.empty())
            stairs.push_back({.x = point.x, .y = stairs.back().y});
        stairs.push_back(point);
    }
    return stairs;
}

void callOutPeak(PlotData &plot, const Counter &counter, const PlotData::Point &peak)
{
    const std::string size = formatQuantity(peak.y, Unit::Bytes);
    plot.callOut = PlotData::Point{.x = peak.x, .y = peak.y, .label = "Peak " + size};
    plot.subtitle = fmt::format("{} peaks at {}", counter.name, size);
    if (!peak.label.empty())
        plot.subtitle += ", in " + peak.label;
}

} // namespace

void PlotData::addDot(const std::string &seriesName, Point point)
{
    auto found = std::ranges::find(series, seriesName, &Series::name);
    if (found == series.end())
        found = series.insert(found, {.name = seriesName, .style = Style::Dots});
    found->points.push_back(std::move(point));
}

PlotData scatterPlot(const Analysis &analysis, std::string_view x, std::string_view y, ColourBy colourBy)
{
    const TableId id = analysis.mainTable();
    const Table &table = analysis.table(id);
    const Column *across = table.findByKey(x);
    const Column *up = table.findByKey(y);
    if (!across || !up)
        throw NothingToDraw(fmt::format("This run has no column “{}”.", across ? y : x));
    PlotData plot{.title = fmt::format("{} against {}", up->spec.label, inSentence(across->spec.label)),
                  .subtitle = {},
                  .x = {.label = std::string(across->spec.label), .unit = across->spec.unit},
                  .y = {.label = std::string(up->spec.label), .unit = up->spec.unit},
                  .colourBy = colourBy};
    size_t count = 0;
    for (size_t row = 0; row < table.rowCount; ++row) {
        const Number right = across->number(row);
        const Number height = up->number(row);
        if (!right || !height)
            continue;
        plot.addDot(
            table.text(colourColumn(colourBy), row),
            {.x = *right, .y = *height, .label = labelOfRow(analysis, table, row), .subjects = table.subjectsOf(row)});
        ++count;
    }
    if (count == 0)
        throw NothingToDraw(fmt::format("No {} has both figures.", analysis.kindOf(id).noun));
    plot.subtitle = fmt::format("{} of {} have both figures", withThousands(static_cast<int64_t>(count)),
                                counted(table.rowCount, analysis.kindOf(id).noun));
    return plot;
}

PlotData memoryPlot(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    PlotData plot{.title = "Memory",
                  .subtitle = {},
                  .x = {.label = "Time", .unit = Unit::Micros},
                  .y = {.label = "Memory", .unit = Unit::Bytes}};
    for (const Counter &counter : profile.timeline.counters) {
        if (counter.unit != Unit::Bytes)
            continue;
        const std::vector<Counter::Sample> samples = samplesInScope(analysis, counter);
        if (std::ranges::all_of(samples, [](const Counter::Sample &sample) { return sample.value == 0; }))
            continue;
        std::vector<PlotData::Point> kept = thinnedOut(samples);
        linkToOperators(profile, kept);
        const PlotData::Point peak = std::ranges::max(kept, {}, &PlotData::Point::y);
        if (!counter.isReserve && (!plot.callOut || peak.y > plot.callOut->y))
            callOutPeak(plot, counter, peak);
        plot.series.push_back({.name = counter.name, .style = Style::Line, .points = asStairs(kept)});
    }
    if (plot.series.empty())
        throw NothingToDraw(
            "There are no memory events in scope. PyTorch and Paddle record them with profile_memory=True.");
    return plot;
}

PlotData asLines(const BarData &bars)
{
    PlotData plot{.title = bars.title,
                  .subtitle = bars.subtitle,
                  .x = {.label = bars.categoryLabel, .unit = Unit::Count},
                  .y = {.label = bars.valueLabel, .unit = bars.unit}};
    for (const BarData::Series &source : bars.series) {
        PlotData::Series &series =
            plot.series.emplace_back(PlotData::Series{.name = source.name, .style = Style::Line});
        for (size_t i = 0; i < source.values.size(); ++i) {
            if (source.values[i])
                series.points.push_back({.x = static_cast<double>(i),
                                         .y = *source.values[i],
                                         .label = bars.categories[i].label,
                                         .subjects = bars.categories[i].subjects});
        }
    }
    return plot;
}

} // namespace layerscope
