#include "ui/charts/ranktimelinefigure.h"

#include "core/present/ranktext.h"
#include "ui/style/colours.h"
#include "ui/style/text.h"

#include <QPainter>
#include <ranges>

namespace layerscope {

namespace {

constexpr int tallestBand = 58;
constexpr QRgb waitingColour = 0xFFF2C14E;
constexpr QRgb transferColour = 0xFF8455C2;
constexpr QRgb undividedColour = 0xFFC3AEE0;

void drawLabelIn(QPainter &painter, const QRectF &box, std::string_view text, const QColor &fill)
{
    constexpr int narrowest = 36;
    if (box.width() < narrowest || box.height() < painter.fontMetrics().height() - 3)
        return;
    painter.setPen(inkOn(fill));
    painter.drawText(
        box.adjusted(3, -2, 0, 2), Qt::AlignVCenter,
        painter.fontMetrics().elidedText(plainShort(text), Qt::ElideRight, static_cast<int>(box.width()) - 5));
}

} // namespace

RankTimelineFigure::RankTimelineFigure(RankTimeline data, std::optional<Span> window) : m_data(std::move(data))
{
    title = u"Ranks on one clock"_s;
    subtitle = plain(captionOf(m_data));
    findParts();
    measureExtent();
    naturalSize.setHeight(24 + 44 * static_cast<int>(m_data.ranks.size()));
    legend = {{u"Host calls"_s, Colours::neutral()}};
    if (m_hasDevice)
        legend.push_back({u"Device computes"_s, Colours::ofBlock()});
    if (m_data.job->blockingMatches > 0)
        legend.insert(legend.end(), {{u"Waits for the last rank"_s, waitingColour}, {u"Transfer"_s, transferColour}});
    if (m_data.job->blockingMatches < m_data.job->matched.collectives.size())
        legend.push_back({u"Collective, with any waiting"_s, undividedColour});

    m_window = window.value_or(m_extent);
    if (window || !m_data.collective)
        return;
    std::optional<Span> marked;
    for (const Collective::Member &member : m_data.job->matched.collectives[*m_data.collective].members) {
        const Span own = m_data.job->partOf(member).span;
        const Nanos shift = m_data.job->matched.shifts[member.rank];
        extend(marked, {.start = own.start + shift, .end = own.end + shift});
    }
    // What comes before tells why a rank was late.
    const auto length = static_cast<double>(marked->length());
    setWindow(static_cast<double>(marked->start) - 0.6 * length, 1.9 * length);
}

Span RankTimelineFigure::onJobClock(size_t row, Span own) const
{
    const Nanos shift = m_data.job->matched.shifts[m_data.ranks[row]];
    return {.start = own.start + shift, .end = own.end + shift};
}

void RankTimelineFigure::findParts()
{
    const std::vector<Collective> &collectives = m_data.job->matched.collectives;
    m_parts.resize(m_data.ranks.size());
    for (size_t index = 0; index < collectives.size(); ++index) {
        const Collective &collective = collectives[index];
        const Nanos lastStart = collective.last().span.start;
        for (size_t row = 0; row < m_data.ranks.size(); ++row) {
            const auto member =
                std::ranges::lower_bound(collective.members, m_data.ranks[row], {}, &Collective::Member::rank);
            if (member == collective.members.end() || member->rank != m_data.ranks[row])
                continue;
            Part part{.collective = index, .span = onJobClock(row, m_data.job->partOf(*member).span), .waited = {}};
            if (collective.isBlockingMatch)
                part.waited = lastStart - member->span.start;
            m_parts[row].push_back(part);
        }
    }
}

void RankTimelineFigure::measureExtent()
{
    std::optional<Span> extent;
    for (size_t row = 0; row < m_data.ranks.size(); ++row) {
        const RankOutline &outline = outlineOf(row);
        for (const RankOutline::Call &call : outline.calls)
            extend(extent, onJobClock(row, call.span));
        for (const Span span : outline.computation)
            extend(extent, onJobClock(row, span));
        for (const Part &part : m_parts[row])
            extend(extent, part.span);
        m_hasDevice = m_hasDevice || !outline.computation.empty();
    }
    m_extent = extent.value_or(Span());
    m_extent.end = std::max(m_extent.end, m_extent.start + 1);
}

void RankTimelineFigure::setWindow(double start, double length)
{
    constexpr double shortest = 1000;
    const auto whole = static_cast<double>(m_extent.length());
    length = std::min(std::max(length, shortest), whole);
    const double offset = std::clamp(start - static_cast<double>(m_extent.start), 0.0, whole - length);
    m_window.start = m_extent.start + std::llround(offset);
    m_window.end = m_window.start + std::llround(length);
}

void RankTimelineFigure::zoom(double x, double factor)
{
    const double part = std::clamp(quotient(x - m_plot.left(), m_plot.width()).value_or(0.5), 0.0, 1.0);
    const auto length = static_cast<double>(m_window.length());
    setWindow(static_cast<double>(m_window.start) + part * (length - length / factor), length / factor);
}

void RankTimelineFigure::pan(double pixels)
{
    const auto length = static_cast<double>(m_window.length());
    setWindow(static_cast<double>(m_window.start) + quotient(pixels, m_plot.width()).value_or(0) * length, length);
}

double RankTimelineFigure::xOf(Nanos time) const
{
    return m_plot.left() +
           m_plot.width() * static_cast<double>(time - m_window.start) / static_cast<double>(m_window.length());
}

QRectF RankTimelineFigure::bandOf(size_t row) const
{
    const double height = m_plot.height() / static_cast<double>(m_data.ranks.size());
    return {m_plot.left(), m_plot.top() + static_cast<double>(row) * height, m_plot.width(), height};
}

QRectF RankTimelineFigure::boxOf(size_t row, Lane lane, Span span) const
{
    if (span.end < m_window.start || span.start > m_window.end)
        return {};
    const QRectF band = bandOf(row);
    const double margin = std::min(3.0, band.height() / 10);
    const double room = band.height() - 2 * margin;
    // The device's lane holds no names, so it is the thinnest.
    const double device = m_hasDevice ? room / 5 : 0;
    const double other = (room - device) / 2;
    const std::array tops = {0.0, other, other + device};
    const double left = xOf(std::max(span.start, m_window.start));
    return {left, band.top() + margin + tops[static_cast<size_t>(lane)],
            std::max(1.0, xOf(std::min(span.end, m_window.end)) - left),
            std::max(1.0, (lane == Lane::Device ? device : other) - 1)};
}

void RankTimelineFigure::paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &)
{
    const QFont usual = painter.font();
    const int line = painter.fontMetrics().height();
    const int labelWidth = painter.fontMetrics().horizontalAdvance(u"Rank 8888"_s) + 10;
    m_plot = area.adjusted(labelWidth, line + 4, 0, 0);
    m_plot.setHeight(std::min(m_plot.height(), tallestBand * static_cast<double>(m_data.ranks.size())));
    if (!m_plot.isValid())
        return;
    paintRuler(painter, theme);
    for (size_t row = 0; row < m_data.ranks.size(); ++row) {
        const QRectF band = bandOf(row);
        painter.fillRect(QRectF(area.left(), band.top(), area.width(), 1), theme.border);
        QFont font = usual;
        font.setBold(m_data.job->straggler == m_data.ranks[row]);
        painter.setFont(font);
        painter.setPen(theme.text);
        // Where not all labels fit, they stand at even distances, counted from the straggler.
        const auto pitch = static_cast<ptrdiff_t>(std::ceil((line - 3) / band.height()));
        const ptrdiff_t anchor = std::ranges::find(m_data.ranks, m_data.job->straggler) - m_data.ranks.begin();
        if ((static_cast<ptrdiff_t>(row) - anchor) % pitch == 0)
            painter.drawText(QRectF(area.left(), band.center().y() - line, labelWidth, 2 * line), Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(plain(labelOfRank(*m_data.job, m_data.ranks[row])),
                                                              Qt::ElideMiddle, labelWidth - 2));
        painter.setFont(usual);
        paintWork(painter, row, theme);
        paintParts(painter, row);
    }
    if (m_data.collective)
        paintMark(painter, theme);
}

