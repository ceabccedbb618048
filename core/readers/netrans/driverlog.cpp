#include "core/readers/netrans/driverlog.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"
#include "core/support/text.h"
#include "core/table/value.h"

#include <fmt/format.h>

#include <tuple>

namespace layerscope::netrans {

namespace {

constexpr double mebibyte = 1 << 20;

Engine engineOf(std::string_view layerName, std::string_view target)
{
    static const std::map<std::string_view, Engine> engines = {{"SH", Engine::Shader},
                                                               {"NN", Engine::Nn},
                                                               {"TP", Engine::Tp},
                                                               {"SW", Engine::Software},
                                                               {"SC", Engine::Scaler}};
    if (layerName == "network_binary_graph")
        return Engine::Nbg;
    return lookUp(engines, after(target, "VXNNE_OPERATION_TARGET_")).value_or(Engine::None);
}

/// A whole number of microseconds, as in `120 us`.
Number parseMicros(std::string_view text)
{
    if (!stripSuffix(text, " us"))
        return std::nullopt;
    const auto whole = parseInteger(text);
    if (!whole || *whole < 0)
        return std::nullopt;
    return parseNumber(text);
}

class LineReader
{
public:
    void read(std::string_view line)
    {
        static const Pattern header(
            R"(layer[ _]id: *(-?\d+) layer name:(.*?) operation\[(\d+)\]:(.*?) target:(.*?)\.?)");
        static const Pattern counter(R"((?:\[ *\d+\] *)?([A-Z_]+) *(?:\(MByte\))?: *(-?[\d.]+))");
        if (line.starts_with("layer")) {
            if (const auto match = header.matchWhole(line)) {
                openBlock(*match);
                return;
            }
        }
        const auto match = counter.matchWhole(line);
        // Without headers, the first counter of an operation opens its block.
        if (match && !log.hasHeaders && (*match)[1] == "TOTAL_READ_BANDWIDTH")
            log.blocks.emplace_back();
        if (log.blocks.empty())
            return;
        if (!blocksBeforeOtherText && !line.empty() && (!match || (*match)[1] == "VPC_ELAPSETIME"))
            blocksBeforeOtherText = log.blocks.size();
        if (match)
            addCounter((*match)[1], parseNumber((*match)[2]));
        else if (log.hasHeaders)
            addDetail(line);
    }

    DriverLog log;
    /// In a log without headers, the only sign of where the first pass ends.
    std::optional<size_t> blocksBeforeOtherText;

private:
    void openBlock(const Pattern::Groups &header)
    {
        if (!log.hasHeaders) {
            // Counters before the first header belong to no operation.
            log.blocks.clear();
            log.hasHeaders = true;
        }
        log.blocks.push_back({.layerId = parseInteger(header[1]).value_or(0),
                              .layerName = std::string(header[2]),
                              .index = parseInteger(header[3]).value_or(0),
                              .op = std::string(after(header[4], "VXNNE_OPERATOR_")),
                              .engine = engineOf(header[2], header[5])});
    }

    void addCounter(std::string_view name, Number value)
    {
        Block &block = log.blocks.back();
        if (name == "DDR_READ_BANDWIDTH")
            accumulate(block.readBytes, scaled(value, mebibyte));
        else if (name == "DDR_WRITE_BANDWIDTH")
            accumulate(block.writeBytes, scaled(value, mebibyte));
        else if (name == "GPUTOTALCYCLES")
            accumulate(block.totalCycles, value);
        else if (name == "GPUIDLECYCLES")
            accumulate(block.idleCycles, value);
    }

    void addDetail(std::string_view line)
    {
        Block &block = log.blocks.back();
        const std::string_view key = before(line, ":");
        const std::string_view value = trimmed(after(line, ":"));
        if (key == "uid" && !block.uid)
            block.uid = parseInteger(value);
        else if (isAnyOf(key, {"abs_op_id", "op_abs_id"}) && !block.operationId)
            block.operationId = parseInteger(value);
        else if (key == "shader kernel name" && block.kernel.empty())
            block.kernel = value;
        else if (key == "execution time" && !block.micros)
            block.micros = parseMicros(value);
    }
};

/// The least shift under which the blocks repeat, by the failure function of Knuth, Morris and Pratt.
size_t periodOf(const std::vector<Block> &blocks)
{
    LAYERSCOPE_ASSERT(!blocks.empty());
    const auto key = [&](size_t i) {
        return std::tie(blocks[i].layerId, blocks[i].layerName, blocks[i].index, blocks[i].operationId);
    };
    std::vector<size_t> border(blocks.size());
    size_t length = 0;
    for (size_t i = 1; i < blocks.size(); ++i) {
        while (length > 0 && key(i) != key(length))
            length = border[length - 1];
        if (key(i) == key(length))
            ++length;
        border[i] = length;
    }
    return blocks.size() - border.back();
}

} // namespace

DriverLog readDriverLog(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    LineReader reader;
    file.forEachLine(diagnostics, task, [&](std::string_view line) { reader.read(trimmed(line)); });
    DriverLog log = std::move(reader.log);
    if (log.blocks.empty())
        throw FileError(
            file.path(),
            "the log holds no layer and no counter. Run with VIV_VX_DEBUG_LEVEL=1 CNN_PERF=1 VIV_VX_PROFILE=1.");
    if (!log.hasHeaders) {
        const size_t length = reader.blocksBeforeOtherText.value_or(log.blocks.size());
        log.passLength = log.blocks.size() % length == 0 ? length : log.blocks.size();
        diagnostics.warn(file.path(), "The log has counters, but no names or times. Set VIV_VX_DEBUG_LEVEL=1 as well.");
        return log;
    }
    if (log.blocks.front().micros && !log.blocks.back().micros) {
        log.blocks.pop_back();
        diagnostics.warn(file.path(), "The log is cut short within its last operation, which was left out.");
    }
    log.passLength = periodOf(log.blocks);
    if (const size_t spare = log.blocks.size() % log.passLength) {
        log.blocks.resize(log.blocks.size() - spare);
        diagnostics.warn(file.path(), fmt::format("The last pass is incomplete; its {} were left out.",
                                                  counted(spare, "operation")));
    }
    return log;
}

} // namespace layerscope::netrans
