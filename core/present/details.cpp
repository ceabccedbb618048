#include "core/present/details.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/blocks/blocknames.h"
#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/analysis/tables/blocktables.h"
#include "core/model/names.h"
#include "core/present/blockdetails.h"
#include "core/present/blocktext.h"
#include "core/present/captions.h"
#include "core/present/detaillines.h"
#include "core/present/rundetails.h"
#include "core/present/whytext.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/quantities.h"
#include "core/support/text.h"
#include "core/table/query.h"

#include <fmt/format.h>
#include <ranges>

namespace layerscope {
namespace {

constexpr size_t longestList = 200;

class Describer
{
public:
    Describer(const Analysis &analysis, const Task &task)
        : m_analysis(analysis), m_profile(analysis.profile()), m_task(task)
    {}

    Details of(Ref ref)
    {
        if (ref.layer())
            describeLayer(ref.layer());
        else if (ref.origin())
            describeOrigin(ref.origin());
        else if (ref.node())
            describeNode(ref.node());
        else if (ref.event())
            describeEvent(ref.event());
        else if (ref.block())
            describeBlock(ref.block());
        else if (ref.callWithShapes())
            describeShapes(ref.callWithShapes());
        else
            describeByName(ref);
        if (!m_fullName.empty() && m_fullName != m_details.title)
            add("Name", {{"In the profile", m_fullName}});
        return std::move(m_details);
    }

    /// The sum of some layers, by their ids, and the costliest of them.
    std::vector<Details::Part> together(const Column &cost, Rows layers) const
    {
        constexpr size_t mostListed = 30;
        const Number sum = aggregate(cost, layers).number();
        Details::Part list{.title = layers.size() > mostListed ? fmt::format("Top {}", mostListed) : "Layers",
                           .lines = {}};
        sortRows(layers, cost.value, true);
        for (const uint32_t layer : layers | std::views::take(mostListed))
            list.lines.push_back(
                linkTo(formatQuantity(cost.number(layer), cost.spec.unit), Ref(m_profile.id, LayerId(layer))));
        const Details::Line total{.name = std::string(cost.spec.label), .value = sum, .unit = cost.spec.unit};
        return {{.title = {}, .lines = {total, shareLine(sum, rankingOf(m_analysis, tables::layers))}},
                std::move(list)};
    }

private:
    void add(std::string title, Lines list)
    {
        addPart(m_details, {.title = std::move(title), .lines = std::move(list)});
    }

    Details::Line linkTo(std::string name, Ref ref) const
    {
        return {.name = std::move(name), .value = labelOf(m_analysis, ref), .link = ref};
    }

    Details::Line linkTo(NodeId node) const
    {
        return linkTo(std::string(nameOf(m_profile.calls.nodes[node].kind)), Ref(m_profile.id, node));
    }

    /// The share that the table dock shows for this cost.
    static Details::Line shareLine(Number cost, const Ranking &ranking)
    {
        return {.name = "% of " + inSentence(ranking.label),
                .value = percentOf(cost, ranking.whole),
                .unit = Unit::Percent};
    }

    std::string noteOn(LayerId id) const { return m_profile.network.layers[id].type; }

    std::string noteOn(OriginId id) const
    {
        const Origin &origin = m_profile.network.origins[id];
        if (!origin.uid)
            return joinNonEmpty({origin.module, origin.type}, " · ");
        return fmt::format("uid {} {}", *origin.uid, origin.type);
    }

    template <class IdType>
    Lines links(const std::vector<IdType> &ids) const
    {
        Lines result;
        for (size_t i = 0; i < std::min(ids.size(), longestList); ++i)
            result.push_back(linkTo(noteOn(ids[i]), Ref(m_profile.id, ids[i])));
        if (ids.size() > longestList)
            result.push_back({"", fmt::format("and {} more; the fusion map has them all", ids.size() - longestList)});
        return result;
    }

    static Lines tensors(const std::vector<Tensor> &list)
    {
        Lines result;
        for (const Tensor &tensor : list) {
            const std::string size = tensor.bytes ? formatQuantity(tensor.bytes, Unit::Bytes) : "";
            const std::string about = joinNonEmpty({tensor.name, size, tensor.layout}, " · ");
            // An empty line would be dropped, and with it the shape.
            result.push_back({.name = tensor.summary(), .value = about.empty() ? " " : about});
        }
        return result;
    }

