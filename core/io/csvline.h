#pragma once

#include "core/support/text.h"

namespace layerscope {

/// The fields of one line of CSV, without their quotes and the blanks around them. Empty ones at the end, with which
/// a spreadsheet pads its rows, are left out.
Names csvFields(std::string_view line, char separator);

} // namespace layerscope
