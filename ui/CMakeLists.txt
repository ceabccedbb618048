file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)

add_library(layerscope_ui STATIC ${sources})
set_target_properties(layerscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(layerscope_ui PUBLIC layerscope_core Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_compile_definitions(layerscope_ui PUBLIC QT_NO_CAST_FROM_ASCII QT_NO_FOREACH)
# Widget code is not where the time goes, and compiles much faster like this.
target_compile_options(layerscope_ui PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(layerscope_ui PRIVATE
    <algorithm> <functional> <map> <memory> <optional> <set> <stop_token> <unordered_set> <variant>
    <QAction> <QApplication> <QComboBox> <QHeaderView> <QLabel> <QLayout> <QMenu> <QPainter> <QSettings> <QToolBar> <QtGui/qevent.h>)