    static Details::Line lineOf(const SourcePosition &at)
    {
        return {.name = fmt::format("{}:{}({})", afterLast(at.file, "/"), at.line, at.function), .value = at.file};
    }

    void addPosition(const std::optional<SourcePosition> &at)
    {
        if (at)
            add("Source", {lineOf(*at)});
    }

    void addFusedOperators(std::string_view name)
    {
        if (const auto fused = m_analysis.format().fusedOperators(name))
            add("Fused operators", {{"Read from the name", join(*fused, ", ")}});
    }

    void describeBlock(BlockId id)
    {
        m_details = {.kind = "Block", .title = blockLabel(m_analysis, id)};
        Table table = tableOfBlocks(m_analysis, {id});
        m_analysis.amend(m_analysis.kindOf(tables::blocks), table);
        // The share stands next to the cost.
        const auto cost =
            std::ranges::find(table.columns, table.rankedBy, [](const Column &column) { return column.spec.id; });
        const Column share{.spec = col::share.labelled("% of the run"), .value = table.at(col::percent).value};
        table.columns.insert(std::next(cost), share);
        Lines figures = linesOfRow(table, 0, {col::path, col::blockSource});
        figures.push_back({"Known how", std::string(explain(m_analysis.blockMap().blocks[id]))});
        add("Block", std::move(figures));
        for (Details::Part &part : linksOfBlock(m_analysis, id))
            add(std::move(part.title), std::move(part.lines));
    }

    void addBlockOf(LayerId id)
    {
        const BlockMap &map = m_analysis.blockMap();
        const Place &place = map.places[map.orUnplaced(map.ofLayers[id])];
        if (map.blocks[place.folded].source != BlockSource::Unplaced)
            add("In the block", {{.name = place.isEstimated ? "Estimated" : "",
                                  .value = pathLabel(map.blocks.pathOf(place.folded)),
                                  .link = Ref(m_profile.id, place.folded)}});
    }

    /// The layer's row of the `layers` table, which has more than its costs; but only those if it did not run in scope.
    Table rowOfLayer(LayerId id) const
    {
        const Table &layers = m_analysis.table(tables::layers);
        for (uint32_t i = 0; i < layers.rowCount; ++i) {
            if (layers.subjectsOf(i).front().layer() == id)
                return layers.select({i});
        }
        return m_analysis.layerCosts().select({static_cast<uint32_t>(id.index())});
    }

    void describeLayer(LayerId id)
    {
        const Layer &layer = m_profile.network.layers[id];
        m_details = {.kind = joinNonEmpty(
                         {layer.inserted ? "Inserted layer" : "Layer", layer.type, layer.precisionText()}, " · "),
                     .title = m_analysis.run()->labels().ofLayer(id)};
        // Its cost, its work and its origins come first, so that they need no scrolling.
        const Table table = rowOfLayer(id);
        std::vector<ColumnId> key = {col::calls,      col::macs,        col::totalBytes, col::readBytes,
                                     col::writeBytes, col::peakPercent, col::bound};
        Lines figures = linesOfRow(onlyColumns(table, key), 0);
        if (const Column *cost = rankColumn(m_analysis, table); cost && cost->number(0)) {
            const Details::Line share = shareLine(cost->number(0), rankingOf(m_analysis, tables::layers));
            std::erase_if(figures, [&](const Details::Line &line) { return line.name == cost->spec.label; });
            figures.insert(
                figures.begin(),
                {.name = std::string(cost->spec.label),
                 .value = fmt::format("{} ({})", formatQuantity(cost->number(0), cost->spec.unit), share.text())});
            key.push_back(cost->spec.id);
        }
        add("", std::move(figures));
        Lines origins = links(layer.origins);
        if (!origins.empty())
            origins.push_back({"Known how", std::string(explain(layer.evidence))});
        add("Origins", std::move(origins));
        add("Further origins (estimated)", links(layer.estimatedOrigins));
        addBlockOf(id);
        add("Inputs", tensors(layer.inputs));
        add("Outputs", tensors(layer.outputs));
        appendAll(key, std::array{col::type.id, col::precision.id, col::outputPrecision.id});
        Lines others = linesOfRow(table, 0, key);
        if (const Column *cost = rankColumn(m_analysis, table))
            std::erase_if(others, [&](const Details::Line &line) { return line.name == cost->spec.label; });
        if (layer.recordedType && *layer.recordedType != layer.type)
            others.push_back({"Type in the profile", *layer.recordedType});
        add("More figures", std::move(others));
        if (layer.name != m_details.title)
            add("Name", {{"In the profile", layer.name}});
        if (layer.lines.empty())
            addPosition(layer.position);
        Lines sourceLines;
        for (const SourcePosition &line : layer.lines)
            sourceLines.push_back(lineOf(line));
        add("Source", std::move(sourceLines));
        add("Raw fields", linesOfFields(layer.fields));
    }

