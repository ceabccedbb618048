#pragma once

#include "core/model/ids.h"
#include "ui/paint/picture.h"

#include <QRect>

#include <memory>
#include <optional>

namespace layerscope {

/// A chart that can be drawn anywhere and pointed at, so that one object serves the window and export.
class Figure
{
public:
    struct Hit {
        Refs subjects;
        QString toolTip;
        /// For what is no part of one run, such as a rank: its place in the figure's data.
        std::optional<size_t> index = {};
    };
    using IsSelected = std::function<bool(const Refs &)>;
    static bool nothingSelected(const Refs &) { return false; }

    virtual ~Figure() = default;

    virtual void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) = 0;
    /// In the coordinates of the last paint.
    virtual std::optional<Hit> hitAt(QPoint point) const = 0;
    /// A point on each thing that can be hit, in the order that the arrow keys visit them.
    virtual std::vector<QPoint> stops() const = 0;
    /// A double click. Says whether the figure has changed.
    virtual bool activate(QPoint) { return false; }
    /// Such a figure can be made on any thread, but painted only on the GUI thread.
    virtual bool usesQtCharts() const { return false; }

    QString title;
    QString subtitle;
    Legend legend;
    QSize naturalSize{960, 480};
};

using FigurePtr = std::shared_ptr<Figure>;

Picture toPicture(const FigurePtr &figure, const QString &runName);

} // namespace layerscope
