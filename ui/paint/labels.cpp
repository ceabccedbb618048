#include "ui/paint/labels.h"

#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace layerscope {

int wrappedHeight(const QString &text, const QFontMetrics &metrics, int width)
{
    return metrics.boundingRect(0, 0, std::max(width, 40), 0, Qt::TextWordWrap, text).height();
}

QString sentencesThatFit(const QString &text, const QFontMetrics &metrics, int width, int lines, const QString &mark)
{
    static const QRegularExpression end(uR"((?<=\.) |; | +· )"_s);
    const auto fits = [&](const QString &part) {
        return wrappedHeight(part, metrics, width) <= lines * metrics.lineSpacing() + 1;
    };
    if (fits(text))
        return text;
    QString shown;
    for (const QRegularExpressionMatch &match : end.globalMatch(text)) {
        const QString part = text.left(match.capturedStart()) + mark;
        if (!shown.isEmpty() && !fits(part))
            break;
        shown = part;
    }
    return shown.isEmpty() ? text : shown;
}

Caption::Caption(int mostLines) : m_mostLines(mostLines)
{
    setTextFormat(Qt::PlainText);
    setContentsMargins(4, 2, 4, 2);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Caption::setCaption(const QString &text)
{
    if (text != this->text())
        m_isUnfolded = false;
    setText(text);
    setToolTip(text.isEmpty() ? text : toolTipOf(text.toStdString()));
    fitText();
}

void Caption::resizeEvent(QResizeEvent *event)
{
    QLabel::resizeEvent(event);
    fitText();
}

void Caption::fitText()
{
    const int width = contentsRect().width();
    m_shown = sentencesThatFit(text(), fontMetrics(), width, m_mostLines, u"  More\u00A0▾"_s);
    const bool canUnfold = m_shown != text();
    if (canUnfold && m_isUnfolded)
        m_shown = text() + u"  Less\u00A0▴"_s;
    setCursor(canUnfold ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setFocusPolicy(canUnfold ? Qt::TabFocus : Qt::NoFocus);
    // In a dock that has been squeezed, a caption must not push the content out.
    const int tallest = (m_isUnfolded ? 12 : m_mostLines + 1) * fontMetrics().lineSpacing();
    const int height = text().isEmpty() ? 0 : std::min(wrappedHeight(m_shown, fontMetrics(), width), tallest) + 4;
    if (std::exchange(m_height, height) != height)
        updateGeometry();
    update();
}

void Caption::toggleUnfolded()
{
    m_isUnfolded = !m_isUnfolded;
    fitText();
}

void Caption::mouseReleaseEvent(QMouseEvent *)
{
    toggleUnfolded();
}

void Caption::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        toggleUnfolded();
    else
        QLabel::keyPressEvent(event);
}

void Caption::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setPen(hasFocus() ? Theme::current().accent : Theme::current().muted);
    painter.drawText(contentsRect(), Qt::AlignVCenter | Qt::TextWordWrap, m_shown);
}

QLabel *makeNote(const QString &text)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setProperty("muted", true);
    label->setContentsMargins(6, 2, 6, 2);
    label->setText(text);
    return label;
}

QWidget *bordered(QWidget *content)
{
    auto *frame = new QFrame;
    frame->setObjectName(u"viewContent"_s);
    frame->setFocusProxy(content);
    auto *layout = new QVBoxLayout(frame);
    layout->setContentsMargins({});
    layout->addWidget(content);
    return frame;
}

void drawEmptyState(QWidget &widget, const QString &text)
{
    QPainter painter(&widget);
    drawEmptyState(painter, widget.rect(), text);
}

void drawEmptyState(QPainter &painter, const QRect &area, const QString &text)
{
    painter.setPen(Theme::current().muted);
    painter.drawText(area.adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace layerscope
