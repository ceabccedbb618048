#include "core/present/charts/roofline.h"

#include "core/analysis/findings/rules.h"
#include "core/analysis/labels.h"
#include "core/present/whytext.h"
#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

class RooflineBuilder
{
public:
    explicit RooflineBuilder(const Analysis &analysis) : m_analysis(analysis), m_work(analysis.work())
    {
        for (const WorkRow &row : m_work.rows) {
            if (row.sum.intensity() > 0.0 && row.sum.macRate() > 0.0)
                m_rows.push_back(&row);
        }
        dropStrays();
    }

    bool isEmpty() const { return m_rows.empty(); }

    PlotData build(ColourBy colourBy) const
    {
        constexpr size_t mostNamed = 4;
        const bool isInCycles = m_analysis.isInCycles();
        PlotData plot{
            .title = "Roofline",
            .subtitle = subtitle(),
            .x = {.label = isInCycles ? "MACs per byte of DDR traffic" : "MACs per byte of inputs, outputs and weights",
                  .unit = Unit::Ratio,
                  .isLogarithmic = true},
            .y = {.label = isInCycles ? "MACs per cycle" : "GMAC/s", .unit = Unit::Ratio, .isLogarithmic = true},
            .colourBy = colourBy};
        for (size_t i = 0; i < m_rows.size(); ++i) {
            const WorkRow &row = *m_rows[i];
            plot.addDot(colourBy == ColourBy::Precision ? std::string(nameOf(row.work.arithmetic)) : row.type,
                        {.x = row.sum.intensity().value_or(0),
                         .y = onAxis(row.sum.macRate().value_or(0)),
                         .label = row.subject.layer() ? m_analysis.run()->labels().of(row.subject) : row.label,
                         .subjects = {row.subject},
                         .weight = quotient(row.sum.time, m_rows.front()->sum.time),
                         .isNamed = i < mostNamed,
                         .notes = notesOn(row.sum)});
        }
        // Only layers' types have colours of their own, and here the dots are operators.
        if (colourBy == ColourBy::Type && m_analysis.profile().costModel.layersAreModules())
            plot.colourBy = ColourBy::Operator;
        addCeilings(plot);
        return plot;
    }

private:
    /// A dot of no weight that lies far from all others would squeeze those into a corner.
    void dropStrays()
    {
        constexpr double trifleOfGreatest = 0.005;
        constexpr double farFactor = 10;
        if (m_rows.empty())
            return;
        const Number trifle = scaled(m_rows.front()->sum.time, trifleOfGreatest);
        Number leastRate = m_rows.front()->sum.macRate();
        for (const WorkRow *row : m_rows) {
            if (row->sum.time >= trifle)
                leastRate = std::min(leastRate, row->sum.macRate());
        }
        m_strayCount = std::erase_if(
            m_rows, [&](const WorkRow *row) { return scaled(row->sum.macRate(), farFactor) < leastRate; });
    }

    /// From MACs a microsecond or a cycle.
    double onAxis(double rate) const { return m_analysis.isInCycles() ? rate : rate / 1000; }

    std::string shareText(Number time) const
    {
        return formatQuantity(percentOf(time, m_analysis.timeCost()), Unit::Percent);
    }

    Names notesOn(const WorkSum &sum) const
    {
        Names notes = {
            fmt::format("{}, {} of the run", formatQuantity(sum.time, m_analysis.timeUnit()), shareText(sum.time))};
        if (const std::optional<Bound> bound = sum.bound())
            notes.push_back(fmt::format("Bound by {}, at {} of the peak", nameOf(*bound),
                                        formatQuantity(sum.peakPercent(), Unit::Percent)));
        return notes;
    }

    bool isDeviceMostlyIdle() const
    {
        return std::ranges::any_of(m_analysis.findings(), [](const Finding &finding) {
            return finding.isActionable && (finding.rule == deviceIdleRule || finding.rule == launchBoundRule);
        });
    }

