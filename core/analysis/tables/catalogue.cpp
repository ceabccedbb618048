#include "core/analysis/findings/findings.h"
#include "core/analysis/precision/precision.h"
#include "core/analysis/tables/blocktables.h"
#include "core/analysis/tables/builders.h"
#include "core/analysis/tables/hosttables.h"
#include "core/analysis/tables/workcolumns.h"
#include "core/analysis/tree/tree.h"

// Each shared table is declared here, and nowhere else.

namespace layerscope {

namespace {

Table treeTable(const Analysis &analysis)
{
    return buildTree(analysis, {}).table;
}

bool hasNodes(const Analysis &analysis)
{
    return !analysis.profile().calls.nodes.empty();
}

bool hasRecordedEvents(const Analysis &analysis)
{
    return std::ranges::any_of(analysis.profile().timeline.axes, &Axis::recorded);
}

bool hasCost(const Analysis &analysis)
{
    return analysis.runCost().has_value();
}

bool hasPasses(const Analysis &analysis)
{
    return hasCost(analysis) && analysis.hasPasses();
}

bool hasShapes(const Analysis &analysis)
{
    const Profile &profile = analysis.profile();
    const StringId noInputs = profile.strings.find("[]");
    return std::ranges::any_of(profile.calls.operators,
                               [&](const OperatorCall &call) { return call.shapes && call.shapes != noInputs; });
}

bool hasGaps(const Analysis &analysis)
{
    return analysis.format().explainsGaps() && analysis.profile().calls.items.size() > 1;
}

bool hasAllocations(const Analysis &analysis)
{
    return analysis.format().recordsAllocations();
}

bool mayHaveFindings(const Analysis &)
{
    return true;
}

void deepenSummary(const Analysis &analysis, Table &summary)
{
    addWorkOfRun(analysis, summary);
    addIdleTime(analysis, summary);
}

} // namespace

const std::vector<TableKind> &sharedTables()
{
    static const std::vector<TableKind> kinds = {
        {.id = tables::summary,
         .title = "Summary",
         .noun = "run",
         .place = 100,
         .build = summaryTable,
         .deepen = deepenSummary,
         .hasOwnDock = true},
        {.id = tables::blocks,
         .title = "Blocks",
         .noun = "block",
         .place = 150,
         .build = blockTable<Folding::Folded>,
         .deepen = deepenBlocks,
         .wouldHaveRows = hasCost,
         .isOrdered = true,
         .dividesRunCost = true,
         .isInHtmlReport = true},
        {.id = tables::unfoldedBlocks,
         .title = "Blocks, unfolded",
         .noun = "block",
         .place = 160,
         .build = blockTable<Folding::Unfolded>,
         .deepen = deepenBlocks,
         .wouldHaveRows = hasCost,
         .refines = tables::blocks,
         .isOrdered = true,
         .dividesRunCost = true},
        {.id = tables::passes,
         .title = "Passes",
         .noun = "pass",
         .place = 170,
         .build = passTable,
         .wouldHaveRows = hasPasses,
         .isOrdered = true,
         .dividesRunCost = true,
         .isInHtmlReport = true},
        {.id = tables::layers,
         .title = "Layers",
         .noun = "layer",
         .place = 200,
         .build = layerTable,
         .deepen = addWorkOfLayers,
         .isOrdered = true,
         .isInHtmlReport = true},
        {.id = tables::origins,
         .title = "Origins",
         .noun = "origin",
         .place = 300,
         .build = originTable,
         .isOrdered = true},
        {.id = tables::operators,
         .title = "Operators",
         .noun = "operator",
         .place = 400,
         .build = operatorTable,
         .deepen = addWorkOfOperators,
         .rowsGoByName = true,
         .isInHtmlReport = true},
        {.id = tables::operatorsByShape,
         .title = "Operators by input shape",
         .noun = "operator",
         .place = 410,
         .build = operatorTableByShape,
         .deepen = addWorkOfOperators,
         .wouldHaveRows = hasShapes,
         .refines = tables::operators},
        {.id = tables::deviceItems,
         .title = "Device items",
         .noun = "device item",
         .place = 500,
         .build = itemTable,
         .complete = addFamilies,
         .rowsGoByName = true,
         .isInHtmlReport = true},
        {.id = tables::sourceLines,
         .title = "Source lines",
         .noun = "line",
         .place = 600,
         .build = sourceLineTable,
         .isInHtmlReport = true},
        {.id = tables::steps,
         .title = "Steps",
         .noun = "step",
         .place = 700,
         .build = stepTable,
         .deepen = addStepIndexes,
         .isOrdered = true,
         .exceedsRunCost = true},
        {.id = tables::stages,
         .title = "Stages",
         .noun = "stage",
         .place = 800,
         .build = stageTable,
         .isOrdered = true,
         .isInHtmlReport = true},
        {.id = tables::precision,
         .title = "Layers outside the main precision",
         .noun = "layer",
         .place = 820,
         .build = precisionTable,
         .wouldHaveRows = hasPrecisions,
         .isOrdered = true},
        {.id = tables::gapCauses,
         .title = "Idle time by cause",
         .noun = "cause",
         .place = 830,
         .build = gapCauseTable,
         .wouldHaveRows = hasGaps,
         .isInHtmlReport = true},
        {.id = tables::gaps,
         .title = "Idle gaps",
         .noun = "gap",
         .place = 840,
         .build = gapTable,
         .wouldHaveRows = hasGaps},
        {.id = tables::allocations,
         .title = "Allocations at the peak",
         .noun = "holder",
         .place = 850,
         .build = allocationTable,
         .wouldHaveRows = hasAllocations,
         .isOrdered = true,
         .isInHtmlReport = true},
        {.id = tables::events,
         .title = "Events",
         .noun = "event",
         .place = 900,
         .build = eventTable,
         .deepen = addEventLinks,
         .wouldHaveRows = hasRecordedEvents,
         .isOrdered = true},
        {.id = tables::findings,
         .title = "Findings",
         .noun = "finding",
         .place = 1000,
         .build = findingTable,
         .wouldHaveRows = mayHaveFindings,
         .hasOwnDock = true},
        {.id = tables::tree,
         .title = "Tree",
         .noun = "node",
         .place = 1100,
         .build = treeTable,
         .wouldHaveRows = hasNodes,
         .hasOwnDock = true},
    };
    return kinds;
}

} // namespace layerscope
