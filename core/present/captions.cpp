#include "core/present/captions.h"

#include "core/analysis/labels.h"
#include "core/analysis/precision/precision.h"
#include "core/analysis/ranking.h"
#include "core/present/blocktext.h"

#include <fmt/format.h>

#include <array>

namespace layerscope {

namespace {

/// Times on several threads or streams are added up, and so can be longer than the time that passed.
bool exceedsDuration(const Analysis &analysis, const Table &summary)
{
    const Number duration = summary.number(col::duration, 0);
    if (!duration || analysis.metric().unit != Unit::Micros || analysis.profile().costModel.lacksCalls())
        return false;
    constexpr double beyondRounding = 1.005;
    return analysis.runCost() > *duration * beyondRounding;
}

} // namespace

std::string titleOf(const Analysis &analysis, const std::string &label)
{
    std::string title = label.empty() ? labelOfRun(analysis.profile().info) : label;
    if (const auto steps = analysis.scope().steps) {
        const std::vector<int64_t> numbers = stepNumbersOf(analysis.profile());
        title += fmt::format(", steps {}–{}", numbers.at(steps->first),
                             numbers.at(std::min(steps->last, numbers.size() - 1)));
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
    if (kind.id == tables::precision && hasPrecisions(analysis))
        return "No layer is outside the run's main precision.";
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

std::optional<std::string> remainderOf(Number percent)
{
    constexpr double nearlyAll = 99.5;
    if (!percent || *percent >= nearlyAll)
        return std::nullopt;
    return formatQuantity(100 - *percent, Unit::Percent);
}

std::string periodOf(const Analysis &analysis)
{
    if (analysis.metric().isOfOneStep || analysis.profile().costModel.figures == CostModel::Figures::StepAverages)
        return " per inference";
    if (analysis.scope().range)
        return " in the range";
    if (analysis.scope().steps)
        return " in " + counted(analysis.table(tables::steps).rowCount, "step");
    return " in the whole run";
}

std::string runCostText(const Analysis &analysis)
{
    const Metric &metric = analysis.metric();
    return fmt::format("{}: {}{}", inSentence(metric.label), formatQuantity(analysis.runCost(), metric.unit),
                       periodOf(analysis));
}

std::string shareCaption(const Analysis &analysis, TableId id)
{
    const Ranking ranking = rankingOf(analysis, id);
    if (!ranking.whole)
        return {};
    std::string caption = "Shares are of ";
    if (ranking.isOfRun)
        caption += runCostText(analysis);
    else
        caption += fmt::format("this table's {}: {}", inSentence(ranking.label),
                               formatQuantity(ranking.whole, ranking.unit()));
    if (id == tables::origins)
        caption += "; fused origins each show the cost that they share";
    else if (const auto outside = remainderOf(ranking.percentInRows))
        caption += fmt::format("; {} lies outside any {}", *outside, analysis.kindOf(id).noun);
    if (id == tables::layers && analysis.table(id).find(col::backward))
        caption += ", as does the backward pass, which Blocks include";
    return joinNonEmpty({caption, noteOnBlocks(analysis, id)}, ". ");
}

std::string shareCaption(const Analysis &analysis, const Tree &tree)
{
    if (!tree.whole)
        return {};
    if (!tree.isOfRun)
        return fmt::format("Shares are of this tree's {}: {}", inSentence(tree.measure),
                           formatQuantity(tree.whole, tree.cost.unit));
    std::string caption = "Shares are of " + runCostText(analysis);
    if (tree.layout == TreeLayout::Blocks)
        return joinNonEmpty({caption, noteOnBlocks(analysis, tree)}, ". ");
    const auto outsideTree = remainderOf(tree.percentInRoots);
    const auto outsideLayers = remainderOf(tree.percentInLayers);
    if (outsideLayers)
        caption += fmt::format("; {} lies outside any layer", *outsideLayers);
    if (outsideTree && outsideTree != outsideLayers)
        caption += fmt::format("; {} lies outside the tree", *outsideTree);
    return caption;
}

Names headlineOf(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const TableId main = analysis.mainTable();
    Names parts = {profile.info.formatTitle};
    if (const size_t count = analysis.table(main).rowCount)
        parts.push_back(counted(count, analysis.kindOf(main).noun));
    if (!profile.network.origins.empty())
        parts.push_back(counted(profile.network.origins.size(), "origin"));
    const Table &summary = analysis.table(tables::summary);
    if (analysis.runCost())
        parts.push_back(runCostText(analysis) + (exceedsDuration(analysis, summary) ? ", partly in parallel" : ""));
    return parts;
}

std::string busyNote(const Analysis &analysis)
{
    const Table &summary = analysis.table(tables::summary);
    std::string whole = formatQuantity(summary.number(col::duration, 0), Unit::Micros);
    if (analysis.scope().steps)
        whole = fmt::format("the steps' {} wall time", formatQuantity(summary.number(col::wall, 0), Unit::Micros));
    else if (!analysis.scope().range)
        whole += " (first call to last)";
    const Number devices = summary.number(col::deviceCount, 0);
    return fmt::format("{} busy {} of {}{}.",
                       devices ? fmt::format("On average, the {} devices are", *devices) : "The device is",
                       formatQuantity(summary.number(col::deviceBusyPercent, 0), Unit::Percent), whole,
                       summary.number(col::earlierWork, 0) ? ", with work launched earlier" : "");
}

std::string warningsOf(const Diagnostics &diagnostics)
{
    const auto first = std::ranges::find(diagnostics, Severity::Warning, &Diagnostic::severity);
    if (first == diagnostics.end())
        return {};
    const size_t others = diagnostics.warningCount() - 1;
    const std::string text = "Warning: " + first->message;
    return others == 0 ? text : fmt::format("{} (And {}.)", text, counted(others, "more warning"));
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
