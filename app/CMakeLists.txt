add_layer(app ABOVE ui/window PRIVATE CLI11::CLI11)
target_compile_definitions(layerscope_app PRIVATE LAYERSCOPE_VERSION="${PROJECT_VERSION}")

qt_add_resources(icons ${PROJECT_SOURCE_DIR}/resources/layerscope.qrc)
add_executable(layerscope main.cpp ${icons})
target_link_libraries(layerscope PRIVATE layerscope_app)

# Beside the program as they are once installed, so that it finds them in the same way.
file(GLOB_RECURSE samples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources ${PROJECT_SOURCE_DIR}/resources/samples/*)
foreach(sample IN LISTS samples)
    configure_file(${PROJECT_SOURCE_DIR}/resources/${sample} ${PROJECT_BINARY_DIR}/share/layerscope/${sample} COPYONLY)
endforeach()
