#include "core/analysis/blocks/hostplaces.h"

#include "core/support/containers.h"

#include <ranges>
#include <set>
#include <span>
#include <unordered_map>

namespace layerscope {
namespace {

using Kind = Landmark::Kind;
using Stretch = HostPlaces::Stretch;

/// By thread and start, the outer ones first.
std::vector<Landmark> allInOrder(const Profile &profile, const Landmarks &landmarks)
{
    const Events &events = profile.timeline.events;
    const auto precedes = [&](const Landmark &a, const Landmark &b) {
        return std::tuple(events.track[a.event], events.start[a.event], events.duration[b.event], a.kind) <
               std::tuple(events.track[b.event], events.start[b.event], events.duration[a.event], b.kind);
    };
    const auto sorted = [&](std::vector<Landmark> list) {
        if (!std::ranges::is_sorted(list, precedes))
            std::ranges::stable_sort(list, precedes);
        return list;
    };
    std::vector<Landmark> layerCalls;
    layerCalls.reserve(profile.calls.layers.size());
    for (const LayerCall &call : profile.calls.layers) {
        if (events.role[call.event] != Role::Replayed)
            layerCalls.push_back({.event = call.event, .kind = Kind::LayerCall, .layer = call.layer});
    }
    std::vector<Landmark> all;
    std::ranges::merge(sorted(landmarks.calls), sorted(std::move(layerCalls)), std::back_inserter(all), precedes);
    return all;
}

/// `attn` for `blocks.0.attn` inside `blocks.0`; but `blocks.0` inside `blocks`, where only a number would be left.
std::string nameWithin(std::string_view name, const std::string &parent)
{
    std::string_view rest = name;
    if (!stripPrefix(rest, parent + "."))
        return std::string(name);
    if (parseInteger(rest))
        return std::string(afterLast(parent, ".")) + "." + std::string(rest);
    return std::string(rest);
}

class Walker
{
public:
    Walker(const Profile &profile, const Landmarks &landmarks, Hierarchy &blocks)
        : m_profile(profile), m_events(profile.timeline.events), m_layers(profile.network.layers),
          m_replayed(landmarks.replayed), m_mainThreads(landmarks.mainThreads),
          m_landmarks(allInOrder(profile, landmarks)), m_blocks(blocks), m_moduleBlocks(m_layers.size())
    {
        m_result.places.threads.resize(profile.timeline.tracks.size());
        m_result.ofLayers.resize(m_layers.size());
    }

    HostWalk run()
    {
        addModules();
        IdVector<TrackId, HostPlaces::Thread> &threads = m_result.places.threads;
        std::set<TrackId> mains;
        for (const auto &[follower, main] : mainThreads()) {
            threads[follower].main = main;
            mains.insert(main);
        }
        // The other threads ask what their main one has open.
        const auto trackOf = [this](const Landmark &landmark) { return m_events.track[landmark.event]; };
        for (const bool isMain : {true, false}) {
            for (const TrackId track : threads.ids()) {
                if (mains.contains(track) == isMain)
                    walk(std::ranges::equal_range(m_landmarks, track, {}, trackOf));
            }
        }
        placeReplayed();
        return std::move(m_result);
    }

private:
    /// What holds inside a landmark.
    struct Context {
        Nanos end = INT64_MAX;
        Surroundings around = {};
        BlockId outerAnnotation = {};
        Pass pass = Pass::Forward;
        bool isInBackward = false;
    };

    /// Whether each event is a layer call that lies in an evaluation.
    IdVector<EventId, bool> layerCallsInBackward() const
    {
        IdVector<EventId, bool> inBackward(m_events.size());
        TrackId track;
        Nanos until = 0;
        for (const Landmark &landmark : m_landmarks) {
            if (m_events.track[landmark.event] != track) {
                track = m_events.track[landmark.event];
                until = INT64_MIN;
            }
            if (landmark.kind == Kind::Evaluation)
                until = std::max(until, m_events.end(landmark.event));
            else if (landmark.kind == Kind::LayerCall)
                inBackward[landmark.event] = m_events.start[landmark.event] < until;
        }
        return inBackward;
    }

