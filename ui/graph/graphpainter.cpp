#include "ui/graph/graphpainter.h"

#include "core/analysis/layerlabels.h"
#include "core/model/names.h"
#include "core/present/captions.h"
#include "core/support/text.h"
#include "ui/style/text.h"

#include <QPainter>
#include <QPainterPath>
#include <fmt/format.h>

#include <set>
#include <utility>

namespace layerscope {

namespace {

using Kind = GraphScene::Card::Kind;
constexpr double line = GraphScene::lineHeight;

QPointF toQt(GraphScene::Point point)
{
    return {point.x, point.y};
}

/// The costliest stands out most from the background: it is the darkest on light, and the brightest on dark.
QColor heat(double part, const Theme &theme)
{
    const auto amount = static_cast<float>(std::pow(std::clamp(part, 0.0, 1.0), 0.7));
    return theme.dark ? blend(QColor(0x30343B), QColor(0xFFB562), amount)
                      : blend(QColor(0xE9EBEF), QColor(0xF08A4B), amount);
}

Number greatestCost(const GraphScene &scene)
{
    return scene.cards.empty() ? Number() : std::ranges::max_element(scene.cards, {}, &GraphScene::Card::cost)->cost;
}

void paintArrow(QPainter &painter, const GraphScene::Arrow &arrow, const QRectF &visible, const Theme &theme)
{
    if (arrow.path.size() < 4)
        return;
    QPainterPath path(toQt(arrow.path[0]));
    for (size_t i = 1; i + 2 < arrow.path.size(); i += 3)
        path.cubicTo(toQt(arrow.path[i]), toQt(arrow.path[i + 1]), toQt(arrow.path[i + 2]));
    if (!visible.intersects(path.controlPointRect().adjusted(-2, -2, 160, 2)))
        return;
    const QColor colour =
        arrow.precision.empty() ? theme.muted : blend(theme.muted, Colours::ofPrecision(arrow.precision), 0.7F);
    painter.strokePath(path, QPen(colour, 1.4));
    QLineF back(path.currentPosition(), path.pointAtPercent(0.95));
    back.setLength(7);
    const QPointF across(back.dy() / 2, -back.dx() / 2);
    QPainterPath head;
    head.addPolygon(QPolygonF({back.p1(), back.p2() + across, back.p2() - across, back.p1()}));
    painter.fillPath(head, colour);
}

/// Graphviz keeps most arrows clear of it, but not those that pass around a frame.
void paintLabel(QPainter &painter, const GraphScene::Arrow &arrow, const Theme &theme)
{
    const QString label = plainShort(arrow.label);
    QRectF space(0, 0, painter.fontMetrics().horizontalAdvance(label) + 2, painter.fontMetrics().height());
    space.moveCenter(toQt(*arrow.labelCentre));
    painter.fillRect(space, theme.base);
    painter.setPen(theme.muted);
    painter.drawText(space, Qt::AlignCenter | Qt::TextDontClip, label);
}

QColor fillOf(const GraphPainter &drawing, const GraphScene::Card &card, Number greatest, const Theme &theme)
{
    if (card.kind == Kind::Terminal)
        return theme.base;
    if (drawing.colourBy == GraphColour::Type)
        return drawing.colours->ofType(card.type);
    if (drawing.colourBy == GraphColour::Precision)
        return Colours::ofPrecision(card.precision);
    return card.cost ? heat(quotient(card.cost, greatest).value_or(0), theme) : theme.base;
}

/// "▸ 3" on a card that can be opened to list its origins.
QString openingMark(const GraphScene::Card &card)
{
    if (card.kind == Kind::ClosedBlock)
        return u"▸"_s;
    if (!card.canOpen())
        return {};
    return (card.shownOrigins.empty() ? u"▸ %1"_s : u"▾ %1"_s).arg(card.originCount);
}

std::string kindText(const GraphPainter &drawing, const GraphScene::Card &card)
{
    if (card.kind == Kind::ClosedBlock)
        return counted(card.members.size(), drawing.analysis->kindOf(drawing.analysis->mainTable()).noun);
    return joinNonEmpty({card.type, card.precision}, " ");
}

QString costText(const GraphScene &scene, const GraphScene::Card &card)
{
    const Number share = percentOf(card.cost, scene.whole);
    return quantity(card.cost, scene.unit) + (share ? u" · "_s + quantity(share, Unit::Percent) : QString());
}

void paintFrame(QPainter &painter, const GraphScene::Frame &frame, const Theme &theme)
{
    const QRectF box = GraphPainter::rectOf(frame);
    QColor tint = Colours::ofBlock();
    painter.setPen(QPen(blend(theme.base, tint, 0.6F), 1));
    tint.setAlpha(20);
    painter.setBrush(tint);
    painter.drawRoundedRect(box, 8, 8);
}

/// It lies over the arrows that enter the frame.
void paintTitle(QPainter &painter, const GraphScene::Frame &frame, const Theme &theme)
{
    const QString title = u"▾ "_s + plainShort(frame.title);
    const QRectF space(toQt(frame.topLeft) + QPointF(6, 3),
                       QSizeF(painter.fontMetrics().horizontalAdvance(title) + 4, GraphScene::frameTitleHeight - 7));
    painter.fillRect(space, blend(theme.base, Colours::ofBlock(), 0.1F));
    painter.setPen(theme.text);
    painter.drawText(space, Qt::AlignCenter | Qt::TextDontClip, title);
}

void writeOnCard(QPainter &painter, const GraphPainter &drawing, const GraphScene::Card &card)
{
    const QRectF box = GraphPainter::rectOf(card);
    QRectF text(box.left() + 7, box.top() + 4, box.width() - 14, line);
    const auto write = [&](const QString &left, const QString &right) {
        const int room =
            static_cast<int>(text.width()) - painter.fontMetrics().horizontalAdvance(right) - (right.isEmpty() ? 0 : 8);
        painter.drawText(text, Qt::AlignVCenter | (card.kind == Kind::Terminal ? Qt::AlignHCenter : Qt::AlignLeft),
                         painter.fontMetrics().elidedText(left, Qt::ElideMiddle, room));
        painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, right);
        text.translate(0, line);
    };
    QFont font = painter.font();
    font.setBold(card.kind == Kind::ClosedBlock);
    painter.setFont(font);
    write(plainShort(card.title), openingMark(card));
    font.setBold(false);
    painter.setFont(font);
    if (card.kind != Kind::Terminal)
        write(plainShort(kindText(drawing, card)), costText(drawing.scene, card));
    painter.setPen(Colours::ink());
    for (const OriginId origin : card.shownOrigins) {
        painter.fillRect(text.adjusted(-3, 1, 3, 0), QColor(255, 255, 255, 200));
        write(plainShort(labelOfOrigin(drawing.analysis->profile().network.origins[origin])), {});
    }
}

} // namespace

