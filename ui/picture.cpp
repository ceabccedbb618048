#include "ui/picture.h"

#include "core/model/diagnostics.h"
#include "core/support/limits.h"
#include "ui/text.h"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSaveFile>
#include <QSvgGenerator>

namespace layerscope {
namespace {

constexpr int margin = 20;
constexpr int titleHeight = 28;
constexpr int screenDpi = 96;

QFont pictureFont(int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font;
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

int subtitleHeight(const Picture &picture, int width)
{
    return QFontMetrics(pictureFont(12)).boundingRect(0, 0, width, 1000, Qt::TextWordWrap, picture.subtitle).height() +
           8;
}

int headHeight(const Picture &picture, int width)
{
    return titleHeight + subtitleHeight(picture, width) +
           drawLegend(nullptr, pictureFont(12), {0, 0, width, 0}, picture.legend, Theme::light()) + 4;
}

QSize sizeFor(const Picture &picture, QSize wanted)
{
    if (wanted.isValid())
        return wanted;
    const QSize whole = picture.size + QSize(2 * margin, 2 * margin + headHeight(picture, picture.size.width()));
    return whole.boundedTo({limits::pictureSide, limits::pictureSide});
}

void paintFramed(QPaintDevice &device, const Picture &picture, QSize size)
{
    const Theme &theme = Theme::light();
    QPainter painter(&device);
    painter.fillRect(QRect({}, size), theme.base);
    QRect area = QRect({}, size).adjusted(margin, margin, -margin, -margin);
    const int contentTop = area.top() + headHeight(picture, area.width());
    painter.setPen(theme.text);
    painter.setFont(pictureFont(17, QFont::Bold));
    painter.drawText(area, Qt::AlignLeft,
                     painter.fontMetrics().elidedText(picture.title, Qt::ElideMiddle, area.width()));
    area.setTop(area.top() + titleHeight);
    painter.setPen(theme.muted);
    painter.setFont(pictureFont(12));
    painter.drawText(area, Qt::TextWordWrap, picture.subtitle);
    area.setTop(area.top() + subtitleHeight(picture, area.width()));
    drawLegend(&painter, painter.font(), area, picture.legend, theme);
    area.setTop(contentTop);
    if (area.isValid())
        picture.paint(painter, area);
}

} // namespace

int drawLegend(QPainter *painter, const QFont &font, const QRect &area, const Legend &legend, const Theme &theme)
{
    constexpr size_t longest = 14;
    const QFontMetrics metrics(font);
    const int line = metrics.height() + 4;
    QPoint at = area.topLeft();
    for (size_t i = 0; i < std::min(legend.size(), longest + 1); ++i) {
        const QString label = i == longest ? u"and %1 more"_s.arg(legend.size() - longest)
                                           : metrics.elidedText(legend[i].label, Qt::ElideMiddle, 220);
        const int width = 14 + metrics.horizontalAdvance(label);
        if (at.x() > area.left() && at.x() + width > area.right())
            at = {area.left(), at.y() + line};
        if (painter) {
            if (i < longest)
                painter->fillRect(at.x(), at.y() + (metrics.height() - 10) / 2, 10, 10, legend[i].colour);
            painter->setPen(theme.text);
            painter->drawText(at.x() + 14, at.y() + metrics.ascent(), label);
        }
        at.rx() += width + 14;
    }
    return legend.empty() ? 0 : at.y() + line - area.top();
}

PictureFormat pictureFormatOf(const QString &file)
{
    const qsizetype index = QStringList{u"png"_s, u"svg"_s, u"pdf"_s}.indexOf(QFileInfo(file).suffix().toLower());
    if (index < 0)
        throw UsageError("a picture's name must end in .png, .svg or .pdf: " + file.toStdString());
    return static_cast<PictureFormat>(index);
}

QImage toImage(const Picture &picture, QSize size, int scale)
{
    size = sizeFor(picture, size);
    scale = std::max(size.width(), size.height()) * scale > limits::pictureSide ? 1 : scale;
    QImage image(size * scale, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.setDevicePixelRatio(scale);
    paintFramed(image, picture, size);
    return image;
}

QByteArray encode(const Picture &picture, PictureFormat format, QSize size)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const QSize whole = sizeFor(picture, size);
    if (format == PictureFormat::Png) {
        toImage(picture, whole, size.isValid() ? 1 : 2).save(&buffer, "PNG");
    } else if (format == PictureFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(screenDpi);
        svg.setSize(whole);
        svg.setViewBox(QRect({}, whole));
        svg.setTitle(u"Layerscope"_s); // Qt 6.4 does not escape this, so no name from the profile goes here.
        svg.setDescription(u"Chart of a neural-network profile"_s);
        paintFramed(svg, picture, whole);
        // Browsers do not know Qt's name for the default font, and would fall back to a serif one.
        const auto attribute = [](const QString &family) { return (u"font-family=\""_s + family + u'"').toUtf8(); };
        return QByteArray(buffer.data())
            .replace(attribute(QFont().family()), attribute(QFontInfo(QFont()).family() + u", sans-serif"_s));
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(screenDpi);
        pdf.setTitle(picture.title);
        pdf.setPageSize(QPageSize(QSizeF(whole) * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintFramed(pdf, picture, whole);
    }
    return buffer.data();
}

void saveFile(const QString &file, const QByteArray &bytes, const std::vector<std::string> &inputs)
{
    const QFileInfo target(file);
    for (const std::string &input : inputs) {
        if (target.exists() &&
            target.canonicalFilePath() == QFileInfo(QFile::decodeName(input.c_str())).canonicalFilePath())
            throw FileError(toPath(file), "is one of the profile's own files, which are never written to.");
    }
    QSaveFile out(file);
    if (!out.open(QIODevice::WriteOnly) || out.write(bytes) != bytes.size() || !out.commit())
        throw FileError(toPath(file), "cannot be written: " + (target.dir().exists() ? out.errorString().toStdString()
                                                                                     : "its folder does not exist"));
}

} // namespace layerscope
