#pragma once

#include "core/analysis/analysis.h"

namespace layerscope {

/// A Ref by its name, which still holds when the run is read again, or recorded anew.
struct Bookmark {
    /// `layer`, `origin`, `operator`, `device-item`, `block`, `block-instance`, `node`, `shapes` or `event`.
    std::string kind;
    /// One name; or for a block or a node those on the way to it, for shapes an operator's name and its shapes, and for
    /// an event its name and its start.
    Names path;

    auto operator<=>(const Bookmark &) const = default;
};

Bookmark bookmarkOf(const Analysis &analysis, Ref ref);
/// In the same order, without those that the run does not have. It takes a pass over the run for each kind.
Refs refsOf(const Analysis &analysis, const std::vector<Bookmark> &bookmarks);

} // namespace layerscope
