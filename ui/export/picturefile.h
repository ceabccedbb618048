#pragma once

#include "ui/paint/picture.h"

#include <QImage>

#include <optional>

namespace layerscope {

enum class PictureFormat : uint8_t { Png, Svg, Pdf };

/// By the file's extension. Throws UsageError.
PictureFormat pictureFormatOf(const QString &file);

/// Without a size, the picture takes the one that suits it, with two pixels to a point for sharpness.
QImage toImage(const Picture &picture, std::optional<QSize> size = {});
QByteArray encode(const Picture &picture, PictureFormat format, std::optional<QSize> size = {});

} // namespace layerscope
