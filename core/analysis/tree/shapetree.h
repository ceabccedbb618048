#pragma once

#include "core/analysis/tree/treeshape.h"

namespace layerscope {

/// The column of the operators by shape that gives the entries their costs. Null where nothing ranks them.
const Column *costOfShapes(const Analysis &analysis);

/// Operators, each with its sets of input shapes. Where a nested operator is a root as well, a set of shapes opens to
/// all that its calls ran.
Entries byShape(const Analysis &analysis);

} // namespace layerscope
