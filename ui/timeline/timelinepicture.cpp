#include "ui/timeline/timelinepicture.h"

#include "core/analysis/labels.h"
#include "core/present/charts/chartdata.h"
#include "core/support/containers.h"
#include "ui/style/text.h"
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
    const Axis &axis = scene.profile().timeline.axes[scene.axis()];
    TimelineFrame frame{.rows = area.adjusted(0, headingHeight + TimelinePainter::rulerHeight, 0, 0),
                        .labelWidth = std::min(170, area.width() / 4)};
    frame.rows.setHeight(std::min(frame.rows.height(), scene.height()));
    frame.window = TimeWindow::fitting(span.value_or(scene.extent()), frame.slices().width());
    QString heading = plain(axis.title) + u", "_s + lengthText(scene, span.value_or(scene.extent()));
    if (frame.rows.height() < scene.height())
        heading += u" (the lower tracks do not fit this size)"_s;
    painter.setPen(theme.text);
    painter.drawText(QRect(area.topLeft(), QSize(area.width(), headingHeight)), Qt::AlignBottom, heading);
    TimelinePainter(painter, scene, frame, theme).paintRows();
}

} // namespace

Legend legendOf(const TimelineData &data)
{
    Legend legend = legendOf(data.colours->families());
    if (legend.empty() && !data.profile->costModel.layersAreModules()) {
        for (const std::string &type : data.colours->types())
            legend.push_back({.label = plain(type), .colour = data.colours->ofType(type)});
    }
    appendAll(legend, legendOf(data.gapCauses));
    return legend;
}

Picture timelinePicture(std::vector<TimelinePart> parts)
{
    if (parts.empty() || parts.front().scene.isEmpty())
        throw NothingToDraw("This run has nothing to put on a timeline.");
    const TimelineData &data = parts.front().scene.data();
    const Profile &profile = *data.profile;
    Picture picture{.title = u"Timeline: "_s + plain(labelOfRun(profile.info)),
                    .subtitle = plain(profile.info.formatTitle) + u'.',
                    .size = {1400, 0}};
    for (const auto &part : parts) {
        picture.size.rheight() += naturalHeight(part.scene);
        picture.subtitle += u' ' + plain(profile.timeline.axes[part.scene.axis()].caveat);
    }
    picture.legend = legendOf(data);
    if (!data.colours->families().empty())
        picture.subtitle += u" Device items have the colour of their guessed family."_s;
    size_t hidden = 0;
    for (const TimelinePart &part : parts)
        hidden += part.scene.hiddenCount();
    if (hidden > 0)
        picture.subtitle += plain(" Not shown: " + counted(hidden, "hidden track") + ".");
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
    std::vector<TimelinePart> parts;
    for (const AxisId id : data->profile->timeline.axes.ids()) {
        if (!data->profile->timeline.axes[id].repeatsFirst)
            parts.push_back({.scene = TimelineScene(data, id, 20), .span = id.index() == 0 ? span : std::nullopt});
    }
    return timelinePicture(std::move(parts));
}

} // namespace layerscope
