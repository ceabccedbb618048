#include "core/analysis/metric.h"

namespace layerscope {

Metric Metric::hostTime()
{
    return {.key = "host-time",
            .label = "Host time",
            .unit = Unit::Micros,
            .own = {col::hostSelf, col::execTotal},
            .inclusive = col::hostTotal};
}

Metric Metric::deviceTime()
{
    return {.key = "device-time",
            .label = "Device time",
            .unit = Unit::Micros,
            .own = {col::deviceSelf},
            .inclusive = col::deviceTotal,
            .ofItems = col::total};
}

Metric Metric::layerTime(const ColumnSpec &column)
{
    return of("layer-time", "Layer time", column);
}

Metric Metric::of(std::string_view key, std::string_view label, const ColumnSpec &column)
{
    return {.key = key, .label = label, .unit = column.unit, .own = {column}, .ofItems = column};
}

} // namespace layerscope
