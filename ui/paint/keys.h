#pragma once

#include <qnamespace.h>

namespace layerscope {

/// +1 for the key that goes forward, -1 for the one that goes back, and 0 for any other.
constexpr int stepOfKey(int key, Qt::Key back, Qt::Key forward)
{
    if (key == forward)
        return 1;
    return key == back ? -1 : 0;
}

} // namespace layerscope
