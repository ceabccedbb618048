#include "core/analysis/tree.h"
#include "ui/charts/treemapfigure.h"
#include "ui/text.h"
#include "ui/views/chartview.h"

#include <QComboBox>

namespace layerscope {

namespace {

class TreemapView : public ChartView
{
public:
    explicit TreemapView(Session &session)
        : ChartView(session), m_grouping(addChooser(u"Grouping"_s, {u"Ungrouped"_s, u"By name scope"_s, u"By type"_s}))
    {}

private:
    void offerChoices() override
    {
        m_grouping->setCurrentIndex(static_cast<int>(naturalGrouping(document().profile())));
    }

    FigurePtr makeFigure(int) const override
    {
        return treemapFigure(analysis(), document().state().colours, static_cast<Grouping>(m_grouping->currentIndex()));
    }

    QComboBox *m_grouping;
};

} // namespace

ViewKind treemapView()
{
    return {u"treemap"_s, u"Treemap"_s, Workspace::Overview, ViewKind::Place::Centre,
            [](Session &session) { return new TreemapView(session); }};
}

} // namespace layerscope
