#pragma once

#include "ui/paint/picture.h"

#include <QImage>

#include <optional>
#include <variant>

namespace layerscope {

enum class PictureFormat : uint8_t { Png, Svg, Pdf };

/// By the file's extension. Throws UsageError.
PictureFormat pictureFormatOf(const QString &file);

/// Without a size, the picture takes the one that suits it, with two pixels to a point for sharpness.
QImage toImage(const Picture &picture, std::optional<QSize> size = {});

/// A file's content, or the pixels that are yet to be compressed into a PNG.
using Painted = std::variant<QByteArray, QImage>;

/// The quick half of encoding. Mind the picture's `paintsOnGuiThread`.
Painted paintAs(const Picture &picture, PictureFormat format, std::optional<QSize> size = {});
/// The slow half, for any thread.
QByteArray bytesOf(const Painted &painted);
QByteArray encode(const Picture &picture, PictureFormat format, std::optional<QSize> size = {});

} // namespace layerscope
