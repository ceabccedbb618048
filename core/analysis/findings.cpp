#include "core/analysis/findings.h"

namespace layerscope {

Findings gatherFindings(const Analysis &analysis)
{
    Findings findings;
    for (const auto &rule : analysis.profile().hooks.findingRules)
        rule(analysis, findings);
    std::ranges::stable_sort(findings, std::greater(),
                             [](const Finding &finding) { return std::pair(finding.leads, finding.cost); });
    return findings;
}

Table findingTable(const Findings &findings)
{
    Sheet sheet;
    for (const Finding &finding : findings) {
        sheet.addRow(finding.subjects).set(col::rule, finding.rule).set(col::subject, finding.subject);
        sheet.set(col::cost, finding.cost).set(col::message, finding.evidence + " " + finding.advice);
    }
    return sheet.finish();
}

} // namespace layerscope
