#include "core/table/value.h"

#include <algorithm>

namespace layerscope {

void accumulate(Value &sum, const Value &part)
{
    if (const Number number = part.number()) {
        sum = sum.number().value_or(0) + *number;
    } else if (const Numbers *list = part.numbers()) {
        Numbers total = sum.numbers() ? *sum.numbers() : Numbers();
        total.resize(std::max(total.size(), list->size()));
        for (size_t i = 0; i < list->size(); ++i)
            total[i] += (*list)[i];
        sum = std::move(total);
    }
}

std::string formatValue(const Value &value, Unit unit)
{
    if (const std::string *text = value.text())
        return *text;
    if (const Names *names = value.names())
        return join(*names, ", ");
    if (const bool *flag = value.flag())
        return *flag ? "yes" : "no";
    if (const Numbers *numbers = value.numbers()) {
        Names parts;
        for (const double number : *numbers)
            parts.push_back(formatQuantity(Value(number).number(), unit));
        return join(parts, ", ");
    }
    return formatQuantity(value.number(), unit);
}

} // namespace layerscope
