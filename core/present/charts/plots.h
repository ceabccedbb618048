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
};

/// The device's limits, which no profile records: GMAC/s and GB/s, or for a run in cycles MACs and bytes a cycle.
struct Peaks {
    Number compute;
    Number bandwidth;
};

/// Whether any layer has MACs, bytes and a cost.
bool hasRoofline(const Analysis &analysis);
/// Whether the roofline's rates, and so its peaks, are by the cycle.
bool isRooflineInCycles(const Analysis &analysis);

// Each throws NothingToDraw where the run cannot fill it.

PlotData rooflinePlot(const Analysis &analysis, const Peaks &peaks, ColourBy colourBy = ColourBy::Type);
/// Any two measures of the main table, by their keys; a point a row.
PlotData scatterPlot(const Analysis &analysis, std::string_view x, std::string_view y,
                     ColourBy colourBy = ColourBy::Type);
/// The counters in bytes over the scope, thinned out in a way that keeps every peak.
PlotData memoryPlot(const Analysis &analysis);
/// The same figures as lines, for more categories than bars can show.
PlotData asLines(const BarData &bars);

} // namespace layerscope