    bool isRange(LayerId layer) const { return m_layers[layer].moduleNaming == ModuleNaming::ByRange; }

    /// A module stands where it was first called outside the backward pass.
    void addModules()
    {
        const IdVector<EventId, bool> inBackward = layerCallsInBackward();
        const CallTree &calls = m_profile.calls;
        for (const bool takesBackward : {false, true}) {
            for (const LayerCallId id : calls.nesting.layerParents.ids()) {
                const LayerCall &call = calls.layers[id.index()];
                if (!m_layers[call.layer].isModule() || isRange(call.layer) || inBackward[call.event] != takesBackward)
                    continue;
                const LayerId caller = moduleAround(id);
                if (const BlockId known = m_moduleBlocks[call.layer]; !known)
                    addModule(call.layer, caller);
                else if (caller && caller != call.layer && m_moduleBlocks[caller] != m_blocks[known].parent)
                    m_blocks.noteOtherCaller(known);
            }
        }
    }

    LayerId moduleAround(LayerCallId id) const
    {
        const CallTree &calls = m_profile.calls;
        for (id = calls.nesting.layerParents[id]; id; id = calls.nesting.layerParents[id]) {
            if (const LayerId layer = calls.layers[id.index()].layer; m_moduleBlocks[layer])
                return layer;
        }
        return {};
    }

    void addModule(LayerId id, LayerId parent)
    {
        const Layer &layer = m_layers[id];
        Block block{.name = layer.name,
                    .type = layer.type,
                    .source = BlockSource::Module,
                    .isNamedByClass = layer.moduleNaming == ModuleNaming::ByClass};
        if (parent) {
            block.parent = m_moduleBlocks[parent];
            block.name = nameWithin(layer.name, m_layers[parent].name);
        }
        m_moduleBlocks[id] = m_blocks.add(block);
        m_result.ofLayers[id] = placeOf({.block = m_moduleBlocks[id]});
    }

    /// The thread that spends most time in calls, not counting the backward pass.
    TrackId threadWithMostForwardWork() const
    {
        IdVector<TrackId, Nanos> work(m_result.places.threads.size());
        const CallTree &calls = m_profile.calls;
        for (const OperatorCallId id : calls.nesting.operatorParents.ids()) {
            const EventId event = calls.operators[id.index()].event;
            if (!calls.nesting.operatorParents[id])
                addTime(work[m_events.track[event]], m_events.duration[event]);
        }
        for (const Landmark &landmark : m_landmarks) {
            Nanos &ofThread = work[m_events.track[landmark.event]];
            if (landmark.kind == Kind::Evaluation)
                ofThread = std::max<Nanos>(0, ofThread - m_events.duration[landmark.event]);
        }
        return TrackId(static_cast<size_t>(std::ranges::max_element(work) - work.begin()));
    }

    /// Unless the format knows, a thread follows if it has evaluations; or, where a stage on the main thread marks the
    /// backward pass, any does.
    std::map<TrackId, TrackId> mainThreads() const
    {
        if (!m_mainThreads.empty())
            return m_mainThreads;
        std::set<TrackId> followers;
        bool hasBackwardStage = false;
        for (const Landmark &landmark : m_landmarks) {
            if (landmark.kind == Kind::Evaluation)
                followers.insert(m_events.track[landmark.event]);
            else if (landmark.kind == Kind::Stage && landmark.pass == Pass::Backward)
                hasBackwardStage = true;
        }
        for (const TrackId track : m_result.places.threads.ids()) {
            if (hasBackwardStage)
                followers.insert(track);
        }
        if (followers.empty())
            return {};
        TrackId main;
        for (const Step &step : m_profile.timeline.steps) {
            if (!step.event)
                continue;
            followers.erase(m_events.track[step.event]);
            if (!main)
                main = m_events.track[step.event];
        }
        if (!main)
            main = threadWithMostForwardWork();
        followers.erase(main);
        std::map<TrackId, TrackId> mains;
        for (const TrackId follower : followers)
            mains[follower] = main;
        return mains;
    }

