#include "core/readers/xla/layers.h"

#include "core/model/builders.h"
#include "core/readers/common/devices.h"
#include "core/readers/common/tensors.h"
#include "core/readers/xla/opname.h"
#include "core/readers/xla/program.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/unicode.h"
#include "core/table/columns.h"

#include <fmt/format.h>
#include <ranges>
#include <set>
#include <unordered_set>

namespace layerscope::xla {

namespace {

constexpr ColumnSpec opNameColumn{"op_name", "Op name"};

/// The programs of a file. Many never ran, so each is parsed when it is first asked for.
class Shelf
{
public:
    struct Entry {
        std::string_view module;
        /// Empty if the file lacks the program.
        std::string_view proto = {};
        std::unique_ptr<Program> program = {};
        /// With `#2` for a module's second program.
        std::string shownName = {};
    };

    explicit Shelf(const XSpace &space)
    {
        for (const XPlane &plane : space.planes()) {
            if (plane.name() != "/host:metadata")
                continue;
            for (const XMetadata &metadata : std::views::values(plane.metadata()))
                add(metadata);
        }
    }

    Entry &of(const Site &site)
    {
        std::optional<uint64_t> id = site.program;
        if (const auto *ids = pointerTo(m_idsOfModules, site.module); !id && ids && ids->size() == 1)
            id = *ids->begin();
        Entry &entry = id ? m_byId[*id] : m_withoutId[site.module];
        if (!entry.shownName.empty())
            return entry;
        if (!site.module.empty())
            entry.module = site.module;
        const std::string module = entry.module.empty() ? "unknown" : validUtf8(entry.module);
        const size_t count = ++programCounts[module];
        entry.shownName = count == 1 ? module : fmt::format("{}#{}", module, count);
        if (!entry.proto.empty())
            entry.program = std::make_unique<Program>(entry.proto);
        return entry;
    }

    /// Of those that were asked for, by module.
    std::map<std::string, size_t> programCounts;

private:
    void add(const XMetadata &metadata)
    {
        const auto name = programNamed(metadata.name);
        const auto proto = std::ranges::find_if(
            metadata.stats, [](const XStat &stat) { return isAnyOf(stat.name, {"Hlo Proto", "hlo_proto"}); });
        if (!name || proto == metadata.stats.end())
            return;
        m_byId[name->second] = {.module = name->first, .proto = proto->bytes.value_or("")};
        m_idsOfModules[name->first].insert(name->second);
    }

    std::map<uint64_t, Entry> m_byId;
    std::map<std::string_view, Entry> m_withoutId;
    std::map<std::string_view, std::set<uint64_t>> m_idsOfModules;
};

/// A site, as its program knows it.
struct Found {
    SiteId site;
    const Shelf::Entry *entry;
    std::string_view name;
    /// Null if the file lacks it.
    const Instruction *instruction;
};

using LayersOfInstructions = std::unordered_map<const Instruction *, LayerId>;

std::vector<SiteId> sitesByFirstStart(const Recording &recording, const Events &events)
{
    IdVector<SiteId, Nanos> starts(recording.sites.size(), INT64_MAX);
    for (const auto &[event, site] : recording.hloEvents)
        starts[site] = std::min(starts[site], events.start[event]);
    std::vector<SiteId> sites;
    for (const SiteId site : starts.ids())
        sites.push_back(site);
    std::ranges::stable_sort(sites, {}, [&](SiteId site) { return starts[site]; });
    return sites;
}

Found find(SiteId id, const Site &site, Shelf &shelf)
{
    const Shelf::Entry &entry = shelf.of(site);
    const Instruction *instruction = nullptr;
    if (entry.program && !site.kernel.empty())
        instruction = entry.program->ofKernel(site.kernel);
    if (entry.program && !instruction)
        instruction = entry.program->named(site.instruction);
    return {.site = id,
            .entry = &entry,
            .name = instruction ? instruction->name : site.instruction,
            .instruction = instruction};
}

/// On a CPU or a TPU, the event of a loop or a call spans those of its body.
bool spansOthers(const Found &found, const std::unordered_set<const Instruction *> &withEvents)
{
    if (!found.instruction)
        return isAnyOf(before(found.name, "."), {"while", "cond", "conditional", "call"});
    return isAnyOf(found.instruction->opcode, {"while", "conditional", "call"}) &&
           std::ranges::any_of(found.entry->program->calledBy(*found.instruction),
                               [&](const Instruction *inner) { return withEvents.contains(inner); });
}

/// The instructions that a layer stands for, less those that are layers themselves.
Instructions membersOf(const Instruction &layer, const Program &program, const LayersOfInstructions &layers)
{
    Instructions members;
    Instructions open = {&layer};
    std::unordered_set<const Instruction *> opened;
    while (!open.empty()) {
        const Instruction *next = open.back();
        open.pop_back();
        if (!isAnyOf(next->opcode, {"fusion", "call", "while", "conditional", "async-start", "async-done"})) {
            members.push_back(next);
        } else if (opened.insert(next).second) {
            const Instructions called = program.calledBy(*next);
            std::ranges::copy_if(std::views::reverse(called), std::back_inserter(open),
                                 [&](const Instruction *inner) { return !layers.contains(inner); });
        }
    }
    return members;
}

std::string typeOf(const Instruction &instruction, const Instructions &members)
{
    if (instruction.opcode == "custom-call" && !instruction.customCallTarget.empty())
        return validUtf8(instruction.customCallTarget);
    for (const std::string_view opcode : {"convolution", "dot", "reduce"}) {
        if (instruction.opcode == "fusion" && std::ranges::count(members, opcode, &Instruction::opcode) > 0)
            return fmt::format("{} fusion", opcode);
    }
    return validUtf8(instruction.opcode);
}

/// The compiler shares such instructions between distant layers, so as origins they would join all into one group.
bool doesNoWork(const Instruction *member)
{
    return isAnyOf(member->opcode,
                   {"parameter", "constant", "iota", "broadcast", "bitcast", "tuple", "get-tuple-element"});
}

bool onlyMovesData(const Instruction *member)
{
    return isAnyOf(member->opcode, {"copy", "copy-start", "copy-done", "transpose", "convert"});
}

/// Fills in a layer from its instruction.
class Describer
{
public:
    Describer(Profile &profile, const LayersOfInstructions &layers)
        : m_profile(profile), m_layers(layers), m_origins(profile)
    {}

