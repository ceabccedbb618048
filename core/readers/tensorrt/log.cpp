#include "core/readers/tensorrt/engine.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/table/table.h"

#include <algorithm>

namespace layerscope::tensorrt {
namespace {

/// Where `part`, which is a view into `text`, starts.
size_t offsetIn(std::string_view text, std::string_view part)
{
    return static_cast<size_t>(part.data() - text.data());
}

std::optional<std::vector<int64_t>> parseExtents(std::string_view list)
{
    std::vector<int64_t> extents;
    if (trimmed(list).empty())
        return extents;
    for (const std::string_view item : split(list, ",")) {
        const auto extent = parseInteger(trimmed(before(item, ":"))); // `128:32` also gives a vector width.
        if (!extent)
            return std::nullopt;
        extents.push_back(*extent);
    }
    return extents;
}

/// ` { Name: x, Location: Device, Dimensions: [1,3], Format/Datatype: F }, { ... }`
std::vector<Tensor> dumpedTensors(std::string_view text)
{
    std::vector<Tensor> tensors;
    constexpr std::string_view opener = "{ Name: ";
    for (text = after(text, opener); !text.empty(); text = after(text, opener)) {
        const std::string_view name = before(before(text, ", Dimensions: ["), ", Location: ");
        text = after(text, ", Dimensions: [");
        const std::string_view format = before(after(text, "]"), " }");
        const std::string_view typeKey = contains(format, "DataType: ") ? "DataType: " : "Datatype: ";
        const std::string_view type = after(format, typeKey);
        tensors.push_back(
            makeTensor(std::string(name), parseExtents(before(text, "]")), type, std::string(after(format, ": "))));
    }
    return tensors;
}

Fields dumpedFields(std::string_view text)
{
    static const Pattern key(R"(, ([A-Za-z]\w*): )");
    Fields fields;
    auto match = key.search(text);
    while (match) {
        const std::string_view name = (*match)[1];
        text.remove_prefix(offsetIn(text, (*match)[0]) + (*match)[0].size());
        // Metadata runs to the end of the line, even where it holds what looks like a key.
        if (name == "Metadata")
            match.reset();
        else
            match = key.search(text);
        const size_t length = match ? offsetIn(text, (*match)[0]) : text.size();
        fields.push_back({.name = std::string(name), .value = std::string(text.substr(0, length))});
    }
    return fields;
}

/// Takes the tensor list that `text` starts with, and its closing bracket.
std::vector<Tensor> takeTensors(std::string_view &text)
{
    const std::string_view list = trimmed(text).starts_with(']') ? before(text, "]") : before(text, " }]");
    text = after(text.substr(list.size()), "]");
    return dumpedTensors(list);
}

EngineLayer dumpedLayer(std::string_view line)
{
    if (!line.starts_with("Name: ") || !contains(line, ", LayerType: "))
        return {.name = std::string(line)};
    EngineLayer layer{.name = std::string(before(after(line, "Name: "), ", LayerType: ")), .detailed = true};
    std::string_view rest = after(line, ", LayerType: ");
    const std::string type(before(rest, ", "));
    rest.remove_prefix(type.size());
    const auto takeList = [&](std::string_view marker, std::vector<Tensor> &list) {
        if (stripPrefix(rest, marker))
            list = takeTensors(rest);
    };
    // The constants may stand before or after the outputs.
    takeList(", Inputs: [", layer.inputs);
    takeList(", Constants: [", layer.constants);
    takeList(", Outputs: [", layer.outputs);
    takeList(", Constants: [", layer.constants);
    layer.fields = dumpedFields(rest);
    layer.fields.insert(layer.fields.begin(), {"LayerType", type});
    return layer;
}

/// `name (Int8[1,128:32,276,484])`, or `name[Float(1,3,8,8)]` in older versions.
std::vector<Tensor> verboseTensors(std::string_view text)
{
    static const Pattern tensor(R"(^(.*?)(?: \((\w+)\[([-\d,: ]*)\]\)|\[(\w+)\(([-\d,: ]*)\)\])(?:, |$))");
    std::vector<Tensor> tensors;
    while (const auto match = tensor.search(text)) {
        const Pattern::Groups &part = *match;
        const bool isOldForm = part[2].empty();
        const std::string_view type = isOldForm ? part[4] : part[2];
        const std::string_view extents = isOldForm ? part[5] : part[3];
        tensors.push_back(makeTensor(std::string(part[1]), parseExtents(extents), type, {}));
        text.remove_prefix((*match)[0].size());
    }
    return tensors;
}

std::optional<EngineLayer> verboseLayer(std::string_view line)
{
    static const Pattern pattern(R"(Layer\((\w*)\): (.*), Tactic: ([^,]*), (.*) ->(.*))");
    const auto match = pattern.matchWhole(line);
    if (!match)
        return std::nullopt;
    const Pattern::Groups &part = *match;
    return EngineLayer{.name = std::string(part[2]),
                       .detailed = true,
                       .inputs = verboseTensors(trimmed(part[4])),
                       .outputs = verboseTensors(trimmed(part[5])),
                       .fields = {{"LayerType", std::string(part[1])}, {"TacticValue", std::string(part[3])}}};
}

class LogParser
{
public:
    void readLine(std::string_view text)
    {
        const std::string_view message = takePrefix(text);
        const bool hadPrefix = message.size() < text.size();
        if (continueBlock(message, hadPrefix))
            return;
        m_block = Block::None;
        startBlock(trimmed(message));
    }

