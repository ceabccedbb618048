#include "core/present/captions.h"
#include "core/support/unicode.h"
#include "ui/charts/barfigure.h"
#include "ui/charts/chartfigure.h"
#include "ui/paint/figurewidget.h"
#include "ui/style/text.h"
#include "ui/views/panelview.h"
#include "ui/views/viewkind.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>
#include <fmt/format.h>

namespace layerscope {

namespace {

using ResultPtr = std::shared_ptr<const Queries::Result>;

QString captionOf(const Queries::Result &result, bool isOutdated, const std::string &openRun)
{
    Names parts;
    if (isOutdated)
        parts.emplace_back("These rows are of the last query that ran through.");
    if (result.isCut)
        parts.emplace_back("Further rows are left out.");
    if (result.linked.lacksRun)
        parts.emplace_back("Each run has its own ids. To select rows in the other views, add the column run.");
    else if (result.linked.selectsBy.empty())
        parts.emplace_back("To select rows in the other views, add a column such as id, name, operator or layer.");
    else if (result.runCount > 1)
        parts.push_back(fmt::format("Rows select by “{}”, in {} only.", result.linked.selectsBy, openRun));
    else
        parts.push_back(fmt::format("Rows select by “{}”.", result.linked.selectsBy));
    if (result.linked.runColumn)
        parts.emplace_back("Double-click a row of another run to open that.");
    return plain(join(parts, " "));
}

class ResultView : public PanelView
{
public:
    explicit ResultView(Session &session) : PanelView(session)
    {
        addPanel(addToolBar());
        panel().filterBox()->setPlaceholderText(u"Filter these rows"_s);
        connect(&session.queries, &Queries::resultChanged, this, [this] {
            panel().filterBox()->clear();
            panel().columns().setSort({}, false);
            showResult();
            selectFollowedRow();
        });
        connect(&session.document, &Document::changed, this, &ResultView::keepScopeOfFollowedRow);
        connect(&session.queries, &Queries::stateChanged, this, &ResultView::showResult);
        connect(&panel(), &TablePanel::rowActivated, this, &ResultView::openRunOf);
    }

private:
    QString csvName() const override { return u"query"_s; }

    void showRun(bool) override
    {
        session().queries.request();
        showResult();
    }

    void showResult()
    {
        const Queries &queries = session().queries;
        const ResultPtr &result = queries.result();
        if (!result || !document().isOpen())
            return panel().setContent(
                {.whyEmpty = queries.isRunning() ? u"Running…"_s : u"A query's rows appear here."_s});
        panel().setContent(
            {.source = {.owner = result, .colours = document().state().colours, .table = result->linked.table},
             .caption = captionOf(*result, queries.failure() || queries.isRunning(), document().profile().info.name),
             .whyEmpty = u"The query gave no rows."_s,
             .nameColumn = likelyLabels(result->linked.table, SIZE_MAX).value_or(0)});
    }

    void openRunOf(size_t row)
    {
        const ResultPtr result = session().queries.result();
        if (!result || !result->linked.runColumn)
            return;
        const Value name = result->linked.table.columns[*result->linked.runColumn].value(row);
        const std::vector<RunSource> &runs = document().state().discovery->runs;
        const auto run = static_cast<size_t>(
            std::ranges::find(runs, name, [](const RunSource &any) { return Value(any.name); }) - runs.begin());
        if (run == runs.size() || run == document().state().run)
            return;
        m_followed = {.query = result->query, .row = row, .run = run, .scope = document().scope()};
        document().chooseRun(run);
    }

    /// Another run opens whole, which would change the rows.
    void keepScopeOfFollowedRow()
    {
        if (!m_followed || !document().isOpen() || document().state().run != m_followed->run)
            return m_followed.reset();
        Scope scope = document().scope();
        scope.range = m_followed->scope.range;
        if (const auto steps = m_followed->scope.steps;
            steps && steps->first < document().profile().timeline.steps.size())
            scope.steps = steps;
        document().setScope(scope);
    }

    void selectFollowedRow()
    {
        const ResultPtr &result = session().queries.result();
        if (!m_followed || !result || analysis()->scope() != document().scope())
            return;
        const Followed followed = *std::exchange(m_followed, std::nullopt);
        if (result->query == followed.query && followed.row < result->linked.table.rowCount)
            session().selection.select(result->linked.table.subjectsOf(followed.row));
    }

    /// A row that was double-clicked, until its run has been opened and the query has run again.
    struct Followed {
        QString query;
        size_t row;
        size_t run;
        Scope scope;
    };
    std::optional<Followed> m_followed;
};

/// What is drawn of a result.
struct ChartChoices {
    bool isPlot = false;
    size_t across = 0;
    size_t values = 0;
    size_t maxBars = 0;
};

FigurePtr figureOf(const Queries::Result &result, const ChartChoices &choices,
                   const std::shared_ptr<const Colours> &colours)
{
    const Table &table = result.linked.table;
    if (choices.isPlot)
        return layerscope::figureOf(resultPlot(table, choices.across, choices.values), colours);
    return layerscope::figureOf(resultBars(table, choices.across, choices.values, choices.maxBars), colours);
}

class ResultChartView : public View
{
public:
    explicit ResultChartView(Session &session) : View(session), m_figure(new FigureWidget)
    {
        QToolBar *bar = addToolBar();
        m_form = addChooser(bar, u"Form"_s, {u"Bars"_s, u"Points"_s}, [this] {
            m_isFormChosen = true;
            offerColumns();
        });
        m_values = addChooser(bar, u"The column to draw"_s, {}, [this] {
            m_chosenValues = m_values->currentText();
            rebuild();
        });
        bar->addWidget(new QLabel(u" by "_s));
        m_across = addChooser(bar, u"The column that names the bars, or places the points"_s, {}, [this] {
            m_chosenAcross = m_across->currentText();
            rebuild();
        });
        for (QComboBox *chooser : {m_values, m_across})
            chooser->setMaximumWidth(fontMetrics().horizontalAdvance(u'0') * 18);
        m_figure->setFocusPolicy(Qt::StrongFocus);
        addRow(m_figure, 1);
        connect(&session.queries, &Queries::resultChanged, this, &ResultChartView::offerColumns);
        connect(m_figure, &FigureWidget::chosen, this, [this](const Refs &subjects) { select(subjects); });
        connect(m_figure, &FigureWidget::resized, this, [this] {
            if (m_drawnBars != barsThatFitHere())
                rebuild();
        });
    }

