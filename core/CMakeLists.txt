# Globbed, so that a new format is its folder and one line in readers/registry.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(layerscope_core STATIC ${sources})
target_include_directories(layerscope_core SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(layerscope_core
    PUBLIC layerscope_options Threads::Threads fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json LibArchive::LibArchive PkgConfig::RE2 PkgConfig::ISAL PkgConfig::ZSTD)
target_precompile_headers(layerscope_core PRIVATE
    <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <optional> <set> <stop_token> <string>
    <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)
