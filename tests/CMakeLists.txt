find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# The suites lie as the source does. One executable holds them all: linking Qt once keeps the build short.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tst_*.cpp)
add_executable(layerscope_tests support/main.cpp support/support.cpp support/driver.cpp support/madeengine.cpp
    support/madejob.cpp support/madetrace.cpp ${suites})
set_target_properties(layerscope_tests PROPERTIES AUTOMOC ON)
target_link_libraries(layerscope_tests PRIVATE layerscope_app_desktop Qt6::Test rapidcheck nlohmann_json::nlohmann_json
    SQLite::SQLite3)
target_compile_options(layerscope_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(layerscope_tests PRIVATE
    LAYERSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LAYERSCOPE_PROGRAM="$<TARGET_FILE:layerscope>")
target_precompile_headers(layerscope_tests PRIVATE <QTest> <QApplication> <fmt/format.h> <functional> <map> <stop_token> <variant>)
add_dependencies(layerscope_tests layerscope layerscope-cli)

# Always compiled, so that it cannot rot; only the tsan preset links it.
add_library(layerscope_tsan_support OBJECT support/threadsanitizer.cpp)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    target_link_libraries(layerscope_tests PRIVATE layerscope_tsan_support)
endif()

foreach(suite IN LISTS suites)
    string(REGEX REPLACE "tst_(.*)\\.cpp" "\\1" name ${suite})
    add_test(NAME ${name} COMMAND layerscope_tests ${name})
endforeach()

add_test(NAME app/without-qt COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/app/without_qt.py ${PROJECT_SOURCE_DIR}
    $<TARGET_FILE:layerscope-cli> $<TARGET_FILE:layerscope>)
add_test(NAME lint/layers COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/lint/test_layers.py)

file(GLOB entries ${PROJECT_SOURCE_DIR}/packaging/*.desktop)
add_test(NAME packaging/desktop-entries COMMAND desktop-file-validate ${entries})
add_test(NAME packaging/appstream COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/packaging/appstream.py
    ${PROJECT_SOURCE_DIR}/packaging/org.layerscope.Layerscope.metainfo.xml)
add_test(NAME packaging/cli-alone COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/packaging/cli_alone.py ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR})

# The corpus holds other people's files, so it lies outside the project, and most checkouts have none.
add_test(NAME corpus COMMAND sh -c "[ -f \"$0\" ] || exit 77; exec python3 \"$0\" \"$1\" all --corrections \"$2\""
    ${PROJECT_SOURCE_DIR}/../shared/tools/check-corpus $<TARGET_FILE:layerscope>
    ${CMAKE_CURRENT_SOURCE_DIR}/corpus-corrections.txt)
set_tests_properties(corpus PROPERTIES SKIP_RETURN_CODE 77)

add_executable(layerscope_bench bench/bench.cpp)
target_link_libraries(layerscope_bench PRIVATE layerscope_app_desktop nlohmann_json::nlohmann_json SQLite::SQLite3)

# Always compiled, so that it cannot rot; only the asan preset links it to libFuzzer.
add_library(layerscope_fuzz_entry OBJECT fuzz/readers.cpp)
target_link_libraries(layerscope_fuzz_entry PUBLIC layerscope_core_readers)
if(LAYERSCOPE_FUZZ)
    add_executable(layerscope_fuzz)
    target_link_libraries(layerscope_fuzz PRIVATE layerscope_fuzz_entry)
    target_link_options(layerscope_fuzz PRIVATE -fsanitize=fuzzer)
endif()