    void describeOrigin(OriginId id)
    {
        const Origin &origin = m_profile.network.origins[id];
        m_details = {.kind = "Origin", .title = origin.name};
        add("Origin", {{"uid", origin.uid ? std::to_string(*origin.uid) : ""},
                       {"Index in model", origin.index ? std::to_string(*origin.index) : ""},
                       {"Type", origin.type},
                       {"Module", origin.module},
                       {"Fate", std::string(explain(origin.fate))},
                       {"Shapes", origin.shapes.text()}});
        add("Went into", links(origin.layers));
        Lines cost =
            linesOfRow(m_analysis.table(tables::origins), id.index(), {col::uid, col::index, col::type, col::fate});
        std::vector<OriginId> partners = m_profile.network.groups[origin.group].origins;
        std::erase(partners, id);
        add(partners.empty() ? "Cost" : "Cost, shared with other origins", std::move(cost));
        add("In the same group", links(partners));
        addPosition(origin.position);
        add("Raw fields", linesOfFields(origin.fields));
    }

    void describeNode(NodeId id)
    {
        const Node &node = m_profile.calls.nodes[id];
        if (node.kind == NodeKind::Layer) {
            describeLayer(node.layer);
            return;
        }
        setName(node.name);
        if (node.detail)
            m_details.kind = "Tactic";
        else if (node.kind == NodeKind::Operator)
            m_details.kind = "Operator";
        else
            m_details.kind = "Device item";
        add("At this place in the tree", linesOfRow(m_analysis.nodeCosts(), id.index()));
        addFusedOperators(m_profile.strings[node.name]);
        addCallers(node.parent);
    }

    void addCallers(NodeId innermost)
    {
        Lines chain;
        for (NodeId at = innermost; at; at = m_profile.calls.nodes[at].parent)
            chain.push_back(linkTo(at));
        add("Within", std::move(chain));
    }

    /// Its row in the first table that has one.
    Lines figuresOf(Ref name) const
    {
        for (const TableKind &kind : m_analysis.run()->tables) {
            if (!kind.rowsGoByName)
                continue;
            const Table &table = m_analysis.table(kind.id);
            for (size_t i = 0; i < table.rowCount; ++i) {
                if (!hasElement(table.subjectsOf(i), name))
                    continue;
                Lines figures = linesOfRow(table, i);
                if (const Ranking ranking = rankingOf(m_analysis, kind.id); ranking.cost(i))
                    figures.push_back(shareLine(ranking.cost(i), ranking));
                return figures;
            }
        }
        return {};
    }

    EventId launchOf(EventId event) const
    {
        if (!isDeviceItem(m_profile.timeline.events.role[event]))
            return {};
        const auto item = std::ranges::find(m_profile.calls.items, event, &ItemCall::event);
        if (item == m_profile.calls.items.end())
            return {};
        return item->launch;
    }

    void describeShapes(OperatorCallId id)
    {
        const OperatorCall &call = m_profile.calls.operators[id.index()];
        m_details.kind = "Operator";
        setName(call.name);
        const Table &table = m_analysis.table(tables::operatorsByShape);
        for (size_t i = 0; i < table.rowCount; ++i) {
            const OperatorCall &first = m_profile.calls.operators[table.subjectsOf(i).front().callWithShapes().index()];
            if (first.name == call.name && first.shapes == call.shapes)
                add("Its calls with these shapes", linesOfRow(table, i));
        }
    }

