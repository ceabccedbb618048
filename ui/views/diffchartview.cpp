#include "ui/charts/barfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

namespace layerscope {

namespace {

class DiffChartView : public ChartView
{
public:
    using Make = std::function<BarData(const Comparison &, size_t maxBars)>;

    DiffChartView(Session &session, Make make) : ChartView(session), m_make(std::move(make))
    {
        rebuildOnResize();
        followComparison();
    }

private:
    FigurePtr makeFigure(int height) const override
    {
        const Comparer &comparer = session().comparer;
        if (!comparer.comparison())
            throw NothingToDraw(comparer.status().toStdString());
        return barFigure(m_make(*comparer.comparison(), barsThatFit(height)), document().colours());
    }

    QString pictureSubject() const override { return plain(session().comparer.comparison()->title()); }

    Make m_make;
};

ViewKind chartKind(const QString &id, const QString &title, ViewKind::Place place, const DiffChartView::Make &make,
                   bool (*applies)(const Session &))
{
    return {
        id,     title, Workspace::Compare, place, [make](Session &session) { return new DiffChartView(session, make); },
        applies};
}

DiffChartView::Make rollUpBy(const ColumnSpec &category)
{
    return [category](const Comparison &comparison, size_t maxBars) {
        return rollUpBoth(comparison, category, maxBars * 2 / 3);
    };
}

} // namespace

ViewKind diffChangesView()
{
    return chartKind(u"diff-changes"_s, u"Greatest changes"_s, ViewKind::Place::LowerCentre, changeBars, isComparing);
}

ViewKind diffTypesView()
{
    return chartKind(u"diff-types"_s, u"By type"_s, ViewKind::Place::LowerRight, rollUpBy(col::type),
                     isComparingLayers);
}

ViewKind diffPrecisionView()
{
    return chartKind(u"diff-precision"_s, u"By precision"_s, ViewKind::Place::LowerRight, rollUpBy(col::precision),
                     [](const Session &session) {
                         return isComparingLayers(session) &&
                                !std::ranges::all_of(session.document.profile().layers, &std::string::empty,
                                                     &Layer::precision);
                     });
}

} // namespace layerscope
