#pragma once

#include <QColor>

#include <cstdint>

namespace layerscope {

struct Theme {
    bool dark;
    QColor window;
    QColor base;
    QColor stripe;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor selection;
    QColor warning;
    /// For the text of a change.
    QColor better;
    QColor worse;

    /// Exported pictures are always light.
    static const Theme &light();
    static const Theme &current();
};

enum class ThemeChoice : uint8_t { System, Light, Dark };

/// Styles the whole application.
void applyTheme(ThemeChoice choice);

/// Dark or white, whichever can be read on it.
QColor inkOn(const QColor &fill);

/// `amount` of `top` over `bottom`, opaque.
QColor blend(const QColor &bottom, const QColor &top, float amount);

} // namespace layerscope
