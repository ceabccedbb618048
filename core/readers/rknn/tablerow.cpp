#include "core/readers/rknn/tablerow.h"

#include "core/support/containers.h"

#include <array>
#include <span>

namespace layerscope::rknn {
namespace {

using WordSpan = std::span<const std::string_view>;

/// `1.46/0.00/0.00`, or `100.0%/0.0%/0.0%`. Empty unless all are numbers, and none is negative.
Numbers numbersIn(std::string_view word)
{
    Numbers numbers;
    for (std::string_view part : split(word, "/")) {
        stripSuffix(part, "%");
        const Number number = parseNumber(part);
        if (!number || *number < 0)
            return {};
        numbers.push_back(*number);
    }
    return numbers;
}

/// Takes the cells of a row off the front, one after the other.
class RowParser
{
public:
    explicit RowParser(WordSpan words) : m_rest(words) {}

    std::optional<TableRow> parse(int64_t id, Header header)
    {
        take();
        m_row.id = id;
        m_row.type = take();
        m_row.dataType = take();
        m_row.target = take();
        takeShapes();
        if (!takeCycles())
            return std::nullopt;
        if (header.hasTimes) {
            m_row.micros = takeNumber();
            if (!m_row.micros)
                return std::nullopt;
        }
        takeFullName();
        takeRemainingCells(header);
        return std::move(m_row);
    }

private:
    std::string_view take()
    {
        if (m_rest.empty())
            return {};
        const std::string_view word = m_rest.front();
        m_rest = m_rest.subspan(1);
        return word;
    }

    Number takeNumber()
    {
        const Number number = parseNumber(take());
        return number >= 0.0 ? number : std::nullopt;
    }

    /// Markdown swallows the backslash that stands for none.
    void takeShapes()
    {
        const std::string_view first = take();
        if (!m_rest.empty() && !isDigit(m_rest.front().front())) {
            m_row.inputShapes = first;
            m_row.outputShapes = take();
        } else if (m_row.type == "InputOperator") {
            m_row.outputShapes = first;
        } else {
            m_row.inputShapes = first;
        }
    }

    bool takeCycles()
    {
        Numbers cycles = numbersIn(take());
        if (cycles.size() == 1) {
            appendAll(cycles, numbersIn(take()));
            appendAll(cycles, numbersIn(take()));
        }
        if (cycles.size() != 3)
            return false;
        m_row.ddrCycles = cycles[0];
        m_row.npuCycles = cycles[1];
        m_row.totalCycles = cycles[2];
        return true;
    }

    void takeFullName()
    {
        const auto start = std::ranges::find_if(m_rest, [](std::string_view word) {
            // A layer that took no time has no finite MAC usage.
            const bool isFigure =
                word.starts_with("Up:") || isAnyOf(before(word, "/"), {"inf", "nan", "-nan"}) || parseNumber(word);
            const auto isOfName = [](char c) { return isLetter(c) || static_cast<unsigned char>(c) >= 0x80; };
            return std::ranges::any_of(word, isOfName) && !isFigure;
        });
        m_row.fullName = join(Names(start, m_rest.end()), " ");
        m_rest = {m_rest.begin(), start};
    }

    void takeRemainingCells(Header header)
    {
        if (m_rest.empty())
            return;
        if (const Number kibibytes = parseNumber(m_rest.back()); kibibytes >= 0.0) {
            m_row.rwBytes = scaled(kibibytes, 1024);
            m_rest = m_rest.first(m_rest.size() - 1);
        }
        if (header.hasMacUsage && !m_rest.empty() && contains(m_rest.front(), ".") && !contains(m_rest.front(), "%")) {
            if (const Numbers usage = numbersIn(m_rest.front()); !usage.empty())
                m_row.macUsagePercent = std::ranges::max(usage);
        }
        const auto workload = std::ranges::find_if(m_rest, [](std::string_view word) { return contains(word, "%/"); });
        if (workload != m_rest.end())
            m_row.corePercents = numbersIn(*workload);
        if (sumOf(m_row.corePercents) == 0.0)
            m_row.corePercents.clear();
    }

    WordSpan m_rest;
    TableRow m_row;
};

} // namespace

std::optional<Header> headerIn(const Words &words)
{
    constexpr std::array<std::string_view, 4> start = {"ID", "OpType", "DataType", "Target"};
    if (std::ranges::search(words, start).empty())
        return std::nullopt;
    const auto has = [&](std::string_view column) {
        return std::ranges::any_of(words, [&](std::string_view word) { return contains(word, column); });
    };
    return Header{.hasTimes = has("Time(us)"), .hasMacUsage = has("MacUsage")};
}

std::optional<TableRow> rowIn(const Words &words, Header header)
{
    constexpr size_t fewestWords = 7;
    for (size_t at = 0; at + fewestWords <= words.size(); ++at) {
        if (!isAnyOf(words[at + 3], {"CPU", "NPU", "GPU"}))
            continue;
        if (const std::optional<int64_t> id = parseWholeNumber(words[at]))
            return RowParser(WordSpan(words).subspan(at)).parse(*id, header);
    }
    return std::nullopt;
}

std::vector<Tensor> tensorsIn(std::string_view shapes)
{
    std::vector<Tensor> tensors;
    while (stripPrefix(shapes, "(") && contains(shapes, ")")) {
        std::vector<int64_t> extents;
        for (const std::string_view extent : split(before(shapes, ")"), ",")) {
            if (!extent.empty())
                extents.push_back(parseInteger(extent).value_or(-1));
        }
        tensors.push_back({.extents = std::move(extents)});
        shapes = after(shapes, "),");
    }
    return tensors;
}

} // namespace layerscope::rknn
