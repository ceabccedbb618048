#pragma once

#include "core/support/quantities.h"
#include "core/support/text.h"

#include <cmath>

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace layerscope {

/// One cell of a table.
class Value
{
public:
    Value() = default;
    Value(std::nullopt_t) {}
    template <class T>
        requires std::is_arithmetic_v<T>
    Value(T value)
    {
        if constexpr (std::is_same_v<T, bool>)
            m_data = value;
        else if (std::isfinite(static_cast<double>(value)))
            m_data = static_cast<double>(value);
    }
    Value(std::string text) : m_data(std::move(text)) {}
    Value(std::string_view text) : m_data(std::string(text)) {}
    Value(const char *text) : m_data(std::string(text)) {}
    Value(Names names) : m_data(std::move(names)) {}
    /// An entry that is absent is NaN.
    Value(Numbers numbers) : m_data(std::move(numbers)) {}
    template <class T>
    Value(const std::optional<T> &value) : Value(value ? Value(*value) : Value())
    {}

    static Value unlessEmpty(std::string_view text) { return text.empty() ? Value() : Value(text); }

    bool isNull() const { return m_data.index() == 0; }
    Number number() const
    {
        if (const double *value = std::get_if<double>(&m_data))
            return *value;
        return std::nullopt;
    }
    const bool *flag() const { return std::get_if<bool>(&m_data); }
    const std::string *text() const { return std::get_if<std::string>(&m_data); }
    const Names *names() const { return std::get_if<Names>(&m_data); }
    const Numbers *numbers() const { return std::get_if<Numbers>(&m_data); }

    bool operator==(const Value &) const = default;

private:
    std::variant<std::monostate, bool, double, std::string, Names, Numbers> m_data;
};

/// Adds numbers, and lists of numbers element by element. Null stays null until something is added.
void accumulate(Value &sum, const Value &part);

/// A cell for people. What is absent is a dash.
std::string formatValue(const Value &value, Unit unit);

} // namespace layerscope
