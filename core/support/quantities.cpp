#include "core/support/quantities.h"

#include "core/support/text.h"

#include <fmt/format.h>

#include <cmath>

namespace layerscope {

namespace {

std::string threeDigits(double value)
{
    const double size = std::abs(value);
    if (size >= 1e15)
        return fmt::format("{:.2e}", value);
    if (size >= 99.95 || size == 0)
        return withThousands(std::llround(value));
    if (size >= 9.995)
        return fmt::format("{:.1f}", value);
    if (size >= 0.1)
        return fmt::format("{:.2f}", value);
    return fmt::format("{:.2g}", value);
}

std::string formatPercent(double value)
{
    if (value > 0 && value < 0.05)
        return "<0.1%"; // "0.0%" would read as nothing at all.
    if (std::abs(value) < 1000)
        return fmt::format("{:.1f}%", value);
    return threeDigits(value) + "%";
}

/// Each of `units` is a thousand times the one before, and the first is `smallest`.
AxisScale scaleAmong(double greatest, double smallest, TextList units)
{
    constexpr double roundsToThousand = 999.5;
    double divisor = smallest;
    const auto *unit = units.begin();
    while (unit + 1 != units.end() && std::abs(greatest) >= divisor * roundsToThousand) {
        divisor *= 1000;
        ++unit;
    }
    return {.divisor = divisor, .unit = std::string(*unit)};
}

} // namespace

AxisScale axisScale(double greatest, Unit unit)
{
    switch (unit) {
    case Unit::Micros:
        if (greatest == 0)
            return {.divisor = 1, .unit = "µs"};
        return scaleAmong(greatest, 0.001, {"ns", "µs", "ms", "s"});
    case Unit::Bytes:
        return scaleAmong(greatest, 1, {"B", "kB", "MB", "GB", "TB"});
    case Unit::Cycles:
    case Unit::Macs:
        return scaleAmong(greatest, 1, {"", "k", "M", "G", "T"});
    case Unit::Percent:
        return {.divisor = 1, .unit = "%"};
    case Unit::PerSecond:
        return {.divisor = 1, .unit = "/s"};
    default:
        return {.divisor = 1, .unit = ""};
    }
}

std::string formatQuantity(Number value, Unit unit)
{
    if (!value)
        return std::string(absentMark);
    if (!isMeasure(unit))
        return exactNumber(*value);
    if (unit == Unit::Percent)
        return formatPercent(*value);

    const AxisScale scale = axisScale(*value, unit);
    const bool isWhole = *value == std::floor(*value) && std::abs(*value) < 1e15;
    const bool isCounted = isWhole && scale.divisor == 1 && unit != Unit::Micros && unit != Unit::Ratio;
    std::string text = isCounted ? withThousands(std::llround(*value)) : threeDigits(*value / scale.divisor);
    if (!scale.unit.empty())
        text += " " + scale.unit;
    return text;
}

std::string formatAmount(Number value, Unit unit)
{
    const std::string text = formatQuantity(value, unit);
    return value && unit == Unit::Cycles ? text + " cycles" : text;
}

std::string formatChange(double value, Unit unit)
{
    std::string size = formatQuantity(std::abs(value), unit);
    if (value > 0)
        return "+" + size;
    if (value < 0)
        return "−" + size;
    return size;
}

std::string exactNumber(double value)
{
    if (value == std::floor(value) && std::abs(value) < 1e19)
        return fmt::format("{:.0f}", value + 0.0); // Adding 0 turns -0 into 0.
    // Fifteen digits drop the binary noise of sums, such as 0.30000000000000004.
    return fmt::format("{:.15g}", value);
}

double roundStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (least <= factor * power)
            return factor * power;
    }
    return 10 * power;
}

} // namespace layerscope