    PlaceId placeOf(const Surroundings &around)
    {
        if (around.compiled || around.isEstimated) {
            const auto [entry, isNew] = m_otherPlaces.try_emplace(around);
            if (isNew)
                entry->second = m_result.surroundings.add(around);
            return entry->second;
        }
        if (!around.block)
            return {};
        m_placesOfBlocks.resize(m_blocks.size());
        PlaceId &place = m_placesOfBlocks[around.block];
        if (!place)
            place = m_result.surroundings.add({.block = around.block});
        return place;
    }

    BlockId blockNamedAfter(const Landmark &landmark, BlockId parent)
    {
        const bool isClass = landmark.kind == Kind::ClassCall;
        const StringId name = m_events.name[landmark.event];
        BlockId &block = (isClass ? m_classBlocks : m_annotationBlocks)[pairKey(parent, name)];
        if (block)
            return block;
        const std::string text(m_profile.strings[name]);
        if (isClass)
            block = m_blocks.add(
                {.name = text, .type = text, .source = BlockSource::Module, .parent = parent, .isWholeClass = true});
        else
            block = m_blocks.add({.name = text, .source = BlockSource::Annotation, .parent = parent});
        return block;
    }

    static void enterModule(Context &context, BlockId module)
    {
        if (context.pass == Pass::Optimizer)
            return;
        context.around = {.block = module, .module = module};
        if (context.isInBackward)
            context.pass = Pass::Recompute;
    }

    void enterAnnotation(Context &context, const Landmark &landmark)
    {
        BlockId parent = context.around.block;
        const TrackId track = m_events.track[landmark.event];
        if (!parent && m_result.places.threads[track].main) {
            const PlaceId place = HostPlaces::Cursor(m_result.places).at(track, m_events.start[landmark.event]).place;
            if (place)
                parent = m_result.surroundings[place].block;
        }
        if (context.around.compiled)
            return; // A layer is never divided.
        context.around.block = blockNamedAfter(landmark, parent);
        if (!context.around.module)
            context.outerAnnotation = context.around.block;
    }

    void enterLayer(Context &context, const Landmark &landmark)
    {
        const LayerId layer = landmark.layer;
        if (m_moduleBlocks[layer])
            return enterModule(context, m_moduleBlocks[layer]);
        if (isRange(layer))
            enterAnnotation(context, landmark);
        else
            context.around.compiled = layer;
        if (!m_result.ofLayers[layer])
            m_result.ofLayers[layer] = placeOf(context.around);
    }

    void enterStage(Context &context, Pass pass) const
    {
        if (context.isInBackward)
            return;
        context.pass = pass;
        context.isInBackward = pass == Pass::Backward;
        context.around = {.block = context.outerAnnotation};
    }

    void enterEvaluation(Context &context, LayerId forward) const
    {
        context.pass = Pass::Backward;
        context.isInBackward = true;
        context.around = {.block = context.outerAnnotation};
        if (forward && m_moduleBlocks[forward])
            context.around = {.block = m_moduleBlocks[forward], .module = m_moduleBlocks[forward]};
    }

    Context inside(const Landmark &landmark, Context context)
    {
        // Rounded times can make a call end after the one around it.
        context.end = std::min(context.end, m_events.end(landmark.event));
        switch (landmark.kind) {
        case Kind::Stage:
            enterStage(context, landmark.pass);
            break;
        case Kind::Evaluation:
            enterEvaluation(context, landmark.layer);
            break;
        case Kind::Annotation:
            enterAnnotation(context, landmark);
            break;
        case Kind::ClassCall:
            enterModule(context, blockNamedAfter(landmark, context.around.module));
            break;
        case Kind::LayerCall:
            enterLayer(context, landmark);
            break;
        }
        return context;
    }

