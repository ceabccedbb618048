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

option(LAYERSCOPE_TESTS "Build the tests and the benchmark" OFF)
option(LAYERSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(LAYERSCOPE_FUZZ "Build the fuzzer; needs Clang and the tests" OFF)

include(FeatureSummary)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Charts)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(Protobuf REQUIRED)
find_package(LibArchive REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/varint.hpp REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
set_package_properties(Qt6 PROPERTIES TYPE REQUIRED PURPOSE "The window, charts and picture export")
set_package_properties(nlohmann_json PROPERTIES TYPE REQUIRED PURPOSE "Structured JSON documents")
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
    $<$<BOOL:${LAYERSCOPE_WERROR}>:-Werror>
    # GCC 12 and 13 report these falsely, inside std::string, std::optional and std::variant.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(LAYERSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

feature_summary(WHAT REQUIRED_PACKAGES_FOUND)
