cmake_minimum_required(VERSION 3.22)
project(Layerscope VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Viewer for neural-network profiles")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(LAYERSCOPE_WINDOW "Build layerscope, which needs Qt, beside layerscope-cli" ON)
option(LAYERSCOPE_TESTS "Build the tests and the benchmark; needs the window" OFF)
option(LAYERSCOPE_WERROR "Treat compiler warnings as errors, as CI does" OFF)
option(LAYERSCOPE_FUZZ "Build the fuzzer; needs Clang and the tests" OFF)

include(FeatureSummary)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
if(LAYERSCOPE_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Charts)
endif()
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
# From release 22 on, only protobuf's own package file names the Abseil libraries that it needs. Debian's 21 has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
endif()
find_package(LibArchive REQUIRED)
find_package(Iconv REQUIRED)
find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)
find_program(FLATC flatc REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(SQLite3 3.38 REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/varint.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(URIPARSER REQUIRED IMPORTED_TARGET liburiparser)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
set_package_properties(Qt6 PROPERTIES TYPE REQUIRED PURPOSE "The window, charts and picture export")
set_package_properties(nlohmann_json PROPERTIES TYPE REQUIRED PURPOSE "Structured JSON documents")
set_package_properties(SQLite3 PROPERTIES TYPE REQUIRED PURPOSE "Queries, and exports of Nsight Systems")
set_package_properties(pugixml PROPERTIES TYPE REQUIRED PURPOSE "OpenVINO's graphs and models")
set_package_properties(LibArchive PROPERTIES TYPE REQUIRED PURPOSE "Profiles in zip and tar archives")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # These settings let ccache work with precompiled headers, and across checkouts.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

add_library(layerscope_options INTERFACE)
target_include_directories(layerscope_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(layerscope_options INTERFACE
    -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    # RE2 brings this to some layers, and those that share a precompiled header must agree on it.
    -pthread
    $<$<BOOL:${LAYERSCOPE_WERROR}>:-Werror>
    # GCC reports these falsely, inside std::string, std::optional and std::variant.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)

# add_layer(FOLDER [ABOVE folders...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes a static library of all that is in the folder; core/model becomes layerscope_core_model. Its files may include
# only their own headers and those of the layers that it stands above, directly or not. tests/lint/layers.py checks
# that, against the list that is written here.
set(LAYERSCOPE_LAYER_LIST ${PROJECT_BINARY_DIR}/layers.txt)
file(WRITE ${LAYERSCOPE_LAYER_LIST} "")
function(add_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "ABOVE;PUBLIC;PRIVATE")
    string(REPLACE "/" "_" name layerscope/${folder})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC layerscope_options ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
    foreach(lower IN LISTS layer_ABOVE)
        string(REPLACE "/" "_" lower_name layerscope/${lower})
        if(NOT TARGET ${lower_name}) # So there can be no cycle.
            message(FATAL_ERROR "${folder} stands above ${lower}, which must be declared first")
        endif()
        target_link_libraries(${name} PUBLIC ${lower_name})
    endforeach()
    list(JOIN layer_ABOVE " " lower_folders)
    file(APPEND ${LAYERSCOPE_LAYER_LIST} "${folder}: ${lower_folders}\n")
endfunction()

# share_precompiled_header(NAME LIBRARIES libraries... HEADERS headers...)
#
# Compiles the headers once for all layers of the current directory. GCC refuses a header that was compiled with a
# definition that its user lacks, so it gets a target of its own, with only the libraries that every layer has.
function(share_precompiled_header name)
    cmake_parse_arguments(PARSE_ARGV 1 shared "" "" "LIBRARIES;HEADERS")
    get_directory_property(layers BUILDSYSTEM_TARGETS)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "// Only the precompiled header matters.\n")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE layerscope_options ${shared_LIBRARIES})
    target_precompile_headers(${name} PRIVATE ${shared_HEADERS})
    foreach(layer IN LISTS layers)
        target_precompile_headers(${layer} REUSE_FROM ${name})
    endforeach()
endfunction()

add_subdirectory(core)
if(LAYERSCOPE_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(LAYERSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

feature_summary(WHAT REQUIRED_PACKAGES_FOUND)
