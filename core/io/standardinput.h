#pragma once

#include "core/io/inputfile.h"

namespace layerscope {

/// It can be read only once, so a second use, or a reload, gets the same bytes.
const InputFile &standardInput(const Task &task);

} // namespace layerscope