    void setName(StringId name)
    {
        m_details.title = m_analysis.run()->labels().ofName(name);
        m_fullName = m_profile.strings[name];
    }

    void describeByName(Ref ref)
    {
        const bool isOperator = ref.kind() == Ref::Kind::Operator;
        m_details.kind = isOperator ? "Operator" : "Device item";
        setName(ref.name());
        add("All its calls", figuresOf(ref));
        Lines users;
        size_t count = 0;
        for (const Node &node : m_profile.calls.nodes) {
            if (node.name != ref.name() || node.kind == NodeKind::Layer || !node.parent)
                continue;
            ++count;
            if (count <= longestList)
                users.push_back(linkTo(node.parent));
        }
        if (count > longestList)
            users.push_back({"", fmt::format("and {} more; the tree has them all", count - longestList)});
        add("Used by", std::move(users));
    }

    Lines eventLines(EventId id) const
    {
        const Events &events = m_profile.timeline.events;
        const Track &track = m_profile.timeline.tracks[events.track[id]];
        Lines result = {{"Kind", std::string(nameOf(events.role[id]))},
                        {"Track", std::string(trimmed(track.group + " " + track.name))},
                        {"Start", exactNumber(toMicros(events.start[id])) + " µs"}};
        if (events.role[id] != Role::Marker)
            result.push_back({"Duration", exactNumber(toMicros(events.duration[id])) + " µs"});
        if (const EventId launch = launchOf(id))
            result.push_back(linkTo("Launched by", Ref(m_profile.id, launch)));
        return result;
    }

    void describeEvent(EventId id)
    {
        const NodeId at = m_profile.timeline.events.node[id];
        // An axis that is no recording lays nodes end to end, so its events are no executions of their own.
        if (at && !m_profile.timeline.axisOf(id).recorded) {
            describeNode(at);
            return;
        }
        m_details = {.kind = "Event", .title = labelOf(m_analysis, Ref(m_profile.id, id))};
        m_fullName = m_profile.strings[m_profile.timeline.events.name[id]];
        const Gap *gap = gapBefore(*m_analysis.run(), id);
        const auto addGap = [&] {
            add("Before it, the device was idle", linesOfFields(describeGap(*m_analysis.run(), *gap)));
        };
        // Clicking a gap selects the item that ends it, so the longer of the two comes first.
        const bool isGapLonger = gap && gap->span.length() > m_profile.timeline.events.span(id).length();
        if (isGapLonger)
            addGap();
        add("Event", eventLines(id));
        if (gap && !isGapLonger)
            addGap();
        const Table &steps = m_analysis.table(tables::steps);
        for (size_t i = 0; i < steps.rowCount; ++i) {
            if (hasElement(steps.subjectsOf(i), Ref(m_profile.id, id)))
                add("Step", linesOfRow(steps, i));
        }
        try {
            add("Arguments", linesOfFields(m_analysis.format().eventDetails(id, m_task)));
        } catch (const FileError &failure) {
            add("Arguments", {{"Not available", failure.what()}});
        }
        addFusedOperators(m_profile.strings[m_profile.timeline.events.name[id]]);
        addCallers(at);
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const Task &m_task;
    Details m_details;
    /// Of which the title is the short form.
    std::string_view m_fullName;
};

} // namespace

Details describe(const Analysis &analysis, const Refs &refs, const Task &task)
{
    Describer describer(analysis, task);
    if (refs.empty())
        return describeRun(analysis);
    Details details = describer.of(refs.front());
    if (refs.size() == 1)
        return details;
    const Column *cost = rankColumn(analysis, analysis.layerCosts());
    if (!cost || !std::ranges::all_of(refs, [](Ref ref) { return bool(ref.layer()); })) {
        details.kind += fmt::format(", first of {} selected", refs.size());
        return details;
    }
    Rows rows;
    for (const Ref ref : refs)
        rows.push_back(static_cast<uint32_t>(ref.layer().index()));
    sortUnique(rows);
    details = {.kind = "Selection", .title = counted(rows.size(), "layer")};
    details.parts = describer.together(*cost, std::move(rows));
    return details;
}

} // namespace layerscope
