#pragma once

#include "core/model/columns.h"
#include "core/model/value.h"

namespace layerscope {

/// Three or so digits and a unit, for people: "41.5 µs", "12.3 MB", "4.20 M".
std::string formatQuantity(double value, Unit unit);
/// The same with a sign, for a difference.
std::string formatChange(double value, Unit unit);
/// A cell for people. What is absent is a dash.
std::string formatValue(const Value &value, Unit unit);
/// Every digit, for programs and tooltips. A whole number has no point.
std::string exactNumber(double value);

/// One unit for a whole axis whose values reach `greatest`.
struct AxisScale {
    double divisor;
    std::string unit;
};
AxisScale axisScale(double greatest, Unit unit);

inline constexpr std::string_view absentMark = "–";

} // namespace layerscope
