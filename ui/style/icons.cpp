#include "ui/style/icons.h"

#include "core/support/errors.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

namespace layerscope {
namespace {

class LineIconEngine : public QIconEngine
{
public:
    explicit LineIconEngine(QByteArray svg) : m_svg(std::move(svg)) {}

    void paint(QPainter *painter, const QRect &area, QIcon::Mode mode, QIcon::State) override
    {
        const Theme &theme = Theme::current();
        const QColor colour = blend(theme.window, theme.text, mode == QIcon::Disabled ? 0.3F : 0.8F);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1())).render(painter, area);
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    QIconEngine *clone() const override { return new LineIconEngine(m_svg); }

private:
    QByteArray m_svg;
};

} // namespace

QIcon lineIcon(const char *name)
{
    QFile file(u":/lines/%1.svg"_s.arg(QLatin1StringView(name)));
    const bool isThere = file.open(QIODevice::ReadOnly);
    LAYERSCOPE_ASSERT(isThere);
    return QIcon(new LineIconEngine(file.readAll()));
}

} // namespace layerscope