    std::string subtitle() const
    {
        Number time;
        for (const WorkRow *row : m_rows)
            accumulate(time, row->sum.time);
        return joinNonEmpty(
            {isDeviceMostlyIdle() ? "The device is mostly idle, which matters more than this." : "",
             verdictOnWork(m_analysis),
             fmt::format("Area is cost; {} with MACs, {} of the run.", counted(m_rows.size(), "point"),
                         shareText(time)),
             m_strayCount > 0 ? fmt::format("Left out: {} far below.", counted(m_strayCount, "tiny one")) : ""},
            " ");
    }

    /// The peak of each kind of arithmetic that has a dot, with the kinds' names.
    std::map<Number, Names, std::greater<>> computePeaks() const
    {
        const Peaks &peaks = m_work.peaks;
        std::map<Number, Names, std::greater<>> found;
        for (const WorkRow *row : m_rows) {
            const bool hasPeak = row->work.timing == Work::Timing::OnDevice || peaks.isComputeTyped;
            if (const Number peak = peaks.macsIn(row->work.arithmetic); peak && hasPeak)
                appendUnique(found[peak], std::string(nameOf(row->work.arithmetic)));
        }
        if (found.empty() && peaks.isBandwidthTyped)
            found[std::nullopt] = {};
        return found;
    }

    /// "FP16 ceiling, 32,500 GMAC/s". The verdict names the device, for which a legend has no room.
    std::string nameOfCeiling(Number compute, const Names &kinds) const
    {
        const Peaks &peaks = m_work.peaks;
        const bool isInCycles = m_analysis.isInCycles();
        std::string_view unit = isInCycles ? "MACs a cycle" : "GMAC/s";
        if (!compute)
            unit = isInCycles ? "bytes a cycle" : "GB/s";
        const double rate = onAxis(compute.value_or(peaks.bytes.value_or(0)));
        const bool isOfSheet = peaks.sheet && compute && !peaks.isComputeTyped;
        return fmt::format("{} ceiling, {} {}", isOfSheet ? join(kinds, ", ") : "Typed",
                           formatQuantity(rate, Unit::Ratio), unit);
    }

    void addCeilings(PlotData &plot) const
    {
        constexpr double overhang = 2; // The line reaches beyond the outermost dots by this factor.
        constexpr double unlimited = 1e30;
        const Peaks &peaks = m_work.peaks;
        const auto [left, right] =
            std::ranges::minmax(m_rows, {}, [](const WorkRow *row) { return row->sum.intensity(); });
        const double first = left->sum.intensity().value_or(1);
        const double last = right->sum.intensity().value_or(1);
        for (const auto &[compute, kinds] : computePeaks()) {
            PlotData::Series ceiling{.name = nameOfCeiling(compute, kinds), .style = PlotData::Series::Style::Guide};
            const double ridge = quotient(compute, peaks.bytes).value_or(first);
            for (const double x : {std::min(first, ridge) / overhang, ridge, std::max(last, ridge) * overhang}) {
                const double rate = std::min(compute.value_or(unlimited), scaled(peaks.bytes, x).value_or(unlimited));
                ceiling.points.push_back({.x = x, .y = onAxis(rate)});
            }
            plot.series.push_back(std::move(ceiling));
        }
    }

    const Analysis &m_analysis;
    const WorkSums &m_work;
    /// Those that have a dot, costliest first.
    std::vector<const WorkRow *> m_rows;
    size_t m_strayCount = 0;
};

} // namespace

bool hasRoofline(const Analysis &analysis)
{
    if (!analysis.format().countsWork())
        return false;
    return analysis.depth() == Depth::Quick || !RooflineBuilder(analysis).isEmpty();
}

PlotData rooflinePlot(const Analysis &analysis, ColourBy colourBy)
{
    const RooflineBuilder builder(analysis);
    if (builder.isEmpty())
        throw NothingToDraw(joinNonEmpty({"Nothing in scope has MACs, bytes and a time of its own.",
                                          analysis.format().howToFill(tables::operatorsByShape)},
                                         " "));
    return builder.build(colourBy);
}

} // namespace layerscope
