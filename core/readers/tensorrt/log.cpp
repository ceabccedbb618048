#include "core/readers/tensorrt/engine.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/table/table.h"

#include <algorithm>

namespace layerscope::tensorrt {
namespace {

constexpr size_t npos = std::string_view::npos;

std::optional<std::vector<int64_t>> parseExtents(std::string_view list)
{
    std::vector<int64_t> extents;
    for (const std::string_view item : trimmed(list).empty() ? std::vector<std::string_view>() : split(list, ",")) {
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
    while (!(text = after(text, "{ Name: ")).empty()) {
        const std::string_view name = before(before(text, ", Dimensions: ["), ", Location: ");
        text = after(text, ", Dimensions: [");
        const std::string_view format = before(after(text, "]"), " }");
        const std::string_view type = after(format, contains(format, "DataType: ") ? "DataType: " : "Datatype: ");
        tensors.push_back(
            makeTensor(std::string(name), parseExtents(before(text, "]")), type, std::string(after(format, ": "))));
    }
    return tensors;
}

Fields dumpedFields(std::string_view text)
{
    static const Pattern key(R"(, ([A-Za-z]\w*): )");
    Fields fields;
    for (auto match = key.search(text); match;) {
        const std::string_view name = (*match)[1];
        text.remove_prefix(static_cast<size_t>((*match)[0].data() - text.data()) + (*match)[0].size());
        match = name == "Metadata" ? std::nullopt : key.search(text);
        fields.push_back(
            {std::string(name),
             std::string(text.substr(0, match ? static_cast<size_t>((*match)[0].data() - text.data()) : npos))});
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
        return {std::string(line)};
    EngineLayer layer{std::string(before(line.substr(6), ", LayerType: ")), true};
    std::string_view rest = after(line, ", LayerType: ");
    const std::string type(before(rest, ", "));
    rest.remove_prefix(type.size());
    for (const auto &[marker, list] : {std::pair(", Inputs: [", &layer.inputs),
                                       {", Constants: [", &layer.constants},
                                       {", Outputs: [", &layer.outputs},
                                       {", Constants: [", &layer.constants}}) {
        if (stripPrefix(rest, marker))
            *list = takeTensors(rest);
    }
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
        const size_t type = (*match)[2].empty() ? 4 : 2;
        tensors.push_back(makeTensor(std::string((*match)[1]), parseExtents((*match)[type + 1]), (*match)[type], {}));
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
    return EngineLayer{std::string(part[2]),
                       true,
                       verboseTensors(trimmed(part[4])),
                       verboseTensors(trimmed(part[5])),
                       {},
                       {{"LayerType", std::string(part[1])}, {"TacticValue", std::string(part[3])}}};
}

class LogParser
{
public:
    void line(std::string_view text)
    {
        static const Pattern prefix(R"(^\[[\d/:\-]+\] \[([A-Z])\] ?)");
        const auto match = text.starts_with('[') ? prefix.search(text) : std::nullopt;
        if (match) {
            text.remove_prefix((*match)[0].size());
            if ((*match)[1] == "E" && m_log.firstError.empty())
                m_log.firstError = text;
        }
        if (!continueBlock(text, match.has_value()))
            startBlock(trimmed(text));
    }

    Log finish(const std::string &file, Diagnostics &diagnostics)
    {
        if (m_tableIsOpen)
            diagnostics.warn(file, "The timing table stops before its Total line, so layers may be missing.");
        return std::move(m_log);
    }

private:
    enum class Block : uint8_t { None, TableHeader, Table, Dumped, Verbose, Facts };

    bool continueBlock(std::string_view text, bool prefixed)
    {
        switch (m_block) {
        case Block::TableHeader:
            m_nameFirst = trimmed(text).starts_with("Layer");
            m_hasMedian = contains(text, "Median");
            m_block = Block::Table;
            return true;
        case Block::Table:
            return tableRow(trimmed(text)) || leaveBlock();
        case Block::Dumped:
            if (prefixed || trimmed(text).empty())
                return leaveBlock();
            m_log.dumped.layers.push_back(dumpedLayer(text));
            return true;
        case Block::Verbose:
            stripPrefix(text, "[TRT] ");
            if (auto layer = verboseLayer(text)) {
                m_log.verbose.push_back(std::move(*layer));
                return true;
            }
            return leaveBlock();
        case Block::Facts:
            if (text.starts_with('[') || !contains(text, ":"))
                return leaveBlock();
            fact(m_section, trimmed(text));
            return true;
        case Block::None:
            break;
        }
        return false;
    }

    bool leaveBlock()
    {
        m_block = Block::None;
        return false;
    }

    void startBlock(std::string_view text)
    {
        stripPrefix(text, "[TRT] ");
        if (stripPrefix(text, "=== Profile (")) {
            m_log.table = Timings{{}, parseInteger(before(text, " "))};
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
            m_section = text.substr(4, text.size() - 8);
            std::erase_if(m_log.facts, [&](const Section &section) { return section.title == m_section; });
            m_block = Block::Facts;
        } else if (startsWithAny(text, {"Selected Device: ", "TensorRT version: "})) {
            fact("Device Information", text);
        }
    }

    void fact(const std::string &title, std::string_view text)
    {
        const Field field{std::string(before(text, ":")), std::string(trimmed(after(text, ":")))};
        if (field.name == "Latency")
            m_log.medianLatencyUs = scaled(parseNumber(before(after(field.value, "median = "), " ")), 1000);
        if (m_log.facts.empty() || m_log.facts.back().title != title)
            m_log.facts.push_back({title, {}});
        if (!field.value.empty())
            m_log.facts.back().fields.push_back(field);
    }

    bool tableRow(std::string_view text)
    {
        const std::vector<std::string_view> words = splitWords(text);
        const size_t count = m_hasMedian ? 4 : 3;
        if (words.size() <= count || !m_log.table)
            return false;
        const size_t first = m_nameFirst ? words.size() - count : 0;
        const auto micros = [&](size_t i) { return scaled(parseNumber(words[first + i]), 1000); };
        const auto split = static_cast<size_t>(words[m_nameFirst ? first : count].data() - text.data());
        const std::string_view name = trimmed(m_nameFirst ? text.substr(0, split) : text.substr(split));
        if (!micros(0) || !micros(1))
            return false;
        if (name == "Total")
            return m_tableIsOpen = false;
        m_log.table->layers.push_back(
            {std::string(name), micros(0), micros(1), m_hasMedian ? micros(2) : std::nullopt});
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
    file.forEachLine(diagnostics, task, [&](std::string_view line) { parser.line(line); });
    return parser.finish(file.path(), diagnostics);
}

} // namespace layerscope::tensorrt
