#include "ui/timeline/timelinepainter.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/timeline/area.h"
#include "core/support/quantities.h"
#include "core/support/unicode.h"
#include "ui/style/text.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QRegularExpression>

namespace layerscope {
namespace {

constexpr double narrowestLabel = 22;

} // namespace

QString axisQuantity(const Axis &axis, Nanos time)
{
    return plain(formatAmount(toMicros(time), axis.unit));
}

QString lengthText(const TimelineScene &scene, Span span)
{
    const Axis &axis = scene.profile().timeline.axes[scene.axis()];
    const Nanos measured = axis.readingAt(span.end) - axis.readingAt(span.start);
    const QString length = axisQuantity(axis, measured);
    return measured < span.length() ? length + u" + hatched"_s : length;
}

template <class Paint>
void TimelinePainter::forRowsWithin(const QRect &clip, int sceneTop, bool pinned, Paint &paint)
{
    const Row *end = m_scene.rows().data() + m_scene.rows().size();
    for (const Row *row = m_scene.rowAt(sceneTop); row && row != end && row->pinned == pinned; ++row) {
        const int top = m_frame.yOf(m_scene, row->top);
        if (top > clip.bottom())
            break;
        m_painter.setClipRect(clip);
        paint(*row, top);
    }
}

template <class Paint>
void TimelinePainter::forVisibleRows(Paint paint)
{
    const int pinnedHeight = m_scene.pinnedHeight();
    QRect pinnedArea = m_frame.rows;
    pinnedArea.setHeight(std::min(pinnedHeight, pinnedArea.height()));
    forRowsWithin(pinnedArea, 0, true, paint);
    forRowsWithin(m_frame.rows.adjusted(0, pinnedHeight, 0, 0), pinnedHeight + m_frame.scroll, false, paint);
    m_painter.setClipping(false);
}

template <class Paint>
void TimelinePainter::forVisibleLanes(const Row &row, int top, Paint paint)
{
    const int height = m_scene.laneHeight();
    m_painter.setClipRect(m_frame.slices(), Qt::IntersectClip);
    for (int lane = std::max(0, (m_frame.rows.top() - top) / height - 1);
         lane < static_cast<int>(row.lanes) && top + lane * height <= m_frame.rows.bottom(); ++lane)
        paint(static_cast<size_t>(lane), top + 2 + lane * height);
}

void TimelinePainter::paintRows()
{
    paintRuler();
    forVisibleRows([&](const Row &row, int top) {
        paintLabel(row, top);
        if (row.kind == Row::Kind::Counter)
            paintCounter(row, top);
        else if (row.kind == Row::Kind::Gaps)
            paintGaps(row, top);
        else if (row.kind == Row::Kind::Blocks)
            paintBlocks(row, top);
        else if (row.kind == Row::Kind::Track)
            paintTrack(row, top);
    });
    m_painter.fillRect(m_frame.slices().left() - 1, m_frame.rows.top(), 1, m_frame.rows.height(), m_theme.border);
    if (const int pinned = m_scene.pinnedHeight(); pinned > 0 && pinned < m_scene.height())
        m_painter.fillRect(m_frame.rows.left(), m_frame.rows.top() + pinned - 1, m_frame.rows.width(), 1,
                           m_theme.muted);
}

void TimelinePainter::paintTrack(const Row &row, int top)
{
    const TimelineData &data = m_scene.data();
    const TrackId track(row.source);
    forVisibleLanes(row, top, [&](size_t lane, int y) {
        m_slices.clear();
        data.index.lanes[track][lane].visible(m_frame.span(), bucketFor(m_frame.window.nanosPerPixel), m_slices);
        if (data.isHollow(track, lane)) {
            paintRanges(m_slices, y, m_theme.muted,
                        [&](const Lane::Slice &slice) { return labelOfSlice(*data.run, slice.event); });
            return;
        }
        paintSlices(m_slices, m_frame, y, m_scene.laneHeight() - 1);
        paintSliceDetails(m_slices, y);
    });
}

void TimelinePainter::paintBlocks(const Row &row, int top)
{
    const TimelineData &data = m_scene.data();
    forVisibleLanes(row, top, [&](size_t lane, int y) {
        const BlockBand &band = data.bands[TrackId(row.source)][lane];
        m_slices.clear();
        band.lane.visible(m_frame.span(), bucketFor(m_frame.window.nanosPerPixel), m_slices);
        paintRanges(m_slices, y, Colours::ofBlock(),
                    [&](const Lane::Slice &slice) { return data.blocks->blocks[band.blockOf(slice)].name; });
    });
}

void TimelinePainter::paintRanges(const std::vector<Lane::Slice> &slices, int top, const QColor &colour,
                                  const std::function<std::string(const Lane::Slice &)> &labelOf)
{
    constexpr double narrowestOutlined = 4;
    const int height = m_scene.laneHeight() - 1;
    fillSlices(slices, std::vector(slices.size(), blend(m_theme.base, colour, 0.12F).rgb()), m_frame, top, height);
    m_painter.setBrush(Qt::NoBrush);
    for (const Lane::Slice &slice : slices) {
        const QRectF box = boxOf(slice, top);
        if (box.width() < narrowestOutlined)
            continue;
        m_painter.setPen(blend(m_theme.base, colour, 0.8F));
        m_painter.drawRect(QRect(static_cast<int>(box.left()), top, static_cast<int>(box.width()) - 2, height - 1));
        m_painter.setPen(m_theme.text);
        if (box.width() >= narrowestLabel)
            paintSliceLabel(box, plainShort(labelOf(slice)));
    }
}

void TimelinePainter::paintRuler()
{
    const QRect area = m_frame.slices();
    const Axis &axis = m_scene.profile().timeline.axes[m_scene.axis()];
    const Span span{.start = axis.readingAt(m_frame.span().start), .end = axis.readingAt(m_frame.span().end)};
    const AxisScale scale = axisScale(toMicros(std::max(std::abs(span.start), std::abs(span.end))), axis.unit);
    const double unitNanos = scale.divisor * 1000;
    const auto decimalsFor = [&](double step) {
        return std::clamp(static_cast<int>(std::ceil(-std::log10(step / unitNanos) - 1e-9)), 0, 12);
    };
    const double step = std::max(
        1.0, roundStep(m_frame.window.nanosPerPixel * (80 + 8 * decimalsFor(m_frame.window.nanosPerPixel * 80))));
    const double first = std::ceil(static_cast<double>(span.start) / step);
    m_painter.setPen(m_theme.muted);
    for (int i = 0; i <= area.width() / 40; ++i) {
        const double time = (first + i) * step + 0.0; // Adding 0 keeps "-0" off the ruler.
        if (time > static_cast<double>(span.end))
            break;
        const double pixel = m_frame.xOf(axis.positionOf(std::llround(time)));
        if (pixel < area.left() || pixel > area.right())
            continue;
        const int x = static_cast<int>(pixel);
        m_painter.fillRect(x, area.top() - rulerHeight + 4, 1, area.height() + rulerHeight - 4,
                           blend(m_theme.base, m_theme.border, 0.55F));
        const QString label = QString::number(time / unitNanos, 'f', decimalsFor(step)) + u' ' + plain(scale.unit);
        if (x + 4 + m_painter.fontMetrics().horizontalAdvance(label) < area.right())
            m_painter.drawText(x + 4, area.top() - 6, label);
    }
    m_painter.fillRect(m_frame.rows.left(), area.top() - 1, m_frame.rows.width(), 1, m_theme.border);
}

void TimelinePainter::paintLabel(const Row &row, int top)
{
    const bool isHeading = row.kind == Row::Kind::Heading;
    const QRect whole(m_frame.rows.left(), top, m_frame.rows.width(), row.height);
    if (isHeading)
        m_painter.fillRect(whole, m_theme.window);
    else
        m_painter.fillRect(whole.left(), whole.bottom(), whole.width(), 1,
                           blend(m_theme.base, m_theme.border, row.kind == Row::Kind::Blocks ? 0.0F : 0.45F));
    // The label of a tall track stays in view while the track does.
    const int firstVisible = m_frame.rows.top() + (row.pinned ? 0 : m_scene.pinnedHeight());
    const int y =
        std::min(std::max(top, firstVisible), whole.bottom() + 1 - m_scene.laneHeight()) + (isHeading ? 0 : 1);
    const int indent = isHeading ? 4 : 10;
    QRect text(whole.left() + indent, y, (isHeading ? whole.width() : m_frame.labelWidth) - indent - 4,
               m_scene.laneHeight());
    m_painter.setPen(m_theme.muted);
    if (row.canFold)
        m_painter.drawText(text, Qt::AlignVCenter, row.folded ? u"▸"_s : u"▾"_s);
    text.setLeft(text.left() + 12);
    if (!isHeading && row.kind != Row::Kind::Blocks)
        m_painter.setPen(m_theme.text);
    m_painter.drawText(text, Qt::AlignVCenter,
                       m_painter.fontMetrics().elidedText(plainShort(row.label), Qt::ElideMiddle, text.width()));
}

void TimelinePainter::paintSlices(const std::vector<Lane::Slice> &slices, const TimelineFrame &frame, int top,
                                  int height)
{
    const Events &events = m_scene.profile().timeline.events;
    const Colours &colours = *m_scene.data().colours;
    // Looked up in a loop of their own, the cache misses overlap.
    std::vector<QRgb> fills(slices.size());
    std::ranges::transform(slices, fills.begin(),
                           [&](const Lane::Slice &slice) { return colours.ofEvent(events, slice.event); });
    fillSlices(slices, fills, frame, top, height);
}

void TimelinePainter::fillSlices(const std::vector<Lane::Slice> &slices, const std::vector<QRgb> &fills,
                                 const TimelineFrame &frame, int top, int height)
{
    // One line of pixels is coloured first, and then stretched: far cheaper than a rectangle for each slice.
    const QRect area = frame.slices();
    const double ratio = m_painter.device()->devicePixelRatio();
    const int width = static_cast<int>(area.width() * ratio);
    if (slices.empty() || width <= 0)
        return;
    std::vector<QRgb> line(width);
    for (const Lane::Slice &slice : slices) {
        const auto pixel = [&](Nanos time) {
            // Made positive for the cast, which then rounds down as std::floor would, but faster.
            return static_cast<int>(std::clamp(frame.window.toPixel(time) * ratio, -9.0, width + 9.0) + 9) - 9;
        };
        const int left = pixel(slice.span.start);
        const int right = std::max(pixel(slice.span.end), left + 1);
        const QRgb colour = fills[static_cast<size_t>(&slice - slices.data())];
        const int gap = right - left > 3 ? 1 : 0;
        for (int x = std::max(left, 0); x < std::min(right - gap, width); ++x)
            line[x] = colour;
    }
    if (m_painter.paintEngine()->type() == QPaintEngine::Raster) {
        QImage image(width, height, QImage::Format_ARGB32_Premultiplied);
        for (int y = 0; y < height; ++y)
            std::ranges::copy(line, reinterpret_cast<QRgb *>(image.scanLine(y)));
        m_painter.drawImage(QRect(area.left(), top, area.width(), height), image);
        return;
    }
    // SVG and PDF get a rectangle for each stretch of one colour, and no bitmap.
    int start = 0;
    for (int x = 1; x <= width; ++x) {
        if (x < width && line[x] == line[start])
            continue;
        if (line[start])
            m_painter.fillRect(area.left() + start, top, x - start, height, QColor(line[start]));
        start = x;
    }
}

void TimelinePainter::paintSliceDetails(const std::vector<Lane::Slice> &slices, int top)
{
    const Profile &profile = m_scene.profile();
    const QRectF area = m_frame.slices();
    const QFontMetrics metrics = m_painter.fontMetrics();
    const bool isSparse = std::ssize(slices) * 4 < m_frame.slices().width();
    m_painter.setPen(Colours::ink());
    for (const Lane::Slice &slice : slices) {
        const QRectF box = boxOf(slice, top);
        const double left = box.left();
        if (box.width() < 2 && !isSparse)
            continue;
        const Role role = profile.timeline.events.role[slice.event];
        if (role == Role::Marker && m_frame.xOf(slice.span.start) >= area.left()) {
            QPainterPath flag({left - 3.5, box.top()});
            flag.lineTo(left + 4.5, box.top());
            flag.lineTo(left + 0.5, box.top() + 7);
            m_painter.fillPath(flag, QColor(m_scene.data().colours->ofEvent(profile.timeline.events, slice.event)));
        } else if (role == Role::Unmeasured && box.width() > 0) {
            m_painter.fillRect(box, Colours::neutral().lighter(120));
            m_painter.fillRect(box, QBrush(Theme::light().muted, Qt::BDiagPattern));
        }
        if (box.width() < narrowestLabel)
            continue;
        // Cut roughly first: measuring a long name costs more than drawing the slice.
        const auto room = static_cast<size_t>(box.width() / metrics.averageCharWidth());
        paintSliceLabel(box, plain(elideMiddle(labelOfSlice(*m_scene.data().run, slice.event), 3 * room + 8)));
    }
}

void TimelinePainter::paintGaps(const Row &row, int top)
{
    const TimelineData &data = m_scene.data();
    m_slices.clear();
    const Nanos bucket = bucketFor(m_frame.window.nanosPerPixel);
    data.gapLanes[row.source].visible(m_frame.span(), bucket, m_slices);
    // A tint over a solid band sets gaps apart from the slices of work below them.
    constexpr float tint = 0.25F;
    constexpr int bandHeight = 3;
    std::vector<QRgb> tints;
    std::vector<QRgb> bands;
    for (const Lane::Slice &slice : m_slices) {
        const DeviceGaps &device = data.run->gaps()[row.source];
        // Far out, every pixel has some tiny gap. In full colour, those would make a busy device look idle.
        const Nanos from = slice.span.start / bucket * bucket;
        const Nanos idle = slice.span.length() < bucket ? device.idleWithin({from, from + bucket}) : bucket;
        const QColor colour = Colours::ofCause(device.firstEndingAfter(slice.span.start)->cause);
        const float strength = static_cast<float>(idle) / static_cast<float>(bucket);
        tints.push_back(blend(m_theme.base, colour, tint * strength).rgb());
        bands.push_back(blend(m_theme.base, colour, strength).rgb());
    }
    forVisibleLanes(row, top, [&](size_t, int y) {
        const int height = m_scene.laneHeight() - 1;
        fillSlices(m_slices, tints, m_frame, y, height);
        fillSlices(m_slices, bands, m_frame, y + height - bandHeight, bandHeight);
        m_painter.setPen(m_theme.text);
        for (const Lane::Slice &slice : m_slices) {
            const QRectF box = boxOf(slice, y);
            if (box.width() < narrowestLabel)
                continue;
            const QString length = quantity(toMicros(slice.span.length()), Unit::Micros);
            for (const QString &label : {plain(titleOf(data.gapOf(slice).cause)) + u", "_s + length, length}) {
                if (m_painter.fontMetrics().horizontalAdvance(label) + 6 < box.width()) {
                    paintSliceLabel(box, label);
                    break;
                }
            }
        }
    });
}

QRectF TimelinePainter::boxOf(const Lane::Slice &slice, int top) const
{
    const QRectF area = m_frame.slices();
    const double left = std::max(m_frame.xOf(slice.span.start), area.left());
    return {left, static_cast<double>(top), std::min(m_frame.xOf(slice.span.end), area.right()) - left,
            m_scene.laneHeight() - 1.0};
}

void TimelinePainter::paintSliceLabel(const QRectF &box, const QString &label)
{
    // A name that is cut to its first few letters, as twenty of its neighbours are, tells nothing. Its number does,
    // unless it is 0 or 1, as that of each class's first module is, and that of every layer of Keras.
    constexpr qsizetype fewestLetters = 7;
    const QFontMetrics metrics = m_painter.fontMetrics();
    const int room = static_cast<int>(box.width()) - 6;
    QString shown = metrics.elidedText(label, Qt::ElideRight, room);
    if (shown != label) {
        static const QRegularExpression number(uR"((?<=[._])([2-9]|[1-9]\d{1,2})$)"_s);
        // Of a path, the end says most.
        const QString head = label.section(u" + "_s, 0, 0);
        if (head.contains(u'/') || head.contains(u'.') || number.match(head).hasMatch())
            shown = metrics.elidedText(head, Qt::ElideLeft, room);
        if (shown.size() <= fewestLetters && shown != head)
            shown = number.match(head).captured();
    }
    m_painter.drawText(QPointF(box.left() + 3, box.top() + (box.height() + metrics.ascent() - metrics.descent()) / 2),
                       shown);
}

void TimelinePainter::paintCounter(const Row &row, int top)
{
    const Counter &counter = m_scene.profile().timeline.counters[row.source];
    const auto [least, greatest] = m_scene.data().index.counterRanges[row.source];
    const QRect area = m_frame.slices();
    const auto heightOf = [&](double value) {
        return (row.height - 5) * (value - least) / std::max(greatest - least, 1e-300);
    };
    auto next = std::ranges::upper_bound(counter.samples, m_frame.timeAt(area.left()), {}, &Counter::Sample::time);
    double runHeight = 0;
    int runStart = area.left();
    for (int x = area.left(); x <= area.right() + 1; ++x) {
        // A pixel shows the greatest value within it, so that peaks survive any zoom.
        double value = next == counter.samples.begin() ? least : std::prev(next)->value;
        for (const Nanos end = m_frame.timeAt(x + 1); next != counter.samples.end() && next->time < end; ++next)
            value = std::max(value, next->value);
        const double height =
            x > area.right() || m_frame.timeAt(x) > m_scene.extent().end ? 0 : std::round(heightOf(value));
        if (height == runHeight)
            continue;
        m_painter.fillRect(QRectF(runStart, top + row.height - 2 - runHeight, x - runStart, runHeight),
                           blend(m_theme.base, Colours::ofBlock(), 0.45F));
        runStart = x;
        runHeight = height;
    }
    m_painter.setPen(m_theme.muted);
    m_painter.drawText(QRect(area.left() + 4, top, area.width(), row.height), Qt::AlignTop,
                       u"peak "_s + quantity(greatest, counter.unit));
}

void TimelinePainter::paintOverview(const QRect &area)
{
    // The busiest lane of each of the busiest tracks gives the run's shape.
    std::vector<const Lane *> lanes;
    const bool recorded = m_scene.profile().timeline.axes[m_scene.axis()].recorded;
    for (const Row &row : m_scene.rows()) {
        if (row.kind == Row::Kind::Track && (recorded || lanes.empty()))
            lanes.push_back(
                &*std::ranges::max_element(m_scene.data().index.lanes[TrackId(row.source)], {}, &Lane::size));
    }
    constexpr size_t mostLanes = 4;
    std::ranges::stable_sort(lanes, std::greater(), &Lane::size);
    lanes.resize(std::min(lanes.size(), mostLanes));
    const TimelineFrame whole{.rows = area, .window = TimeWindow::fitting(m_scene.extent(), area.width())};
    for (size_t i = 0; i < lanes.size(); ++i) {
        const int height = (area.height() - 4) / static_cast<int>(lanes.size());
        m_slices.clear();
        lanes[i]->visible(whole.span(), bucketFor(whole.window.nanosPerPixel), m_slices);
        paintSlices(m_slices, whole, area.top() + 2 + static_cast<int>(i) * height, height);
    }
}

void TimelinePainter::paintMarks(const TimelineMarks &marks)
{
    if (marks.events[m_scene.axis()].empty())
        return;

    const Nanos bucket = bucketFor(m_frame.window.nanosPerPixel);
    const int height = m_scene.laneHeight() - 1;
    forVisibleRows([&](const Row &row, int top) {
        if (row.kind != Row::Kind::Track)
            return;
        forVisibleLanes(row, top, [&](size_t lane, int y) {
            m_slices.clear();
            marks.lanes[TrackId(row.source)][lane].visible(m_frame.span(), bucket, m_slices);
            // A short one may have been left out for a longer neighbour.
            if (!m_scene.data().isHollow(TrackId(row.source), lane)) {
                paintSlices(m_slices, m_frame, y, height);
                paintSliceDetails(m_slices, y);
            }
            QList<QRectF> outlines;
            for (const Lane::Slice &slice : m_slices) {
                const double left = std::floor(m_frame.xOf(slice.span.start));
                const QRectF box(left, y + 1, std::max(std::floor(m_frame.xOf(slice.span.end)) - left - 1, 1.0),
                                 height - 2);
                if (!outlines.isEmpty() && box.left() <= outlines.back().right() + 3 && box.width() < 6)
                    outlines.back() |= box;
                else
                    outlines << box;
            }
            m_painter.setPen(
                QPen(m_theme.text, outlines.size() > 12 ? 1 : 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRects(outlines);
            // On the ruler too, where nothing else has colour.
            m_painter.save();
            m_painter.setClipRect(m_frame.slices().adjusted(0, -rulerHeight, 0, 0));
            for (const QRectF &box : std::as_const(outlines))
                m_painter.fillRect(QRectF(box.left(), m_frame.rows.top() - 4, box.width() + 1, 3), m_theme.accent);
            m_painter.restore();
        });
    });
    paintArrows(marks.arrows);
}

void TimelinePainter::paintArrows(const std::vector<Flow> &arrows)
{
    constexpr int mostArrows = 80;
    const Events &events = m_scene.profile().timeline.events;
    const Span span = m_frame.span();
    std::vector<QLineF> lines;
    for (const Flow &arrow : arrows) {
        if (std::max(events.start[arrow.from], events.start[arrow.to]) < span.start ||
            std::min(events.start[arrow.from], events.start[arrow.to]) > span.end)
            continue;
        const auto from = m_scene.topOf(arrow.from);
        const auto to = m_scene.topOf(arrow.to);
        const int middle = m_scene.laneHeight() / 2;
        // What has scrolled under the pinned rows lies at their edge.
        const auto yOf = [&](int top) {
            const int y = m_frame.yOf(m_scene, top) + middle;
            return top < m_scene.pinnedHeight() ? y : std::max(y, m_frame.rows.top() + m_scene.pinnedHeight());
        };
        if (from && to)
            lines.emplace_back(m_frame.xOf(std::min(events.end(arrow.from), events.start[arrow.to])), yOf(*from),
                               m_frame.xOf(events.start[arrow.to]), yOf(*to));
        if (lines.size() > mostArrows)
            return; // A thicket says nothing; they appear on zooming in.
    }
    m_painter.save();
    m_painter.setClipRect(m_frame.slices());
    m_painter.setRenderHint(QPainter::Antialiasing);
    QColor colour = m_theme.accent;
    colour.setAlpha(lines.size() > 4 ? 120 : 255);
    m_painter.setPen(QPen(colour, lines.size() > 4 ? 1.0 : 1.4));
    for (const QLineF &line : lines) {
        m_painter.drawLine(line);
        for (const double turn : {155.0, -155.0})
            m_painter.drawLine(QLineF::fromPolar(7, line.angle() + turn).translated(line.p2()));
    }
    m_painter.restore();
}

} // namespace layerscope
