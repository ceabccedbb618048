find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# One executable holds every suite: linking Qt once keeps the build short.
file(GLOB suites CONFIGURE_DEPENDS tst_*.cpp)
add_executable(layerscope_tests main.cpp support.cpp driver.cpp ${suites})
set_target_properties(layerscope_tests PROPERTIES AUTOMOC ON)
target_link_libraries(layerscope_tests PRIVATE layerscope_app Qt6::Test rapidcheck)
target_compile_options(layerscope_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(layerscope_tests PRIVATE
    LAYERSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LAYERSCOPE_PROGRAM="$<TARGET_FILE:layerscope>")
target_precompile_headers(layerscope_tests PRIVATE <QTest> <QApplication> <functional> <map> <stop_token> <variant>)
add_dependencies(layerscope_tests layerscope)

foreach(suite IN LISTS suites)
    string(REGEX REPLACE ".*/tst_(.*)\\.cpp" "\\1" name ${suite})
    add_test(NAME ${name} COMMAND layerscope_tests ${name})
endforeach()

file(GLOB entries ${PROJECT_SOURCE_DIR}/packaging/*.desktop)
add_test(NAME desktop-entries COMMAND desktop-file-validate ${entries})
add_test(NAME appstream COMMAND appstreamcli validate --no-net ${PROJECT_SOURCE_DIR}/packaging/org.layerscope.Layerscope.metainfo.xml)

find_file(CHECK_CORPUS check-corpus PATHS ${PROJECT_SOURCE_DIR}/../shared/tools NO_DEFAULT_PATH)
if(CHECK_CORPUS)
    add_test(NAME corpus COMMAND python3 ${CHECK_CORPUS} $<TARGET_FILE:layerscope>)
endif()

add_executable(layerscope_bench bench/bench.cpp)
target_link_libraries(layerscope_bench PRIVATE layerscope_app nlohmann_json::nlohmann_json)

# Always compiled, so that it cannot rot; only the asan preset links it to libFuzzer.
add_library(layerscope_fuzz_entry OBJECT fuzz/readers.cpp)
target_link_libraries(layerscope_fuzz_entry PUBLIC layerscope_core)
if(LAYERSCOPE_FUZZ)
    target_compile_options(layerscope_core PRIVATE -O1 -fsanitize=fuzzer-no-link)
    add_executable(layerscope_fuzz)
    target_link_libraries(layerscope_fuzz PRIVATE layerscope_fuzz_entry)
    target_link_options(layerscope_fuzz PRIVATE -fsanitize=fuzzer)
endif()
