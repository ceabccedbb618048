#pragma once

#include "core/support/number.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace layerscope {

enum class Unit : uint8_t {
    Text,
    /// A number that only names something, such as a uid or a line.
    Label,
    Count,
    Micros,
    Bytes,
    Cycles,
    Macs,
    Percent,
    Ratio,
    PerSecond,
};

/// Whether values in this unit are amounts, which can be charted.
constexpr bool isMeasure(Unit unit)
{
    return unit != Unit::Text && unit != Unit::Label;
}

inline constexpr std::string_view absentMark = "–";

/// Three or so digits and a unit, for people: "41.5 µs", "12.3 MB", "4.20 M". What is absent is a dash.
std::string formatQuantity(Number value, Unit unit);

/// The same where no heading says what is counted: "2.95 M cycles".
std::string formatAmount(Number value, Unit unit);
/// As formatQuantity() with a sign, for a difference.
std::string formatChange(double value, Unit unit);

/// Every digit, for programs and tooltips. A whole number has no point.
std::string exactNumber(double value);

/// One unit for a whole axis whose values reach `greatest`.
struct AxisScale {
    double divisor;
    std::string unit;
};
AxisScale axisScale(double greatest, Unit unit);

/// 1, 2 or 5 times a power of ten, and no less than `least`: the distance between the ticks of an axis.
double roundStep(double least);

} // namespace layerscope
