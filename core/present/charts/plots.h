#pragma once

#include "core/present/charts/chartdata.h"

namespace layerscope {

/// Points on two numeric axes.
struct PlotData {
    struct Scale {
        std::string label;
        Unit unit;
        bool isLogarithmic = false;
    };
    struct Point {
        double x;
        double y;
        std::string label = {};
        Refs subjects = {};
        /// For a dot whose area is its cost: that as a part of the greatest.
        Number weight = {};
        /// Its label is drawn beside it, where there is room.
        bool isNamed = false;
        /// Further lines for its tooltip.
        Names notes = {};
    };
    struct Series {
        enum class Style : uint8_t { Dots, Line, Guide };
        std::string name;
        Style style;
        std::vector<Point> points = {};
    };

    std::string title;
    std::string subtitle;
    Scale x;
    Scale y;
    ColourBy colourBy = ColourBy::Series;
    std::vector<Series> series = {};
    /// Marked and labelled in the picture.
    std::optional<Point> callOut = {};

    /// Adds the point to the series of dots with that name.
    void addDot(const std::string &seriesName, Point point);
};

// Each throws NothingToDraw where the run cannot fill it.

/// Any two measures of the main table, by their keys; a point a row.
PlotData scatterPlot(const Analysis &analysis, std::string_view x, std::string_view y,
                     ColourBy colourBy = ColourBy::Type);
/// The counters in bytes over the scope, thinned out in a way that keeps every peak.
PlotData memoryPlot(const Analysis &analysis);
/// The same figures as lines, for more categories than bars can show.
PlotData asLines(const BarData &bars);

} // namespace layerscope
