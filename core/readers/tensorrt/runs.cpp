#include "core/readers/tensorrt/runs.h"

#include "core/io/folderscan.h"
#include "core/readers/tensorrt/engine.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <set>
#include <tuple>

namespace layerscope::tensorrt {
namespace {

std::optional<std::string> trexStem(const InputFile &file)
{
    const std::string name = file.name();
    std::string_view stem = withoutCompressionSuffix(name);
    for (const std::string_view suffix : {".graph.json", ".profile.json", ".timing.json", ".build.log", ".profile.log",
                                          ".profile.metadata.json", ".build.metadata.json", ".metadata.json"}) {
        if (stripSuffix(stem, suffix) && !stem.empty())
            return std::string(stem);
    }
    return std::nullopt;
}

/// The layer names in a file. One that cannot be read has none; reading its run will say why.
std::set<std::string> namesIn(const InputFile &file, Kind kind)
{
    std::set<std::string> names;
    const auto addAll = [&](const auto &list) {
        for (const auto &entry : list)
            names.insert(entry.name);
    };
    Diagnostics ignored;
    try {
        if (kind == Kind::LayerFile) {
            addAll(readLayerFile(file, ignored, {}).layers);
        } else if (kind == Kind::Timings) {
            addAll(readTimings(file, ignored, {}).layers);
        } else {
            const Log log = readLog(file, ignored, {});
            addAll(log.dumped.layers);
            addAll(log.verbose);
            addAll(log.table.value_or(Timings()).layers);
        }
    } catch (const FileError &) {
        return {};
    }
    return names;
}

/// Gives each run that has only timings to the unpaired layer file that shares most names with them.
void pairLeftovers(std::vector<RunSource> &runs)
{
    std::map<size_t, std::set<std::string>> layerFiles;
    std::map<size_t, std::set<std::string>> timingFiles;
    for (size_t i = 0; i < runs.size(); ++i) {
        const auto layers = runs[i].files.first(Kind::LayerFile);
        const auto timings = runs[i].files.first(Kind::Timings);
        if (layers && !timings)
            layerFiles[i] = namesIn(*layers, Kind::LayerFile);
        else if (timings && !layers)
            timingFiles[i] = namesIn(*timings, Kind::Timings);
    }
    std::vector<std::tuple<double, size_t, size_t>> pairs;
    for (const auto &[layerRun, layerNames] : layerFiles) {
        for (const auto &[timingRun, timingNames] : timingFiles) {
            const auto &names = layerNames;
            const auto common =
                std::ranges::count_if(timingNames, [&](const std::string &name) { return names.contains(name); });
            // The fraction settles ties: a build whose layers are a superset of another's must not take its timings.
            const double score =
                static_cast<double>(common) + 1.0 / static_cast<double>(layerNames.size() + timingNames.size() + 1);
            if (common > 0)
                pairs.emplace_back(-score, layerRun, timingRun);
        }
    }
    std::ranges::sort(pairs);
    for (const auto &[score, layerRun, timingRun] : pairs) {
        if (!runs[timingRun].files.empty() && !runs[layerRun].files.first(Kind::Timings)) {
            appendAll(runs[layerRun].files, runs[timingRun].files);
            runs[timingRun].files.clear();
        }
    }
}

std::vector<RunSource> engines(const std::string &folderName, const RunFiles &files)
{
    std::vector<RunSource> runs;
    std::map<std::string, size_t> byStem;
    const bool single = files.all(Kind::LayerFile).size() <= 1 && files.all(Kind::Timings).size() <= 1 &&
                        files.all(Kind::Log).size() <= 1;
    for (const RunFile &entry : files) {
        if (entry.kind == Kind::Model)
            continue;
        const auto stem = trexStem(entry.file);
        const size_t index = single ? 0 : stem ? byStem.try_emplace(*stem, runs.size()).first->second : runs.size();
        if (index == runs.size())
            runs.push_back({single ? folderName : stemOf(entry.file.name()), {}});
        if (stem && (runs[index].files.empty() || entry.kind == Kind::LayerFile || entry.kind == Kind::Timings))
            runs[index].name = *stem;
        runs[index].files.push_back(entry);
    }
    pairLeftovers(runs);
    return runs;
}

} // namespace

std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files, Diagnostics &diagnostics)
{
    const std::vector<InputFile> models = files.all(Kind::Model);
    std::vector<RunSource> runs;
    for (RunSource &engine : engines(folderName, files)) {
        std::set<size_t> parts;
        for (const Kind kind : {Kind::LayerFile, Kind::Timings, Kind::Log}) {
            for (const InputFile &file : engine.files.all(kind)) {
                for (const std::string &name : parts.empty() ? namesIn(file, kind) : std::set<std::string>())
                    parts.insert(optimisationProfile(name));
            }
        }
        if (engine.files.size() == engine.files.all(Kind::Times).size() + engine.files.all(Kind::Facts).size()) {
            for (const RunFile &entry : engine.files)
                diagnostics.warn(entry.file.path(), "No layer file, profile or log of TensorRT goes with it. Give the "
                                                    "files of one engine one stem, or one folder.");
            continue;
        }
        for (const InputFile &model : models) {
            const std::string stem = stemOf(model.name());
            if (models.size() == 1 || engine.name == stem || engine.name.starts_with(stem + ".onnx"))
                engine.files.push_back({model, Kind::Model});
        }
        for (const size_t part : parts.empty() ? std::set<size_t>{0} : parts)
            runs.push_back(
                {part == 0 ? engine.name : fmt::format("{} [profile {}]", engine.name, part), engine.files, part});
    }
    return runs;
}

} // namespace layerscope::tensorrt
