#include "core/analysis/findings/findings.h"

#include "core/analysis/deviceactivity.h"
#include "core/analysis/findings/rules.h"
#include "core/support/containers.h"

namespace layerscope {

namespace {

auto groupKeyOf(const Finding &finding)
{
    return std::pair(finding.rule, finding.title);
}

Priority priorityOf(const Finding &first, Number stakePercent)
{
    constexpr double highPercent = 10;
    constexpr double mediumPercent = 3;
    if (!first.isActionable)
        return Priority::Low;
    if (first.leads || stakePercent >= highPercent)
        return Priority::High;
    return !stakePercent || stakePercent >= mediumPercent ? Priority::Medium : Priority::Low;
}

Findings ranked(Findings findings, Number whole)
{
    std::map<std::pair<std::string_view, std::string_view>, Number> stakes;
    for (const Finding &finding : findings)
        accumulate(stakes[groupKeyOf(finding)], stakeOf(finding));
    for (Finding &finding : findings)
        finding.priority = priorityOf(finding, percentOf(stakes.at(groupKeyOf(finding)), whole));
    std::ranges::stable_sort(findings, std::greater(), [&](const Finding &finding) {
        // A cold run puts every other finding in doubt, so it stays ahead of them.
        return std::tuple(finding.rule == coldRunRule, finding.leads, finding.priority, finding.isActionable,
                          stakes.at(groupKeyOf(finding)), groupKeyOf(finding), stakeOf(finding), finding.cost);
    });
    return findings;
}

} // namespace

std::string_view nameOf(Priority priority)
{
    constexpr std::array names = {"low", "medium", "high"};
    return names[static_cast<size_t>(priority)];
}

std::vector<FindingGroup> groupsOf(const Findings &findings)
{
    std::vector<FindingGroup> groups;
    for (const Finding &finding : findings) {
        if (groups.empty() || groupKeyOf(groups.back().findings.front()) != groupKeyOf(finding))
            groups.push_back({.findings = {&finding, 0}});
        FindingGroup &group = groups.back();
        group.findings = {group.findings.data(), group.findings.size() + 1};
        accumulate(group.cost, finding.cost);
        accumulate(group.saving, finding.saving);
    }
    return groups;
}

Number stakeOf(const Finding &finding)
{
    return finding.saving ? finding.saving : scaled(finding.cost, 1.0 / 3);
}

Number judgedTime(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    // Beside a cold step's start-up, everything else would look trifling.
    if (profile.costModel.lacksCalls() || analysis.isInCycles() || isColdRun(analysis))
        return analysis.timeCost();
    if (!profile.timeline.steps.empty())
        return std::max(analysis.timeCost(), Number(toMicros(lengthOf(timeOfSteps(analysis)))));
    if (!profile.calls.items.empty())
        return std::max(analysis.timeCost(), analysis.table(tables::summary).number(col::duration, 0));
    return analysis.timeCost();
}

Findings gatherFindings(const Analysis &analysis)
{
    Findings findings;
    for (const auto rule : {findColdRun, findFakeQuantisation, findDataMovement, findDeviceCopies, findCpuFallback,
                            findLaunchTimes, findWaiting, findWarmUp, findRecompute, findInefficientWork})
        rule(analysis, findings);
    analysis.format().addFindings(analysis, findings);
    findDominantCost(analysis, findings);
    return ranked(std::move(findings), judgedTime(analysis));
}

Table findingTable(const Analysis &analysis)
{
    using enum Aggregation;
    using enum Shown;
    const bool isInCycles = analysis.isInCycles();
    TableBuilder builder;
    for (const Finding &finding : analysis.findings()) {
        builder.addRow(finding.subjects);
        builder.set(col::rule, finding.rule).set(col::subject, finding.subject);
        builder.set(col::cost, isInCycles ? Number() : finding.cost);
        builder.set(col::message, finding.evidence + " " + finding.advice);
        builder.set({"title", "Finding"}, finding.title);
        builder.set({"severity", "Severity", Unit::Text, None, Main}, nameOf(finding.priority));
        builder.set({"saving_us", "At stake, estimated", Unit::Micros, None, Main},
                    isInCycles ? Number() : finding.saving);
        if (isInCycles) {
            builder.set({"concerned_cycles", "Cycles concerned", Unit::Cycles, None, Main}, finding.cost);
            builder.set({"saving_cycles", "At stake, estimated", Unit::Cycles, None, Main}, finding.saving);
        }
    }
    return builder.finish();
}

} // namespace layerscope
