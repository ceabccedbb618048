#pragma once

#include <string>
#include <vector>

namespace layerscope {

/// A name and its value, as the file has them.
struct Field {
    std::string name;
    std::string value;

    bool operator==(const Field &) const = default;
};
using Fields = std::vector<Field>;

struct Section {
    std::string title;
    Fields fields;
};

} // namespace layerscope
