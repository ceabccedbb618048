#include "ui/export/picturefile.h"

#include "core/support/errors.h"
#include "core/support/limits.h"
#include "ui/style/text.h"

#include <QBuffer>
#include <QFileInfo>
#include <QFontInfo>
#include <QIODevice>
#include <QPageSize>
#include <QPdfWriter>
#include <QSizeF>
#include <QSvgGenerator>

#include <algorithm>

namespace layerscope {
namespace {

/// Qt's writers assume 72 and 1200, which would give text the wrong size.
constexpr int screenDpi = 96;

void writeSvg(QBuffer &buffer, const Picture &picture, QSize size)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(screenDpi);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle(u"Layerscope"_s); // Qt 6.4 does not escape this, so no name from the profile goes here.
    svg.setDescription(u"Chart of a neural-network profile"_s);
    paintFramed(svg, picture, size);

    // Browsers do not know Qt's name for the default font, and would fall back to a serif one.
    const auto attribute = [](const QString &family) { return (u"font-family=\""_s + family + u'"').toUtf8(); };
    buffer.buffer().replace(attribute(QFont().family()), attribute(QFontInfo(QFont()).family() + u", sans-serif"_s));
}

void writePdf(QBuffer &buffer, const Picture &picture, QSize size)
{
    constexpr double pointsPerPixel = 72.0 / screenDpi;
    QPdfWriter pdf(&buffer);
    pdf.setResolution(screenDpi);
    pdf.setTitle(picture.title);
    pdf.setPageSize(QPageSize(QSizeF(size) * pointsPerPixel, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintFramed(pdf, picture, size);
}

} // namespace

PictureFormat pictureFormatOf(const QString &file)
{
    const QString extension = QFileInfo(file).suffix().toLower();
    if (extension == u"png")
        return PictureFormat::Png;
    if (extension == u"svg")
        return PictureFormat::Svg;
    if (extension == u"pdf")
        return PictureFormat::Pdf;
    throw UsageError("a picture's name must end in .png, .svg or .pdf: " + file.toStdString());
}

QImage toImage(const Picture &picture, std::optional<QSize> size)
{
    const QSize whole = size.value_or(framedSize(picture));
    const bool doubles = !size && 2 * std::max(whole.width(), whole.height()) <= limits::pictureSide;
    const int scale = doubles ? 2 : 1;
    QImage image(whole * scale, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.setDevicePixelRatio(scale);
    paintFramed(image, picture, whole);
    return image;
}

Painted paintAs(const Picture &picture, PictureFormat format, std::optional<QSize> size)
{
    if (format == PictureFormat::Png)
        return toImage(picture, size);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const auto write = format == PictureFormat::Svg ? writeSvg : writePdf;
    write(buffer, picture, size.value_or(framedSize(picture)));
    return buffer.data();
}

QByteArray bytesOf(const Painted &painted)
{
    const auto *image = std::get_if<QImage>(&painted);
    if (!image)
        return std::get<QByteArray>(painted);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    // Writing to memory fails only for want of it.
    if (!image->save(&buffer, "PNG"))
        throw std::bad_alloc();
    return buffer.data();
}

QByteArray encode(const Picture &picture, PictureFormat format, std::optional<QSize> size)
{
    return bytesOf(paintAs(picture, format, size));
}

} // namespace layerscope
