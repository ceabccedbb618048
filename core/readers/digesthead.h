#pragma once

#include "core/io/json/json.h"
#include "core/readers/reader.h"

namespace layerscope {

inline constexpr std::string_view digestFormat = "digest";
inline constexpr std::string_view digestSuffix = ".lsdigest";
/// The first key of a digest. Its value is the version.
inline constexpr std::string_view digestKey = "layerscope_digest";
inline constexpr int64_t digestVersion = 1;

/// What a digest's file says about the run that it was made of. core/runs/digestfile.h reads and writes the rest.
struct DigestHead {
    std::string name;
    std::optional<int64_t> rank = {};
    /// The run's first file, where it lay, and its size.
    std::string trace = {};
    uint64_t traceBytes = 0;
    /// As --steps takes them; empty for all.
    std::string steps = {};
};

/// Throws FileError if it is damaged, or of a later version.
Json readDigestDocument(const InputFile &file, const Task &task);
DigestHead headOf(const Json &digest);

inline bool isDigest(const RunSource &run)
{
    return run.reader->info().id == digestFormat;
}
inline bool isDigest(const Profile &profile)
{
    return profile.info.format == digestFormat;
}

/// For whatever needs more of a run than a digest holds. Throws FileError if the run is one.
void refuseDigest(const Profile &profile);

/// Takes out the digests of traces that are among the runs themselves, with a note.
void dropDigestsOfPresentTraces(std::vector<RunSource> &runs, Diagnostics &diagnostics);

} // namespace layerscope
