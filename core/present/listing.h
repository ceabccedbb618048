#pragma once

#include "core/model/profile.h"
#include "core/table/table.h"

#include <map>

namespace layerscope {

/// The files that the table names, costliest first.
Names sourceFiles(const Table &lines, ColumnId costColumn);

/// A folder that has moved: its recorded path, and where it is now.
using Relocation = std::pair<std::string, std::string>;
/// What finding `recorded` at `found` says about its neighbours.
Relocation relocationOf(const std::string &recorded, const std::string &found);

/// One of the user's files, with each line's cost.
struct Listing {
    struct Line {
        std::string text = {};
        Number cost = {};
        double nodes = 0;
        double executions = 0;
        /// The line that is charged with this one's work.
        std::optional<int64_t> fusedInto = {};
        Refs subjects = {};
        /// Those whose parameters it reads, in compiled code.
        Names modules = {};
    };

    std::string recordedPath;
    /// Where it was found; empty if it was not, and `problem` says why.
    std::string path = {};
    std::string problem = {};
    /// By number. Without the file, only the lines that have a cost.
    std::map<int64_t, Line> lines = {};
    double greatest = 0;
};

/// Looks for the file where it has moved to, beside the profile, then at its recorded path. Whatever path a profile
/// names, only a regular text file of a sane size is opened.
Listing annotate(const Profile &profile, const Table &lines, const std::string &file, ColumnId costColumn,
                 const std::vector<Relocation> &relocations = {});

} // namespace layerscope
