#include "core/readers/digesthead.h"

#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace layerscope {

Json readDigestDocument(const InputFile &file, const Task &task)
{
    Diagnostics ignored; // Compressed data that ends early is no valid JSON either.
    const Json document = Json::parse(file.readAll(ignored, task)).value_or(Json());
    const std::optional<int64_t> version = document[digestKey].integer();
    if (version > digestVersion)
        throw FileError(file.path(),
                        fmt::format("it is a digest of version {}, from a later Layerscope. This one reads version {}.",
                                    *version, digestVersion));
    if (version != digestVersion || document["name"].string().empty())
        throw FileError(file.path(),
                        "it is no whole digest. Copy it again, or make it again with `layerscope digest`.");
    return document;
}

DigestHead headOf(const Json &digest)
{
    return {.name = digest["name"].string(),
            .rank = digest["rank"].integer(),
            .trace = digest["trace"].string(),
            .traceBytes = static_cast<uint64_t>(digest["trace_bytes"].integer().value_or(0)),
            .steps = digest["counted_steps"].string()};
}

void refuseDigest(const Profile &profile)
{
    if (isDigest(profile))
        throw FileError(profile.info.files.front(),
                        "it is a digest, which holds only the tables `runs` and `collectives`, and the charts of "
                        "ranks. For anything else, open the trace that it was made of.");
}

void dropDigestsOfPresentTraces(std::vector<RunSource> &runs, Diagnostics &diagnostics)
{
    // The path finds a trace that has changed since, and the name and size one that has been moved.
    std::set<std::string> paths;
    std::set<std::pair<std::string, uint64_t>> namesAndSizes;
    for (const RunSource &run : runs) {
        if (isDigest(run))
            continue;
        const InputFile &trace = run.files.front().file;
        std::error_code error;
        paths.insert(validUtf8(std::filesystem::absolute(trace.path(), error).lexically_normal().string()));
        namesAndSizes.emplace(validUtf8(trace.name()), trace.storedSize());
    }
    const auto isOfPresentTrace = [&](const RunSource &run) {
        if (paths.empty() || !isDigest(run))
            return false;
        try {
            const DigestHead head = headOf(readDigestDocument(run.files.front().file, {}));
            return paths.contains(head.trace) ||
                   namesAndSizes.contains({std::string(afterLast(head.trace, "/")), head.traceBytes});
        } catch (const FileError &) {
            return false; // Reading the run will say why.
        }
    };
    if (const size_t count = std::erase_if(runs, isOfPresentTrace); count > 0)
        diagnostics.note({}, fmt::format("Left out: {} of traces that are here themselves.", counted(count, "digest")));
}

} // namespace layerscope
