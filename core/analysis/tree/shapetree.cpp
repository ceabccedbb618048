#include "core/analysis/tree/shapetree.h"

#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/model/shortname.h"

#include <map>
#include <unordered_map>

namespace layerscope {
namespace {

bool opensShapes(const Analysis &analysis)
{
    return analysis.profile().costModel.rootsOverlap() && analysis.metric().inclusive;
}

class ShapeArranger
{
public:
    explicit ShapeArranger(const Analysis &analysis)
        : m_analysis(analysis), m_profile(analysis.profile()), m_calls(m_profile.calls)
    {}

    Entries run(const Column &cost)
    {
        addShapes(cost);
        if (opensShapes(m_analysis))
            addInnerWork();
        return std::move(m_entries);
    }

private:
    uint32_t append(Tree::Entry entry)
    {
        m_entries.push_back(std::move(entry));
        return static_cast<uint32_t>(m_entries.size() - 1);
    }

    void addShapes(const Column &cost)
    {
        const Table &table = m_analysis.table(tables::operatorsByShape);
        std::unordered_map<StringId, uint32_t> operators;
        for (size_t row = 0; row < table.rowCount; ++row) {
            const Ref subject = table.subjectsOf(row).front();
            const OperatorCall &call = m_calls.operators[subject.callWithShapes().index()];
            const auto [root, isNew] = operators.try_emplace(call.name);
            if (isNew)
                root->second = append({.kind = NodeKind::Operator,
                                       .name = shortName(m_profile.strings[call.name]),
                                       .subjects = {Ref::toOperator(m_profile.id, call.name)}});
            accumulate(m_entries[root->second].cost, cost.number(row));
            const std::string shapes = table.text(col::inputShapes, row);
            m_shapes[pairKey(call.name, call.shapes)] =
                append({.parent = root->second,
                        .kind = NodeKind::Operator,
                        .name = shapes.empty() ? "(no shapes)" : shortShapes(shapes),
                        .cost = cost.number(row),
                        .subjects = {subject}});
        }
    }

    /// Adds the cost of an event to its entry under `parent`, and gives that entry.
    uint32_t charge(uint32_t parent, NodeKind kind, EventId event, Number cost)
    {
        const Events &events = m_profile.timeline.events;
        const auto [known, isNew] = m_inner.try_emplace({parent, events.name[event]});
        if (isNew) {
            known->second = append(
                {.parent = parent,
                 .kind = kind,
                 .name = m_analysis.run()->labels().ofName(events.name[event]),
                 .subjects = {events.node[event] ? Ref(m_profile.id, events.node[event]) : Ref(m_profile.id, event)}});
        }
        accumulate(m_entries[known->second].cost, cost);
        return known->second;
    }

    /// A call has an entry under each operator around it, and one of its own.
    void addInnerWork()
    {
        const bool isOnDevice = bool(m_analysis.metric().ofItems);
        const CountedCalls &counted = m_analysis.counted();
        IdVector<OperatorCallId, Rows> entriesOf(m_calls.operators.size());
        for (size_t i = 0; i < counted.operators.calls().size(); ++i) {
            const OperatorCall &call = counted.operators.calls()[i];
            const OperatorCallId id(counted.operators.indexInProfile(i));
            const Nanos cost = isOnDevice ? call.deviceTotal : m_analysis.filter().lengthOf(call.event);
            if (const OperatorCallId parent = m_calls.nesting.operatorParents[id]) {
                for (const uint32_t outer : entriesOf[parent])
                    entriesOf[id].push_back(charge(outer, NodeKind::Operator, call.event, toMicros(cost)));
            }
            if (const auto own = lookUp(m_shapes, pairKey(call.name, call.shapes)))
                entriesOf[id].push_back(*own);
        }
        for (const ItemCall &item : counted.items) {
            if (!item.owner)
                continue;
            const Number cost = isOnDevice ? toMicros(m_analysis.filter().partOf(item).length()) : Number();
            for (const uint32_t outer : entriesOf[item.owner])
                charge(outer, NodeKind::DeviceItem, item.event, cost);
        }
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const CallTree &m_calls;
    Entries m_entries;
    /// By pairKey() of the name and the shapes.
    std::unordered_map<uint64_t, uint32_t> m_shapes;
    /// By the parent entry and the name.
    std::map<std::pair<uint32_t, StringId>, uint32_t> m_inner;
};

} // namespace

const Column *costOfShapes(const Analysis &analysis)
{
    const Table &table = analysis.table(tables::operatorsByShape);
    // A format that builds this table itself, from totals, has no calls that could have shapes.
    if (table.rowCount == 0 || !table.subjectsOf(0).front().callWithShapes())
        return nullptr;
    return opensShapes(analysis) ? table.find(analysis.metric().inclusive) : rankColumn(analysis, table);
}

Entries byShape(const Analysis &analysis)
{
    const Column *cost = costOfShapes(analysis);
    return cost ? ShapeArranger(analysis).run(*cost) : Entries();
}

} // namespace layerscope