    /// Gives the layer's `op_name`.
    std::string describe(const Instruction &instruction, const Program &program, Layer &layer)
    {
        Instructions members = membersOf(instruction, program, m_layers);
        layer.type = typeOf(instruction, members);
        std::erase_if(members, doesNoWork);
        layer.movesData = !members.empty() && std::ranges::all_of(members, onlyMovesData);
        std::erase_if(members, [](const Instruction *member) { return member->opName.empty(); });
        if (members.empty() && !instruction.opName.empty())
            members = {&instruction};
        addOrigins(members, program, layer);
        addTensors(instruction, program, layer);

        layer.position = program.positionOf(instruction);
        for (auto member = members.rbegin(); !layer.position && member != members.rend(); ++member)
            layer.position = program.positionOf(**member);
        const bool takesMembers = instruction.opName.empty() && !members.empty();
        std::string opName = validUtf8(before(takesMembers ? members.back()->opName : instruction.opName, ";"));
        layer.scopes = scopesIn(opName);
        layer.pass = passIn(opName);
        return opName;
    }

private:
    void addOrigins(const Instructions &members, const Program &program, Layer &layer)
    {
        std::unordered_set<OriginId> known;
        for (const Instruction *member : members) {
            const std::string names = validUtf8(member->opName);
            for (const std::string_view name : split(names, ";")) {
                const OriginId origin = name.empty() ? OriginId() : originOf(name, *member, program);
                if (origin && known.insert(origin).second)
                    layer.origins.push_back(origin);
            }
        }
        layer.evidence = Evidence::Recorded;
        layer.inserted = layer.origins.empty();
    }

    OriginId originOf(std::string_view name, const Instruction &member, const Program &program)
    {
        const OriginId id = m_origins.named(name);
        if (Origin &origin = m_profile.network.origins[id]; !origin.path) {
            origin.path = blockPathIn(name);
            origin.type = member.opType.empty() ? primitiveIn(name) : validUtf8(member.opType);
            origin.position = program.positionOf(member);
        }
        return id;
    }

    static void addTensors(const Instruction &instruction, const Program &program, Layer &layer)
    {
        layer.outputs = instruction.results();
        if (!layer.outputs.empty())
            layer.precision = layer.outputs.front().precision;
        for (const int64_t id : instruction.operands) {
            const Instruction *operand = program.withId(id);
            appendAll(layer.inputs, operand ? operand->results() : std::vector<Tensor>(1));
        }
    }

