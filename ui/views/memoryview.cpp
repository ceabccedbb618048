#include "core/support/containers.h"
#include "ui/charts/plotfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

namespace layerscope {

namespace {

class MemoryView : public ChartView
{
public:
    using ChartView::ChartView;

private:
    FigurePtr makeFigure(int) const override { return plotFigure(memoryPlot(*analysis()), document().colours()); }
};

} // namespace

ViewKind memoryView()
{
    return {u"memory"_s,
            u"Memory"_s,
            Workspace::Overview,
            ViewKind::Place::LowerCentre,
            [](Session &session) { return new MemoryView(session); },
            [](const Session &session) {
                return std::ranges::count(session.document.profile().counters, Unit::Bytes, &Counter::unit) > 0;
            }};
}

} // namespace layerscope
