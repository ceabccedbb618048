#include "core/present/comparisontext.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/tablepanel.h"

#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

class DiffSummaryView : public View
{
public:
    explicit DiffSummaryView(Session &session) : View(session), m_runs(makeNote()), m_panel(makeTablePanel())
    {
        QToolBar *bar = addToolBar();
        bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        bar->addActions({&session.compareWithFolder, &session.swapSides});
        m_runs->setMargin(6);
        m_runs->setForegroundRole(QPalette::WindowText);
        m_panel->filterBox()->hide();
        m_panel->setMinimumHeight(90);
        addRow(m_runs);
        addBareRow(m_panel);
        followComparison();
    }

private:
    void forgetRun() override { m_panel->setContent({}); }

    void showRun(bool) override
    {
        const ComparisonPtr &comparison = session().comparer.comparison();
        m_runs->setVisible(comparison != nullptr);
        if (!comparison)
            return m_panel->setContent({.whyEmpty = session().comparer.status()});
        Names lines = {"Base: " + elideMiddle(nameOfSide(*comparison, baseSide), 38),
                       "New: " + elideMiddle(nameOfSide(*comparison, newSide), 38)};
        for (const std::string &caveat : session().comparer.scopeCaveats())
            lines.push_back("⚠ " + caveat);
        for (const Diagnostic &diagnostic : comparison->diagnostics)
            lines.push_back("⚠ " + diagnostic.message);
        m_runs->setText(plainLines(join(lines, "\n")));
        m_panel->setContent({.source = {.owner = comparison,
                                        .colours = document().state().colours,
                                        .table = summariesSideBySide(*comparison)},
                             .key = u"summaries"_s,
                             .noun = "figure"});
    }

    QLabel *m_runs;
    TablePanel *m_panel;
};

} // namespace

ViewKind diffSummaryView()
{
    return {.id = u"diff-summary"_s,
            .title = u"Summaries"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::Left,
            .create = createView<DiffSummaryView>};
}

} // namespace layerscope
