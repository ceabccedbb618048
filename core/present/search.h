#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

struct SearchHit {
    Ref subject;
    std::string name;
    /// "origin · uid 12 · Conv".
    std::string note;
};

struct SearchResult {
    /// Best first: a uid, a whole name, the start of one, any part of one.
    std::vector<SearchHit> hits;
    size_t total = 0;
};

/// Finds blocks, layers, origins, uids, operators and kernels. `12`, `#12` and `uid 12` all find uid 12.
SearchResult search(const Analysis &analysis, std::string_view text, size_t limit, const Task &task = {});

} // namespace layerscope
