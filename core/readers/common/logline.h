#pragma once

#include <string>
#include <string_view>

namespace layerscope {

/// What a program printed, without what was put around it on the way: a time stamp, logcat's or a container's prefix,
/// and Markdown's quote marks and backticks. A web page's no-break spaces become plain ones.
std::string printedText(std::string_view line);

} // namespace layerscope
