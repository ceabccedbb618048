#include "core/analysis/findings/rules.h"
#include "core/table/query.h"

#include <fmt/format.h>

namespace layerscope {

// An absent Number compares below every threshold, so a rule whose figure the run lacks stays quiet.
namespace {

std::string percentText(Number share)
{
    return formatQuantity(share, Unit::Percent);
}

std::string timeText(Number micros)
{
    return formatQuantity(micros, Unit::Micros);
}

Refs subjectsOfGreatest(const Table &table, ColumnId column)
{
    if (table.rowCount == 0)
        return {};
    return table.subjectsOf(table.greatestRow(column));
}

} // namespace

void findDeviceCopies(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 25;
    constexpr double leastMicros = 1000;
    const Table &items = analysis.table(tables::deviceItems);
    const Table copies =
        items.select(filterRows(items, [&](size_t row) { return items.text(col::kind, row) == nameOf(Role::Memcpy); }));
    const Number micros = copies.total(col::total);
    const Number share = percentOf(micros, items.total(col::total));
    if (share < leastPercent || micros < leastMicros)
        return;
    const uint32_t worst = copies.greatestRow(col::total);
    findings.push_back({.rule = "device-copies",
                        .subject = copies.text(col::name, worst),
                        .cost = micros,
                        .evidence = fmt::format("Copies take {} of the device's time.", percentText(share)),
                        .advice = "Keep tensors on the device, pin host memory, and overlap copies with kernels.",
                        .subjects = copies.subjectsOf(worst)});
}

void findIdleDevice(const Analysis &analysis, Findings &findings)
{
    constexpr double busyEnoughPercent = 40;
    constexpr double leastLaunches = 30;
    constexpr double shortKernelMicros = 15;
    const Table &summary = analysis.table(tables::summary);
    const Table &items = analysis.table(tables::deviceItems);
    const Number busy = summary.number(col::deviceBusyPercent, 0);
    const Number launches = items.total(col::calls);
    if (!busy || *busy >= busyEnoughPercent || launches < leastLaunches)
        return;

    const Number average = quotient(items.total(col::total), launches);
    Finding finding{
        .rule = "device-idle",
        .subject = "The host",
        .cost = scaled(summary.number(col::duration, 0), 1 - *busy / 100),
        .evidence = fmt::format("The device works for {} of the run; its {} launches last {} on average.",
                                percentText(busy), withThousands(static_cast<int64_t>(*launches)), timeText(average)),
        .advice = "Rank by host time to see what it waits for: synchronisation, copies, start-up or Python.",
        .subjects = subjectsOfGreatest(analysis.table(tables::operators), col::hostSelf)};
    if (average < shortKernelMicros) {
        finding.rule = "launch-bound";
        finding.advice =
            "Kernels this short finish before the next is launched: use a larger batch, fusion or CUDA graphs.";
    }
    findings.push_back(std::move(finding));
}

void findLoaderStall(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 15;
    const Table &steps = analysis.table(tables::steps);
    const Number loading = steps.total(col::dataloader);
    const Number share = percentOf(loading, steps.total(col::stepLength));
    if (share < leastPercent)
        return;
    findings.push_back({.rule = "data-loader-stall",
                        .subject = "The data loader",
                        .cost = loading,
                        .evidence = fmt::format("Steps wait {} of their time for data.", percentText(share)),
                        .advice = "Use more loader workers, prefetch, or prepare the data ahead.",
                        .subjects = subjectsOfGreatest(steps, col::dataloader)});
}

void findExposedCommunication(const Analysis &analysis, Findings &findings)
{
    constexpr double leastPercent = 10;
    const Table &steps = analysis.table(tables::steps);
    const Table &summary = analysis.table(tables::summary);
    Number exposed = summary.number(col::commExposed, 0);
    // A format may know of communication in its steps that no kernel's name shows.
    const Number inSteps = steps.total(col::communication);
    if (!exposed && inSteps)
        exposed = *inSteps - steps.total(col::overlap).value_or(0);
    const Number share = percentOf(exposed, summary.number(col::duration, 0));
    if (share < leastPercent)
        return;
    findings.push_back(
        {.rule = "exposed-communication",
         .subject = "Collectives",
         .cost = exposed,
         .evidence = fmt::format("For {} of the run the device communicates and computes nothing.", percentText(share)),
         .advice = "Overlap it with computation, or compress it. If other ranks show less of it, this one waits for a "
                   "straggler: see the runs table.",
         .subjects = subjectsOfGreatest(steps, col::communication)});
}

void findWarmUp(const Analysis &analysis, Findings &findings)
{
    constexpr size_t leastSteps = 3;
    constexpr double leastPercent = 10;
    const Table &steps = analysis.table(tables::steps);
    const Numbers lengths = steps.numbers(col::stepLength);
    if (lengths.size() < leastSteps || analysis.profile().costModel.lacksCalls())
        return;
    const double first = lengths.front();
    const double usual = median({lengths.begin() + 1, lengths.end()}).value_or(0);
    if (usual <= 0 || first <= 2 * usual || percentOf(first - usual, steps.total(col::stepLength)) < leastPercent)
        return;
    findings.push_back({.rule = "warm-up-step",
                        .subject = steps.text(col::name, 0),
                        .cost = first - usual,
                        .evidence = fmt::format(
                            "The first step takes {}, against a median of {} for the others, and skews every average.",
                            timeText(first), timeText(usual)),
                        .advice = "Leave it out: choose the steps in the toolbar, or pass --skip-steps 1.",
                        .subjects = steps.subjectsOf(0)});
}

} // namespace layerscope
