#include "core/analysis/findings/findings.h"

#include "core/analysis/findings/rules.h"

namespace layerscope {

Findings gatherFindings(const Analysis &analysis)
{
    Findings findings;
    for (const auto rule : {findColdRun, findFakeQuantisation, findDataMovement, findDeviceCopies, findCpuFallback,
                            findLaunchTimes, findWaiting, findWarmUp})
        rule(analysis, findings);
    analysis.format().addFindings(analysis, findings);
    // A cold run puts every other finding in doubt, so it stays ahead of them.
    const auto ranked =
        std::ranges::find_if(findings, [](const Finding &finding) { return finding.rule != coldRunRule; });
    std::ranges::stable_sort(ranked, findings.end(), std::greater(),
                             [](const Finding &finding) { return std::pair(finding.leads, finding.cost); });
    return findings;
}

Table findingTable(const Analysis &analysis)
{
    TableBuilder builder;
    for (const Finding &finding : analysis.findings()) {
        builder.addRow(finding.subjects);
        builder.set(col::rule, finding.rule).set(col::subject, finding.subject).set(col::cost, finding.cost);
        builder.set(col::message, finding.evidence + " " + finding.advice);
    }
    return builder.finish();
}

} // namespace layerscope
