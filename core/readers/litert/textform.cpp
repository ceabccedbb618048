#include "core/io/csvline.h"
#include "core/readers/common/logline.h"
#include "core/readers/litert/recording.h"
#include "core/support/pattern.h"
#include "core/support/quantities.h"

#include <fmt/format.h>

#include <utility>

namespace layerscope::litert {
namespace {

/// A row as it is printed. Its time in one inference needs a line that comes later.
struct PrintedRow {
    OperatorRow row;
    double microsPerCall = 0;
    Number percent;
};

struct Columns {
    /// Set for the CSV: a comma, unless a spreadsheet has saved it.
    std::optional<char> separator;
    bool hasStart = false;
};

Columns columnsIn(std::string_view header)
{
    Columns columns{.separator = {}, .hasStart = contains(header, "start")};
    if (const size_t at = header.find_first_of(",;\t"); at != std::string_view::npos && !contains(header, "[Name]"))
        columns.separator = header[at];
    return columns;
}

Number numberIn(std::string_view word)
{
    stripSuffix(word, ",");
    stripSuffix(word, "%");
    const Number number = parseNumber(word);
    return number >= 0.0 ? number : std::nullopt;
}

/// A type and a name may both hold blanks and commas, and pasting turns tabs into blanks. So the cells are found from
/// the two percentages in their middle: type, [start], first, avg ms, %, cdf%, mem KB, times called, name.
std::optional<PrintedRow> rowIn(std::string_view line, Columns columns)
{
    constexpr size_t cellsFromPercent = 5;
    const size_t cellsBeforePercent = columns.hasStart ? 3 : 2;
    const std::vector<std::string_view> words = splitWords(line);
    const auto isPercent = [&](size_t at) { return endsWithAny(words[at], {"%", "%,"}); };
    const auto startOf = [&](size_t at) { return static_cast<size_t>(words[at].data() - line.data()); };
    for (size_t at = cellsBeforePercent; at + cellsFromPercent <= words.size(); ++at) {
        if (!isPercent(at) || !isPercent(at + 1))
            continue;
        const Number millis = numberIn(words[at - 1]);
        const std::optional<int64_t> timesCalled = asInteger(numberIn(words[at + 3]));
        if (!millis || !timesCalled)
            return std::nullopt;
        std::string_view type = trimmed(line.substr(0, startOf(at - cellsBeforePercent)));
        const std::string_view name = line.substr(startOf(at + 4));
        if (columns.separator)
            stripSuffix(type, ",");
        return PrintedRow{.row = {.type = std::string(type),
                                  .name = columns.separator ? replaced(name, "\t", ",") : std::string(name),
                                  .timesCalled = *timesCalled},
                          .microsPerCall = *millis * 1000,
                          .percent = numberIn(words[at])};
    }
    return std::nullopt;
}

Number numberAfter(std::string_view line, std::string_view label)
{
    const std::string_view rest = after(line, label);
    return numberIn(rest.substr(0, rest.find_first_of(" ,;(\t\"")));
}

/// The tables of one graph.
struct GraphSection {
    std::optional<size_t> index = 0;
    std::vector<PrintedRow> rows = {};
    Number statedRowCount = {};
    Number inferences = {};
    Number micros = {};

    GraphProfile finish()
    {
        GraphProfile graph{.index = index, .inferences = inferences};
        for (auto &[row, microsPerCall, percent] : rows) {
            // The time of one call is rounded, often to 0, and a share is not.
            row.microsPerInference = microsPerCall * static_cast<double>(row.timesCalled);
            if (row.timesCalled != 1 && micros && percent)
                row.microsPerInference = *micros * *percent / 100;
            else if (row.timesCalled == 0)
                row.microsPerInference.reset();
            if (inferences)
                row.totalMicros = scaled(row.microsPerInference, *inferences);
            row.count = scaled(inferences, static_cast<double>(row.timesCalled));
            graph.rows.push_back(std::move(row));
        }
        return graph;
    }
};

/// Takes the lines of one or more benchmarks, and keeps the last that has tables.
class TextParser
{
public:
    void addLine(std::string_view line)
    {
        if (stripPrefix(line, "INFO:"))
            line = trimmed(line);
        if (contains(line, regularRunsHeading)) {
            startRegularRuns();
        } else if (contains(line, "Profiling Info for Benchmark Initialization")) {
            m_part = Part::Initialisation;
            m_next.initialisation.clear();
        } else if (contains(line, "===")) {
            m_isInRunOrder = contains(line, "Run Order");
            m_columns.reset();
        } else if (!addTableLine(line) && !(m_part == Part::RegularRuns && addSectionLine(line))) {
            addOtherLine(line);
        }
    }

    bool hasTables() const { return m_benchmarkCount > 0; }