void RankTimelineFigure::paintRuler(QPainter &painter, const Theme &theme) const
{
    constexpr double tickDistance = 110;
    const double first = toMicros(m_window.start - m_extent.start);
    const double last = toMicros(m_window.end - m_extent.start);
    const double step = roundStep((last - first) * tickDistance / m_plot.width());
    const AxisScale scale = axisScale(last, Unit::Micros);
    const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(step / scale.divisor) - 1e-9)), 0, 9);
    const int line = painter.fontMetrics().height();
    painter.setPen(theme.muted);
    for (int64_t tick = std::llround(std::ceil(first / step)); static_cast<double>(tick) * step < last; ++tick) {
        const double micros = static_cast<double>(tick) * step;
        const double x = xOf(m_extent.start + fromMicros(micros));
        const QString label = QString::number(micros / scale.divisor, 'f', decimals) + u' ' + plain(scale.unit);
        painter.fillRect(QRectF(x, m_plot.top() - line, 1, line), theme.border);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(label) < m_plot.right())
            painter.drawText(QPointF(x + 4, m_plot.top() - 4), label);
    }
}

void RankTimelineFigure::paintWork(QPainter &painter, size_t row, const Theme &theme) const
{
    const RankOutline &outline = outlineOf(row);
    for (const Span span : outline.hostActivity) {
        if (const QRectF box = boxOf(row, Lane::Host, onJobClock(row, span)); !box.isNull())
            painter.fillRect(box, Colours::neutral());
    }
    for (size_t i = 0; i < outline.calls.size(); ++i) {
        const RankOutline::Call &call = outline.calls[i];
        QRectF box = boxOf(row, Lane::Host, onJobClock(row, call.span));
        if (box.isNull())
            continue;
        box.setWidth(std::max(1.0, box.width() - 1));
        painter.fillRect(box, Colours::neutral());
        // A call on another thread may be drawn over it.
        if (i + 1 < outline.calls.size())
            box.setRight(std::min(box.right(), xOf(onJobClock(row, outline.calls[i + 1].span).start)));
        drawLabelIn(painter, box, outline.names[call.name], Colours::neutral());
    }
    for (const Span span : outline.computation) {
        if (const QRectF box = boxOf(row, Lane::Device, onJobClock(row, span)); !box.isNull())
            painter.fillRect(box, Colours::ofBlock());
    }
    for (const RankOutline::StepFigures &step : outline.steps) {
        if (const Nanos start = onJobClock(row, step.span).start; m_window.contains(start))
            painter.fillRect(QRectF(xOf(start), bandOf(row).top(), 1, bandOf(row).height()), theme.muted);
    }
}

