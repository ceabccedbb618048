#pragma once

#include "core/model/network.h"

namespace layerscope::pytorch {

/// The operations of the user's graph, from the Python text that Dynamo prints for it, in order. Each has the name that
/// the text gives it.
std::vector<Origin> originsInGraph(std::string_view python);

/// The innermost frame of a Python traceback that lies in the user's own files.
std::optional<SourcePosition> userLineInTraceback(std::string_view traceback);

} // namespace layerscope::pytorch
