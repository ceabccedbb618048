#include "core/readers/common/workcounter.h"

#include <fmt/format.h>

namespace layerscope {

WorkCounter::WorkCounter(const Profile &profile, std::vector<OperatorCallId> calls)
    : m_profile(profile), m_calls(std::move(calls)), m_clues(m_calls.size()), m_kindsOfCalls(m_calls.size())
{
    findClues();
}

void WorkCounter::findClues()
{
    const Events &events = m_profile.timeline.events;
    IdVector<StringId, std::optional<Clues>> ofNames(m_profile.strings.size());
    for (const ItemCall &item : m_profile.calls.items) {
        std::optional<Clues> &clues = ofNames[events.name[item.event]];
        if (!clues) {
            const std::string_view name = m_profile.strings[events.name[item.event]];
            clues = {.usesTf32 = namesTf32(name), .copiesAcrossBus = containsAny(name, {"HtoD", "DtoH"})};
        }
        if (!clues->usesTf32 && !clues->copiesAcrossBus)
            continue;
        for (OperatorCallId call = item.owner; call; call = m_profile.calls.nesting.operatorParents[call]) {
            const auto found = std::ranges::lower_bound(m_calls, call);
            if (found == m_calls.end() || *found != call)
                continue;
            Clues &ofCall = m_clues[found - m_calls.begin()];
            ofCall.usesTf32 = ofCall.usesTf32 || clues->usesTf32;
            ofCall.copiesAcrossBus = ofCall.copiesAcrossBus || clues->copiesAcrossBus;
            break;
        }
    }
}

std::vector<EventId> WorkCounter::events() const
{
    std::vector<EventId> events(m_calls.size());
    std::ranges::transform(m_calls, events.begin(),
                           [this](OperatorCallId call) { return m_profile.calls.operators[call.index()].event; });
    return events;
}

void WorkCounter::add(size_t place, Work::Timing timing, TextList arguments,
                      const std::function<std::optional<Work>()> &count)
{
    const OperatorCall &call = m_profile.calls.operators[m_calls[place].index()];
    const bool usesTf32 = m_clues[place].usesTf32;
    m_key.clear();
    m_key.append(fmt::format_int(pairKey(call.name, call.shapes)).c_str());
    m_key.push_back(static_cast<char>(timing));
    m_key.push_back(static_cast<char>(usesTf32));
    for (const std::string_view text : arguments)
        m_key.append(1, '\0').append(text);

    const StringId key = m_keys.intern(m_key);
    if (!m_kindsOfKeys.has(key)) {
        m_kindsOfKeys.emplace_back();
        if (std::optional<Work> work = count()) {
            work->timing = timing;
            if (usesTf32 && work->arithmetic == Arithmetic::Fp32)
                work->arithmetic = Arithmetic::Tf32;
            m_kindsOfKeys[key] = static_cast<uint32_t>(m_kinds.size());
            m_kinds.push_back(*work);
        }
    }
    m_kindsOfCalls[place] = m_kindsOfKeys[key];
}

RunWork WorkCounter::finish()
{
    RunWork work{.kinds = std::move(m_kinds), .calls = {}, .layers = {}};
    for (size_t place = 0; place < m_calls.size(); ++place) {
        if (const std::optional<uint32_t> kind = m_kindsOfCalls[place])
            work.calls.push_back({.call = m_calls[place], .kind = *kind});
    }
    return work;
}

} // namespace layerscope