    bool hasPicture() const override { return true; }

    PictureMaker pictureMaker() const override
    {
        constexpr int exportHeight = 600;
        const ResultPtr result = session().queries.result();
        if (!result || m_values->count() == 0)
            return [why = whyEmpty().toStdString()](const Task &) -> Picture { throw NothingToDraw(why); };
        const bool isOfAll = result->runCount > 1;
        return [result, choices = choicesFor(barsThatFit(exportHeight)), colours = document().state().colours,
                subject = plain(titleOf(*analysis(), isOfAll ? counted(result->runCount, "run") : ""))](const Task &) {
            constexpr size_t longestQuery = 400;
            Picture picture = toPicture(figureOf(*result, choices, colours), subject);
            picture.subtitle += u'\n' + plain(elideMiddle(result->query.simplified().toStdString(), longestQuery));
            picture.warning = plain(warningsOf(result->diagnostics));
            return picture;
        };
    }

private:
    void forgetRun() override {}

    void showRun(bool) override
    {
        session().queries.request();
        offerColumns();
    }

    void showSelection(bool) override { m_figure->setSelected(selectionTest()); }

    QString whyEmpty() const
    {
        return session().queries.result() ? u"The result has no column of numbers to draw."_s
                                          : u"A query's rows are drawn here."_s;
    }

    size_t barsThatFitHere() const
    {
        constexpr int subtitle = 64;
        return barsThatFit(m_figure->height() - subtitle);
    }

    ChartChoices choicesFor(size_t maxBars) const
    {
        return {.isPlot = m_form->currentIndex() == 1,
                .across = m_across->currentData().value<size_t>(),
                .values = m_values->currentData().value<size_t>(),
                .maxBars = maxBars};
    }

    /// The user's choice stays while results have that column.
    void offerColumns()
    {
        const ResultPtr &result = session().queries.result();
        if (!result)
            return rebuild();
        m_values->clear();
        m_across->clear();
        const Table &table = result->linked.table;
        const size_t values = likelyValues(table).value_or(0);
        const std::optional<size_t> labels = likelyLabels(table, values);
        if (!m_isFormChosen)
            m_form->setCurrentIndex(!labels && table.columns.size() > 1 && table.rowCount > 1 ? 1 : 0);
        for (size_t i = 0; i < table.columns.size(); ++i) {
            const ColumnSpec &spec = table.columns[i].spec;
            if (spec.unit != Unit::Text || m_form->currentIndex() == 0)
                m_across->addItem(plain(spec.label), QVariant::fromValue(i));
            if (spec.unit != Unit::Text)
                m_values->addItem(plain(spec.label), QVariant::fromValue(i));
        }
        const auto choose = [](QComboBox &box, const QString &chosen, int usual) {
            box.setCurrentIndex(box.findText(chosen) >= 0 ? box.findText(chosen) : usual);
        };
        choose(*m_values, m_chosenValues, m_values->findData(QVariant::fromValue(values)));
        const bool isFirstTaken = m_across->count() > 1 && m_across->itemText(0) == m_values->currentText();
        const int likely = labels ? m_across->findData(QVariant::fromValue(*labels)) : -1;
        const int firstFree = isFirstTaken ? 1 : 0;
        choose(*m_across, m_chosenAcross, likely >= 0 ? likely : firstFree);
        rebuild();
    }

    void rebuild()
    {
        const ResultPtr &result = session().queries.result();
        m_drawnBars = barsThatFitHere();
        if (!result || m_values->count() == 0) {
            m_job.cancel();
            m_figure->setSelected(Figure::nothingSelected);
            return m_figure->setFigure(nullptr, whyEmpty());
        }
        m_job.onFailure = [this](const QString &why) { m_figure->setFigure(nullptr, why); };
        m_job.start([result, choices = choicesFor(m_drawnBars), colours = document().state().colours](
                        const Task &) { return figureOf(*result, choices, colours); },
                    [this](const FigurePtr &figure) {
                        m_figure->setFigure(figure);
                        m_figure->setSelected(selectionTest());
                    });
    }

    FigureWidget *m_figure;
    QComboBox *m_form = nullptr;
    QComboBox *m_values = nullptr;
    QComboBox *m_across = nullptr;
    bool m_isFormChosen = false;
    QString m_chosenValues;
    QString m_chosenAcross;
    size_t m_drawnBars = 0;
    Job m_job;
};

} // namespace

ViewKind queryResultView()
{
    return {.id = u"query-result"_s,
            .title = u"Result"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::LowerCentre,
            .create = createView<ResultView>};
}

ViewKind queryChartView()
{
    return {.id = u"query-chart"_s,
            .title = u"Chart"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::Right,
            .create = createView<ResultChartView>};
}

} // namespace layerscope
