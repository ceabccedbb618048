#pragma once

#include "core/present/charts/rankcharts.h"
#include "ui/paint/figure.h"

namespace layerscope {

/// A band for each rank: its host calls, its device's computation, and its collectives split into waiting and transfer.
/// A hit's index is that of a collective.
class RankTimelineFigure : public Figure
{
public:
    /// Without a window, it shows the marked collective, or failing that all.
    explicit RankTimelineFigure(RankTimeline data, std::optional<Span> window = {});

    const RankTimeline &data() const { return m_data; }
    /// On the job's clock.
    Span window() const { return m_window; }
    // In the coordinates of the last paint.
    void zoom(double x, double factor);
    void pan(double pixels);
    void showAll() { m_window = m_extent; }

    void paint(QPainter &painter, const QRect &area, const Theme &theme, const IsSelected &isSelected) override;
    std::optional<Hit> hitAt(QPoint point) const override;
    std::vector<QPoint> stops() const override { return {}; }

private:
    enum class Lane : uint8_t { Host, Device, Collectives };

    /// A rank's part in a collective, on the job's clock.
    struct Part {
        size_t collective;
        Span span;
        /// None where waiting cannot be told from transfer.
        std::optional<Nanos> waited;
    };

    const RankOutline &outlineOf(size_t row) const { return m_data.job->ranks[m_data.ranks[row]].digest->outline; }
    Span onJobClock(size_t row, Span own) const;
    void findParts();
    void measureExtent();
    void setWindow(double start, double length);
    double xOf(Nanos time) const;
    QRectF bandOf(size_t row) const;
    /// Null if it is out of sight.
    QRectF boxOf(size_t row, Lane lane, Span span) const;
    void paintRuler(QPainter &painter, const Theme &theme) const;
    void paintWork(QPainter &painter, size_t row, const Theme &theme) const;
    void paintParts(QPainter &painter, size_t row) const;
    void paintMark(QPainter &painter, const Theme &theme) const;

    RankTimeline m_data;
    /// For each row.
    std::vector<std::vector<Part>> m_parts;
    bool m_hasDevice = false;
    Span m_extent;
    Span m_window;
    QRectF m_plot;
};

} // namespace layerscope
