# Sources are globbed, so a new format is its folder and one line in readers/registry.cpp. None of this links to Qt.
add_layer(core/support PUBLIC Threads::Threads fmt::fmt PRIVATE PkgConfig::RE2 PkgConfig::UTF8PROC)
add_layer(core/model ABOVE core/support)
add_layer(core/table ABOVE core/model PRIVATE nlohmann_json::nlohmann_json)
add_layer(core/io ABOVE core/model PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson protobuf::libprotobuf
    LibArchive::LibArchive Iconv::Iconv PkgConfig::ISAL PkgConfig::ZSTD ${CSV_LIBRARY})
add_layer(core/analysis ABOVE core/table)
add_layer(core/readers ABOVE core/io core/analysis PRIVATE protobuf::libprotobuf SQLite::SQLite3
    pugixml::pugixml)
add_layer(core/runs ABOVE core/readers PRIVATE nlohmann_json::nlohmann_json PkgConfig::ISAL SQLite::SQLite3)
add_layer(core/present ABOVE core/runs)

target_include_directories(layerscope_core_model SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_include_directories(layerscope_core_io SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})

set(generated ${PROJECT_BINARY_DIR}/generated)

# The GPUs' peaks are compiled in, so that core needs no installed file.
set(device_table ${PROJECT_SOURCE_DIR}/resources/devices.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${device_table})
file(READ ${device_table} devices)
file(CONFIGURE OUTPUT ${generated}/devices.inc CONTENT "R\"csv(@devices@)csv\"\n" @ONLY)
target_include_directories(layerscope_core_analysis SYSTEM PRIVATE ${generated})

file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} readers/*.proto)
target_include_directories(layerscope_core_readers SYSTEM PRIVATE ${generated})
foreach(schema IN LISTS schemas)
    string(REPLACE ".proto" ".pb" stem ${generated}/${schema})
    add_custom_command(OUTPUT ${stem}.cc ${stem}.h DEPENDS ${PROJECT_SOURCE_DIR}/${schema}
        COMMAND protobuf::protoc --cpp_out=${generated} -I ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${schema})
    set_source_files_properties(${stem}.cc PROPERTIES COMPILE_OPTIONS -w)
    target_sources(layerscope_core_readers PRIVATE ${stem}.cc)
endforeach()

file(GLOB_RECURSE flat_schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} readers/*.fbs)
target_include_directories(layerscope_core_readers SYSTEM PRIVATE ${FLATBUFFERS_INCLUDE_DIR})
foreach(schema IN LISTS flat_schemas)
    string(REPLACE ".fbs" "_generated.h" header ${generated}/${schema})
    cmake_path(GET header PARENT_PATH folder)
    add_custom_command(OUTPUT ${header} DEPENDS ${PROJECT_SOURCE_DIR}/${schema}
        COMMAND ${FLATC} --cpp -o ${folder} ${PROJECT_SOURCE_DIR}/${schema})
    target_sources(layerscope_core_readers PRIVATE ${header})
endforeach()

share_precompiled_header(layerscope_core_headers LIBRARIES fmt::fmt HEADERS
    <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <optional> <set> <stop_token> <string>
    <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h>)

if(LAYERSCOPE_FUZZ)
    get_directory_property(targets BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer-no-link)
    endforeach()
endif()
