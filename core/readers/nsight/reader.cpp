#include "core/readers/reader.h"
#include "core/readers/nsight/advice.h"
#include "core/readers/nsight/extension.h"
#include "core/readers/nsight/host.h"
#include "core/readers/nsight/steps.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope::nsight {

namespace {

using namespace std::string_view_literals;

enum class Kind : uint8_t { Export, Report, LayerFile, Model };

std::string runNameOf(const InputFile &file)
{
    const std::string whole = file.name();
    std::string_view name = withoutCompressionSuffix(whole);
    stripSuffix(name, ".sqlite");
    return name.empty() ? whole : std::string(name);
}

std::string adviceOn(const InputFile &report)
{
    const auto quoted = [](const std::string &word) {
        const bool isPlain =
            std::ranges::all_of(word, [](char c) { return isLetter(c) || isDigit(c) || contains("._-+", {&c, 1}); });
        return isPlain ? word : "'" + replaced(word, "'", "'\\''") + "'";
    };
    return fmt::format("It is a raw report of Nsight Systems, which only NVIDIA's tools can read. Export it, and open "
                       "that:\nnsys export -t sqlite -o {} {}",
                       quoted(stemOf(report.name()) + ".sqlite"),
                       quoted(std::string(withoutCompressionSuffix(report.name()))));
}

/// A database that cannot be opened passes, so that reading it can say what is wrong.
bool mayBeExport(const Probe &probe)
{
    if (contains(probe.head(), textsTable))
        return true;
    try {
        Diagnostics ignored;
        return Database(probe.file().asLocalFile(ignored, {.stop = probe.task().stop}), {}, probe.task())
            .hasTable(textsTable);
    } catch (const FileError &) {
        return true;
    }
}

/// Of several, the one that describes most of the export's layers.
std::optional<RunFile> layerFileFor(const InputFile &file, const RunFiles &files)
{
    std::vector<RunFile> candidates;
    std::ranges::copy_if(files, std::back_inserter(candidates),
                         [](const RunFile &entry) { return entry.kind == Kind::LayerFile; });
    if (candidates.size() == 1)
        return candidates.front();
    std::optional<RunFile> best;
    size_t mostMatches = 0;
    std::optional<std::set<std::string>> ranges;
    for (const RunFile &candidate : candidates) {
        try {
            Diagnostics ignored;
            if (!ranges)
                ranges = libraryRangesIn(Database(file.asLocalFile(ignored, {}), {}, {}));
            const size_t matches = Engine(tensorrt::readLayerFile(candidate.file, ignored, {})).matchesAmong(*ranges);
            if (matches > mostMatches) {
                best = candidate;
                mostMatches = matches;
            }
        } catch (const FileError &) {
            continue; // Reading its own run will say why.
        }
    }
    return best;
}

void addCompanions(const RunFiles &files, RunSource &run)
{
    const std::optional<RunFile> layerFile = layerFileFor(run.files.front().file, files);
    if (layerFile)
        run.files.push_back(*layerFile);
    const std::vector<InputFile> models = files.all(Kind::Model);
    for (const InputFile &model : models) {
        const std::string stem = stemOf(model.name());
        if (models.size() == 1 || run.name == stem || (layerFile && layerFile->file.name().starts_with(stem + ".")))
            run.files.push_back({.file = model, .kind = Kind::Model});
    }
}

/// A bad companion costs only a warning.
template <class Read>
auto readCompanion(const std::optional<InputFile> &file, Read read, Profile &profile, const Task &task)
    -> std::optional<decltype(read(*file, profile.diagnostics, task))>
{
    try {
        if (file)
            return read(*file, profile.diagnostics, Task{.stop = task.stop});
    } catch (const FileError &failure) {
        profile.diagnostics.warn(failure.file(), "Not used: " + failure.cause());
    }
    return std::nullopt;
}

class NsightReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = "nsight",
                .title = "Nsight Systems",
                .files = "an export to SQLite; for TensorRT, with the engine's layer file beside it",
                .recipe = "nsys profile -t cuda,nvtx --cuda-graph-trace=node -o run PROGRAM\nnsys export -t sqlite -o "
                          "run.sqlite run.nsys-rep",
                .hasCompanions = true};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        if (probe.head().starts_with("NVIDIA Tegra Profiler Report"))
            return Recognition{Kind::Report};
        if (!probe.head().starts_with("SQLite format 3\0"sv))
            return looksLikeOnnx(probe) ? std::optional(Recognition{.kind = Kind::Model, .shared = true})
                                        : std::nullopt;
        if (mayBeExport(probe))
            return Recognition{Kind::Export};
        return Recognition::refuse(
            "It is an SQLite database, but no export of Nsight Systems: it has no table StringIds.");
    }

    std::optional<FileKind> borrow(const Probe &probe) const override
    {
        return tensorrt::isLayerFile(probe) ? std::optional<FileKind>(Kind::LayerFile) : std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs;
        for (const InputFile &file : files.all(Kind::Export)) {
            runs.push_back({.name = runNameOf(file), .files = {{{.file = file, .kind = Kind::Export}}}});
            addCompanions(files, runs.back());
        }
        for (const InputFile &report : files.all(Kind::Report)) {
            if (const auto run = std::ranges::find(runs, stemOf(report.name()), &RunSource::name); run != runs.end())
                run->files.push_back({.file = report, .kind = Kind::Report});
            else if (!runs.empty())
                diagnostics.note(report.path(), adviceOn(report));
        }
        return runs;
    }

    void adoptStrays(const RunFiles &strays, std::vector<RunSource> &runs, Diagnostics &diagnostics) const override
    {
        for (const InputFile &report : strays.all(Kind::Report))
            diagnostics.push_back({.severity = runs.empty() ? Severity::Warning : Severity::Note,
                                   .file = report.path(),
                                   .message = adviceOn(report)});
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const InputFile &input = run.files.front().file;
        LocalFile file = input.asLocalFile(profile.diagnostics, task);
        Recording recording = readRecording(file, profile, task);
        const std::optional<InputFile> layerFile = run.files.first(Kind::LayerFile);
        const Engine engine(
            readCompanion(layerFile, tensorrt::readLayerFile, profile, task).value_or(tensorrt::LayerList()));

        Threads threads(recording, engine, profile);
        Links links = link(recording, threads, profile, task);
        addSteps(recording, threads, profile);
        const std::optional<InputFile> model = links.engineLayers.empty() ? std::nullopt : run.files.first(Kind::Model);
        Table layerColumns = engine.describe(links.engineLayers, links.holders,
                                             readCompanion(model, readOnnxModel, profile, task), profile);
        addAdvice(recording, links, engine, layerFile, profile);

        const auto &layers = profile.network.layers;
        if (layers.empty() || std::ranges::any_of(layers, &Layer::isModule)) {
            profile.costModel.layers = CostModel::Layers::Modules;
            profile.calls.naturalGrouping = Grouping::None;
        }
        profile.info.betweenCalls = "The host, between calls";
        return makeExtension(profile, {.input = input,
                                       .file = std::move(file),
                                       .recording = std::move(recording),
                                       .landmarks = std::move(links.landmarks),
                                       .layerColumns = std::move(layerColumns)});
    }
};

} // namespace

const Reader &reader()
{
    static const NsightReader instance;
    return instance;
}

} // namespace layerscope::nsight
