#include "core/analysis/blocks/inference.h"

#include "core/analysis/blocks/repeats.h"
#include "core/analysis/deviceactivity.h"
#include "core/analysis/steps.h"
#include "core/support/parallel.h"

#include <fmt/format.h>

namespace layerscope {
namespace {

/// Inductor numbers its kernels, and the same code in two layers can get two numbers.
std::string_view withoutKernelNumber(std::string_view name)
{
    const std::string_view number = afterLast(name, "_");
    if (name.starts_with("triton_") && parseInteger(number))
        name.remove_suffix(number.size() + 1);
    return name;
}

/// The items of one block, step and pass, in order of launch.
struct Sequence {
    BlockId block;
    Pass pass;
    std::vector<uint32_t> items = {};
    std::optional<Repeat> repeat = {};
};

class Inferrer
{
public:
    Inferrer(const Profile &profile, BlockMap &map)
        : m_profile(profile), m_events(profile.timeline.events), m_items(profile.calls.items), m_map(map),
          m_symbols(profile.strings.size())
    {}

    void run()
    {
        gatherSequences();
        do {
            parallelFor(m_sequences.size(), [this](size_t i) { search(m_sequences[i]); });
        } while (acceptRepeats());
    }

private:
    /// Those of a compiled layer are left out: it has a name, and is never divided.
    bool isCandidate(size_t item) const
    {
        const LayerCallId call = m_items[item].layer;
        if (call && !m_profile.network.layers[m_profile.calls.layers[call.index()].layer].isModule())
            return false;
        return !m_items[item].isEarlier;
    }

    BlockId blockOf(size_t item) const
    {
        const PlaceId place = m_map.ofItems[item].place;
        return place ? m_map.places[place].unfolded : BlockId();
    }

    /// The last entry is for the unplaced items.
    size_t slotOf(BlockId block) const { return block ? block.index() : m_map.blocks.size(); }

    void gatherSequences()
    {
        Nanos total = 0;
        std::vector<Nanos> ownCosts(m_map.blocks.size() + 1);
        for (size_t item = 0; item < m_items.size(); ++item) {
            const Nanos cost = m_items[item].isEarlier ? 0 : m_events.duration[m_items[item].event];
            addTime(total, cost);
            addTime(ownCosts[slotOf(blockOf(item))], cost);
        }
        m_leastCost = std::max<Nanos>(1, total / 5);

        const StepFinder steps(m_profile);
        ItemClassifier classifier(m_profile);
        std::map<std::tuple<BlockId, std::optional<size_t>, Pass>, size_t> known;
        auto last = known.end();
        for (uint32_t item = 0; item < m_items.size(); ++item) {
            const BlockId block = blockOf(item);
            if (ownCosts[slotOf(block)] < m_leastCost || !isCandidate(item) ||
                classifier.workOf(m_items[item].event) == ItemClassifier::Work::Communication)
                continue;
            const std::tuple key(block, steps.stepOf(m_items[item]), m_map.ofItems[item].pass);
            if (last == known.end() || last->first != key)
                last = known.try_emplace(key, m_sequences.size()).first;
            if (last->second == m_sequences.size())
                m_sequences.push_back({.block = block, .pass = m_map.ofItems[item].pass});
            m_sequences[last->second].items.push_back(item);
            StringId &symbol = m_symbols[m_events.name[m_items[item].event]];
            if (!symbol)
                symbol = m_names.intern(withoutKernelNumber(m_profile.strings[m_events.name[m_items[item].event]]));
        }
    }

    void search(Sequence &sequence) const
    {
        const auto order = [this](uint32_t item) {
            return std::pair(m_profile.launchTime(m_items[item]), m_events.start[m_items[item].event]);
        };
        if (!std::ranges::is_sorted(sequence.items, {}, order))
            std::ranges::stable_sort(sequence.items, {}, order);
        std::vector<uint32_t> symbols;
        std::vector<Nanos> costs;
        for (const uint32_t item : sequence.items) {
            const EventId event = m_items[item].event;
            symbols.push_back(static_cast<uint32_t>(m_symbols[m_events.name[event]].index()));
            costs.push_back(m_events.duration[event]);
        }
        sequence.repeat = costliestRepeat(symbols, costs);
    }

    /// Says whether there were any. Repeats of one shape in different steps are one block, even where their kernels
    /// differ: another batch size picks other kernels for the same layers.
    bool acceptRepeats()
    {
        std::map<std::tuple<BlockId, Pass, size_t, size_t>, std::vector<Sequence *>> alike;
        for (Sequence &sequence : m_sequences) {
            if (sequence.repeat)
                alike[{sequence.block, sequence.pass, sequence.repeat->period, sequence.repeat->count}].push_back(
                    &sequence);
        }
        bool hasAccepted = false;
        for (const auto &[shape, sequences] : alike) {
            Nanos cost = 0;
            for (const Sequence *sequence : sequences)
                addTime(cost, sequence->repeat->cost);
            if (cost < m_leastCost)
                continue;
            const std::vector<PlaceId> places = addBlocks(*sequences.front());
            for (Sequence *sequence : sequences)
                moveItems(*sequence, places);
            hasAccepted = true;
        }
        return hasAccepted;
    }

    /// Gives the place of each repeat.
    std::vector<PlaceId> addBlocks(const Sequence &sequence)
    {
        std::string name = fmt::format("repeat of {} items", sequence.repeat->period);
        if (sequence.pass != Pass::Forward)
            name = fmt::format("{} {}", nameOf(sequence.pass), name);
        const size_t namesakes = ++m_namesakes[{sequence.block, name}];
        if (namesakes > 1)
            name += fmt::format(" ({})", namesakes);

        std::vector<PlaceId> places;
        for (size_t i = 0; i < sequence.repeat->count; ++i) {
            const BlockId block = m_map.blocks.add({.name = fmt::format("{} #{}", name, i),
                                                    .source = BlockSource::Inferred,
                                                    .parent = sequence.block,
                                                    .period = sequence.repeat->period});
            if (!m_map.blocks[block].row)
                m_map.blocks.fold(block, name);
            places.push_back(m_map.places.add(m_map.blocks.placeOf(block)));
        }
        return places;
    }

    void moveItems(Sequence &sequence, const std::vector<PlaceId> &places)
    {
        const Repeat &repeat = *sequence.repeat;
        for (size_t i = repeat.start; i < repeat.end(); ++i)
            m_map.ofItems[sequence.items[i]].place = places[(i - repeat.start) / repeat.period];
        sequence.items.erase(sequence.items.begin() + static_cast<ptrdiff_t>(repeat.start),
                             sequence.items.begin() + static_cast<ptrdiff_t>(repeat.end()));
    }

    const Profile &m_profile;
    const Events &m_events;
    const std::vector<ItemCall> &m_items;
    BlockMap &m_map;
    Nanos m_leastCost = 0;
    std::vector<Sequence> m_sequences;
    /// For the name of an item, the same in m_names without its number.
    IdVector<StringId, StringId> m_symbols;
    StringPool m_names;
    std::map<std::pair<BlockId, std::string>, size_t> m_namesakes;
};

} // namespace

void inferRepeats(const Profile &profile, BlockMap &map)
{
    Inferrer(profile, map).run();
}

} // namespace layerscope