    void walk(std::span<const Landmark> thread)
    {
        if (thread.empty())
            return;
        std::vector<Stretch> stretches(1);
        std::vector<Context> open(1);
        const auto startStretch = [&](Nanos start) {
            const Context &context = open.back();
            if (stretches.back().start != start)
                stretches.emplace_back();
            stretches.back() = {.start = start,
                                .position = {.place = placeOf(context.around), .pass = context.pass},
                                .outerAnnotation = placeOf({.block = context.outerAnnotation})};
        };
        const auto closeUpTo = [&](Nanos time) {
            while (open.size() > 1 && open.back().end <= time) {
                const Nanos end = open.back().end;
                open.pop_back();
                startStretch(end);
            }
        };
        for (const Landmark &landmark : thread) {
            closeUpTo(m_events.start[landmark.event]);
            open.push_back(inside(landmark, open.back()));
            startStretch(m_events.start[landmark.event]);
        }
        closeUpTo(INT64_MAX);
        m_result.places.threads[m_events.track[thread.front().event]].stretches = std::move(stretches);
    }

    BlockId blockOfRange(LayerCallId innermost)
    {
        const CallTree &calls = m_profile.calls;
        std::vector<EventId> ranges;
        for (LayerCallId call = innermost; call; call = calls.nesting.layerParents[call])
            ranges.push_back(calls.layers[call.index()].event);
        BlockId block;
        for (const EventId range : std::views::reverse(ranges))
            block = blockNamedAfter({.event = range, .kind = Kind::Annotation}, block);
        return block;
    }

    void placeReplayed()
    {
        for (const ReplayedItem &item : m_replayed) {
            Surroundings around{.isEstimated = item.isEstimated};
            if (item.layer && m_moduleBlocks[item.layer]) {
                around.block = m_moduleBlocks[item.layer];
            } else if (item.layer && isRange(item.layer)) {
                around.block = blockOfRange(m_profile.calls.items[item.item].layer);
            } else if (item.layer) {
                around.compiled = item.layer;
                if (const LayerId module = moduleAround(m_profile.calls.items[item.item].layer))
                    around.block = around.module = m_moduleBlocks[module];
            }
            m_result.ofReplayed.push_back(item.layer ? placeOf(around) : PlaceId());
            if (item.layer && !m_result.ofLayers[item.layer])
                m_result.ofLayers[item.layer] = m_result.ofReplayed.back();
        }
    }

    const Profile &m_profile;
    const Events &m_events;
    const IdVector<LayerId, Layer> &m_layers;
    const std::vector<ReplayedItem> &m_replayed;
    const std::map<TrackId, TrackId> &m_mainThreads;
    std::vector<Landmark> m_landmarks;
    Hierarchy &m_blocks;
    IdVector<LayerId, BlockId> m_moduleBlocks;
    /// By the parent and the name.
    std::unordered_map<uint64_t, BlockId> m_annotationBlocks;
    std::unordered_map<uint64_t, BlockId> m_classBlocks;
    IdVector<BlockId, PlaceId> m_placesOfBlocks;
    std::map<Surroundings, PlaceId> m_otherPlaces;
    HostWalk m_result;
};

} // namespace

const Stretch &HostPlaces::Cursor::stretchAt(TrackId track, Nanos time)
{
    static const Stretch nowhere;
    const std::vector<Stretch> &stretches = m_places.threads[track].stretches;
    if (stretches.empty())
        return nowhere;
    size_t &last = m_last[track];
    // The answer is mostly among the next few.
    constexpr size_t nearby = 8;
    auto first = stretches.begin() + static_cast<ptrdiff_t>(last);
    auto end = stretches.begin() + static_cast<ptrdiff_t>(std::min(last + nearby, stretches.size()));
    if (first->start > time)
        first = stretches.begin();
    else if (end != stretches.end() && end->start <= time)
        end = stretches.end();
    last = static_cast<size_t>(std::ranges::upper_bound(first, end, time, {}, &Stretch::start) - stretches.begin()) - 1;
    return stretches[last];
}

Position HostPlaces::Cursor::at(TrackId track, Nanos time)
{
    Position position = stretchAt(track, time).position;
    if (position.place || !m_places.threads[track].main)
        return position;
    const Stretch &main = stretchAt(m_places.threads[track].main, time);
    position.place = main.outerAnnotation;
    if (position.pass == Pass::Forward && main.position.pass == Pass::Backward)
        position.pass = Pass::Backward;
    return position;
}

HostWalk walkHostThreads(const Profile &profile, const Landmarks &landmarks, Hierarchy &blocks)
{
    return Walker(profile, landmarks, blocks).run();
}

} // namespace layerscope
