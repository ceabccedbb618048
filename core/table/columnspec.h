#pragma once

#include "core/support/quantities.h"

namespace layerscope {

/// Says which column is meant. Only a ColumnSpec can make one, so a misspelt column does not compile.
class ColumnId
{
public:
    /// Names no column.
    constexpr ColumnId() = default;

    /// What scripts and filters call the column. It is a promise to them, and never changes.
    constexpr std::string_view key() const { return m_key; }

    constexpr explicit operator bool() const { return !m_key.empty(); }
    constexpr auto operator<=>(const ColumnId &) const = default;

private:
    friend struct ColumnSpec;

    std::string_view m_key;
    /// Tells apart the columns of different tables that were released under one key.
    std::string_view m_meaning;
};

/// What a column's rows give when they are taken together. aggregate() applies it.
enum class Aggregation : uint8_t {
    /// Nothing: a name, a rate, a median, or a cost that several rows share.
    None,
    /// Their sum.
    Sum,
    /// Their sum; and an origin shows that sum over the layers that hold it.
    Cost,
    /// A row includes the rows nested in it, so only rows that lie side by side have a sum.
    Inclusive,
};

/// Main columns are shown at first, in the window and in text output.
enum class Shown : uint8_t { Main, OnRequest };

/// A measure is data: a reader declares one of these, and every view and writer can show it.
struct ColumnSpec {
    constexpr ColumnSpec(const char *key, std::string_view heading, Unit inUnit = Unit::Text,
                         Aggregation rule = Aggregation::None, Shown atFirst = Shown::OnRequest)
        : label(heading), unit(inUnit), aggregation(rule), shown(atFirst)
    {
        id.m_key = key;
    }

    ColumnId id;
    std::string_view label;
    Unit unit;
    Aggregation aggregation;
    Shown shown;
    /// Decimals in text output, where the unit's own do not suit.
    std::optional<int> decimals;
    /// For a list with a figure for each core: the column that holds their sum.
    ColumnId perCoreOf;

    constexpr operator ColumnId() const { return id; }

private:
    // It stands ahead of its users, because Clang cannot evaluate a template that is defined after them.
    template <class T>
    constexpr ColumnSpec with(T ColumnSpec::*member, T value) const
    {
        ColumnSpec changed = *this;
        changed.*member = value;
        return changed;
    }

public:
    // The same column, in a table that treats it differently.
    constexpr ColumnSpec main() const { return with(&ColumnSpec::shown, Shown::Main); }
    constexpr ColumnSpec onRequest() const { return with(&ColumnSpec::shown, Shown::OnRequest); }
    constexpr ColumnSpec aggregatedAs(Aggregation rule) const { return with(&ColumnSpec::aggregation, rule); }
    constexpr ColumnSpec unsummed() const { return aggregatedAs(Aggregation::None); }
    constexpr ColumnSpec labelled(std::string_view text) const { return with(&ColumnSpec::label, text); }
    constexpr ColumnSpec inUnit(Unit other) const { return with(&ColumnSpec::unit, other); }
    constexpr ColumnSpec withDecimals(int count) const { return with(&ColumnSpec::decimals, std::optional(count)); }
    constexpr ColumnSpec splitting(ColumnId sum) const { return with(&ColumnSpec::perCoreOf, sum); }

    /// Another column under the same key.
    constexpr ColumnSpec meaning(std::string_view what) const
    {
        ColumnSpec other = *this;
        other.id.m_meaning = what;
        return other;
    }
};

/// For the key or label of a column that is only known at run time. Each text is kept once, until the program ends.
const char *lastingText(std::string_view text);

} // namespace layerscope
