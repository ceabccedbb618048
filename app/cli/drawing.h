#pragma once

#include "app/cli/arguments.h"
#include "core/present/charts/chartspec.h"

namespace layerscope {

/// What `report`, `diff` and `compare` need Qt for. Each program gives them its own.
class Drawing
{
public:
    virtual ~Drawing() = default;

    // Wrong usage should show before a gigabyte has been read, so a command asks these first. They throw UsageError.
    virtual void checkPicture(const std::string &file) const = 0;
    virtual void checkPage() const = 0;

    /// Draws the chart into the file that -o names, at the size that --size gives. Throws FileError.
    virtual void saveChart(const ChartSpec &chart, const ChartInput &input, const Arguments &arguments,
                           const Names &inputs) const = 0;
    virtual std::string pageOf(const AnalysisPtr &analysis, const Diagnostics &diagnostics) const = 0;
    virtual std::string pageOf(const MultiComparisonPtr &comparison) const = 0;
};

} // namespace layerscope
