#pragma once

#include "core/readers/discovery.h"

namespace layerscope {

/// An exact name wins, else a part of a name that is unique. Throws UsageError.
size_t findRun(const Discovery &discovery, std::string_view name);

struct OpenedRun {
    size_t index;
    RunPtr run;
    /// Those of the run, of the earlier runs that could not be read, and of the search for runs.
    Diagnostics diagnostics;
};

/// Reads the run at `index`; or without one, the first that can be read. Throws the first FileError if none can.
OpenedRun openRun(const Discovery &discovery, std::optional<size_t> index = {}, const Task &task = {});
/// The same, but the runs that only serve another are tried last.
OpenedRun openMainRun(const Discovery &discovery, const Task &task = {});

} // namespace layerscope