void RankTimelineFigure::paintParts(QPainter &painter, size_t row) const
{
    const auto paintPart = [&](const Part &part) {
        const QRectF whole = boxOf(row, Lane::Collectives, part.span);
        if (whole.isNull())
            return;
        const QColor colour = part.waited ? transferColour : undividedColour;
        painter.fillRect(whole, colour);
        QRectF waiting;
        QRectF rest = whole;
        if (const Nanos waitEnd = part.span.start + part.waited.value_or(0);
            part.waited > 0 && waitEnd > m_window.start) {
            waiting = whole & boxOf(row, Lane::Collectives, {.start = part.span.start, .end = waitEnd});
            rest.setLeft(waiting.right());
            painter.fillRect(waiting, waitingColour);
        }
        const Collective &collective = m_data.job->matched.collectives[part.collective];
        const std::string_view name = nameOf(m_data.job->partOf(collective.members.front()).kind);
        if (waiting.width() > rest.width())
            drawLabelIn(painter, waiting, name, waitingColour);
        else
            drawLabelIn(painter, rest, name, colour);
    };
    std::ranges::for_each(m_parts[row], paintPart);
    // Collectives can overlap, and the marked one must show.
    if (const auto marked = std::ranges::find(m_parts[row], m_data.collective, &Part::collective);
        marked != m_parts[row].end())
        paintPart(*marked);
}

void RankTimelineFigure::paintMark(QPainter &painter, const Theme &theme) const
{
    const Collective &collective = m_data.job->matched.collectives[*m_data.collective];
    painter.setBrush(Qt::NoBrush);
    for (size_t row = 0; row < m_data.ranks.size(); ++row) {
        const auto part = std::ranges::find(m_parts[row], m_data.collective, &Part::collective);
        const QRectF box = part == m_parts[row].end() ? QRectF() : boxOf(row, Lane::Collectives, part->span);
        if (box.isNull())
            continue;
        painter.setPen(QPen(theme.text, 1));
        painter.drawRect(box);
        if (!collective.isBlockingMatch || collective.last().rank != m_data.ranks[row] ||
            !m_window.contains(part->span.start))
            continue;
        painter.fillRect(QRectF(box.left() - 1, m_plot.top(), 2, m_plot.height()), theme.worse);
        const QString text = u"came last ▸"_s;
        QRectF tag(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, painter.fontMetrics().height());
        tag.moveCenter(box.center());
        tag.moveLeft(std::max(m_plot.left(), box.left() - tag.width()));
        painter.fillRect(tag, theme.worse);
        painter.setPen(inkOn(theme.worse));
        painter.drawText(tag, Qt::AlignCenter, text);
    }
}

std::optional<Figure::Hit> RankTimelineFigure::hitAt(QPoint point) const
{
    const auto isUnder = [&](const QRectF &box) { return !box.isNull() && box.adjusted(-2, 0, 2, 1).contains(point); };
    const auto timeText = [](Nanos time) { return formatQuantity(toMicros(time), Unit::Micros); };
    for (size_t row = 0; row < m_data.ranks.size(); ++row) {
        if (!bandOf(row).contains(point))
            continue;
        const std::string rank = labelOfRank(*m_data.job, m_data.ranks[row]);
        for (const Part &part : std::views::reverse(m_parts[row])) {
            if (!isUnder(boxOf(row, Lane::Collectives, part.span)))
                continue;
            const std::string own = rank + ": " + timeText(part.span.length()) +
                                    (part.waited ? ", of which waiting " + timeText(*part.waited) : "");
            return Hit{.subjects = {},
                       .toolTip = toolTipOf(own, {describeCollective(*m_data.job, part.collective)}),
                       .index = part.collective};
        }
        const RankOutline &outline = outlineOf(row);
        for (const RankOutline::Call &call : std::views::reverse(outline.calls)) {
            if (isUnder(boxOf(row, Lane::Host, onJobClock(row, call.span))))
                return Hit{.subjects = {},
                           .toolTip =
                               toolTipOf(outline.names[call.name], {rank + ": " + timeText(call.span.length())})};
        }
        for (const RankOutline::StepFigures &step : outline.steps) {
            const Span span = onJobClock(row, step.span);
            if (point.x() >= xOf(span.start) && point.x() < xOf(span.end))
                return Hit{.subjects = {},
                           .toolTip = toolTipOf("Step " + std::to_string(step.number),
                                                {rank + ": " + timeText(span.length())})};
        }
    }
    return std::nullopt;
}

} // namespace layerscope
