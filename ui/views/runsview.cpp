#include "core/analysis/runsummaries.h"
#include "core/support/text.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/figurewidget.h"
#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/tablepanel.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>
#include <QToolBar>

namespace layerscope {

namespace {

class RunsView : public View
{
public:
    explicit RunsView(Session &session) : View(session), m_panel(new TablePanel), m_chart(new FigureWidget)
    {
        QToolBar *bar = addToolBar();
        bar->addAction(u"Open"_s, this, [this] { document().chooseRun(m_chosen); })
            ->setToolTip(u"Open the selected run"_s);
        bar->addAction(u"Compare"_s, this,
                       [this] {
                           this->session().comparer.compareWith(document().state().paths,
                                                                m_discovery->runs[m_chosen].name);
                       })
            ->setToolTip(u"Compare the open run with the selected one"_s);
        bar->addWidget(m_panel->filterBox());
        m_measure = addChooser(bar, u"Measure of the chart"_s, {}, [this] { showChart(); });
        bar->addAction(u"CSV"_s, this, [this] {
            this->session().saveAs(this, u"runs.csv"_s, u"CSV (*.csv)"_s,
                                   [this](const QString &) { return m_panel->csv(); });
        });
        auto *splitter = new QSplitter;
        splitter->addWidget(m_panel);
        splitter->addWidget(m_chart);
        splitter->setSizes({600, 400});
        addRow(splitter, 1);
        connect(m_panel, &TablePanel::rowsChosen, this,
                [this](const Rows &rows) { m_chosen = rows.empty() ? m_chosen : rows.front(); });
        connect(m_panel, &TablePanel::rowActivated, &session.document, &Document::chooseRun);
        connect(m_chart, &FigureWidget::resized, this, &RunsView::showChart);
        m_job.onProgress = [this](double part) { showWaiting(u"Reading the runs: %1%"_s.arg(qRound(100 * part))); };
        m_job.onFailure = [this](const QString &message) { showWaiting(message); };
    }

    bool hasPicture() const override { return true; }
    Picture picture() const override
    {
        return toPicture(barFigure(runBars(m_table, m_measure->currentData().toString().toStdString(), 64), {}),
                         plain(counted(m_table.rowCount, "run")));
    }

private:
    void showWaiting(const QString &text)
    {
        m_table = {};
        m_panel->setContent({.source = {}, .key = {}, .whyEmpty = text});
        m_chart->setFigure(nullptr);
    }

    void showRun(bool) override
    {
        const auto steps = analysis()->scope().steps;
        if (m_discovery == document().state().discovery && m_steps == steps)
            return;
        m_discovery = document().state().discovery;
        m_steps = steps;
        m_chosen = 0;
        showWaiting(u"Reading the runs…"_s);
        m_job.start(
            [discovery = m_discovery, steps](const Task &task) {
                Diagnostics diagnostics;
                Table table = summariseRuns(*discovery, steps, diagnostics, task);
                return std::pair(std::move(table), std::move(diagnostics));
            },
            [this](std::pair<Table, Diagnostics> result) { showTable(std::move(result.first), result.second); });
    }

    void showTable(Table table, const Diagnostics &diagnostics)
    {
        m_table = std::move(table);
        m_table.dropEmptyColumns();
        Names notes;
        if (!diagnostics.empty() && diagnostics.back().severity == Severity::Note)
            notes.push_back(diagnostics.back().message);
        if (diagnostics.warningCount())
            notes.push_back(counted(diagnostics.warningCount(), "warning") + "; open a run to see its own.");
        m_panel->setContent(
            {{shared(m_table), document().state().colours, m_table}, u"runs"_s, "run", {}, plain(join(notes, " "))});
        m_measure->clear();
        if (m_table.find(col::commExposed.id))
            m_measure->addItem(u"Compute and communication"_s, QString());
        for (const ColumnSpec &spec : {col::latencyMedian, col::stepMedian, col::duration}) {
            if (m_table.find(spec.id))
                m_measure->addItem(plain(spec.label), plain(spec.id));
        }
        for (const Column &column : m_table.columns) {
            if (column.spec.unit > Unit::Label && m_table.sum(column.spec.id) &&
                m_measure->findData(plain(column.spec.id)) < 0)
                m_measure->addItem(plain(column.spec.label), plain(column.spec.id));
        }
        showChart();
    }

    void showChart()
    {
        if (m_measure->count() > 0 && m_table.rowCount > 0)
            m_chart->setFigure(barFigure(runBars(m_table, m_measure->currentData().toString().toStdString(),
                                                 barsThatFit(m_chart->height() - 50)),
                                         {}));
    }

    TablePanel *m_panel;
    FigureWidget *m_chart;
    QComboBox *m_measure;
    std::shared_ptr<const Discovery> m_discovery;
    std::optional<StepRange> m_steps;
    Table m_table;
    size_t m_chosen = 0;
    Job m_job;
};

} // namespace

ViewKind runsView()
{
    return {u"runs"_s,
            u"Runs"_s,
            Workspace::Compare,
            ViewKind::Place::Bottom,
            [](Session &session) { return new RunsView(session); },
            [](const Session &session) { return session.document.state().discovery->runs.size() > 1; }};
}

} // namespace layerscope
