add_layer(ui/style ABOVE core/present PUBLIC Qt6::Widgets PRIVATE Qt6::Svg)
add_layer(ui/session ABOVE ui/style)
add_layer(ui/models ABOVE ui/session)
add_layer(ui/paint ABOVE ui/style)
add_layer(ui/widgets ABOVE ui/models ui/paint)
add_layer(ui/charts ABOVE ui/paint PRIVATE Qt6::Charts)
add_layer(ui/timeline ABOVE ui/paint)
add_layer(ui/graph ABOVE ui/paint)
add_layer(ui/fusion ABOVE ui/paint)
add_layer(ui/export ABOVE ui/models ui/charts ui/timeline ui/graph ui/fusion PRIVATE Qt6::Svg)
add_layer(ui/views ABOVE ui/widgets ui/export)
add_layer(ui/window ABOVE ui/views)

set(qt_restrictions QT_NO_CAST_FROM_ASCII QT_NO_FOREACH)
target_compile_definitions(layerscope_ui_style PUBLIC ${qt_restrictions})
share_precompiled_header(layerscope_ui_headers LIBRARIES fmt::fmt Qt6::Widgets HEADERS
    <algorithm> <functional> <map> <memory> <optional> <set> <stop_token> <unordered_set> <variant> <fmt/format.h>
    <QAction> <QApplication> <QComboBox> <QHeaderView> <QLabel> <QLayout> <QMenu> <QPainter> <QToolBar> <QtGui/qevent.h>)

target_compile_definitions(layerscope_ui_headers PRIVATE ${qt_restrictions})

get_directory_property(targets BUILDSYSTEM_TARGETS)
foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
    # Widget code is not where the time goes, and compiles much faster like this.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

file(GLOB line_icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/lines/*.svg)
qt_add_resources(layerscope_ui_style lines PREFIX /lines BASE ${PROJECT_SOURCE_DIR}/resources/icons/lines FILES ${line_icons})
