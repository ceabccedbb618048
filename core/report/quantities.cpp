#include "core/report/quantities.h"

#include "core/support/text.h"

#include <fmt/core.h>

namespace layerscope {
namespace {

std::string threeDigits(double value)
{
    const double size = std::abs(value);
    if (size >= 1e15)
        return fmt::format("{:.2e}", value);
    if (size >= 99.95 || size == 0)
        return withThousands(std::llround(value));
    return size >= 9.995 ? fmt::format("{:.1f}", value)
           : size >= 0.1 ? fmt::format("{:.2f}", value)
                         : fmt::format("{:.2g}", value);
}

} // namespace

AxisScale axisScale(double greatest, Unit unit)
{
    const auto pick = [&](double first, Words units) {
        AxisScale scale{first, std::string(*units.begin())};
        for (const auto *next = units.begin() + 1; next != units.end() && std::abs(greatest) >= scale.divisor * 999.5;
             ++next)
            scale = {scale.divisor * 1000, std::string(*next)};
        return scale;
    };
    switch (unit) {
    case Unit::Micros:
        return greatest == 0 ? AxisScale{1, "µs"} : pick(0.001, {"ns", "µs", "ms", "s"});
    case Unit::Bytes:
        return pick(1, {"B", "kB", "MB", "GB", "TB"});
    case Unit::Cycles:
        return pick(1, {"cyc", "kcyc", "Mcyc", "Gcyc"});
    case Unit::Macs:
        return pick(1, {"", "k", "M", "G", "T"});
    case Unit::Percent:
        return {1, "%"};
    case Unit::PerSecond:
        return {1, "/s"};
    default:
        return {1, ""};
    }
}

std::string formatQuantity(double value, Unit unit)
{
    const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
    if (unit == Unit::Label || unit == Unit::Text)
        return exactNumber(value);
    if (unit == Unit::Percent)
        return value > 0 && value < 0.05 ? "<0.1%"
               : std::abs(value) < 1000  ? fmt::format("{:.1f}%", value)
                                         : threeDigits(value) + "%";
    const AxisScale scale = axisScale(value, unit);
    const bool isExact = whole && scale.divisor == 1 && unit != Unit::Micros && unit != Unit::Ratio;
    const std::string number = isExact ? withThousands(std::llround(value)) : threeDigits(value / scale.divisor);
    return scale.unit.empty() ? number : number + " " + scale.unit;
}

std::string formatChange(double value, Unit unit)
{
    return (value > 0 ? "+" : value < 0 ? "−" : "") + formatQuantity(std::abs(value), unit);
}

std::string formatValue(const Value &value, Unit unit)
{
    if (const Number number = value.number())
        return formatQuantity(*number, unit);
    if (const std::string *text = value.text())
        return *text;
    if (const Names *names = value.names())
        return join(*names, ", ");
    if (const bool *flag = value.flag())
        return *flag ? "yes" : "no";
    Names parts;
    for (const double number : value.numbers() ? *value.numbers() : Numbers())
        parts.push_back(formatQuantity(number, unit));
    return value.isNull() ? std::string(absentMark) : join(parts, ", ");
}

std::string exactNumber(double value)
{
    // Fifteen digits drop the binary noise of sums, such as 0.30000000000000004.
    return value == std::floor(value) && std::abs(value) < 1e19 ? fmt::format("{:.0f}", value + 0.0)
                                                                : fmt::format("{:.15g}", value);
}

} // namespace layerscope
