#include "core/runs/digestfolder.h"

#include "core/io/outputfile.h"
#include "core/readers/digesthead.h"
#include "core/runs/digestfile.h"
#include "core/runs/runset.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/parallel.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <isa-l/crc.h>

#include <filesystem>

namespace layerscope {

namespace {

namespace fs = std::filesystem;
using Result = DigestOutcome::Result;

/// Two runs never get the same.
std::string fileNameOf(const std::string &run)
{
    constexpr size_t longest = 200;
    std::string name = replaced(replaced(run, "%", "%25"), "/", "%2F");
    if (name.starts_with('.'))
        name.replace(0, 1, "%2E");
    if (name.size() > longest) {
        const uint32_t checksum = crc32_gzip_refl(0, reinterpret_cast<const unsigned char *>(run.data()), run.size());
        name = fmt::format("{}%{:08x}", validUtf8(name.substr(0, longest)), checksum);
    }
    return name.append(digestSuffix);
}

/// What lies where a digest is to be written.
struct Existing {
    std::string stamp = {};
    std::optional<int64_t> rank = {};
    std::string trace = {};
    Diagnostics warnings = {};
};

/// Without a stamp if there is none, or if it is damaged or says only why its run could not be read.
Existing lookAt(const std::string &path)
{
    std::error_code error;
    if (!fs::is_regular_file(path, error))
        return {};
    const InputFile file = InputFile::onDisk(path);
    Diagnostics ignored;
    const Json document = Json::parse(file.readAll(ignored, {})).value_or(Json());
    if (document[digestKey].integer() > digestVersion)
        throw FileError(path, "it is a digest from a later Layerscope, so it is not written over.");
    try {
        const RunDigest digest = readDigest({.name = {}, .files = {{{.file = file, .kind = {}}}}}, {}, {});
        if (digest.summary.empty())
            return {};
        return {.stamp = document["stamp"].string(),
                .rank = digest.rank,
                .trace = digest.trace,
                .warnings = digest.warnings};
    } catch (const FileError &) {
        return {};
    }
}

DigestOutcome writeDigest(const DigestOrigin &origin, const fs::path &path, const Names &inputs)
{
    const std::string stamp = origin.stamp();
    const Existing existing = lookAt(path);
    if (existing.stamp == stamp && !origin.run.files.front().file.pathOnDisk().empty())
        return {.result = Result::UpToDate, .file = path, .warnings = existing.warnings};
    const RunDigest digest = digestOf(origin.run, origin.steps);
    // As when every host calls its trace the same. Nothing else would show that a rank was lost.
    if (existing.rank && digest.rank && existing.rank != digest.rank)
        throw FileError(path,
                        fmt::format("it is the digest of rank {} ({}), so that of rank {} is not written over it. "
                                    "Give the traces different names, or delete it.",
                                    *existing.rank, existing.trace, *digest.rank));
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error)
        throw FileError(path.parent_path(), "the folder cannot be made: " + error.message());
    writeFile(path, digestText(digest, origin, stamp), inputs);
    return {
        .result = digest.summary.empty() ? Result::Failed : Result::Written, .file = path, .warnings = digest.warnings};
}

} // namespace

void writeDigests(const Discovery &discovery, const DigestRequest &request,
                  const std::function<void(const DigestOutcome &)> &report)
{
    Discovery traces = discovery;
    std::erase_if(traces.runs, [](const RunSource &run) { return isDigest(run); });
    if (traces.runs.empty())
        throw FileError(discovery.runs.front().files.front().file.path(), "it is a digest already. Name the traces.");
    const Names folders = relativeFoldersOf(traces.runs);
    const Names inputs = filesOf(traces);
    std::vector<size_t> own;
    for (size_t run = request.shard.index; run < traces.runs.size(); run += request.shard.count)
        own.push_back(run);

    std::mutex mutex;
    const auto digestRun = [&](size_t i) {
        const RunSource &run = traces.runs[own[i]];
        const fs::path path = (fs::path(request.folder) / folders[own[i]] / fileNameOf(run.name)).lexically_normal();
        DigestOutcome outcome{.result = Result::Failed, .file = path};
        try {
            outcome = writeDigest({.run = run, .steps = request.steps, .release = request.release}, path, inputs);
        } catch (const FileError &failure) {
            outcome.warnings.warn(failure.file(), failure.cause());
        }
        const std::scoped_lock lock(mutex);
        report(outcome);
    };
    parallelFor(own.size(), digestRun, runsAtOnce(traces));
}

} // namespace layerscope