    Profile &m_profile;
    const LayersOfInstructions &m_layers;
    OriginIndex m_origins;
};

/// An edge leads through instructions that have no events, such as a bitcast.
void addEdgesInto(LayerId layer, const Found &found, const LayersOfInstructions &layers, Graph &graph)
{
    std::vector<int64_t> open = found.instruction->operands;
    std::unordered_set<int64_t> met;
    while (!open.empty() && met.size() < limits::treeDepth + found.instruction->operands.size()) {
        const int64_t id = open.back();
        open.pop_back();
        const Instruction *operand = found.entry->program->withId(id);
        if (!operand || !met.insert(id).second)
            continue;
        const std::optional<LayerId> source = lookUp(layers, operand);
        if (!source) {
            appendAll(open, operand->operands);
        } else if (*source != layer) {
            const std::vector<Tensor> results = operand->results();
            graph.edges.push_back({.from = source->index(),
                                   .to = layer.index(),
                                   .tensor = results.size() == 1 ? results.front() : Tensor()});
        }
    }
}

Layer bareLayerOf(const Found &found, const Recording &recording)
{
    constexpr std::array devices = {"CPU", "GPU", "TPU"};
    const std::string name = validUtf8(found.name);
    Layer layer{.name = fmt::format("{}/{}", found.entry->shownName, name),
                .type = std::string(before(name, ".")),
                .device = devices[static_cast<size_t>(recording.device)],
                .scopes = Names(),
                .fields = recording.sites[found.site].details};
    layer.processor = processorNamed(layer.device);
    return layer;
}

void warnOfUnknown(const std::vector<Found> &layers, Profile &profile)
{
    Names modules;
    size_t count = 0;
    for (const Found &found : layers) {
        if (!found.instruction) {
            ++count;
            modules.push_back(found.entry->shownName);
        }
    }
    sortUnique(modules);
    if (count > 0)
        profile.diagnostics.warn(profile.info.files.front(),
                                 fmt::format("The file lacks the instruction of {} of {} (in {}), so their origins, "
                                             "shapes and source lines are unknown. {}",
                                             withThousands(static_cast<int64_t>(count)),
                                             counted(layers.size(), "layer"), joinSome(modules, 3),
                                             profile.network.originAdvice));
}

} // namespace

Layers addLayers(const XSpace &space, const Recording &recording, Profile &profile, const Task &task)
{
    Shelf shelf(space);
    std::vector<Found> sites;
    std::unordered_set<const Instruction *> withEvents;
    for (const SiteId site : sitesByFirstStart(recording, profile.timeline.events)) {
        task.check();
        sites.push_back(find(site, recording.sites[site], shelf));
        withEvents.insert(sites.back().instruction);
    }

    Network &network = profile.network;
    Layers result;
    result.ofSites.resize(sites.size());
    std::vector<Found> layers;
    std::map<std::pair<const Shelf::Entry *, std::string_view>, LayerId> byName;
    LayersOfInstructions byInstruction;
    for (const Found &found : sites) {
        if (recording.device != Device::Gpu && spansOthers(found, withEvents))
            continue;
        LayerId &layer = byName[{found.entry, found.name}];
        if (!layer) {
            layer = network.layers.add(bareLayerOf(found, recording));
            network.graph.vertices.push_back({.name = network.layers[layer].name, .subject = Ref(profile.id, layer)});
            layers.push_back(found);
            byInstruction[found.instruction] = layer;
        }
        result.ofSites[found.site] = layer;
        if (!recording.sites[found.site].kernel.empty())
            result.replayed.push_back(layer);
    }
    sortUnique(result.replayed);

    Describer describer(profile, byInstruction);
    TableBuilder columns;
    for (const LayerId id : network.layers.ids()) {
        task.check();
        columns.addRow();
        const Found &found = layers[id.index()];
        if (!found.instruction)
            continue;
        Layer &layer = network.layers[id];
        const std::string opName = describer.describe(*found.instruction, *found.entry->program, layer);
        columns.set(col::inputBytes, bytesOf(layer.inputs)).set(col::outputBytes, bytesOf(layer.outputs));
        columns.set(opNameColumn, Value::unlessEmpty(opName));
        addEdgesInto(id, found, byInstruction, network.graph);
    }
    result.columns = columns.finish();
    result.recompiled = std::move(shelf.programCounts);
    std::erase_if(result.recompiled, [](const auto &entry) { return entry.second < 2; });
    warnOfUnknown(layers, profile);
    return result;
}

} // namespace layerscope::xla
