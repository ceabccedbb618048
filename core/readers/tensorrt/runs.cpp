#include "core/readers/tensorrt/runs.h"

#include "core/io/folderscan.h"
#include "core/readers/tensorrt/engine.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::tensorrt {
namespace {

/// trex names all the files of an engine with one stem.
std::optional<std::string> trexStem(const InputFile &file)
{
    const std::string name = file.name();
    std::string_view stem = withoutCompressionSuffix(name);
    for (const std::string_view suffix : {".graph.json", ".profile.json", ".timing.json", ".build.log", ".profile.log",
                                          ".profile.metadata.json", ".build.metadata.json", ".metadata.json"}) {
        if (!stripSuffix(stem, suffix))
            continue;
        if (!stem.empty())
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

/// Two runs that may be the layer file and the timings of one engine. The best sorts first.
struct Match {
    double negatedScore;
    size_t layerRun;
    size_t timingRun;

    auto operator<=>(const Match &) const = default;
};

/// None if they share no name.
Number likeness(const std::set<std::string> &layerNames, const std::set<std::string> &timingNames)
{
    const auto common =
        std::ranges::count_if(timingNames, [&](const std::string &name) { return layerNames.contains(name); });
    if (common == 0)
        return std::nullopt;
    // The fraction settles ties: a build whose layers are a superset of another's must not take its timings.
    return static_cast<double>(common) + 1.0 / static_cast<double>(layerNames.size() + timingNames.size() + 1);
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
    std::vector<Match> matches;
    for (const auto &[layerRun, layerNames] : layerFiles) {
        for (const auto &[timingRun, timingNames] : timingFiles) {
            if (const Number score = likeness(layerNames, timingNames))
                matches.push_back({.negatedScore = -*score, .layerRun = layerRun, .timingRun = timingRun});
        }
    }
    std::ranges::sort(matches, std::less());
    for (const auto &[negatedScore, layerRun, timingRun] : matches) {
        if (!runs[timingRun].files.empty() && !runs[layerRun].files.first(Kind::Timings)) {
            appendAll(runs[layerRun].files, runs[timingRun].files);
            runs[timingRun].files.clear();
        }
    }
}

/// All files are of one engine, unless there are two of a kind; then their stems tell them apart.
std::vector<RunSource> groupByEngine(const std::string &folderName, const RunFiles &files)
{
    std::vector<RunSource> runs;
    std::map<std::string, size_t> byStem;
    const bool isOneEngine = files.all(Kind::LayerFile).size() <= 1 && files.all(Kind::Timings).size() <= 1 &&
                             files.all(Kind::Log).size() <= 1;
    for (const RunFile &entry : files) {
        if (entry.kind == Kind::Model)
            continue;
        const auto stem = trexStem(entry.file);
        size_t index = runs.size();
        if (isOneEngine)
            index = 0;
        else if (stem)
            index = byStem.try_emplace(*stem, index).first->second;
        if (index == runs.size())
            runs.push_back({.name = isOneEngine ? folderName : stemOf(entry.file.name()), .files = {}});
        if (stem && (runs[index].files.empty() || entry.kind == Kind::LayerFile || entry.kind == Kind::Timings))
            runs[index].name = *stem;
        runs[index].files.push_back(entry);
    }
    pairLeftovers(runs);
    return runs;
}

/// Those of the first file that names any layer; at least one.
std::set<size_t> optimisationProfilesIn(const RunFiles &files)
{
    for (const Kind kind : {Kind::LayerFile, Kind::Timings, Kind::Log}) {
        for (const InputFile &file : files.all(kind)) {
            std::set<size_t> profiles;
            for (const std::string &name : namesIn(file, kind))
                profiles.insert(optimisationProfile(name));
            if (!profiles.empty())
                return profiles;
        }
    }
    return {0};
}

bool hasOnlyTimesAndFacts(const RunFiles &files)
{
    return files.size() == files.all(Kind::Times).size() + files.all(Kind::Facts).size();
}

/// A sweep may append each export to the same files. The n-th of each file go together.
std::vector<RunSource> splitIntoExports(const RunSource &engine, Diagnostics &diagnostics)
{
    std::vector<std::vector<InputFile>> exports;
    size_t count = 1;
    for (const RunFile &entry : engine.files) {
        const bool isExport = entry.kind == Kind::LayerFile || entry.kind == Kind::Timings || entry.kind == Kind::Times;
        exports.push_back(isExport ? exportsIn(entry.file) : std::vector{entry.file});
        count = std::max(count, exports.back().size());
    }
    std::vector<RunSource> runs(count, {.name = engine.name, .files = {}});
    for (size_t n = 1; n < count; ++n)
        runs[n].name += fmt::format(" #{}", n + 1);
    for (size_t i = 0; i < exports.size(); ++i) {
        const RunFile &entry = engine.files[i];
        // Times and logs are of one measurement, which a layer file is not.
        const bool servesAll = exports[i].size() == 1 && entry.kind == Kind::LayerFile;
        if (!servesAll && exports[i].size() != count) {
            diagnostics.warn(
                entry.file.path(),
                fmt::format(
                    "Not used: another file of its engine holds {} exports, and nothing says to which it belongs.",
                    count));
            continue;
        }
        for (size_t n = 0; n < count; ++n)
            runs[n].files.push_back({.file = exports[i][servesAll ? 0 : n], .kind = entry.kind});
    }
    return runs;
}

} // namespace

std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files, Diagnostics &diagnostics)
{
    const std::vector<InputFile> models = files.all(Kind::Model);
    std::vector<RunSource> engines;
    for (const RunSource &engine : groupByEngine(folderName, files))
        appendAll(engines, splitIntoExports(engine, diagnostics));
    std::vector<RunSource> runs;
    for (RunSource &engine : engines) {
        if (hasOnlyTimesAndFacts(engine.files)) {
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
        for (const size_t part : optimisationProfilesIn(engine.files)) {
            std::string name = engine.name;
            if (part != 0)
                name += fmt::format(" [profile {}]", part);
            runs.push_back({.name = std::move(name), .files = engine.files, .part = part});
        }
    }
    return runs;
}

} // namespace layerscope::tensorrt