QRectF GraphPainter::bounds() const
{
    return QRectF(0, 0, scene.size.x, scene.size.y).adjusted(-12, -12, 12, 12);
}

QRectF GraphPainter::rectOf(const GraphScene::Card &card)
{
    return {toQt(card.centre) - toQt(card.size) / 2, QSizeF(card.size.x, card.size.y)};
}

QRectF GraphPainter::rectOf(const GraphScene::Frame &frame)
{
    return {toQt(frame.topLeft), toQt(frame.bottomRight)};
}

const GraphScene::Frame *GraphPainter::frameAt(QPointF point) const
{
    const auto frame = std::find_if(scene.frames.rbegin(), scene.frames.rend(),
                                    [&](const GraphScene::Frame &entry) { return rectOf(entry).contains(point); });
    return frame == scene.frames.rend() ? nullptr : &*frame;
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
    if (!card) {
        const GraphScene::Frame *frame = frameAt(point);
        if (!frame)
            return std::nullopt;
        return Figure::Hit{.subjects = {}, .toolTip = toolTipOf(frame->title, {"Double-click to close it"})};
    }
    const Profile &profile = analysis->profile();
    if (const double row = (point.y() - rectOf(*card).top() - 4) / line - 2;
        row >= 0 && row < static_cast<double>(card->shownOrigins.size())) {
        const OriginId origin = card->shownOrigins[static_cast<size_t>(row)];
        return Figure::Hit{{Ref(profile.id, origin)},
                           toolTipOf(profile.network.origins[origin].name, {profile.network.origins[origin].type})};
    }
    Names lines = {kindText(*this, *card)};
    if (card->cost)
        lines.push_back(costText(scene, *card).toStdString());
    if (card->kind == Kind::ClosedBlock)
        lines.insert(lines.end(),
                     {card->type.empty() ? "" : "Mostly " + joinNonEmpty({card->type, card->precision}, ", "),
                      "Double-click to open it"});
    else if (card->canOpen())
        lines.push_back("Double-click to show or hide its " + counted(card->originCount, "origin"));
    const std::string_view name = card->kind == Kind::Vertex ? fullNameOf(profile, card->members.front()) : card->title;
    return Figure::Hit{.subjects = card->subjects, .toolTip = toolTipOf(name, lines)};
}