    Recording finish(const std::string &file, Diagnostics &diagnostics)
    {
        if (m_benchmarkCount > 1)
            diagnostics.warn(file, fmt::format("It holds {} benchmarks, and only the last is shown. Save each in a "
                                               "file of its own.",
                                               m_benchmarkCount));
        Recording recording{
            .graphs = {}, .initMicros = m_current.initMicros, .meanMicros = m_current.meanMicros, .facts = {}};
        for (GraphSection &section : m_sections) {
            warnIfIncomplete(section, file, diagnostics);
            recording.graphs.push_back(section.finish());
        }
        if (!m_current.options.empty())
            recording.facts.push_back({.title = "benchmark_model", .fields = std::move(m_current.options)});
        if (!m_current.initialisation.empty())
            recording.facts.push_back({.title = "Initialisation", .fields = std::move(m_current.initialisation)});
        return recording;
    }

private:
    enum class Part : uint8_t { Preamble, Initialisation, RegularRuns };

    /// What a benchmark prints ahead of its tables.
    struct Preamble {
        Fields options;
        Fields initialisation;
        Number initMicros;
        Number meanMicros;
    };

    void startRegularRuns()
    {
        m_part = Part::RegularRuns;
        m_current = std::exchange(m_next, {});
        m_sections = {GraphSection()};
        m_isInRunOrder = false;
        ++m_benchmarkCount;
    }

    bool addTableLine(std::string_view line)
    {
        if (!m_isInRunOrder || m_part == Part::Preamble)
            return false;
        if (!m_columns) {
            if (contains(line, "node type"))
                m_columns = columnsIn(line);
            return m_columns.has_value();
        }
        const std::optional<char> separator = m_columns->separator;
        std::optional<PrintedRow> printed =
            rowIn(separator ? join(csvFields(line, *separator), ", ") : line, *m_columns);
        if (!printed)
            return false;
        if (m_part == Part::RegularRuns) {
            m_sections.back().rows.push_back(std::move(*printed));
        } else {
            const double micros = printed->microsPerCall * static_cast<double>(printed->row.timesCalled);
            m_next.initialisation.push_back({.name = printed->row.name, .value = formatQuantity(micros, Unit::Micros)});
        }
        return true;
    }

    bool addSectionLine(std::string_view line)
    {
        GraphSection &section = m_sections.back();
        if (contains(line, "Timings (microseconds):")) {
            section.inferences = numberAfter(line, "count=");
            section.micros = numberAfter(line, contains(line, " avg=") ? " avg=" : " curr=");
            // The line itself may be cut. Times that are all the same have only `curr`; any others end with `std`.
            if (!contains(line, contains(line, "first=") ? "std=" : "curr=")) {
                section.inferences.reset();
                section.micros.reset();
            }
        } else if (contains(line, "Number of nodes executed: ")) {
            section.statedRowCount = numberAfter(line, "executed: ");
        } else if (contains(line, "Subgraph (index: ") && contains(line, ") profile:")) {
            const std::optional<uint64_t> index = parseUnsigned(before(after(line, "index: "), ","));
            m_sections.push_back({.index = index.value_or(0)});
        } else if (contains(line, "Delegate internal:")) {
            m_sections.push_back({.index = std::nullopt});
        } else {
            return false;
        }
        m_isInRunOrder = false;
        return true;
    }

    void addOtherLine(std::string_view line)
    {
        static const Pattern option(R"(([\w #()-]{1,60}): \[(.+)\])");
        constexpr size_t mostOptions = 100;
        if (contains(line, "Inference timings in us:")) {
            m_next.initMicros = numberAfter(line, "Init: ");
            m_next.meanMicros = numberAfter(line, "Inference (avg): ");
        } else if (line == "STARTING!") {
            m_next = {};
        } else if (line.ends_with(']') && m_next.options.size() < mostOptions) {
            if (const auto match = option.matchWhole(line))
                m_next.options.push_back({.name = std::string((*match)[1]), .value = std::string((*match)[2])});
        }
    }

    static void warnIfIncomplete(const GraphSection &section, const std::string &file, Diagnostics &diagnostics)
    {
        const size_t count = section.rows.size();
        if (count > 0 && !section.inferences)
            diagnostics.warn(file, fmt::format("It is cut short: no “Timings” line follows a table of {}. Rows may be "
                                               "missing, and the number of inferences is not known.",
                                               counted(count, "row")));
        else if (section.statedRowCount && section.statedRowCount != static_cast<double>(count))
            diagnostics.warn(file, fmt::format("A table has {}, though {} nodes were executed: lines were lost, cut or "
                                               "wrapped.",
                                               counted(count, "row"), exactNumber(*section.statedRowCount)));
    }

    Part m_part = Part::Preamble;
    bool m_isInRunOrder = false;
    std::optional<Columns> m_columns;
    std::vector<GraphSection> m_sections;
    Preamble m_current;
    Preamble m_next;
    size_t m_benchmarkCount = 0;
};

} // namespace

Recording readTextForm(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    static const Pattern logcatTag(R"(\bI[ /]tflite *(?:\( *\d+\))?: ?)");
    // Logcat mixes in the whole device's output. A file may also hold the console's, which has no tag.
    TextParser tagged;
    TextParser untagged;
    file.forEachLine(diagnostics, task, [&](std::string_view line) {
        const auto tag = contains(line, "tflite") ? logcatTag.search(line) : std::nullopt;
        if (tag)
            tagged.addLine(printedText(after(line, tag->front())));
        else
            untagged.addLine(printedText(line));
    });
    return (tagged.hasTables() ? tagged : untagged).finish(file.path(), diagnostics);
}

} // namespace layerscope::litert
