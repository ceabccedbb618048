#include "core/table/columnspec.h"

#include <mutex>
#include <set>

namespace layerscope {

const char *lastingText(std::string_view text)
{
    static std::mutex mutex;
    static std::set<std::string> texts;
    const std::scoped_lock lock(mutex);
    return texts.emplace(text).first->c_str();
}

} // namespace layerscope
