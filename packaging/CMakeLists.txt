include(GNUInstallDirs)
set(id org.layerscope.Layerscope)
set(data ${CMAKE_INSTALL_DATADIR})

# Each component is a package, and neither needs the other.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
install(TARGETS layerscope-cli)
install(FILES layerscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME layerscope-cli.1)
install(FILES layerscope.bash DESTINATION ${data}/bash-completion/completions RENAME layerscope-cli)
install(FILES digest.sbatch DESTINATION ${data}/doc/layerscope-cli)
foreach(page clusters columns command-line sql)
    install(FILES ${PROJECT_SOURCE_DIR}/docs/${page}.md DESTINATION ${data}/doc/layerscope-cli)
endforeach()

if(LAYERSCOPE_WINDOW)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME desktop)
    install(TARGETS layerscope)
    # The program looks for its samples here, relative to itself.
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/samples DESTINATION share/layerscope)
    install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/layerscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${id}.svg)
    install(FILES ${id}.desktop x-layerscope-folder.desktop DESTINATION ${data}/applications)
    install(FILES ${id}.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES ${id}.xml DESTINATION ${data}/mime/packages)
    install(FILES layerscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES layerscope.bash DESTINATION ${data}/bash-completion/completions RENAME layerscope)
    install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${data}/doc/layerscope)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/layerscope)
endif()

set(CPACK_PACKAGE_NAME layerscope)
set(CPACK_PACKAGE_CONTACT "The Layerscope project" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
# Left to itself, CPack ignores a lone component, and would give layerscope-cli the name of the window's package.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME layerscope-cli)
set(CPACK_DEBIAN_CLI_DESCRIPTION "Tables, queries and digests of profiles, for servers and clusters. It needs no Qt.")

set(CPACK_DEBIAN_DESKTOP_PACKAGE_NAME layerscope)
set(CPACK_DEBIAN_DESKTOP_DESCRIPTION "Shows where a neural network's time goes, in terms of the layers that its author wrote.")
# Plug-ins and fonts are loaded at run time, so the scan of libraries cannot find them.
# Up to Qt 6.4, the SVG plug-ins are in the library's package.
set(CPACK_DEBIAN_DESKTOP_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), fonts-dejavu-core, shared-mime-info, desktop-file-utils, hicolor-icon-theme")
set(CPACK_DEBIAN_DESKTOP_PACKAGE_RECOMMENDS "graphviz")
set(CPACK_DEBIAN_DESKTOP_PACKAGE_SUGGESTS "fonts-noto-cjk, qt6-wayland")
include(CPack)
