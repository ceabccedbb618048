#include "ui/fusion/fusionpainter.h"

#include "core/present/charts/chartdata.h"
#include "ui/style/text.h"

#include <QPainter>
#include <QPainterPath>

namespace layerscope {
namespace {

using Look = FusionMap::Card::Look;
constexpr int gap = 5;
constexpr int padding = 4;
constexpr int headingHeight = 22;
constexpr int widestCard = 340;

Qt::PenStyle lineStyleOf(Evidence evidence)
{
    if (evidence == Evidence::Estimated)
        return Qt::DotLine;
    return evidence == Evidence::ReadFromName ? Qt::DashLine : Qt::SolidLine;
}

QPen outlineOf(const FusionMap::Card &card, const QColor &colour, const Theme &theme, bool isChosen)
{
    const bool isBroken = card.look == Look::Estimated || card.look == Look::Inserted;
    const Qt::PenStyle style = isBroken ? Qt::DashLine : Qt::SolidLine;
    if (isChosen)
        return {theme.accent, 2, style};
    return {card.type.empty() && !isBroken ? theme.border : colour, 1, style};
}

/// How much of a title goes on its first line: up to the end of a part of its name, if the rest then fits the second.
qsizetype firstLineOf(const QString &title, const QFontMetrics &metrics, int width)
{
    if (metrics.horizontalAdvance(title) <= width)
        return title.size();
    const qsizetype fitting = std::max<qsizetype>(0, metrics.elidedText(title, Qt::ElideRight, width).size() - 1);
    for (qsizetype end = fitting; end > 0 && metrics.horizontalAdvance(title.mid(end)) <= width; --end) {
        if (u" /<_"_s.contains(title[end - 1]))
            return end;
    }
    return fitting;
}

/// Both shapes if they fit, else the output alone.
QString shapesText(const Shapes &shapes, const QFontMetrics &metrics, int width)
{
    QString both = plainShort(shapes.text());
    if (shapes.input.empty() || metrics.horizontalAdvance(both) <= width)
        return both;
    return u"→ "_s + plainShort(shapes.output);
}

void drawCoreBars(QPainter &painter, const Theme &theme, QRect line, const FusionMap::CoreBars &bars,
                  const QColor &colour)
{
    const int labelWidth = line.width() * 55 / 100;
    painter.drawText(line, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(plain(bars.label), Qt::ElideRight, labelWidth));
    const QRectF area = line.adjusted(labelWidth, 1, 0, -1);
    const double greatest = bars.values.empty() ? 0 : std::ranges::max(bars.values);
    const double width = area.width() / static_cast<double>(std::max<size_t>(bars.values.size(), 1));
    for (size_t core = 0; core < bars.values.size(); ++core) {
        QRectF bar(area.left() + static_cast<double>(core) * width, area.top(), std::max(width - 2, width / 2),
                   area.height());
        painter.fillRect(bar, blend(theme.base, theme.border, 0.45F));
        bar.setTop(bar.bottom() - (greatest > 0 ? bar.height() * bars.values[core] / greatest : 0));
        painter.fillRect(bar, colour);
    }
}

} // namespace

FusionPainter::FusionPainter(FusionMap map, std::shared_ptr<const Colours> colours, const QFont &font)
    : m_map(std::move(map)), m_colours(std::move(colours)), m_font(font), m_smallFont(font)
{
    m_smallFont.setPixelSize(QFontInfo(font).pixelSize() - 1);
    m_line = QFontMetrics(m_font).height();
    m_smallLine = QFontMetrics(m_smallFont).height();
    setWidth(1000);
}

int FusionPainter::filledColumns() const
{
    return std::max(1, static_cast<int>(std::ranges::count_if(
                           m_map.columns, [](const auto &column) { return !column.cards.empty(); })));
}

void FusionPainter::setWidth(int width)
{
    m_between = std::clamp(width / 26, 14, 70);
    const int cardWidth =
        std::clamp((width - 2 * gap - (filledColumns() - 1) * m_between) / filledColumns(), 30, widestCard);
    if (std::exchange(m_cardWidth, cardWidth) == cardWidth)
        return;
    for (size_t column = 0; column < m_tops.size(); ++column) {
        m_tops[column] = {0};
        for (const FusionMap::Card &card : m_map.columns[column].cards)
            m_tops[column].push_back(m_tops[column].back() + heightOf(card) + gap);
    }
}

int FusionPainter::titleLines(const FusionMap::Card &card) const
{
    // Measuring thousands of titles would stall the window, so those get an estimate.
    constexpr size_t mostMeasured = 300;
    const bool isLarge =
        std::ranges::any_of(m_map.columns, [](const auto &column) { return column.cards.size() > mostMeasured; });
    const double width = isLarge ? 0.55 * m_line * static_cast<double>(card.title.size())
                                 : QFontMetrics(m_font).horizontalAdvance(plainShort(card.title)) + 1;
    return width > m_cardWidth - 2 * padding - 4 ? 2 : 1;
}

int FusionPainter::heightOf(const FusionMap::Card &card) const
{
    int smallLines = static_cast<int>(card.bars.size());
    for (const std::string &text : {card.subtitle, card.shapes.text(), card.costText()}) {
        if (!text.empty())
            ++smallLines;
    }
    return 2 * padding + titleLines(card) * m_line + smallLines * m_smallLine;
}

int FusionPainter::fullHeight() const
{
    return headingHeight + std::max({m_tops[0].back(), m_tops[1].back(), m_tops[2].back()});
}

QRect FusionPainter::cardsArea() const
{
    return m_area.adjusted(0, headingHeight, 0, 0);
}

void FusionPainter::setView(const QRect &area, double scroll)
{
    m_area = area;
    setWidth(area.width());
    int x = area.left() + (area.width() - filledColumns() * (m_cardWidth + m_between) + m_between) / 2;
    for (size_t column = 0; column < m_tops.size(); ++column) {
        const int spare = cardsArea().height() - m_tops[column].back();
        const int centred = (std::min(cardsArea().height(), fullHeight() - headingHeight) - m_tops[column].back()) / 2;
        m_origins[column] = {x, cardsArea().top() + (spare >= 0 ? centred : static_cast<int>(spare * scroll))};
        x += m_map.columns[column].cards.empty() ? 0 : m_cardWidth + m_between;
    }
}

QRect FusionPainter::rectOf(Place place) const
{
    const std::vector<int> &tops = m_tops[place.column];
    return {m_origins[place.column] + QPoint(0, tops[place.card]),
            QSize(m_cardWidth, tops[place.card + 1] - tops[place.card] - gap)};
}

std::pair<size_t, size_t> FusionPainter::visibleCards(size_t column) const
{
    const std::vector<int> &tops = m_tops[column];
    const auto after = [&](int y) {
        return static_cast<size_t>(std::upper_bound(tops.begin(), tops.end() - 1, y - m_origins[column].y()) -
                                   tops.begin());
    };
    return {std::max<size_t>(after(cardsArea().top()), 1) - 1, after(cardsArea().bottom())};
}

std::optional<FusionPainter::Place> FusionPainter::placeAt(QPoint point) const
{
    for (size_t column = 0; column < m_tops.size() && cardsArea().contains(point); ++column) {
        for (auto [card, end] = visibleCards(column); card < end; ++card) {
            if (rectOf({column, card}).contains(point))
                return Place{column, card};
        }
    }
    return std::nullopt;
}

double FusionPainter::scrollFor(Place place) const
{
    const int hidden = m_tops[place.column].back() - cardsArea().height();
    const int wanted = m_tops[place.column][place.card] + (rectOf(place).height() - cardsArea().height()) / 2;
    return hidden > 0 ? std::clamp(static_cast<double>(wanted) / hidden, 0.0, 1.0) : 0;
}

FusionPainter::Place FusionPainter::neighbour(Place from, int columnStep, int cardStep) const
{
    const size_t column = from.column + columnStep;
    if (column >= m_map.columns.size() || m_map.columns[column].cards.empty())
        return from;
    const auto last = std::ssize(m_map.columns[column].cards) - 1;
    if (columnStep == 0)
        return {column,
                static_cast<size_t>(std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(from.card) + cardStep, 0, last))};
    for (const FusionMap::Link &link : m_map.columns[std::min(column, from.column)].links) {
        if ((columnStep > 0 ? link.left : link.right) == from.card)
            return {column, columnStep > 0 ? link.right : link.left};
    }
    return {column, 0};
}

