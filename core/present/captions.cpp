#include "core/present/captions.h"

#include <fmt/format.h>

#include <array>

namespace layerscope {

namespace {

std::string sharesAreOf(Number whole, Unit unit, std::string_view label)
{
    return fmt::format("Shares are of {} {}", formatQuantity(whole, unit), inSentence(label));
}

/// What a part leaves of the whole; nothing if that is only rounding.
std::optional<std::string> remainderOf(Number percent)
{
    constexpr double nearlyAll = 99.5;
    if (!percent || *percent >= nearlyAll)
        return std::nullopt;
    return formatQuantity(100 - *percent, Unit::Percent);
}

} // namespace

std::string titleOf(const Analysis &analysis)
{
    std::string title = analysis.profile().info.name;
    if (const auto steps = analysis.scope().steps) {
        if (steps->last == SIZE_MAX)
            title += fmt::format(", steps from {}", steps->first);
        else
            title += fmt::format(", steps {}–{}", steps->first, steps->last);
    }
    if (const auto range = analysis.scope().range)
        title += fmt::format(", {} from {}", formatQuantity(toMicros(range->length()), Unit::Micros),
                             formatQuantity(toMicros(range->start), Unit::Micros));
    return title;
}

std::string whyEmpty(const Analysis &analysis, const TableKind &kind)
{
    if (kind.id == tables::findings)
        return "No rule found anything to point out in this run.";
    if (!analysis.scope().isWhole())
        return fmt::format("There are no {} in the chosen steps or range.", lowerCase(kind.title));
    return joinNonEmpty(
        {fmt::format("This {} run has no {}.", analysis.profile().info.formatTitle, lowerCase(kind.title)),
         analysis.format().howToFill(kind.refines ? kind.refines : kind.id)},
        " ");
}

std::string whyEmpty(const Analysis &analysis, TableId id)
{
    return whyEmpty(analysis, analysis.kindOf(id));
}

std::string shareCaption(const Ranking &ranking, const TableKind &kind)
{
    if (!ranking.whole)
        return {};
    std::string caption = sharesAreOf(ranking.whole, ranking.unit(), ranking.label);
    if (kind.id == tables::origins)
        caption += "; fused origins each show the cost that they share";
    else if (const auto outside = remainderOf(ranking.percentOfRun))
        caption += fmt::format("; {} of the run's lies outside any {}", *outside, kind.noun);
    return caption;
}

std::string shareCaption(const Tree &tree, const Metric &metric)
{
    if (!tree.whole)
        return {};
    std::string caption = sharesAreOf(tree.whole, metric.unit, metric.label);
    if (const auto outside = remainderOf(tree.percentInLayers))
        caption += fmt::format("; {} lies outside any layer", *outside);
    if (tree.rootsOverlap)
        caption += "; a nested operator also counts in its caller";
    return caption;
}

Names headlineOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const TableId main = analysis.mainTable();
    Names parts = {profile.info.formatTitle, counted(analysis.table(main).rowCount, analysis.kindOf(main).noun)};
    if (!profile.network.origins.empty())
        parts.push_back(counted(profile.network.origins.size(), "origin"));
    for (const ColumnSpec &spec : {col::latencyMedian, col::stepMedian, col::deviceBusyPercent, col::maxCoreCycles}) {
        if (const Number value = analysis.table(tables::summary).number(spec, 0))
            parts.push_back(inSentence(spec.label) + " " + formatQuantity(value, spec.unit));
    }
    return parts;
}

std::optional<std::string> stragglerNote(const RunSet &runs)
{
    const std::optional<size_t> straggler = runs.straggler();
    if (!straggler)
        return std::nullopt;
    const RunDigest &digest = runs.digests()[*straggler];
    return fmt::format("The straggler is rank {} ({}): it works longest, {}, apart from waiting for other ranks.",
                       digest.rank.value_or(0), digest.name, formatQuantity(ownWorkOf(digest), Unit::Micros));
}

std::string_view explain(Evidence evidence)
{
    constexpr std::array texts = {"The profile does not say which layers of the model this stands for.",
                                  "Recorded by the runtime.",
                                  "Worked out exactly, from the model and what was executed.",
                                  "Read from the layer's name.", "Estimated: there may be more."};
    return texts[static_cast<size_t>(evidence)];
}

std::string_view explain(Fate fate)
{
    constexpr std::array texts = {"kept as a layer of its own",
                                  "fused with others into one layer",
                                  "split over several layers",
                                  "folded into constants",
                                  "removed",
                                  "not traced: no layer is known to hold it"};
    return texts[static_cast<size_t>(fate)];
}

} // namespace layerscope
