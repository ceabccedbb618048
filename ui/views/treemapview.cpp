#include "ui/charts/treemapfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

namespace layerscope {

namespace {

class TreemapView : public ChartView
{
public:
    using ChartView::ChartView;

private:
    FigurePtr makeFigure(int) const override { return treemapFigure(analysis(), document().state().colours); }
};

} // namespace

ViewKind treemapView()
{
    return {u"treemap"_s, u"Treemap"_s, Workspace::Overview, ViewKind::Place::Centre,
            [](Session &session) { return new TreemapView(session); }};
}

} // namespace layerscope
