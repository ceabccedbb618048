#pragma once

#include "ui/paint/legend.h"

#include <QPaintDevice>

#include <functional>

namespace layerscope {

/// Something to export. Title, subtitle and legend are drawn around what `paint` draws, in the light theme.
/// Any thread may make one.
struct Picture {
    QString title;
    QString subtitle;
    Legend legend = {};
    /// What the reader of the run was warned of.
    QString warning = {};
    /// What suits the content, without the frame.
    QSize size;
    std::function<void(QPainter &, const QRect &)> paint = {};
    /// Qt Charts works on no other thread.
    bool paintsOnGuiThread = false;
};

/// The size that suits the picture with its frame.
QSize framedSize(const Picture &picture);
void paintFramed(QPaintDevice &device, const Picture &picture, QSize size);

} // namespace layerscope
