#include "ui/graph/graphpainter.h"

#include "core/support/text.h"
#include "ui/style/text.h"

#include <QPainter>
#include <QPainterPath>
#include <fmt/format.h>

#include <set>

namespace layerscope {

namespace {

constexpr double line = GraphScene::lineHeight;

QPointF toQt(GraphScene::Point point)
{
    return {point.x, point.y};
}

QColor heat(double part)
{
    return blend(QColor(0xEEF1F5), QColor(0xE8703A), static_cast<float>(std::sqrt(std::clamp(part, 0.0, 1.0))));
}

Number greatestCost(const GraphScene &scene)
{
    return scene.cards.empty() ? Number() : std::ranges::max_element(scene.cards, {}, &GraphScene::Card::cost)->cost;
}

void paintArrow(QPainter &painter, const GraphScene::Arrow &arrow, const QRectF &visible, const Theme &theme,
                bool withLabel)
{
    if (arrow.path.size() < 4)
        return;
    QPainterPath path(toQt(arrow.path[0]));
    for (size_t i = 1; i + 2 < arrow.path.size(); i += 3)
        path.cubicTo(toQt(arrow.path[i]), toQt(arrow.path[i + 1]), toQt(arrow.path[i + 2]));
    if (!visible.intersects(path.controlPointRect().adjusted(-2, -2, 160, 2)))
        return;
    const QColor colour = arrow.tensor.precision.empty()
                              ? theme.muted
                              : Colours::ofPrecision(arrow.tensor.precision).darker(theme.dark ? 100 : 120);
    painter.strokePath(path, QPen(colour, 1.4));
    QLineF back(path.currentPosition(), path.pointAtPercent(0.95));
    back.setLength(7);
    const QPointF across(back.dy() / 2, -back.dx() / 2);
    QPainterPath head;
    head.addPolygon(QPolygonF({back.p1(), back.p2() + across, back.p2() - across, back.p1()}));
    painter.fillPath(head, colour);
    painter.setPen(theme.muted);
    const QString label = plainShort(arrow.tensor.extents ? arrow.tensor.summary() : arrow.tensor.name);
    if (withLabel)
        painter.drawText(path.pointAtPercent(path.percentAtLength(std::min(16.0, path.length() / 2))) + QPointF(7, 3),
                         painter.fontMetrics().elidedText(label, Qt::ElideMiddle, 150));
}

QColor fillOf(const GraphPainter &drawing, const GraphScene::Card &card, Number greatest)
{
    if (drawing.colourBy == GraphColour::Type)
        return drawing.colours->ofType(card.type);
    if (drawing.colourBy == GraphColour::Precision)
        return Colours::ofPrecision(card.precision);
    return card.cost ? heat(quotient(card.cost, greatest).value_or(0)) : Colours::neutral();
}

/// "▸ 3" on a card that can be opened to list its origins.
QString originMark(const GraphScene::Card &card)
{
    if (card.originCount <= 1)
        return {};
    return (card.shownOrigins.empty() ? u"▸ %1"_s : u"▾ %1"_s).arg(card.originCount);
}

} // namespace

QRectF GraphPainter::bounds() const
{
    return QRectF(0, 0, scene.size.x, scene.size.y).adjusted(-10, -10, 50, 10);
}

QRectF GraphPainter::rectOf(const GraphScene::Card &card)
{
    return {toQt(card.centre) - toQt(card.size) / 2, QSizeF(card.size.x, card.size.y)};
}

const GraphScene::Card *GraphPainter::cardAt(QPointF point) const
{
    const auto card =
        std::ranges::find_if(scene.cards, [&](const GraphScene::Card &entry) { return rectOf(entry).contains(point); });
    return card == scene.cards.end() ? nullptr : &*card;
}

std::optional<Figure::Hit> GraphPainter::hitAt(QPointF point) const
{
    const GraphScene::Card *card = cardAt(point);
    if (!card)
        return std::nullopt;
    const Profile &profile = analysis->profile();
    if (const double row = (point.y() - rectOf(*card).top() - 4) / line - 2;
        row >= 0 && row < static_cast<double>(card->shownOrigins.size())) {
        const OriginId origin = card->shownOrigins[static_cast<size_t>(row)];
        return Figure::Hit{{Ref(profile.id, origin)},
                           toolTipOf(profile.network.origins[origin].name, {profile.network.origins[origin].type})};
    }
    Names lines = {card->type, card->precision};
    if (card->cost)
        lines.push_back(formatQuantity(card->cost, scene.unit));
    if (card->originCount > 1)
        lines.push_back("Double-click to show or hide its " + counted(card->originCount, "origin"));
    return Figure::Hit{.subjects = card->subject ? Refs{*card->subject} : Refs(),
                       .toolTip = toolTipOf(card->title, lines)};
}

void GraphPainter::paint(QPainter &painter, const QRectF &visible, const Theme &theme,
                         const Figure::IsSelected &isSelected) const
{
    const bool isLegible = painter.transform().m11() > 0.35;
    QFont font = painter.font();
    font.setPixelSize(10);
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    std::set<size_t> labelled; // The arrows of one card mostly carry one tensor.
    for (const GraphScene::Arrow &arrow : scene.arrows) {
        paintArrow(painter, arrow, visible, theme, isLegible && !labelled.contains(arrow.from));
        labelled.insert(arrow.from);
    }
    font.setPixelSize(11);
    painter.setFont(font);
    const Number greatest = greatestCost(scene);
    for (const GraphScene::Card &card : scene.cards) {
        const QRectF box = rectOf(card);
        if (!visible.intersects(box))
            continue;
        // An input or output of the network has no subject, and is drawn as a plain pill.
        const QColor fill = card.subject ? fillOf(*this, card, greatest) : theme.base;
        QPen outline(card.subject ? fill.darker(135) : theme.muted, 1);
        if (card.subject && isSelected({*card.subject}))
            outline = QPen(theme.accent, 3 / std::min(1.0, painter.transform().m11()));
        const double radius = card.subject ? 4 : 12;
        painter.setBrush(fill);
        painter.setPen(outline);
        painter.drawRoundedRect(box, radius, radius);
        if (!isLegible)
            continue;
        QRectF text(box.left() + 7, box.top() + 4, box.width() - 14, line);
        const auto write = [&](const QString &left, const QString &right) {
            const int room = static_cast<int>(text.width()) - painter.fontMetrics().horizontalAdvance(right) -
                             (right.isEmpty() ? 0 : 8);
            painter.drawText(text, Qt::AlignVCenter | (card.subject ? Qt::AlignLeft : Qt::AlignHCenter),
                             painter.fontMetrics().elidedText(left, Qt::ElideMiddle, room));
            painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, right);
            text.translate(0, line);
        };
        painter.setPen(card.subject ? Colours::ink() : theme.text);
        write(plainShort(card.title), originMark(card));
        if (card.subject)
            write(plainShort(trimmed(card.type + " " + card.precision)), quantity(card.cost, scene.unit));
        for (const OriginId origin : card.shownOrigins) {
            painter.fillRect(text.adjusted(-3, 1, 3, 0), QColor(255, 255, 255, 170));
            write(plainShort(analysis->profile().network.origins[origin].name), {});
        }
    }
}

