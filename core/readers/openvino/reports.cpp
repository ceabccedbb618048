#include "core/readers/openvino/reports.h"

#include "core/io/csvline.h"
#include "core/io/json/json.h"
#include "core/readers/common/logline.h"
#include "core/support/pattern.h"

#include <fmt/format.h>

namespace layerscope::openvino {
namespace {

/// benchmark_app writes semicolons; a spreadsheet may save others, with quotes. None unless a line starts with the
/// field.
std::optional<char> separatorAfter(std::string_view field, const Probe &probe)
{
    if (!probe.isText() || !contains(probe.head(), field))
        return std::nullopt;
    const auto match = Pattern(fmt::format(R"re((?m)^[> ]*"?{} *"?(?:([;,\t])|\r?$))re", field)).search(probe.head());
    if (!match)
        return std::nullopt;
    return match->back().empty() ? ';' : match->back().front();
}

constexpr std::string_view firstOfReport = "layerName";
constexpr std::string_view firstOfFacts = "Command line parameters";

bool isHeader(const Names &fields)
{
    return fields.size() > 1 && fields[0] == firstOfReport && fields[1] == "execStatus";
}

/// Within one field, a comma can only be the decimal mark of a spreadsheet.
Number microsOfMillis(std::string_view text)
{
    const Number millis = parseNumber(replaced(text, ",", "."));
    return millis >= 0.0 ? scaled(millis, 1000) : Number();
}

/// Name, status, type, kernel and time.
std::optional<PerfCounter> counterOf(const Names &fields)
{
    constexpr size_t fieldCount = 5;
    if (fields.size() < fieldCount)
        return std::nullopt;
    const auto status = statusNamed(fields[1]);
    const Number micros = microsOfMillis(fields[4]);
    if (!status || !micros)
        return std::nullopt;
    return PerfCounter{.name = fields[0], .status = *status, .type = fields[2], .kernel = fields[3], .micros = *micros};
}

CounterBlocks readCsvBlocks(const InputFile &file, char separator, size_t &damaged, Diagnostics &diagnostics,
                            const Task &task)
{
    CounterBlocks blocks;
    file.forEachLine(diagnostics, task, [&](std::string_view line) {
        const Names fields = csvFields(printedText(line), separator);
        if (isHeader(fields))
            return blocks.push_back({.counters = {}, .isSorted = contains(line, "%")});
        if (blocks.empty() || fields.size() < 2)
            return;
        if (const std::optional<PerfCounter> counter = counterOf(fields))
            blocks.back().counters.push_back(*counter);
        else if (fields.front() == "Total")
            blocks.back().isComplete = true;
        else
            ++damaged;
    });
    return blocks;
}

CounterBlocks readJsonBlocks(const InputFile &file, size_t &damaged, Diagnostics &diagnostics, const Task &task)
{
    const size_t warningsBefore = diagnostics.warningCount();
    const Json root = Json::read(file, diagnostics, task);
    std::vector<Json> requests = root["detailed_performance"].elements();
    if (requests.empty())
        requests.push_back(root["avg_performance"]);
    CounterBlocks blocks;
    for (const Json &request : requests) {
        CounterBlock block{.counters = {}, .isComplete = true};
        for (const Json &node : request["nodes"].elements()) {
            block.isSorted = block.isSorted || !node["%"].isNull();
            const auto counter = counterOf({node["name"].string(), node["status"].string(), node["node_type"].string(),
                                            node["exec_type"].string(), node["real_time"].text()});
            if (counter)
                block.counters.push_back(*counter);
            else
                ++damaged;
        }
        blocks.push_back(std::move(block));
    }
    // JSON has no totals, and its parser has warned if it is cut short.
    if (diagnostics.warningCount() > warningsBefore && blocks.back().counters.size() < blocks.front().counters.size())
        blocks.back().isComplete = false;
    return blocks;
}

std::vector<Section> readCsvSections(const InputFile &file, char separator, Diagnostics &diagnostics, const Task &task)
{
    std::vector<Section> sections;
    file.forEachLine(diagnostics, task, [&](std::string_view line) {
        Names fields = csvFields(printedText(line), separator);
        fields.resize(2);
        if (isAnyOf(fields[0], {firstOfFacts, "Configuration setup", "Execution results"}))
            sections.push_back({.title = fields[0], .fields = {}});
        else if (!sections.empty() && !fields[0].empty())
            sections.back().fields.push_back({.name = fields[0], .value = fields[1]});
    });
    return sections;
}

std::vector<Section> readJsonSections(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    const Json root = Json::read(file, diagnostics, task);
    return {{.title = "Command line parameters", .fields = root["cmd_options"].fields()},
            {.title = "Configuration setup", .fields = root["configuration_setup"].fields()},
            {.title = "Execution results", .fields = root["execution_results"].fields()}};
}

} // namespace

bool isCounterReport(const Probe &probe)
{
    if (probe.jsonRoot() == '{')
        return probe.hasKey(1, "avg_performance") || probe.hasKey(1, "detailed_performance");
    // A log that also shows its report is read as a log.
    return separatorAfter(firstOfReport, probe) && contains(probe.head(), "execStatus") &&
           !contains(probe.head(), "layerType: ");
}

CounterBlocks readCounterReport(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    size_t damaged = 0;
    const std::optional<char> separator = separatorAfter(firstOfReport, Probe(file, true, task));
    CounterBlocks blocks = separator ? readCsvBlocks(file, *separator, damaged, diagnostics, task)
                                     : readJsonBlocks(file, damaged, diagnostics, task);
    if (damaged > 0)
        diagnostics.warn(file.path(), fmt::format("Left out: {} without a status or a time.", counted(damaged, "row")));
    return blocks;
}

bool isRunFacts(const Probe &probe)
{
    if (probe.jsonRoot() == '{')
        return probe.hasKey(1, "execution_results");
    return contains(probe.head().substr(0, 100), firstOfFacts) && separatorAfter(firstOfFacts, probe);
}

RunFacts readRunFacts(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    RunFacts facts;
    const std::optional<char> separator = separatorAfter(firstOfFacts, Probe(file, true, task));
    facts.sections =
        separator ? readCsvSections(file, *separator, diagnostics, task) : readJsonSections(file, diagnostics, task);
    std::erase_if(facts.sections, [](const Section &section) { return section.fields.empty(); });
    for (const Section &section : facts.sections) {
        if (section.title != "Execution results")
            continue;
        for (const auto &[name, value] : section.fields) {
            if (isAnyOf(name, {"total number of iterations", "iterations_num"}))
                facts.iterations = parseWholeNumber(value);
            else if (isAnyOf(name, {"Median latency (ms)", "latency_median"}))
                facts.medianMicros = microsOfMillis(value);
            else if (name == "throughput")
                facts.throughput = parseNumber(replaced(value, ",", "."));
        }
    }
    return facts;
}

} // namespace layerscope::openvino
