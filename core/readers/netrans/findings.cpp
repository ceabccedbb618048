#include "core/readers/netrans/findings.h"

#include "core/analysis/analysis.h"
#include "core/readers/netrans/costs.h"
#include "core/support/quantities.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <numeric>

namespace layerscope::netrans {

namespace {

/// A layer is unbalanced if an even spread would save more than this part of its cycles.
constexpr double unbalancedFraction = 0.25;
/// Of the run's cycles; smaller savings are no finding.
constexpr double leastSavingPercent = 10;

void findUnmeasured(const Profile &profile, Findings &findings)
{
    Refs subjects;
    Names names;
    for (const LayerId id : profile.network.layers.ids()) {
        if (profile.network.layers[id].unmeasured) {
            subjects.emplace_back(profile.id, id);
            names.push_back(profile.network.layers[id].shownName());
        }
    }
    if (names.empty() || names.size() == profile.network.layers.size())
        return;
    findings.push_back({.rule = "no-counters",
                        .title = "Some layers were not measured",
                        .subject = joinSome(names, 1),
                        .cost = {},
                        .evidence = fmt::format("{} of {} ran without counters, outside the NN engine.", names.size(),
                                                counted(profile.network.layers.size(), "layer")),
                        .advice =
                            "They are in no total and can take far longer than all the rest. Time them with a driver "
                            "log (VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1).",
                        .subjects = subjects,
                        .leads = true});
}

std::string spreadText(const Numbers &cores)
{
    const auto working = static_cast<size_t>(std::ranges::count_if(cores, [](double cycles) { return cycles > 0; }));
    if (working < cores.size())
        return fmt::format("This one runs on {} of {}.", working, counted(cores.size(), "core"));
    return fmt::format("In this one the cores take from {} to {}.",
                       formatQuantity(std::ranges::min(cores), Unit::Cycles),
                       formatAmount(std::ranges::max(cores), Unit::Cycles));
}

void findUnbalanced(const Analysis &analysis, Findings &findings)
{
    const Table &layers = analysis.layerCosts();
    const Number whole = layers.total(col::maxCoreCycles.id);
    std::vector<std::pair<double, LayerId>> waits;
    double waiting = 0;
    double concerned = 0;
    for (const LayerId id : analysis.profile().network.layers.ids()) {
        const Value value = layers.value(column::cyclesPerCore, id.index());
        if (const Numbers *cores = value.numbers()) {
            const double busiest = std::ranges::max(*cores);
            const double excess =
                busiest - std::accumulate(cores->begin(), cores->end(), 0.0) / static_cast<double>(cores->size());
            if (excess > busiest * unbalancedFraction) {
                waits.emplace_back(excess, id);
                waiting += excess;
                concerned += busiest;
            }
        }
    }
    const Number share = percentOf(waiting, whole);
    if (!share || *share < leastSavingPercent)
        return;
    std::ranges::sort(waits, std::greater());
    Refs subjects;
    for (const auto &wait : waits)
        subjects.emplace_back(analysis.profile().id, wait.second);
    const LayerId worst = waits.front().second;
    const Value coresOfWorst = layers.value(column::cyclesPerCore, worst.index());
    findings.push_back(
        {.rule = "unbalanced-cores",
         .title = "Cores wait for each other",
         .subject = analysis.profile().network.layers[worst].shownName(),
         .cost = concerned,
         .saving = waiting,
         .evidence = fmt::format("In {} one core does much more than the others; an even spread would "
                                 "save {}, or {} of the busiest-core cycles. {}",
                                 counted(waits.size(), "layer"), formatAmount(waiting, Unit::Cycles),
                                 formatQuantity(share, Unit::Percent), spreadText(*coresOfWorst.numbers())),
         .advice = "The compiler splits each layer by its shape, and the Cores chart shows how. Try a larger batch, or "
                   "other output sizes.",
         .subjects = subjects});
}

} // namespace

void addFindings(const Analysis &analysis, Findings &findings)
{
    findUnmeasured(analysis.profile(), findings);
    findUnbalanced(analysis, findings);
}

} // namespace layerscope::netrans
