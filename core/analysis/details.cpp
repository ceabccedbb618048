#include "core/analysis/details.h"

#include "core/analysis/names.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {
namespace {

using Lines = std::vector<Details::Line>;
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
            layer(ref.layer());
        else if (ref.origin())
            origin(ref.origin());
        else if (ref.node())
            node(ref.node());
        else if (ref.event())
            event(ref.event());
        else
            named(ref);
        return std::move(m_details);
    }

    Details ofRun()
    {
        m_details = {m_profile.formatTitle + " run", m_profile.name};
        add("Summary", row(m_analysis.table(TableId::Summary), 0));
        for (const Section &section : m_profile.facts)
            add(section.title, lines(section.fields));
        Lines files;
        for (const std::string &path : m_profile.files)
            files.push_back({std::string(afterLast(path, "/")), path});
        add("Files", std::move(files));
        return std::move(m_details);
    }

private:
    void add(std::string title, Lines list)
    {
        std::erase_if(list, [](const Details::Line &line) { return line.value.empty() && !line.link; });
        if (!list.empty())
            m_details.parts.push_back({std::move(title), std::move(list)});
    }

    static Lines lines(const Fields &fields)
    {
        Lines result;
        for (const Field &field : fields)
            result.push_back({field.name, field.value});
        return result;
    }

    /// Lists of names are left to the parts that make links of them.
    static Lines row(const Table &table, size_t index)
    {
        Lines result;
        for (const Column &column : table.columns) {
            const bool isListed =
                isAnyOf(column.spec.id, {col::name.id, col::origins.id, col::layers.id, col::sharesWith.id,
                                         col::estimatedOrigins.id, col::originSource.id});
            if (const Value value = isListed ? Value() : column.value(index); !value.isNull())
                result.push_back({std::string(column.spec.label), formatValue(value, column.spec.unit)});
        }
        return result;
    }

    template <class IdType>
    Lines links(const std::vector<IdType> &ids) const
    {
        Lines result;
        for (size_t i = 0; i < std::min(ids.size(), longestList); ++i) {
            const Ref ref(m_profile.id, ids[i]);
            std::string note = ref.layer() ? m_profile.layers[ref.layer()].type : m_profile.origins[ref.origin()].type;
            if (const auto uid = ref.origin() ? m_profile.origins[ref.origin()].uid : std::nullopt)
                note = fmt::format("uid {} {}", *uid, note);
            result.push_back({note, labelOf(m_profile, ref), ref});
        }
        if (ids.size() > longestList)
            result.push_back({"", fmt::format("and {} more; the fusion map has them all", ids.size() - longestList)});
        return result;
    }

    static Lines tensors(const std::vector<Tensor> &list)
    {
        Lines result;
        for (const Tensor &tensor : list) {
            Names parts = {tensor.name, tensor.bytes ? formatQuantity(*tensor.bytes, Unit::Bytes) : "", tensor.layout};
            std::erase(parts, "");
            result.push_back({tensor.summary(), parts.empty() ? " " : join(parts, " · ")});
        }
        return result;
    }

    void position(const std::optional<SourcePosition> &at)
    {
        if (at)
            add("Source", {{fmt::format("{}:{}({})", afterLast(at->file, "/"), at->line, at->function), at->file}});
    }

    void fusedOperators(std::string_view name)
    {
        if (const auto fused = m_profile.hooks.fusedOperators ? m_profile.hooks.fusedOperators(name) : std::nullopt)
            add("Fused operators", {{"Read from the name", join(*fused, ", ")}});
    }

    void layer(LayerId id)
    {
        const Layer &layer = m_profile.layers[id];
        m_details = {layer.inserted ? "Layer, inserted by the runtime" : "Layer", layer.shownName()};
        Lines figures = row(m_analysis.layerCosts(), id.index());
        figures.insert(figures.begin(), {"Runtime's name", layer.alias.empty() ? "" : layer.name});
        add("Layer", std::move(figures));
        add("Inputs", tensors(layer.inputs));
        add("Outputs", tensors(layer.outputs));
        Lines origins = links(layer.origins);
        if (!origins.empty())
            origins.push_back({"Known how", std::string(explain(layer.evidence))});
        add("Origins", std::move(origins));
        add("Further origins (estimated)", links(layer.estimatedOrigins));
        position(layer.position);
        add("Raw fields", lines(layer.fields));
    }

    void origin(OriginId id)
    {
        const Origin &origin = m_profile.origins[id];
        m_details = {"Origin", origin.name};
        add("Origin", {{"uid", origin.uid ? std::to_string(*origin.uid) : ""},
                       {"Index in model", origin.index ? std::to_string(*origin.index) : ""},
                       {"Type", origin.type},
                       {"Fate", std::string(explain(origin.fate))},
                       {"Shapes", origin.shapes}});
        add("Went into", links(origin.layers));
        Lines cost = row(m_analysis.table(TableId::Origins), id.index());
        std::erase_if(cost, [](const Details::Line &line) {
            return isAnyOf(line.name, {col::uid.label, col::index.label, col::type.label, col::fate.label});
        });
        std::vector<OriginId> partners = m_profile.groups[origin.group].origins;
        std::erase(partners, id);
        add(partners.empty() ? "Cost" : "Cost, shared with other origins", std::move(cost));
        add("In the same group", links(partners));
        position(origin.position);
        add("Raw fields", lines(origin.fields));
    }

    void node(NodeId id)
    {
        const Node &node = m_profile.nodes[id];
        if (node.kind == NodeKind::Layer)
            return layer(node.layer);
        m_details = {node.detail                       ? "Tactic"
                     : node.kind == NodeKind::Operator ? "Operator"
                                                       : "Device item",
                     std::string(m_profile.strings[node.name])};
        add("At this place in the tree", row(m_analysis.nodeCosts(), id.index()));
        fusedOperators(m_details.title);
        callers(node.parent);
    }

    void callers(NodeId innermost)
    {
        Lines chain;
        for (NodeId at = innermost; at; at = m_profile.nodes[at].parent)
            chain.push_back({std::string(nameOf(m_profile.nodes[at].kind)), labelOf(m_profile, {m_profile.id, at}),
                             Ref(m_profile.id, at)});
        add("Within", std::move(chain));
    }

    void named(Ref ref)
    {
        const bool isOperator = ref.kind() == Ref::Kind::Operator;
        m_details = {isOperator ? "Operator" : "Device item", std::string(m_profile.strings[ref.name()])};
        for (const TableId id : {TableId::Calculators, isOperator ? TableId::Operators : TableId::DeviceItems}) {
            const Table &table = m_analysis.table(id);
            for (size_t i = 0; i < table.rowCount && m_details.parts.empty(); ++i) {
                if (holds(table.subjectsOf(i), ref))
                    add("All its calls", row(table, i));
            }
        }
        Lines users;
        for (const Node &node : m_profile.nodes) {
            if (node.name == ref.name() && node.kind != NodeKind::Layer && node.parent && users.size() < longestList)
                users.push_back({std::string(nameOf(m_profile.nodes[node.parent].kind)),
                                 labelOf(m_profile, {m_profile.id, node.parent}), Ref(m_profile.id, node.parent)});
        }
        add("Used by", std::move(users));
    }

    void event(EventId id)
    {
        const Events &events = m_profile.events;
        const Track &track = m_profile.tracks[events.track[id]];
        const Axis &axis = m_profile.axes[track.axis];
        const NodeId at = events.node[id];
        if (at && !axis.recorded)
            return node(at); // Laid end to end, it is no execution of its own.
        m_details = {"Event", std::string(m_profile.strings[events.name[id]])};
        Lines when = {
            {"Kind", std::string(nameOf(events.role[id]))},
            {"Track", std::string(trimmed(track.group + " " + track.name))},
            {"Start", exactNumber(toMicros(events.start[id])) + " µs"},
            {"Duration", events.role[id] == Role::Marker ? "" : exactNumber(toMicros(events.duration[id])) + " µs"}};
        const auto item = isDeviceItem(events.role[id]) ? std::ranges::find(m_profile.itemCalls, id, &ItemCall::event)
                                                        : m_profile.itemCalls.end();
        if (item != m_profile.itemCalls.end() && item->launch)
            when.push_back(
                {"Launched by", labelOf(m_profile, {m_profile.id, item->launch}), Ref(m_profile.id, item->launch)});
        add("Event", std::move(when));
        const Table &steps = m_analysis.table(TableId::Steps);
        for (size_t i = 0; i < steps.rowCount; ++i) {
            if (holds(steps.subjectsOf(i), Ref(m_profile.id, id)))
                add("Step", row(steps, i));
        }
        try {
            add("Arguments", lines(m_profile.hooks.eventDetails ? m_profile.hooks.eventDetails(id, m_task) : Fields()));
        } catch (const FileError &failure) {
            add("Arguments", {{"Not available", failure.what()}});
        }
        fusedOperators(m_details.title);
        callers(at);
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const Task &m_task;
    Details m_details;
};

} // namespace

Details describe(const Analysis &analysis, const Refs &refs, const Task &task)
{
    Describer describer(analysis, task);
    if (refs.empty())
        return describer.ofRun();
    Details details = describer.of(refs.front());
    if (refs.size() > 1)
        details.kind += fmt::format(", first of {} selected", refs.size());
    return details;
}

std::string_view explain(Evidence evidence)
{
    constexpr std::array texts = {"The profile does not say which layers of the model this stands for.",
                                  "Recorded by the runtime.",
                                  "Worked out exactly, from the model and what was executed.",
                                  "Read from the layer's name.", "Estimated: there may be more."};
    return texts[static_cast<size_t>(evidence)];
}

std::string_view explain(Fate fate)
{
    constexpr std::array texts = {"kept as a layer of its own",
                                  "fused with others into one layer",
                                  "split over several layers",
                                  "folded into constants",
                                  "removed",
                                  "not traced: no layer is known to hold it"};
    return texts[static_cast<size_t>(fate)];
}

} // namespace layerscope