Legend GraphPainter::legend() const
{
    if (colourBy == GraphColour::Cost) {
        Legend entries;
        for (const double part : {0.01, 0.25, 1.0})
            entries.push_back({quantity(scaled(greatestCost(scene), part), scene.unit), heat(part)});
        return greatestCost(scene) ? entries : Legend();
    }
    std::set<std::string> names;
    for (const GraphScene::Card &card : scene.cards)
        names.insert(colourBy == GraphColour::Type ? card.type : card.precision);
    names.erase("");
    Legend entries;
    for (const std::string &name : names)
        entries.push_back(
            {plainShort(name), colourBy == GraphColour::Type ? colours->ofType(name) : Colours::ofPrecision(name)});
    return entries;
}

QString GraphPainter::caption() const
{
    std::string shown = counted(analysis->profile().network.graph.vertices.size(), "node");
    if (scene.isPartial)
        shown = fmt::format("The {} nearest to the selection, of {}", scene.cards.size(), shown);
    return plain(shown + ", with " + inSentence(analysis->metric().label));
}

Picture GraphPainter::picture(const QString &runName) const
{
    const auto paintScaled = [drawing = *this](QPainter &painter, const QRect &area) {
        const QRectF bounds = drawing.bounds();
        const double scale = std::min({1.0, area.width() / bounds.width(), area.height() / bounds.height()});
        painter.save();
        painter.translate(area.center());
        painter.scale(scale, scale);
        painter.translate(-bounds.center());
        drawing.paint(painter, bounds, Theme::light(), Figure::nothingSelected);
        painter.restore();
    };
    return {.title = u"Graph"_s,
            .subtitle = runName + u". "_s + caption(),
            .legend = legend(),
            .size = bounds().size().toSize().expandedTo({560, 1}),
            .paint = paintScaled};
}

} // namespace layerscope
