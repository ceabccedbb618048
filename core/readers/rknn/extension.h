#pragma once

#include "core/analysis/formatextension.h"
#include "core/readers/rknn/tables.h"

namespace layerscope::rknn {

/// The figures of the rows beyond their times. Row n is layer n.
Table figuresOf(const TableRows &rows);

/// Table n of the recording is step n of the profile, if it has steps. `ofLast` are the figures of its last table.
FormatExtensionPtr makeExtension(const Profile &profile, Recording recording, Table ofLast);

} // namespace layerscope::rknn
