#include "core/readers/mediapipe/upstream.h"

#include "core/support/containers.h"

#include <numeric>

namespace layerscope::mediapipe {
namespace {

Nanos timeOf(const Record &record)
{
    return record.start.value_or(record.finish.value_or(INT64_MAX));
}

} // namespace

Upstream::Upstream(const std::vector<Record> &file) : m_file(file), m_producers(file.size()), m_known(file.size())
{
    std::map<PacketId, size_t> writers;
    for (size_t i = 0; i < file.size(); ++i) {
        if (file[i].kind != Record::Kind::Process)
            continue;
        for (const PacketId &packet : file[i].outputs)
            writers[packet] = i;
    }
    for (size_t i = 0; i < file.size(); ++i) {
        for (const PacketId &packet : file[i].inputs) {
            if (const auto writer = lookUp(writers, packet))
                m_producers[i].push_back(*writer);
        }
    }
    findShortcuts();
}

void Upstream::findShortcuts()
{
    std::map<std::pair<int32_t, int64_t>, size_t> callsInFrames;
    std::vector<size_t> calls;
    for (size_t i = 0; i < m_file.size(); ++i) {
        if (m_file[i].kind == Record::Kind::Process) {
            calls.push_back(i);
            ++callsInFrames[{m_file[i].node, m_file[i].frame}];
        }
    }
    // In order of time, producers come first.
    std::ranges::stable_sort(calls, {}, [this](size_t call) { return timeOf(m_file[call]); });
    for (const size_t call : calls) {
        const Record &record = m_file[call];
        const auto isKnown = [&](size_t producer) {
            return m_known[producer] && (m_file[producer].frame == record.frame || m_producers[producer].empty());
        };
        const bool isOnlyCall = callsInFrames[{record.node, record.frame}] == 1 || m_producers[call].empty();
        if (!isOnlyCall || !std::ranges::all_of(m_producers[call], isKnown))
            continue;
        m_known[call] = timeOf(record);
        for (const size_t producer : m_producers[call])
            m_known[call] = std::min(m_known[call], m_known[producer]);
    }
}

Nanos Upstream::walkFrom(size_t call)
{
    Nanos earliest = INT64_MAX;
    std::vector<size_t> toVisit = {call};
    while (!toVisit.empty()) {
        const size_t place = toVisit.back();
        toVisit.pop_back();
        earliest = std::min(earliest, timeOf(m_file[place]));
        size_t &lastWalk = m_lastWalks.try_emplace(m_file[place].node, SIZE_MAX).first->second;
        if (lastWalk == call)
            continue;
        lastWalk = call;
        toVisit.insert(toVisit.end(), m_producers[place].rbegin(), m_producers[place].rend());
    }
    return earliest;
}

Nanos Upstream::earliestTime(const Record &call)
{
    const auto place = static_cast<size_t>(&call - m_file.data());
    if (const std::optional<Nanos> known = m_known[place])
        return *known;
    return walkFrom(place);
}

} // namespace layerscope::mediapipe
