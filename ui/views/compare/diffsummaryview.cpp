#include "core/present/comparisontext.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/tablepanel.h"

#include <QLineEdit>

namespace layerscope {

namespace {

class DiffSummaryView : public View
{
public:
    explicit DiffSummaryView(Session &session) : View(session), m_panel(makeTablePanel())
    {
        m_panel->filterBox()->hide();
        m_panel->setMinimumHeight(70);
        addBareRow(m_panel);
        followComparison();
    }

private:
    void forgetRun() override { m_panel->setContent({}); }

    void showRun(bool) override
    {
        const ComparisonPtr &comparison = session().comparer.comparison();
        if (!comparison)
            return m_panel->setContent({.whyEmpty = session().comparer.status()});
        m_panel->setContent({.source = {.owner = comparison,
                                        .colours = session().comparer.colours(),
                                        .table = summariesSideBySide(*comparison)},
                             .key = u"summaries"_s,
                             .noun = "figure",
                             .caption = plain(titleOf(*comparison))});
    }

    TablePanel *m_panel;
};

} // namespace

ViewKind diffSummaryView()
{
    return {.id = u"diff-summary"_s,
            .title = u"Summaries"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::LowerLeft,
            .create = createView<DiffSummaryView>,
            .applies = isComparing};
}

} // namespace layerscope
