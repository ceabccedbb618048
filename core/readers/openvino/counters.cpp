#include "core/readers/openvino/counters.h"

#include "core/support/quantities.h"

#include <fmt/format.h>

#include <numeric>

namespace layerscope::openvino {
namespace {

using Status = PerfCounter::Status;

/// The places of the counters by name, so that the k-th of a name in one block pairs with the k-th in another.
std::vector<size_t> placesByName(const CounterBlock &block)
{
    std::vector<size_t> places(block.counters.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](size_t place) -> std::string_view { return block.counters[place].name; });
    return places;
}

/// Adds the other block's times to those of `sum`, if it has the same names.
bool addIfAlike(const CounterBlock &other, const std::vector<size_t> &sumPlaces, CounterBlock &sum)
{
    if (other.counters.size() != sum.counters.size())
        return false;
    const std::vector<size_t> places = placesByName(other);
    if (!std::ranges::equal(places, sumPlaces,
                            [&](size_t a, size_t b) { return other.counters[a].name == sum.counters[b].name; }))
        return false;
    for (size_t i = 0; i < places.size(); ++i) {
        const PerfCounter &more = other.counters[places[i]];
        PerfCounter &counter = sum.counters[sumPlaces[i]];
        counter.micros += more.micros;
        if (more.status == Status::Executed)
            counter.status = Status::Executed;
    }
    return true;
}

/// A part of one request must not take the place of the whole ones before it.
void dropCutBlock(CounterBlocks &blocks, const std::string &file, Diagnostics &diagnostics)
{
    if (blocks.back().isComplete)
        return;
    const size_t count = blocks.back().counters.size();
    const CounterBlock *previous = blocks.size() > 1 ? &blocks[blocks.size() - 2] : nullptr;
    if (previous && previous->isComplete && previous->counters.size() >= count) {
        diagnostics.warn(file, fmt::format("It is cut short: the last infer request ends after {}, and is left out.",
                                           counted(count, "counter")));
        blocks.pop_back();
    } else {
        diagnostics.warn(file, fmt::format("No total follows its {}, so it may be cut short, and later layers missing.",
                                           counted(count, "counter")));
    }
}

void checkTotal(const CounterBlock &block, const std::string &file, Diagnostics &diagnostics)
{
    double sum = 0;
    for (const PerfCounter &counter : block.counters)
        sum += counter.micros;
    // Each time is rounded to a microsecond.
    if (block.statedMicros > sum + static_cast<double>(block.counters.size()))
        diagnostics.warn(file, fmt::format("Its counters add up to {}, but its total says {}: rows are missing.",
                                           formatQuantity(sum, Unit::Micros),
                                           formatQuantity(block.statedMicros, Unit::Micros)));
}

std::string precisionOfKernel(std::string_view kernel)
{
    // In `convolution_gpu_bfyx_f16` the last word is a block size.
    if (contains(kernel, "gpu") && !contains(kernel, "__"))
        return {};
    return precisionNamed(afterLast(kernel, "_"));
}

std::string nodeNameOf(const PerfCounter &counter)
{
    return counter.name.substr(subgraphPrefixOf(counter.name).size());
}

void addCounter(const PerfCounter &counter, CountedLayers &layers)
{
    const bool hasRun = counter.status == Status::Executed;
    const bool hasKernel = counter.kernel != "undef";
    if (!hasRun) {
        if (layers.showsFusion && counter.status == Status::NotRun && !hasKernel) {
            if (!layers.rows.empty())
                layers.rows.back().nodeNames.push_back(nodeNameOf(counter));
            return;
        }
        if (isAnyOf(counter.type, {"Parameter", "Input", "Result", "Output", "Const", "Constant"}))
            return;
        if (counter.status == Status::OptimizedOut || !hasKernel) {
            layers.strayNames.push_back(nodeNameOf(counter));
            return;
        }
    }
    layers.rows.push_back({.layer = {.name = counter.name,
                                     .type = counter.type,
                                     .precision = precisionOfKernel(counter.kernel),
                                     .tactic = counter.kernel,
                                     .evidence = Evidence::ReadFromName},
                           .nodeNames = {nodeNameOf(counter)}});
    if (hasRun)
        layers.rows.back().micros = counter.micros / static_cast<double>(layers.requestCount);
}

} // namespace

std::optional<Status> statusNamed(std::string_view word)
{
    stripPrefix(word, "Status.");
    if (word == "EXECUTED")
        return Status::Executed;
    if (word == "NOT_RUN")
        return Status::NotRun;
    if (word == "OPTIMIZED_OUT")
        return Status::OptimizedOut;
    return std::nullopt;
}

CountedLayers layersOf(CounterBlocks blocks, const std::string &file, Diagnostics &diagnostics)
{
    std::erase_if(blocks, [](const CounterBlock &block) { return block.counters.empty(); });
    if (blocks.empty())
        return {};
    dropCutBlock(blocks, file, diagnostics);
    checkTotal(blocks.back(), file, diagnostics);
    CounterBlock sum = std::move(blocks.back());
    blocks.pop_back();

    CountedLayers layers;
    layers.requestCount = 1;
    const std::vector<size_t> places = placesByName(sum);
    for (const CounterBlock &block : blocks)
        layers.requestCount += addIfAlike(block, places, sum) ? 1 : 0;
    if (const size_t unlike = blocks.size() + 1 - layers.requestCount; unlike > 0)
        diagnostics.warn(file, fmt::format("Left out, for having other layers than the last: {} of counters. Save each "
                                           "model's output in a file of its own.",
                                           counted(unlike, "earlier list")));

    layers.showsFusion = !sum.isSorted && !std::ranges::is_sorted(sum.counters, {}, &PerfCounter::name);
    for (const PerfCounter &counter : sum.counters)
        addCounter(counter, layers);
    return layers;
}

} // namespace layerscope::openvino
