#pragma once

#include "core/readers/reader.h"
#include "core/support/lazy.h"

#include <unordered_map>

namespace layerscope::onnxruntime {

/// The models of a folder that holds many runs. Each is read once, for an index of its names, so that a run need not
/// read them all to find its own.
class ModelShelf : public SharedFiles
{
public:
    using SharedFiles::SharedFiles;

    /// A few of each kind, original and optimized, among which is the one that fits the profile best.
    std::vector<InputFile> shortlist(const Profile &profile, const Task &task) const;

private:
    struct Index {
        /// Places in `files`. Of models with the same names, only the first is listed.
        std::vector<size_t> models;
        /// Those that have a node or tensor of this name.
        std::unordered_map<std::string, std::vector<size_t>> byName;
    };
    /// Of the original models, and of the optimized ones.
    using Indexes = std::array<Index, 2>;

    Indexes readAll(const Task &task) const;

    mutable Lazy<Indexes> m_indexes;
};

} // namespace layerscope::onnxruntime
