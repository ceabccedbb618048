#pragma once

#include "ui/theme.h"

#include <QImage>
#include <QString>

#include <functional>
#include <vector>

class QPainter;

namespace layerscope {

struct LegendEntry {
    QString label;
    QColor colour;
};
using Legend = std::vector<LegendEntry>;

/// Something to export. Title, subtitle and legend are drawn around what `paint` draws, in the light theme.
struct Picture {
    QString title;
    QString subtitle;
    Legend legend;
    /// What suits the content, without the frame.
    QSize size;
    std::function<void(QPainter &, const QRect &)> paint;
};

enum class PictureFormat : uint8_t { Png, Svg, Pdf };

/// By the file's extension. Throws UsageError.
PictureFormat pictureFormatOf(const QString &file);
/// Without a size, the picture takes the one that suits it.
QImage toImage(const Picture &picture, QSize size = {}, int scale = 1);
QByteArray encode(const Picture &picture, PictureFormat format, QSize size = {});

/// Wraps within the area's width, and gives the height used. Without a painter it only measures.
int drawLegend(QPainter *painter, const QFont &font, const QRect &area, const Legend &legend, const Theme &theme);

/// Writes the file whole or not at all, and never over one of `inputs`. Throws FileError.
void saveFile(const QString &file, const QByteArray &bytes, const std::vector<std::string> &inputs);

} // namespace layerscope
