#pragma once

#include "core/readers/mediapipe/log.h"

#include <unordered_map>

namespace layerscope::mediapipe {

/// Follows the packets of one file's calls back to where they entered the graph.
class Upstream
{
public:
    explicit Upstream(const std::vector<Record> &file);

    /// The earliest time upstream of one of the file's calls. As in MediaPipe's Reporter, each node is passed only
    /// once. That takes no walk where all that is upstream is of one frame. Behind a back edge it takes one through the
    /// graph.
    Nanos earliestTime(const Record &call);

private:
    void findShortcuts();
    Nanos walkFrom(size_t call);

    const std::vector<Record> &m_file;
    // By place in the file.
    std::vector<std::vector<size_t>> m_producers;
    /// The answer, where no node occurs twice upstream.
    std::vector<std::optional<Nanos>> m_known;
    /// For each node, the call from which the last walk that passed it set out.
    std::unordered_map<int32_t, size_t> m_lastWalks;
};

} // namespace layerscope::mediapipe
