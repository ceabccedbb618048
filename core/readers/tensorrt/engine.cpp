#include "core/readers/tensorrt/engine.h"

#include "core/io/json/json.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace layerscope::tensorrt {
namespace {

/// trtexec does not escape the names that it writes.
constexpr std::array<LooseString, 1> unescapedName = {{{.key = "name", .nextKey = "timeMs", .literal = true}}};

Timing readTiming(const Json &record, const InputFile &file, Diagnostics &diagnostics)
{
    const auto micros = [&](std::string_view key) -> Number {
        const Number value = scaled(record[key].number(), microsPerMilli);
        if (value && *value < 0) {
            diagnostics.warn(file.path(), "A negative time of “" + record["name"].string() + "” was read as absent.");
            return std::nullopt;
        }
        return value;
    };
    return {.name = record["name"].string(),
            .totalUs = micros("timeMs"),
            .averageUs = micros("averageMs"),
            .medianUs = micros("medianMs")};
}

} // namespace

std::vector<InputFile> exportsIn(const InputFile &file)
{
    std::vector<InputFile> exports;
    try {
        Diagnostics ignored;
        const std::string text = file.readAll(ignored, {});
        const std::vector<std::string_view> documents = appendedDocuments(text, unescapedName);
        if (documents.size() == 1)
            return {file};
        for (const std::string_view document : documents)
            exports.emplace_back(file.path(), file.pathOnDisk(), document.size(),
                                 [bytes = shared(std::string(document))](const Task &) { return memorySource(bytes); });
    } catch (const FileError &) {
        return {file}; // Reading its run will say why.
    }
    return exports;
}

Timings readTimings(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{

    Timings timings;
    for (const Json &record : Json::read(file, diagnostics, task, unescapedName).elements()) {
        if (record["name"].isString())
            timings.layers.push_back(readTiming(record, file, diagnostics));
        else if (const auto count = record["count"].integer())
            timings.iterations = count;
    }
    return timings;
}

} // namespace layerscope::tensorrt
