#include "core/readers/openvino/log.h"

#include "core/readers/common/logline.h"
#include "core/support/pattern.h"

#include <fmt/format.h>

namespace layerscope::openvino {
namespace {

constexpr std::string_view typeLabel = "layerType: ";

/// The word after the label. A cell that overflows runs into the next label.
std::string_view cellAfter(std::string_view text, std::string_view label)
{
    std::string_view cell = trimmed(after(text, label));
    cell = cell.substr(0, cell.find_first_of(" \t"));
    for (const std::string_view next : {"execType:", "realTime", "cpuTime", "cpu:"})
        cell = before(cell, next);
    return cell;
}

Number microsIn(std::string_view row)
{
    static const Pattern clockTime(R"((\d+):(\d\d):([\d.]+))");
    constexpr std::string_view labelInMillis = "realTime (ms):";
    if (contains(row, labelInMillis))
        return scaled(parseNumber(cellAfter(row, labelInMillis)), 1000);
    // The old C++ tool wrote microseconds; the Python tool milliseconds, and before that hours, minutes and seconds.
    const std::string_view cell = cellAfter(row, "realTime:");
    if (const auto parts = clockTime.matchWhole(cell)) {
        double seconds = 0;
        for (size_t i = 1; i < parts->size(); ++i)
            seconds = seconds * 60 + parseNumber((*parts)[i]).value_or(0);
        return seconds * 1e6;
    }
    return scaled(parseNumber(cell), contains(cell, ".") ? 1000 : 1);
}

Number microsOfTotal(std::string_view line)
{
    const Number total = parseNumber(cellAfter(line, ":"));
    if (line.ends_with("microseconds"))
        return total;
    return endsWithAny(line, {"milliseconds", " ms"}) ? scaled(total, 1000) : Number();
}

/// Takes the status off the end of the text.
std::optional<PerfCounter::Status> takeStatus(std::string_view &text)
{
    for (const std::string_view word : {"EXECUTED", "NOT_RUN", "OPTIMIZED_OUT"}) {
        if (stripSuffix(text, word)) {
            stripSuffix(text, "Status.");
            return statusNamed(word);
        }
    }
    return std::nullopt;
}

class LogParser
{
public:
    void addLine(std::string_view line)
    {

        if (stripPrefix(line, "[ INFO ]"))
            line = trimmed(line);
        if (!addRow(line))
            addOtherLine(line);
    }

    Log finish(const InputFile &file, Diagnostics &diagnostics)
    {
        if (m_damaged > 0)
            diagnostics.warn(file.path(), fmt::format("Left out: {} cut short or wrapped onto a second line.",
                                                      counted(m_damaged, "counter")));
        if (!m_facts.empty())
            m_log.facts.sections.push_back({.title = "benchmark_app", .fields = std::move(m_facts)});
        return std::move(m_log);
    }

private:
    bool addRow(std::string_view line)
    {
        if (!contains(line, typeLabel))
            return false;
        std::string_view name = trimmed(before(line, typeLabel));
        const auto status = takeStatus(name);
        if (!status)
            return false;
        if (!m_isInBlock)
            m_log.blocks.emplace_back();
        m_isInBlock = true;

        const std::string_view cells = line.substr(line.find(typeLabel));
        const Number micros = microsIn(cells);
        const std::string_view kernel = cellAfter(cells, "execType:");
        if (!micros || *micros < 0 || !contains(cells, "execType:")) {
            ++m_damaged;
            return true;
        }
        CounterBlock &block = m_log.blocks.back();
        block.isSorted = block.isSorted || contains(cells, "proportion");
        block.counters.push_back({.name = std::string(trimmed(name)),
                                  .status = *status,
                                  .type = std::string(cellAfter(cells, typeLabel)),
                                  .kernel = std::string(kernel),
                                  .micros = *micros});
        return true;
    }

    void addOtherLine(std::string_view line)
    {
        const bool isHeading = contains(line, "erformance counts");
        const bool isTotal = line.starts_with("Total time");
        if (isTotal && m_isInBlock) {
            m_log.blocks.back().isComplete = true;
            m_log.blocks.back().statedMicros = microsOfTotal(line);
        }
        if (isHeading || isTotal)
            m_hasHeading = isHeading;
        // Between a heading and its total, a line is only some other output.
        if (isHeading || (!m_hasHeading && !line.empty()))
            m_isInBlock = false;
        addFact(line);
    }

    void addFact(std::string_view line)
    {
        static const Pattern count(R"(^Count: +(\d+) iterations)");
        static const Pattern median(R"(^Median: +([\d.]+) (ms|us))");
        RunFacts &facts = m_log.facts;
        if (const auto match = count.search(line)) {
            facts.iterations = parseInteger((*match)[1]);
            facts.medianMicros.reset();
        } else if (const auto latency = median.search(line); latency && !facts.medianMicros) {
            // Later ones are those of single input shapes.
            facts.medianMicros = scaled(parseNumber((*latency)[1]), (*latency)[2] == "ms" ? 1000 : 1);
        }
        if (line.starts_with("Throughput:"))
            facts.throughput = parseNumber(cellAfter(line, ":"));
        if (line.starts_with("Build ...")) {
            setFact("Build", afterLast(line, " "));
        } else if (startsWithAny(line, {"Full device name:", "Execution Devices:", "NUM_STREAMS:", "PERFORMANCE_HINT:",
                                        "INFERENCE_NUM_THREADS:", "INFERENCE_PRECISION_HINT:"})) {
            setFact(before(line, ":"), trimmed(after(line, ":")));
        }
    }

    void setFact(std::string_view name, std::string_view value)
    {
        std::erase_if(m_facts, [&](const Field &field) { return field.name == name; });
        m_facts.push_back({.name = std::string(name), .value = std::string(value)});
    }

    Log m_log;
    Fields m_facts;
    bool m_isInBlock = false;
    bool m_hasHeading = false;
    size_t m_damaged = 0;
};

} // namespace

Log readLog(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    LogParser parser;
    file.forEachLine(diagnostics, task, [&](std::string_view line) { parser.addLine(printedText(line)); });
    return parser.finish(file, diagnostics);
}

} // namespace layerscope::openvino
