#pragma once

#include "core/model/pass.h"
#include "core/support/text.h"

namespace layerscope::xla {

// An `op_name` reads `jit(step)/transpose(jvp(Encoder))/block0/up/dot_general`: scopes, then the primitive.

/// As written, without the primitive.
Names scopesIn(std::string_view opName);
/// The same without what JAX and differentiation add, so that all passes have one: `jit(step)`, `Encoder`, `block0`,
/// `up`.
Names blockPathIn(std::string_view opName);
Pass passIn(std::string_view opName);
/// Empty if the name does not end in one.
std::string primitiveIn(std::string_view opName);

} // namespace layerscope::xla
