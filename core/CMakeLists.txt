# Globbed, so that a new format is its folder and one line in readers/registry.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(schema IN LISTS schemas)
    string(REPLACE ".proto" ".pb" stem ${generated}/${schema})
    add_custom_command(OUTPUT ${stem}.cc ${stem}.h DEPENDS ${PROJECT_SOURCE_DIR}/${schema}
        COMMAND protobuf::protoc --cpp_out=${generated} -I ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${schema})
    set_source_files_properties(${stem}.cc PROPERTIES COMPILE_OPTIONS -w)
    list(APPEND sources ${stem}.cc)
endforeach()

add_library(layerscope_core STATIC ${sources})
target_include_directories(layerscope_core SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR} ${generated})
target_link_libraries(layerscope_core
    PUBLIC layerscope_options Threads::Threads fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson protobuf::libprotobuf
        LibArchive::LibArchive PkgConfig::RE2 PkgConfig::ISAL PkgConfig::ZSTD)
target_precompile_headers(layerscope_core PRIVATE
    <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <optional> <set> <stop_token> <string>
    <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)
