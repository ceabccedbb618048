#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace layerscope {

/// A measure that a profile may lack. Absent is never 0.
using Number = std::optional<double>;
using Names = std::vector<std::string>;
using Numbers = std::vector<double>;

/// Adds what is there; the sum stays absent until something is.
inline void accumulate(Number &sum, Number part)
{
    if (part)
        sum = sum.value_or(0) + *part;
}

inline Number quotient(Number dividend, Number divisor)
{
    return dividend && divisor && *divisor > 0 ? Number(*dividend / *divisor) : std::nullopt;
}

inline Number scaled(Number value, double factor)
{
    return value ? Number(*value * factor) : std::nullopt;
}
inline Number percentOf(Number part, Number whole)
{
    return scaled(quotient(part, whole), 100);
}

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
        if constexpr (std::same_as<T, bool>)
            m_data = value;
        else if (std::isfinite(static_cast<double>(value)))
            m_data = static_cast<double>(value);
    }
    Value(std::string text) : m_data(std::move(text)) {}
    Value(std::string_view text) : m_data(std::string(text)) {}
    Value(const char *text) : m_data(std::string(text)) {}
    Value(Names names) : m_data(std::move(names)) {}
    Value(Numbers numbers) : m_data(std::move(numbers)) {}
    template <class T>
    Value(const std::optional<T> &value) : Value(value ? Value(*value) : Value())
    {}

    static Value unlessEmpty(std::string_view text) { return text.empty() ? Value() : Value(text); }

    bool isNull() const { return m_data.index() == 0; }
    Number number() const
    {
        return std::holds_alternative<double>(m_data) ? Number(std::get<double>(m_data)) : Number();
    }
    const bool *flag() const { return std::get_if<bool>(&m_data); }
    const std::string *text() const { return std::get_if<std::string>(&m_data); }
    const Names *names() const { return std::get_if<Names>(&m_data); }
    const Numbers *numbers() const { return std::get_if<Numbers>(&m_data); }

    bool operator==(const Value &) const = default;

private:
    std::variant<std::monostate, bool, double, std::string, Names, Numbers> m_data;
};

/// A line of a details pane, as the file has it.
struct Field {
    std::string name;
    std::string value;
};
using Fields = std::vector<Field>;

struct Section {
    std::string title;
    Fields fields;
};

} // namespace layerscope