void FusionPainter::paint(QPainter &painter, const Theme &theme, const IsChosen &isChosen,
                          std::optional<Place> focus) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(m_smallFont);
    painter.setPen(theme.muted);
    for (size_t i = 0; i < m_map.columns.size(); ++i) {
        const FusionMap::Column &column = m_map.columns[i];
        const QString heading =
            plain(column.title) + (column.cards.size() > 1 ? u" (%1)"_s.arg(column.cards.size()) : QString());
        if (!column.cards.empty())
            painter.drawText(QRect(m_origins[i].x() + 2, m_area.top(), m_cardWidth, headingHeight), Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(heading, Qt::ElideMiddle, m_cardWidth));
    }
    painter.setClipRect(cardsArea().adjusted(0, -2, 0, 0));
    paintLinks(painter, theme, isChosen);
    for (size_t column = 0; column < m_map.columns.size(); ++column) {
        for (auto [i, end] = visibleCards(column); i < end; ++i)
            paintCard(painter, theme, {column, i}, isChosen(card({column, i})));
    }
    if (focus) {
        painter.setPen(QPen(theme.accent, 1, Qt::DotLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(rectOf(*focus).adjusted(-2, -2, 2, 2), 6, 6);
    }
    painter.restore();
}

void FusionPainter::paintLinks(QPainter &painter, const Theme &theme, const IsChosen &isChosen) const
{
    const QRect view = cardsArea();
    painter.setBrush(Qt::NoBrush);
    for (size_t column = 0; column + 1 < m_map.columns.size(); ++column) {
        int leaving = 0;
        for (const FusionMap::Link &link : m_map.columns[column].links) {
            const QRect from = rectOf({column, link.left});
            const QRect to = rectOf({column + 1, link.right});
            // A few links that run out of view show that there is more; thousands would only be a smear.
            const int ends = from.intersects(view) + to.intersects(view);
            const bool isNear = std::abs(from.top() - to.top()) < 2 * view.height();
            const bool leavesView = ends == 1 && !isNear;
            if (leavesView)
                ++leaving;
            if (ends == 0 || (leavesView && leaving > 3))
                continue;
            const auto clamped = [&](int y) {
                return std::clamp(y, view.top() - view.height(), view.bottom() + view.height());
            };
            const QPointF start(from.right() + 1, clamped(from.center().y()));
            const QPointF end(to.left(), clamped(to.center().y()));
            const double middle = (start.x() + end.x()) / 2;
            QPainterPath path(start);
            path.cubicTo({middle, start.y()}, {middle, end.y()}, end);
            const bool lit = isChosen(card({column, link.left})) || isChosen(card({column + 1, link.right}));
            const Qt::PenStyle style = lineStyleOf(link.evidence);
            painter.setPen(lit ? QPen(theme.accent, 1.6, style) : QPen(theme.muted, 1.1, style));
            painter.drawPath(path);
        }
    }
}

void FusionPainter::paintCard(QPainter &painter, const Theme &theme, Place place, bool chosen) const
{
    const FusionMap::Card &item = card(place);
    const QRect box = rectOf(place);
    const QColor colour = item.type.empty() ? Colours::neutral() : m_colours->ofType(item.type);
    painter.setPen(outlineOf(item, colour, theme, chosen));
    painter.setBrush(item.type.empty() ? theme.stripe : blend(theme.base, colour, 0.2F));
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    if (item.look == Look::Unmeasured)
        painter.fillRect(box.adjusted(2, 2, -2, -2), QBrush(blend(theme.base, theme.muted, 0.3F), Qt::BDiagPattern));

    QRect line(box.left() + padding + 2, box.top() + padding, box.width() - 2 * padding - 4, m_line);
    const auto write = [&](const QString &text, int height, Qt::TextElideMode cut = Qt::ElideMiddle) {
        line.setHeight(height);
        painter.drawText(line, Qt::AlignVCenter, painter.fontMetrics().elidedText(text, cut, line.width()));
        line.translate(0, height);
    };
    painter.setFont(m_font);
    painter.setPen(theme.text);
    const QString title = plainShort(item.title);
    const qsizetype firstLine =
        titleLines(item) == 1 ? title.size() : firstLineOf(title, painter.fontMetrics(), line.width());
    if (firstLine == title.size()) {
        write(title, titleLines(item) * m_line);
    } else {
        write(title.left(firstLine), m_line);
        write(painter.fontMetrics().elidedText(title.mid(firstLine), Qt::ElideLeft, line.width()), m_line);
    }
    painter.setFont(m_smallFont);
    painter.setPen(theme.muted);
    for (const QString &text :
         {plainShort(item.subtitle), shapesText(item.shapes, painter.fontMetrics(), line.width())}) {
        if (!text.isEmpty())
            write(text, m_smallLine, Qt::ElideRight);
    }
    painter.setPen(item.look == Look::Unmeasured ? theme.warning : theme.text);
    if (const std::string cost = item.costText(); !cost.empty())
        write(plainShort(cost), m_smallLine);
    painter.setPen(theme.muted);
    line.setHeight(m_smallLine);
    for (const FusionMap::CoreBars &bars : item.bars) {
        drawCoreBars(painter, theme, line, bars, item.type.empty() ? Colours::ofBlock() : colour);
        line.translate(0, m_smallLine);
    }
}

Picture fusionPicture(const FusionMap &map, const std::shared_ptr<const Colours> &colours, const QString &runName)
{
    if (map.isEmpty())
        throw NothingToDraw("There is no fusion group to draw. " + map.note);
    QFont font;
    font.setPixelSize(13);
    const auto drawing = std::make_shared<FusionPainter>(map, colours, font);
    constexpr int tallest = 4000;
    Legend legend;
    for (const FusionMap::Column &column : map.columns) {
        for (const FusionMap::Card &card : column.cards) {
            if (!card.type.empty() && std::ranges::find(legend, plain(card.type), &LegendEntry::label) == legend.end())
                legend.push_back({plain(card.type), colours->ofType(card.type)});
        }
    }
    const auto paint = [drawing](QPainter &painter, const QRect &area) {
        const bool isCut = drawing->fullHeight() > area.height();
        drawing->setView(area.adjusted(0, 0, 0, isCut ? -headingHeight : 0), 0);
        drawing->paint(painter, Theme::light(), [](const FusionMap::Card &) { return false; }, std::nullopt);
        painter.setPen(Theme::light().warning);
        if (isCut)
            painter.drawText(area, Qt::AlignBottom | Qt::AlignHCenter,
                             u"The group goes on below; the headings give its size."_s);
    };
    return {.title = u"Fusion map: "_s + plainShort(map.title),
            .subtitle = runName + u". "_s + plain(map.note),
            .legend = legend,
            .size = {1000, std::min(drawing->fullHeight() + 4, tallest)},
            .paint = paint};
}

} // namespace layerscope