    Log finish(const std::string &file, Diagnostics &diagnostics)
    {
        if (m_tableIsOpen)
            diagnostics.warn(file, "The timing table stops before its Total line, so layers may be missing.");
        return std::move(m_log);
    }

private:
    enum class Block : uint8_t { None, TableHeader, Table, Dumped, Verbose, Facts };

    /// Gives the line without its `[time] [severity]`, and keeps the log's first error.
    std::string_view takePrefix(std::string_view text)
    {
        static const Pattern prefix(R"(^\[[\d/:\-]+\] \[([A-Z])\] ?)");
        if (!text.starts_with('['))
            return text;
        const auto match = prefix.search(text);
        if (!match)
            return text;
        text.remove_prefix((*match)[0].size());
        if ((*match)[1] == "E" && m_log.firstError.empty())
            m_log.firstError = text;
        return text;
    }

    /// Says whether the line belongs to the open block.
    bool continueBlock(std::string_view text, bool prefixed)
    {
        switch (m_block) {
        case Block::TableHeader:
            m_nameFirst = trimmed(text).starts_with("Layer");
            m_hasMedian = contains(text, "Median");
            m_block = Block::Table;
            return true;
        case Block::Table:
            return addTableRow(trimmed(text));
        case Block::Dumped:
            if (prefixed || trimmed(text).empty())
                return false;
            m_log.dumped.layers.push_back(dumpedLayer(text));
            return true;
        case Block::Verbose:
            stripPrefix(text, "[TRT] ");
            if (auto layer = verboseLayer(text)) {
                m_log.verbose.push_back(std::move(*layer));
                return true;
            }
            return false;
        case Block::Facts:
            if (text.starts_with('[') || !contains(text, ":"))
                return false;
            addFact(m_section, trimmed(text));
            return true;
        case Block::None:
            break;
        }
        return false;
    }

    void startBlock(std::string_view text)
    {
        stripPrefix(text, "[TRT] ");
        if (stripPrefix(text, "=== Profile (")) {
            m_log.table = Timings{.layers = {}, .iterations = parseInteger(before(text, " "))};
            m_block = Block::TableHeader;
            m_tableIsOpen = true;
        } else if (text == "Layers:") {
            m_log.dumped.layers.clear();
            m_block = Block::Dumped;
        } else if (text.ends_with("Engine Layer Information:")) {
            m_log.verbose.clear();
            m_block = Block::Verbose;
        } else if (isAnyOf(text,
                           {"=== Performance summary ===", "=== Device Information ===", "=== Build Options ==="})) {
            m_section = before(after(text, "=== "), " ===");
            std::erase_if(m_log.facts, [&](const Section &section) { return section.title == m_section; });
            m_block = Block::Facts;
        } else if (startsWithAny(text, {"Selected Device: ", "TensorRT version: "})) {
            addFact("Device Information", text);
        }
    }

    void addFact(const std::string &title, std::string_view text)
    {
        const Field field{std::string(before(text, ":")), std::string(trimmed(after(text, ":")))};
        if (field.name == "Latency")
            m_log.medianLatencyUs = scaled(parseNumber(before(after(field.value, "median = "), " ")), microsPerMilli);
        if (m_log.facts.empty() || m_log.facts.back().title != title)
            m_log.facts.push_back({title, {}});
        if (!field.value.empty())
            m_log.facts.back().fields.push_back(field);
    }

    /// Says whether the table goes on. A name may hold spaces, so the figures are counted from the other end.
    bool addTableRow(std::string_view text)
    {
        const std::vector<std::string_view> words = splitWords(text);
        const size_t figureCount = m_hasMedian ? 4 : 3;
        if (words.size() <= figureCount || !m_log.table)
            return false;
        size_t firstFigure = 0;
        std::string_view name;
        if (m_nameFirst) {
            firstFigure = words.size() - figureCount;
            name = trimmed(text.substr(0, offsetIn(text, words[firstFigure])));
        } else {
            name = trimmed(text.substr(offsetIn(text, words[figureCount])));
        }
        const auto micros = [&](size_t i) { return scaled(parseNumber(words[firstFigure + i]), microsPerMilli); };
        Timing timing{.name = std::string(name), .totalUs = micros(0), .averageUs = micros(1), .medianUs = {}};
        if (!timing.totalUs || !timing.averageUs)
            return false;
        if (name == "Total") {
            m_tableIsOpen = false;
            return false;
        }
        if (m_hasMedian)
            timing.medianUs = micros(2);
        m_log.table->layers.push_back(std::move(timing));
        return true;
    }

    Log m_log;
    Block m_block = Block::None;
    std::string m_section;
    bool m_nameFirst = false;
    bool m_hasMedian = false;
    bool m_tableIsOpen = false;
};

} // namespace

Log readLog(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    LogParser parser;
    file.forEachLine(diagnostics, task, [&](std::string_view line) { parser.readLine(line); });
    return parser.finish(file.path(), diagnostics);
}

} // namespace layerscope::tensorrt
