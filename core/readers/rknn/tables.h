#pragma once

#include "core/readers/probe.h"
#include "core/readers/rknn/tablerow.h"

namespace layerscope::rknn {

using TableRows = std::vector<TableRow>;

struct Recording {
    /// All have the same layers. With times there is one for each inference; without, just one.
    std::vector<TableRows> tables;
    bool hasTimes = false;
    Fields facts;
};

/// Set for `eval_perf.csv`: a comma, unless a spreadsheet has saved it.
std::optional<char> separatorOfCsv(const Probe &probe);

/// Warns of the tables and rows that it leaves out. There are no tables if none has a row.
Recording readRecording(const InputFile &file, Diagnostics &diagnostics, const Task &task);

} // namespace layerscope::rknn
