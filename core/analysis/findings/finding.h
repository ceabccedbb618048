#pragma once

#include "core/model/ids.h"
#include "core/support/number.h"

#include <string>
#include <string_view>

namespace layerscope {

struct Finding {
    /// Its id in the `findings` table.
    std::string_view rule;
    std::string subject;
    /// The time at stake.
    Number cost;
    std::string evidence;
    std::string advice;
    Refs subjects = {};
    /// It stands ahead of the ranked findings: it is unmeasured, or explains many of them.
    bool leads = false;
};
using Findings = std::vector<Finding>;

} // namespace layerscope
