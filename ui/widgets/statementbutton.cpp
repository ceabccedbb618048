#include "ui/widgets/statementbutton.h"

#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace layerscope {
namespace {

constexpr int sideMargin = 12;
constexpr int widestFigure = 250;

} // namespace

void paintVerdictPart(QPainter &painter, const QWidget &part)
{
    const Theme &theme = Theme::current();
    if (part.underMouse())
        painter.fillRect(part.rect(), blend(theme.base, theme.selection, 0.3F));
    if (part.x() > 0)
        painter.fillRect(0, 8, 1, part.height() - 16, theme.border);
    if (part.hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRect(part.rect().adjusted(1, 1, -2, -2));
    }
}

StatementButton::StatementButton(Form form) : m_form(form)
{
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(form == Form::Figure ? QSizePolicy::Preferred : QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void StatementButton::setStatement(Verdict::Statement statement, const QString &heading,
                                   std::optional<Priority> priority)
{
    m_statement = std::move(statement);
    m_heading = heading;
    m_priority = priority;
    setEnabled(!m_statement.figure.empty());
    setAccessibleName(plain(joinNonEmpty({heading.toStdString(), m_statement.figure}, ": ")));
    setAccessibleDescription(plain(join(m_statement.lines, " ")));
    setToolTip(toolTipOf(m_statement.figure, {m_statement.note, "Click for the evidence"}));
    updateGeometry();
    update();
}

QFont StatementButton::figureFont() const
{
    QFont figure = font();
    figure.setPixelSize(fontInfo().pixelSize() * (m_form == Form::Figure ? 17 : 13) / 12);
    figure.setBold(true);
    return figure;
}

QFont StatementButton::smallFont() const
{
    QFont small = font();
    small.setPixelSize(fontInfo().pixelSize() - 1);
    return small;
}

QSize StatementButton::sizeHint() const
{
    int width = QFontMetrics(figureFont()).horizontalAdvance(plainShort(m_statement.figure));
    width = std::max(width, QFontMetrics(smallFont()).horizontalAdvance(m_heading));
    for (const std::string &line : m_statement.lines)
        width = std::max(width, QFontMetrics(smallFont()).horizontalAdvance(plain(line)));
    return {std::clamp(width + 2, 110, widestFigure) + 2 * sideMargin, 0};
}

QSize StatementButton::minimumSizeHint() const
{
    return {60, 0};
}

void StatementButton::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return)
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

void StatementButton::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    paintVerdictPart(painter, *this);
    const QRect area = rect().adjusted(sideMargin, 3, -sideMargin, 0);
    if (m_form == Form::Figure)
        paintFigure(painter, area);
    else
        paintAdvice(painter, area);
}

void StatementButton::paintFigure(QPainter &painter, QRect area) const
{
    const Theme &theme = Theme::current();
    const auto write = [&](const QString &text, const QFont &font, const QColor &colour) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(area, Qt::AlignTop, painter.fontMetrics().elidedText(text, Qt::ElideMiddle, area.width()));
        area.setTop(area.top() + painter.fontMetrics().height());
    };
    write(m_heading, smallFont(), theme.muted);
    // A long name is better small than cut.
    QFont figure = figureFont();
    while (figure.pixelSize() > fontInfo().pixelSize() &&
           QFontMetrics(figure).horizontalAdvance(plainShort(m_statement.figure)) > area.width())
        figure.setPixelSize(figure.pixelSize() - 1);
    write(plainShort(m_statement.figure), figure, theme.text);
    for (const std::string &line : m_statement.lines)
        write(plain(line), smallFont(), theme.text);
}

void StatementButton::paintAdvice(QPainter &painter, QRect area) const
{
    const Theme &theme = Theme::current();
    painter.setFont(smallFont());
    const QString link = m_heading.isEmpty() ? QString() : m_heading + u" ›"_s;
    const int linkWidth = painter.fontMetrics().horizontalAdvance(link) + 10;
    QRect title(area.topLeft(), QSize(area.width(), QFontMetrics(figureFont()).height() + 2));
    painter.setPen(theme.accent);
    painter.drawText(title, Qt::AlignRight | Qt::AlignVCenter, link);

    const int firstBody = title.bottom() + 2;
    painter.setFont(figureFont());
    painter.setPen(m_priority == Priority::High ? theme.warning : theme.text);
    painter.drawText(
        title, Qt::AlignVCenter,
        painter.fontMetrics().elidedText(plain(m_statement.figure), Qt::ElideRight, title.width() - linkWidth));

    area.setTop(firstBody);
    painter.setFont(smallFont());
    painter.setPen(theme.text);
    const int lines = area.height() / painter.fontMetrics().lineSpacing();
    if (m_statement.lines.empty())
        return;
    // The remedy matters most. The evidence gets what room that leaves, sentence by sentence.
    const QFontMetrics metrics = painter.fontMetrics();
    const QString remedy = plain(m_statement.lines.back());
    QString body = sentencesThatFit(remedy, metrics, area.width(), lines);
    if (m_statement.lines.size() > 1) {
        const QString evidence = plain(m_statement.lines.front());
        for (const QString &lead :
             {evidence.section(u". "_s, 0, 0, QString::SectionIncludeTrailingSep).trimmed(), evidence}) {
            if (const QString both = lead + u' ' + remedy;
                wrappedHeight(both, metrics, area.width()) <= lines * metrics.lineSpacing() + 1)
                body = both;
        }
    }
    painter.drawText(area, Qt::TextWordWrap, body);
}

} // namespace layerscope
