#include "core/analysis/chartdata.h"
#include "ui/text.h"
#include "ui/timeline/timelinepainter.h"

#include <QPainter>

namespace layerscope {
namespace {

constexpr int headingHeight = 30;
constexpr int tallestPart = 1600;

int naturalHeight(const TimelineScene &scene)
{
    return headingHeight + TimelinePainter::rulerHeight + std::min(scene.height(), tallestPart);
}

void paintPart(QPainter &painter, const QRect &area, const TimelineScene &scene, std::optional<Span> span)
{
    const Theme &theme = Theme::light();
    const Axis &axis = scene.profile().axes[scene.axis()];
    TimelineFrame frame{
        area.adjusted(0, headingHeight + TimelinePainter::rulerHeight, 0, 0), std::min(170, area.width() / 4), 0, {}};
    frame.rows.setHeight(std::min(frame.rows.height(), scene.height()));
    frame.window = TimeWindow::fitting(span.value_or(scene.extent()), frame.slices().width());
    QString heading = plain(axis.title) + u", "_s + axisQuantity(axis, span.value_or(scene.extent()).length());
    if (frame.rows.height() < scene.height())
        heading += u" (the lower tracks do not fit this size)"_s;
    painter.setPen(theme.text);
    painter.drawText(QRect(area.topLeft(), QSize(area.width(), headingHeight)), Qt::AlignBottom, heading);
    TimelinePainter(painter, scene, frame, theme).paintRows();
}

} // namespace

Picture timelinePicture(std::vector<std::pair<TimelineScene, std::optional<Span>>> parts)
{
    if (parts.empty() || parts.front().first.isEmpty())
        throw NothingToDraw("This run has nothing to put on a timeline.");
    const TimelineData &data = parts.front().first.data();
    const Profile &profile = *data.profile;
    Picture picture{u"Timeline: "_s + plain(profile.name), plain(profile.formatTitle) + u'.', {}, {1400, 0}, {}};
    for (const auto &part : parts) {
        picture.size.rheight() += naturalHeight(part.first);
        picture.subtitle += u' ' + plain(profile.axes[part.first.axis()].caveat);
    }
    if (profile.layersArePartial || profile.layers.empty())
        picture.subtitle += u" Colours tell names apart."_s;
    for (const std::string &type : profile.layersArePartial ? Names() : data.colours->types())
        picture.legend.push_back({plain(type), data.colours->ofType(type)});
    picture.paint = [parts = std::move(parts), natural = picture.size.height()](QPainter &painter, const QRect &area) {
        int top = area.top();
        for (const auto &[scene, span] : parts) {
            const int height = naturalHeight(scene) * std::min(area.height(), natural) / natural;
            paintPart(painter, {area.left(), top, area.width(), height}, scene, span);
            top += height;
        }
    };
    return picture;
}

Picture timelinePicture(const std::shared_ptr<const TimelineData> &data, std::optional<Span> span)
{
    std::vector<std::pair<TimelineScene, std::optional<Span>>> parts;
    for (const AxisId id : data->profile->axes.ids()) {
        if (const Axis &axis = data->profile->axes[id]; !axis.repeatsFirst)
            parts.emplace_back(TimelineScene(data, id, 20), id.index() == 0 ? span : std::nullopt);
    }
    return timelinePicture(std::move(parts));
}

} // namespace layerscope
