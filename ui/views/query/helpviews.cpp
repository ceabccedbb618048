#include "ui/paint/labels.h"
#include "ui/session/settings.h"
#include "ui/style/text.h"
#include "ui/views/viewkind.h"

#include <QHeaderView>
#include <QListWidget>
#include <QMenu>
#include <QTreeWidget>

namespace layerscope {

namespace {

/// The tables and their columns. A double click puts a name into the query.
class SchemaView : public View
{
public:
    explicit SchemaView(Session &session) : View(session), m_tree(new WithEmptyState<QTreeWidget>)
    {
        m_tree->setAccessibleName(u"Tables and columns"_s);
        m_tree->setHeaderLabels({u"Name"_s, u"Holds"_s});
        m_tree->setUniformRowHeights(true);
        m_tree->setExpandsOnDoubleClick(false);
        m_tree->setIndentation(12);
        m_tree->setEmptyText(u"Working…"_s);
        addRow(m_tree, 1);
        connect(&session.queries, &Queries::helpChanged, this, &SchemaView::fill);
        connect(m_tree, &QTreeWidget::itemActivated, this, [&session](const QTreeWidgetItem *item) {
            emit session.queries.wordChosen(plain(sqlName(item->text(0).toStdString())));
        });
    }

private:
    void forgetRun() override {}
    void showRun(bool) override { session().queries.request(); }

    static void describe(QTreeWidgetItem &item, std::string_view name, std::string_view meaning)
    {
        for (const int section : {0, 1}) {
            item.setText(section, plain(section == 0 ? name : meaning));
            item.setToolTip(section, toolTipOf(name, {std::string(meaning), "Double-click to put it into the query"}));
        }
    }

    void fill()
    {
        m_tree->clear();
        if (!session().queries.help())
            return;
        for (const TableSchema &table : session().queries.help()->schema) {
            auto *item = new QTreeWidgetItem(m_tree);
            describe(*item, table.name, table.title);
            for (const ColumnSpec &column : table.columns)
                describe(*new QTreeWidgetItem(item), column.id.key(), column.label);
        }
        m_tree->setColumnWidth(0, fontMetrics().horizontalAdvance(u'0') * 22);
    }

    WithEmptyState<QTreeWidget> *m_tree;
};

/// A list of queries for the editor.
class QueryListView : public View
{
protected:
    QueryListView(Session &session, const QString &name, const QString &whyEmpty)
        : View(session), m_list(new WithEmptyState<QListWidget>)
    {
        m_list->setAccessibleName(name);
        m_list->setEmptyText(whyEmpty);
        m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_list->setWordWrap(false);
        addRow(m_list, 1);
    }

    QListWidget &list() const { return *m_list; }

    void addQuery(const std::string &title, const QString &query)
    {
        auto *item = new QListWidgetItem(plainShort(title), m_list);
        item->setData(Qt::UserRole, query);
        item->setToolTip(u"<qt><pre>%1</pre></qt>"_s.arg(query.toHtmlEscaped()));
    }

    /// Gives the query.
    QString putIntoEditor(const QListWidgetItem &item)
    {
        QString query = item.data(Qt::UserRole).toString();
        emit session().queries.queryChosen(query);
        return query;
    }

private:
    void forgetRun() override {}
    void showRun(bool) override { session().queries.request(); }

    WithEmptyState<QListWidget> *m_list;
};

class ExamplesView : public QueryListView
{
public:
    explicit ExamplesView(Session &session) : QueryListView(session, u"Examples"_s, u"Working…"_s)
    {
        connect(&session.queries, &Queries::helpChanged, this, &ExamplesView::fill);
        for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
            connect(&list(), signal, this,
                    [this, &session](const QListWidgetItem *item) { session.queries.start(putIntoEditor(*item)); });
    }

private:
    void fill()
    {
        list().clear();
        if (!session().queries.help())
            return;
        for (const QueryExample &example : session().queries.help()->examples)
            addQuery(example.title, QString::fromStdString(example.sql));
    }
};

class HistoryView : public QueryListView
{
public:
    explicit HistoryView(Session &session)
        : QueryListView(session, u"History"_s, u"The queries that you run are kept here."_s)
    {
        connect(&session.queries, &Queries::historyChanged, this, &HistoryView::fill);
        // A click only shows the query, which may have been a runaway.
        connect(&list(), &QListWidget::itemClicked, this,
                [this](const QListWidgetItem *item) { putIntoEditor(*item); });
        connect(&list(), &QListWidget::itemActivated, this,
                [this, &session](const QListWidgetItem *item) { session.queries.start(putIntoEditor(*item)); });
        fill();
    }

private:
    void addOwnActions(QMenu &menu) override
    {
        menu.addAction(u"Clear History"_s, this, [this] {
            Settings().clearQueries();
            fill();
        });
    }

    void fill()
    {
        list().clear();
        for (const QString &query : Settings().queries())
            addQuery(query.simplified().toStdString(), query);
    }
};

} // namespace

ViewKind schemaView()
{
    return {.id = u"query-schema"_s,
            .title = u"Tables"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::Left,
            .create = createView<SchemaView>};
}

ViewKind queryExamplesView()
{
    return {.id = u"query-examples"_s,
            .title = u"Examples"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::LowerLeft,
            .create = createView<ExamplesView>};
}

ViewKind queryHistoryView()
{
    return {.id = u"query-history"_s,
            .title = u"History"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::LowerLeft,
            .create = createView<HistoryView>};
}

} // namespace layerscope