void GraphPainter::paint(QPainter &painter, const QRectF &visible, const Theme &theme,
                         const Figure::IsSelected &isSelected) const
{
    const bool isLegible = painter.transform().m11() > 0.35;
    QFont font = painter.font();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const GraphScene::Frame &frame : scene.frames)
        paintFrame(painter, frame, theme);
    font.setPixelSize(10);
    painter.setFont(font);
    for (const GraphScene::Arrow &arrow : scene.arrows)
        paintArrow(painter, arrow, visible, theme);
    for (const GraphScene::Arrow &arrow : scene.arrows) {
        if (isLegible && arrow.labelCentre)
            paintLabel(painter, arrow, theme);
    }

    font.setPixelSize(11);
    painter.setFont(font);
    for (const GraphScene::Frame &frame : scene.frames) {
        if (isLegible)
            paintTitle(painter, frame, theme);
    }
    const Number greatest = greatestCost(scene);
    for (const GraphScene::Card &card : scene.cards) {
        const QRectF box = rectOf(card);
        if (!visible.intersects(box))
            continue;
        const QColor fill = fillOf(*this, card, greatest, theme);
        const QPen outline(blend(fill, theme.text, 0.35F), 1);
        const double radius = card.kind == Kind::Terminal ? 12 : 4;
        painter.setBrush(fill);
        painter.setPen(outline);
        // A closed block is a stack of cards.
        if (card.kind == Kind::ClosedBlock)
            painter.drawRoundedRect(box.translated(3, 3), radius, radius);
        if (isSelected(card.members))
            painter.setPen(QPen(theme.accent, 2.5 / std::clamp(painter.transform().m11(), 0.25, 1.0)));
        painter.drawRoundedRect(box, radius, radius);
        painter.setPen(inkOn(fill));
        if (isLegible)
            writeOnCard(painter, *this, card);
    }
}

void GraphPainter::paintCardsInSmall(QPainter &painter, const Theme &theme, const Figure::IsSelected &isSelected) const
{
    const Number greatest = greatestCost(scene);
    for (const GraphScene::Card &card : scene.cards) {
        const QColor fill = blend(fillOf(*this, card, greatest, theme), theme.muted, 0.25F);
        painter.fillRect(rectOf(card), isSelected(card.members) ? theme.accent : fill);
    }
}

Legend GraphPainter::legend(const Theme &theme) const
{
    if (colourBy == GraphColour::Cost) {
        Legend entries;
        for (const double part : {0.01, 0.25, 1.0})
            entries.push_back({plain(formatAmount(scaled(greatestCost(scene), part), scene.unit)), heat(part, theme)});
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
    const auto count = std::ranges::count_if(analysis->profile().network.graph.vertices,
                                             [](const Graph::Vertex &vertex) { return vertex.subject.has_value(); });
    std::string shown = counted(static_cast<size_t>(count), analysis->kindOf(analysis->mainTable()).noun);
    if (const size_t ran = analysis->table(analysis->mainTable()).rowCount; std::cmp_less(ran, count))
        shown += fmt::format(", of which {} ran", withThousands(static_cast<int64_t>(ran)));
    if (scene.isPartial)
        shown = fmt::format("The {} boxes nearest to the selection, of {}", scene.cards.size(), shown);
    if (!scene.whole)
        return plain(shown);
    const bool hasMixedCards = colourBy != GraphColour::Cost &&
                               std::ranges::count(scene.cards, Kind::ClosedBlock, &GraphScene::Card::kind) > 0;
    return plain(fmt::format("{}. Shares are of {}{}", shown, runCostText(*analysis),
                             hasMixedCards ? ". A closed block has the colour of what costs most in it" : ""));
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
            .legend = legend(Theme::light()),
            .size = bounds().size().toSize().expandedTo({560, 1}),
            .paint = paintScaled};
}

} // namespace layerscope
