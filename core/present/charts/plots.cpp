#include "core/present/charts/plots.h"

#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>

#include <limits>
#include <set>

namespace layerscope {

namespace {

using Style = PlotData::Series::Style;

/// Adds a dot for each row that has both values, and gives their number.
size_t addDots(PlotData &plot, const Table &table, const std::function<std::pair<Number, Number>(size_t)> &valuesOf)
{
    size_t count = 0;
    for (size_t row = 0; row < table.rowCount; ++row) {
        const auto [x, y] = valuesOf(row);
        if (!x || !y || (plot.x.isLogarithmic && *x <= 0) || (plot.y.isLogarithmic && *y <= 0))
            continue;
        const std::string name = table.text(colourColumn(plot.colourBy), row);
        auto series = std::ranges::find(plot.series, name, &PlotData::Series::name);
        if (series == plot.series.end())
            series = plot.series.insert(series, {name, Style::Dots});
        series->points.push_back({*x, *y, shownNameOf(table, row), table.subjectsOf(row)});
        ++count;
    }
    return count;
}

/// A layer's MACs per byte, and its rate in GMAC/s or in MACs a cycle.
std::pair<Number, Number> rooflinePointOf(const Table &layers, size_t row, bool inCycles)
{
    Number bytes;
    for (const ColumnId id : {col::readBytes, col::writeBytes, col::inputBytes, col::outputBytes, col::weightBytes})
        accumulate(bytes, layers.number(id, row));
    const Number macs = layers.number(col::macs, row);
    const Number cyclesOrNanos =
        inCycles ? layers.number(col::maxCoreCycles, row) : scaled(layers.number(col::avg, row), 1000);
    return {quotient(macs, bytes), quotient(macs, cyclesOrNanos)};
}

void addCeiling(PlotData &plot, const Peaks &peaks)
{
    double least = std::numeric_limits<double>::max();
    double greatest = 0;
    for (const PlotData::Series &series : plot.series) {
        for (const PlotData::Point &point : series.points) {
            least = std::min(least, point.x / 1.5);
            greatest = std::max(greatest, point.x * 1.5);
        }
    }
    PlotData::Series ceiling{"Ceiling, as typed in", Style::Guide};
    const double ridge = std::clamp(quotient(peaks.compute, peaks.bandwidth).value_or(least), least, greatest);
    for (const double x : {least, ridge, greatest})
        ceiling.points.push_back(
            {x, std::min(peaks.compute.value_or(1e30), scaled(peaks.bandwidth, x).value_or(1e30)), "Ceiling"});
    plot.series.push_back(std::move(ceiling));
}

/// Lets a point select the innermost operator that was running.
void linkToOperators(const Profile &profile, std::vector<PlotData::Point> &points)
{
    std::vector<const OperatorCall *> innermost(points.size());
    for (const OperatorCall &call : profile.calls.operators) {
        const auto from = std::ranges::lower_bound(points, toMicros(profile.timeline.events.start[call.event]), {},
                                                   &PlotData::Point::x);
        for (auto i = static_cast<size_t>(from - points.begin());
             call.node && i < points.size() && points[i].x < toMicros(profile.timeline.events.end(call.event)); ++i) {
            if (!innermost[i] ||
                profile.timeline.events.duration[call.event] < profile.timeline.events.duration[innermost[i]->event])
                innermost[i] = &call;
        }
    }
    for (size_t i = 0; i < points.size(); ++i) {
        if (!innermost[i])
            continue;
        points[i].label = profile.strings[profile.timeline.events.name[innermost[i]->event]];
        points[i].subjects = {Ref(profile.id, innermost[i]->event), Ref(profile.id, innermost[i]->node)};
    }
}

} // namespace

bool isRooflineInCycles(const Analysis &analysis)
{
    return !analysis.table(tables::layers).hasNumbers(col::avg);
}

bool hasRoofline(const Analysis &analysis)
{
    const Table &layers = analysis.table(tables::layers);
    const bool inCycles = isRooflineInCycles(analysis);
    return std::ranges::any_of(layers.allRows(), [&](uint32_t row) {
        const auto [intensity, rate] = rooflinePointOf(layers, row, inCycles);
        return intensity > 0.0 && rate > 0.0;
    });
}

PlotData rooflinePlot(const Analysis &analysis, const Peaks &peaks, ColourBy colourBy)
{
    const Table &layers = analysis.table(tables::layers);
    const bool inCycles = isRooflineInCycles(analysis);
    const bool hasTraffic = layers.hasNumbers(col::readBytes);
    PlotData plot{"Roofline",
                  {},
                  {hasTraffic ? "MACs per byte of DDR traffic" : "MACs per byte of inputs, outputs and weights",
                   Unit::Ratio, true},
                  {inCycles ? "MACs per cycle" : "GMAC/s", Unit::Ratio, true},
                  colourBy};
    const size_t count = addDots(plot, layers, [&](size_t row) { return rooflinePointOf(layers, row, inCycles); });
    if (count == 0)
        throw NothingToDraw(
            "No layer has MACs, bytes and a cost. TensorRT's detailed layer file and an NPU's counters give those.");
    plot.subtitle = fmt::format("{} of {} have MACs and bytes. Left is bound by memory, low is inefficient", count,
                                counted(layers.rowCount, "layer"));
    if (peaks.compute || peaks.bandwidth)
        addCeiling(plot, peaks);
    return plot;
}

PlotData scatterPlot(const Analysis &analysis, std::string_view x, std::string_view y, ColourBy colourBy)
{
    const TableId id = analysis.mainTable();
    const Table &table = analysis.table(id);
    const Column *across = table.findByKey(x);
    const Column *up = table.findByKey(y);
    if (!across || !up)
        throw NothingToDraw(fmt::format("This run has no column “{}”.", across ? y : x));
    PlotData plot{fmt::format("{} against {}", up->spec.label, inSentence(across->spec.label)),
                  {},
                  {std::string(across->spec.label), across->spec.unit},
                  {std::string(up->spec.label), up->spec.unit},
                  colourBy};
    const size_t count =
        addDots(plot, table, [&](size_t row) { return std::pair(across->number(row), up->number(row)); });
    if (count == 0)
        throw NothingToDraw(fmt::format("No {} has both figures.", analysis.kindOf(id).noun));
    plot.subtitle = fmt::format("{} of {} have both figures", count, counted(table.rowCount, analysis.kindOf(id).noun));
    return plot;
}

PlotData memoryPlot(const Analysis &analysis)
{
    constexpr size_t buckets = 500;
    const Profile &profile = analysis.profile();
    PlotData plot{"Memory", {}, {"Time", Unit::Micros}, {"Memory", Unit::Bytes}};
    for (const Counter &counter : profile.timeline.counters) {
        std::vector<Counter::Sample> samples;
        if (counter.unit == Unit::Bytes)
            std::ranges::copy_if(counter.samples, std::back_inserter(samples),
                                 [&](const Counter::Sample &sample) { return analysis.counts(sample.time); });
        if (std::ranges::all_of(samples, [](const Counter::Sample &sample) { return sample.value == 0; }))
            continue;
        std::vector<PlotData::Point> kept;
        const size_t width = samples.size() / buckets + 1;
        for (size_t first = 0; first < samples.size(); first += width) {
            const auto [low, high] = std::ranges::minmax_element(
                samples.data() + first, samples.data() + std::min(first + width, samples.size()), {},
                &Counter::Sample::value);
            for (const Counter::Sample *sample : std::set{low, high})
                kept.push_back({toMicros(sample->time), sample->value});
        }
        linkToOperators(profile, kept);
        const PlotData::Point peak = std::ranges::max(kept, {}, &PlotData::Point::y);
        if (!counter.isReserve && (!plot.callOut || peak.y > plot.callOut->y)) {
            plot.callOut = {peak.x, peak.y, "Peak " + formatQuantity(peak.y, Unit::Bytes)};
            plot.subtitle = fmt::format("{} peaks at {}{}", counter.name, formatQuantity(peak.y, Unit::Bytes),
                                        peak.label.empty() ? "" : ", in " + peak.label);
        }
        PlotData::Series &series = plot.series.emplace_back(PlotData::Series{counter.name, Style::Line});
        for (const PlotData::Point &point : kept) { // A level holds until the next change.
            if (!series.points.empty())
                series.points.push_back({point.x, series.points.back().y});
            series.points.push_back(point);
        }
    }
    if (plot.series.empty())
        throw NothingToDraw(
            "There are no memory events in scope. PyTorch and Paddle record them with profile_memory=True.");
    return plot;
}

PlotData asLines(const BarData &bars)
{
    PlotData plot{bars.title, bars.subtitle, {bars.categoryLabel, Unit::Count}, {bars.valueLabel, bars.unit}};
    for (const BarData::Series &source : bars.series) {
        PlotData::Series &series = plot.series.emplace_back(PlotData::Series{source.name, Style::Line});
        for (size_t i = 0; i < source.values.size(); ++i) {
            if (source.values[i])
                series.points.push_back(
                    {static_cast<double>(i), *source.values[i], bars.categories[i].label, bars.categories[i].subjects});
        }
    }
    return plot;
}

} // namespace layerscope
