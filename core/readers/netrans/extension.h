#pragma once

#include "core/analysis/analysis.h"
#include "core/support/parallel.h"

namespace layerscope::netrans {

/// What all three forms of a profile share.
class Extension : public FormatExtension
{
public:
    using FormatExtension::FormatExtension;

    /// Adds `group` to the origins, and the rates.
    void amendTable(TableId id, const Analysis &analysis, Table &table) const override;
    std::string howToFill(TableId id) const override;
    void addFindings(const Analysis &analysis, Findings &findings) const override;
};

/// The figures of the two forms with counters. They are of one inference, so no scope changes them.
struct CountedFigures {
    /// Row n is layer n.
    Table layers;
    /// None for a report.
    std::optional<Table> nodes;
    /// One row.
    Table summary;
    size_t coreCount = 0;
};

FormatExtensionPtr makeCountedExtension(const Profile &profile, CountedFigures figures);

} // namespace layerscope::netrans
