#pragma once

#include "core/model/network.h"

namespace layerscope {

/// Whether a frame of a Python stack is an installed library's, and so none of the user's own code.
inline bool isInLibrary(const SourcePosition &frame)
{
    return containsAny(replaced(frame.file, "\\", "/"), {"/site-packages/", "/dist-packages/", "/tensorflow/python/"});
}

} // namespace layerscope
