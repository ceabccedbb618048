#pragma once

#include "core/analysis/work/work.h"
#include "core/model/profile.h"

namespace layerscope {

/// Builds a trace's RunWork. Working a call's figures out is slow, so calls with equal arguments share the result.
class WorkCounter
{
public:
    /// `calls` are those that may be counted, in order of id. None lies inside another.
    WorkCounter(const Profile &profile, std::vector<OperatorCallId> calls);

    std::vector<EventId> events() const;
    OperatorCallId operator[](size_t place) const { return m_calls[place]; }
    /// Whether any of its items crosses between host and device.
    bool copiesAcrossBus(size_t place) const { return m_clues[place].copiesAcrossBus; }

    /// `arguments` are all the texts, beside the call's name and shapes, from which `count` gets its result.
    void add(size_t place, Work::Timing timing, TextList arguments, const std::function<std::optional<Work>()> &count);
    RunWork finish();

private:
    /// What the names of a call's items say.
    struct Clues {
        bool usesTf32 = false;
        bool copiesAcrossBus = false;
    };

    void findClues();

    const Profile &m_profile;
    std::vector<OperatorCallId> m_calls;
    std::vector<Clues> m_clues;
    std::vector<std::optional<uint32_t>> m_kindsOfCalls;
    StringPool m_keys;
    /// Reused, so that a call allocates nothing.
    std::string m_key;
    IdVector<StringId, std::optional<uint32_t>> m_kindsOfKeys;
    std::vector<Work> m_kinds;
};

} // namespace layerscope
