#pragma once

#include "core/runs/digest.h"

namespace layerscope {

/// What a digest was made of and how, so that one can tell whether it is up to date.
struct DigestOrigin {
    const RunSource &run;
    std::optional<StepRange> steps;
    /// Of the program. A later one may correct a figure.
    std::string_view release;

    /// Changes with the run's name, the release, the steps, and the size or time of any of the run's files.
    std::string stamp() const;
};

/// `stamp` must have been taken before the run was read, as its files may still have been growing.
std::string digestText(const RunDigest &digest, const DigestOrigin &origin, const std::string &stamp);

/// `source` is the digest's own file. Throws FileError, also if it was made with other steps than those given.
RunDigest readDigest(const RunSource &source, std::optional<StepRange> steps, const Task &task);

} // namespace layerscope
