#pragma once

#include "core/model/network.h"

// The table that the toolkit and the runtime print has a row for each fused layer.
namespace layerscope::rknn {

using Words = std::vector<std::string_view>;

/// Which of the optional columns a table has.
struct Header {
    bool hasTimes = false;
    bool hasMacUsage = false;
};

struct TableRow {
    int64_t id = 0;
    std::string type = {};
    std::string dataType = {};
    std::string target = {};
    /// As printed: `(1,3,64,64),(16,3,3,3),...`.
    std::string inputShapes = {};
    std::string outputShapes = {};
    /// The compiler's estimates.
    double ddrCycles = 0;
    double npuCycles = 0;
    double totalCycles = 0;
    Number micros = {};
    Number macUsagePercent = {};
    /// Each core's share of the layer.
    Numbers corePercents = {};
    Number rwBytes = {};
    std::string fullName = {};

    /// It only hands a tensor to the NPU, or takes one back.
    bool isEnd() const { return type == "InputOperator" || type == "OutputOperator"; }
    bool isConvolution() const { return type.starts_with("Conv") && !type.starts_with("ConvTranspose"); }
};

// Columns overflow and cells may be blank, so a line is read as words. These look past any prefix of a logger.
std::optional<Header> headerIn(const Words &words);
std::optional<TableRow> rowIn(const Words &words, Header header);

/// The whole shapes of a list; a long one is cut.
std::vector<Tensor> tensorsIn(std::string_view shapes);

} // namespace layerscope::rknn
