#include "core/analysis/countedcalls.h"

#include "core/model/calltimes.h"

namespace layerscope {
namespace {

template <class Call>
std::vector<bool> whichCount(const std::vector<Call> &calls, const ScopeFilter &filter)
{
    std::vector<bool> counts(calls.size());
    for (size_t i = 0; i < calls.size(); ++i)
        counts[i] = calls[i].deviceTotal > 0 || filter.touches(calls[i].event);
    return counts;
}

} // namespace

CountedCalls countCalls(const Profile &profile, const Scope &scope, const ScopeFilter &filter)
{
    const CallTree &all = profile.calls;
    if (scope.isWhole())
        return {.layers = Counted(all.layers), .operators = Counted(all.operators), .items = Counted(all.items)};

    std::vector<LayerCall> layers = all.layers;
    std::vector<OperatorCall> operators = all.operators;
    const CountedLengths inScope{.ofCall = [&](EventId event) { return filter.lengthOf(event); },
                                 .ofItem = [&](const ItemCall &item) { return filter.partOf(item).length(); }};
    workOutTimes(profile, inScope, layers, operators);

    std::vector<bool> itemCounts(all.items.size());
    for (size_t i = 0; i < all.items.size(); ++i)
        itemCounts[i] = filter.touches(all.items[i]);
    return {.layers = Counted(layers, whichCount(layers, filter)),
            .operators = Counted(operators, whichCount(operators, filter)),
            .items = Counted(all.items, itemCounts)};
}

} // namespace layerscope
