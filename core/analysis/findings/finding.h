#pragma once

#include "core/model/ids.h"
#include "core/support/number.h"

#include <span>
#include <string>
#include <string_view>

namespace layerscope {

/// How much a finding deserves attention. The `findings` table calls it `severity`.
enum class Priority : uint8_t { Low, Medium, High };
std::string_view nameOf(Priority priority);

/// Its amounts are in the run's Analysis::timeUnit().
struct Finding {
    /// Its id in the `findings` table.
    std::string_view rule;
    /// What is the matter, in a few words. Findings with one rule and title are a group.
    std::string_view title;
    std::string subject;
    /// The time that it concerns.
    Number cost;
    /// The most that following the advice could save, where that can be estimated.
    Number saving = {};
    std::string evidence;
    std::string advice;
    Refs subjects = {};
    /// It stands ahead of the ranked findings: it puts their figures in doubt, or explains many of them.
    bool leads = false;
    /// False where nothing can be done about it, or nothing needs to be.
    bool isActionable = true;
    /// That of its group. gatherFindings() sets it.
    Priority priority = Priority::Low;
};
using Findings = std::vector<Finding>;

/// No time lies in two findings of one group, so their amounts add up. Those of different groups may overlap.
struct FindingGroup {
    std::span<const Finding> findings;
    Number cost = {};
    Number saving = {};
};

/// Each stretch of findings with one rule and title.
std::vector<FindingGroup> groupsOf(const Findings &findings);

} // namespace layerscope
