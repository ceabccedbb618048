#include "core/present/advice.h"

#include "core/analysis/findings/findings.h"
#include "core/analysis/findings/layerset.h"
#include "core/analysis/findings/rules.h"
#include "core/analysis/labels.h"
#include "core/analysis/precision/precision.h"
#include "core/model/names.h"
#include "core/model/shortname.h"
#include "core/present/captions.h"
#include "core/present/whytext.h"

#include <fmt/format.h>
#include <ranges>

namespace layerscope {

namespace {

std::string withShare(Number amount, Number whole, Unit unit)
{
    const Number share = percentOf(amount, whole);
    const std::string text = formatAmount(amount, unit);
    // A cold step's idle time is no part of the whole that the others are judged by.
    return share && *share < 100.5 ? fmt::format("{} ({})", text, formatQuantity(share, Unit::Percent)) : text;
}

std::string stakeText(const FindingGroup &group, Number whole, Unit unit)
{
    const std::string rule(group.findings.front().rule);
    if (group.saving)
        return fmt::format("Up to {} at stake, estimated · {}", withShare(group.saving, whole, unit), rule);
    return group.cost ? fmt::format("Concerns {} · {}", withShare(group.cost, whole, unit), rule) : rule;
}

/// A finding names its first subject as scripts know it. This gives the window's name in its place.
std::string shortSubjectOf(const Analysis &analysis, const Finding &finding)
{
    constexpr size_t mostTried = 500;
    for (const Ref ref : finding.subjects | std::views::take(mostTried)) {
        if (ref.block())
            continue;
        const std::string name(fullNameOf(analysis.profile(), ref));
        for (const std::string &spelling : {name, firstAndMore(name, 1), firstAndMore(shortName(name), 1)}) {
            std::string_view rest = finding.subject;
            if (stripPrefix(rest, spelling) && (rest.empty() || rest.starts_with(" and ")))
                return analysis.run()->labels().of(ref) + std::string(rest);
        }
    }
    return finding.subject;
}

/// What the findings say of the build as a whole, which no single layer explains.
std::string causeOfMainPrecision(const Analysis &analysis)
{
    for (const Finding &finding : analysis.findings()) {
        if (finding.rule == fakeQuantisationRule || finding.rule == precisionRule)
            return finding.evidence + " " + finding.advice;
    }
    return {};
}

} // namespace

Advice adviceOnFindings(const Analysis &analysis)
{
    const std::vector<FindingGroup> groups = groupsOf(analysis.findings());
    if (groups.empty())
        return {.lead = whyEmpty(analysis, tables::findings)};
    const Number whole = judgedTime(analysis);
    const Unit unit = analysis.timeUnit();
    Advice advice;
    if (whole)
        advice.lead = fmt::format("Shares in brackets are of {}, {}. Findings may overlap, so do not add them up.",
                                  whole > analysis.timeCost() ? "the time that passed" : "the run's cost",
                                  formatAmount(whole, unit));
    for (const FindingGroup &group : groups) {
        const Finding &first = group.findings.front();
        AdviceGroup shown{.title = std::string(first.title),
                          .priority = first.priority,
                          .stake = stakeText(group, whole, unit),
                          .remedy = first.advice};
        for (const Finding &finding : group.findings) {
            const bool hasOwnFigure = group.findings.size() > 1 && finding.cost;
            shown.entries.push_back(
                {.name = shortSubjectOf(analysis, finding),
                 .figure = hasOwnFigure ? formatAmount(finding.cost, unit) : "",
                 .detail = joinNonEmpty({finding.evidence, finding.advice == first.advice ? "" : finding.advice}, " "),
                 .subjects = finding.subjects});
        }
        advice.groups.push_back(std::move(shown));
    }
    return advice;
}

Advice adviceOnPrecision(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const PrecisionUse use = precisionUseOf(analysis);
    if (use.main.empty())
        return {.lead = joinNonEmpty(
                    {"The profile gives no layer's precision.", analysis.format().howToFill(tables::precision)}, " ")};
    if (use.outliers.empty())
        return {.lead = joinNonEmpty({fmt::format("Every layer whose precision is known runs in {}.", use.main),
                                      causeOfMainPrecision(analysis)},
                                     " ")};

    const Unit unit = analysis.timeUnit();
    std::vector<std::pair<Number, AdviceGroup>> groups;
    Number all;
    for (const auto &[id, cost, cause] : use.outliers) {
        auto group = std::ranges::find(groups, cause->text,
                                       [](const auto &entry) { return std::string_view(entry.second.title); });
        if (group == groups.end())
            group = groups.insert(
                group,
                {Number(), {.title = std::string(cause->text), .stake = {}, .remedy = std::string(cause->remedy)}});
        const Layer &layer = profile.network.layers[id];
        accumulate(all, cost);
        accumulate(group->first, cost);
        group->second.entries.push_back({.name = analysis.run()->labels().ofLayer(id),
                                         .figure = cost ? formatQuantity(cost, unit) : "",
                                         .detail = joinNonEmpty({layer.type, layer.precisionText()}, ", "),
                                         .subjects = {Ref(profile.id, id)}});
    }
    std::ranges::stable_sort(groups, std::greater(), [](const auto &entry) { return entry.first; });
    const auto amountText = [&](size_t count, Number cost) {
        return joinNonEmpty({counted(count, "layer"), cost ? withShare(cost, use.whole, unit) : ""}, ", ");
    };
    Advice advice{.lead = joinNonEmpty({fmt::format("The main precision is {}. Outside it: {}.", use.main,
                                                    amountText(use.outliers.size(), all)),
                                        causeOfMainPrecision(analysis), noteOnMethod(analysis, tables::precision)},
                                       " ")};
    for (auto &[cost, group] : groups) {
        group.stake = amountText(group.entries.size(), cost);
        advice.groups.push_back(std::move(group));
    }
    return advice;
}

} // namespace layerscope
