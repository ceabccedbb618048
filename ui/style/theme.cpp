#include "ui/style/theme.h"

#include "ui/style/text.h"

#include <QApplication>
#include <QPalette>
#include <QProcess>
#include <QStyle>

namespace layerscope {
namespace {

const Theme *activeTheme = nullptr;

const Theme &darkTheme()
{
    static const Theme theme{.dark = true,
                             .window = 0x24272C,
                             .base = 0x1B1D21,
                             .stripe = 0x212428,
                             .border = 0x3A3F47,
                             .text = 0xE4E7EB,
                             .muted = 0x9AA3AE,
                             .accent = 0x5AA9F0,
                             .selection = 0x27476B,
                             .warning = 0xF0B050,
                             .better = 0x5CCBA2,
                             .worse = 0xFF8F7E};
    return theme;
}

/// GNOME's dark style changes no palette that Qt 6.4 sees.
bool gnomePrefersDark()
{
    if (!qEnvironmentVariable("XDG_CURRENT_DESKTOP").contains(u"GNOME"_s))
        return false;
    QProcess settings;
    settings.start(u"gsettings"_s, {u"get"_s, u"org.gnome.desktop.interface"_s, u"color-scheme"_s});
    return settings.waitForFinished(500) && settings.readAllStandardOutput().contains("prefer-dark");
}

QPalette paletteOf(const Theme &theme)
{
    QPalette palette(theme.window, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, blend(theme.window, theme.muted, 0.6F));
    }
    palette.setColor(QPalette::Base, theme.base);
    palette.setColor(QPalette::ToolTipBase, theme.base);
    palette.setColor(QPalette::AlternateBase, theme.stripe);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Mid, theme.border);
    return palette;
}

QString styleSheetOf(const Theme &theme)
{
    return uR"(
        QMainWindow::separator { background: %1; width: 5px; height: 5px; }
        QMainWindow::separator:hover { background: %6; }
        QToolBar { border: none; spacing: 4px; padding: 1px; qproperty-iconSize: 15px; }
        QToolBar#main { border-bottom: 1px solid %3; }
        QToolBar::separator { background: %3; width: 1px; margin: 3px 5px; }
        QAbstractScrollArea::corner { background: %2; border: none; }
        QToolButton { border: 1px solid %3; border-radius: 4px; padding: 2px 4px; background: %2; }
        QToolButton:hover { border-color: %5; }
        QToolButton:focus { border-color: %7; }
        QToolButton:checked, QToolButton:pressed { background: %6; border-color: %7; }
        QToolButton:disabled { background: %1; border-color: %3; }
        QToolButton::menu-indicator { image: none; }
        QToolButton[flat="true"], QToolButton#qt_toolbar_ext_button { border-color: transparent; background: none; padding: 0; }
        QToolButton[flat="true"]:hover, QToolButton[flat="true"]:focus { border-color: %3; background: %2; }
        QToolButton[workspace="true"] { padding: 2px 10px; }
        QTabBar { qproperty-drawBase: 0; }
        QTabBar::tab { color: %5; border: none; border-top: 2px solid transparent; padding: 2px 7px; }
        QTabBar::tab:hover { color: %4; }
        QTabBar::tab:selected { color: %4; background: %2; border-top-color: %7; }
        #viewContent { border: 1px solid %3; }
        #verdict { background: %2; border-bottom: 1px solid %3; }
        #dropZone { background: %2; border: 2px dashed %3; border-radius: 10px; }
        QTreeView#folders { border: 1px solid %3; }
        QHeaderView::section { background: %2; color: %5; border: none; border-bottom: 1px solid %3; padding: 3px 6px; }
        QTreeView, QTableView, QListView, QTextBrowser, QGraphicsView { border: none; }
        QAbstractItemView::indicator:unchecked { border: 1px solid %5; border-radius: 2px; margin: 1px; }
        QScrollBar { background: %2; width: 11px; height: 11px; }
        QScrollBar::handle { background: %3; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px; }
        QScrollBar::handle:horizontal { min-height: 0; } QScrollBar::handle:vertical { min-width: 0; }
        QScrollBar::handle:hover { background: %5; }
        QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
        QScrollBar::add-page, QScrollBar::sub-page { background: none; }
        QStatusBar { border-top: 1px solid %3; }
        QStatusBar::item { border: none; }
        QLabel[muted="true"] { color: %5; }
        QToolTip { color: %4; background: %2; border: 1px solid %3; padding: 3px; }
    )"_s.arg(theme.window.name(), theme.base.name(), theme.border.name(), theme.text.name(), theme.muted.name(),
             theme.selection.name(), theme.accent.name());
}

} // namespace

const Theme &Theme::light()
{
    static const Theme theme{.dark = false,
                             .window = 0xF3F4F6,
                             .base = 0xFFFFFF,
                             .stripe = 0xF8F9FB,
                             .border = 0xD5D9E0,
                             .text = 0x1D232B,
                             .muted = 0x626C7A,
                             .accent = 0x1768C4,
                             .selection = 0xCFE3FA,
                             .warning = 0xA85A00,
                             .better = 0x14785A,
                             .worse = 0xB8321F};
    return theme;
}

const Theme &Theme::current()
{
    return activeTheme ? *activeTheme : light();
}

void applyTheme(ThemeChoice choice)
{
    // Qt 6.4 has no colour-scheme hint; the palette that the desktop gave us at the start tells.
    static const bool systemIsDark = QApplication::palette().window().color().lightness() < 128 ||
                                     qEnvironmentVariable("GTK_THEME").contains(u"dark"_s, Qt::CaseInsensitive) ||
                                     gnomePrefersDark();
    const bool isDark = choice == ThemeChoice::Dark || (choice == ThemeChoice::System && systemIsDark);
    activeTheme = isDark ? &darkTheme() : &Theme::light();
    // While a style sheet is set, widgets keep the palette that they were polished with.
    qApp->setStyleSheet({});
    QApplication::setStyle(u"Fusion"_s);
    QApplication::setPalette(paletteOf(*activeTheme));
    qApp->setStyleSheet(styleSheetOf(*activeTheme));
}

QColor blend(const QColor &bottom, const QColor &top, float amount)
{
    const auto mix = [amount](float a, float b) { return a + (b - a) * amount; };
    return QColor::fromRgbF(mix(bottom.redF(), top.redF()), mix(bottom.greenF(), top.greenF()),
                            mix(bottom.blueF(), top.blueF()));
}

QColor inkOn(const QColor &fill)
{
    constexpr int darkestForInk = 135;
    return qGray(fill.rgb()) >= darkestForInk ? Theme::light().text : QColor(Qt::white);
}

} // namespace layerscope
