#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {

InternalError::InternalError(const char *condition, const char *function)
    : std::logic_error(fmt::format("Internal error in {}: expected {}.", function, condition))
{}

} // namespace layerscope
