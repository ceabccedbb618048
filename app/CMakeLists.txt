add_layer(app/cli ABOVE core/present PRIVATE CLI11::CLI11 PkgConfig::URIPARSER)
target_compile_definitions(layerscope_app_cli PUBLIC LAYERSCOPE_VERSION="${PROJECT_VERSION}")
add_executable(layerscope-cli cli/main.cpp)
target_link_libraries(layerscope-cli PRIVATE layerscope_app_cli)

if(NOT LAYERSCOPE_WINDOW)
    return()
endif()

add_layer(app/desktop ABOVE app/cli ui/window)
qt_add_resources(icons ${PROJECT_SOURCE_DIR}/resources/layerscope.qrc)
add_executable(layerscope desktop/main.cpp ${icons})
target_link_libraries(layerscope PRIVATE layerscope_app_desktop)

# Beside the program as they are once installed, so that it finds them in the same way.
file(GLOB_RECURSE samples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources ${PROJECT_SOURCE_DIR}/resources/samples/*)
foreach(sample IN LISTS samples)
    configure_file(${PROJECT_SOURCE_DIR}/resources/${sample} ${PROJECT_BINARY_DIR}/share/layerscope/${sample} COPYONLY)
endforeach()
