#include "core/support/text.h"
#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/tablepanel.h"

#include <QLineEdit>
#include <QToolBar>

namespace layerscope {

namespace {

class DiffSummaryView : public View
{
public:
    explicit DiffSummaryView(Session &session) : View(session), m_runs(makeNote()), m_panel(new TablePanel)
    {
        addToolBar()->addActions({&session.compareWithFolder, &session.swapSides});
        m_runs->setMargin(6);
        m_runs->setForegroundRole(QPalette::WindowText);
        m_panel->filterBox()->hide();
        m_panel->setMinimumHeight(90);
        addRow(m_runs);
        addRow(m_panel, 1);
        followComparison();
    }

private:
    void showRun(bool) override
    {
        const ComparisonPtr &comparison = session().comparer.comparison();
        m_runs->setVisible(comparison != nullptr);
        if (!comparison)
            return m_panel->setContent({.source = {}, .key = {}, .whyEmpty = session().comparer.status()});
        Names lines = {"Base: " + elideMiddle(comparison->nameOfSide(0), 38),
                       "New: " + elideMiddle(comparison->nameOfSide(1), 38)};
        for (const Diagnostic &diagnostic : comparison->diagnostics)
            lines.push_back("⚠ " + diagnostic.message);
        m_runs->setText(plainLines(join(lines, "\n")));
        m_panel->setContent(
            {{comparison, document().state().colours, summariesSideBySide(*comparison)}, u"summaries"_s, "figure"});
    }

    QLabel *m_runs;
    TablePanel *m_panel;
};

} // namespace

ViewKind diffSummaryView()
{
    return {u"diff-summary"_s, u"Summaries"_s, Workspace::Compare, ViewKind::Place::Left,
            [](Session &session) { return new DiffSummaryView(session); }};
}

} // namespace layerscope
