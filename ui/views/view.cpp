#include "ui/views/view.h"

#include "core/present/captions.h"
#include "core/support/containers.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/widgets/tablepanel.h"

#include <QApplication>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QMenu>
#include <QToolBar>
#include <QVBoxLayout>

namespace layerscope {

View::View(Session &session) : m_session(session), m_layout(new QVBoxLayout(this))
{
    m_layout->setContentsMargins({});
    m_layout->setSpacing(0);
    connect(&session.document, &Document::aboutToShow, this, [this](bool isNewRun) {
        m_scopeIsStale = true;
        if (isNewRun) {
            m_runIsStale = true;
            // A comparison's controls belong to its runs, whichever of them is open.
            if (!m_followsComparison)
                m_controlsToRestore = Fields();
            forgetRun();
        }
    });
    connect(&session.document, &Document::changed, this, &View::catchUp);
    connect(&session.selection, &Selection::changed, this, [this](const QObject *source) {
        m_selectionIsStale = !isVisible() || m_runIsStale;
        if (!m_selectionIsStale)
            showSelection(source != this);
    });
}

TablePanel *View::makeTablePanel()
{
    auto *panel = new TablePanel;
    connect(panel, &TablePanel::copyWanted, this, [this](const TableSource &source) {
        if (document().isOpen())
            copyRows(m_session, source);
    });
    return panel;
}

void View::catchUp()
{
    if (!isVisible() || !document().isOpen())
        return;
    const bool isNewRun = std::exchange(m_runIsStale, false);
    const bool scopeChanged = std::exchange(m_scopeIsStale, false);
    const bool selectionChanged = std::exchange(m_selectionIsStale, false);
    if (m_followsComparison)
        m_session.comparer.request();
    if (isNewRun || scopeChanged)
        showRun(isNewRun);
    if (m_controlsToRestore && (!m_followsComparison || m_session.comparer.all())) {
        const Fields saved = *std::exchange(m_controlsToRestore, std::nullopt);
        for (const Field &control : saved)
            setControl(control);
    }
    if (selectionChanged)
        showSelection(true);
}

void View::restoreControls(Fields saved)
{
    m_controlsToRestore = std::move(saved);
    catchUp();
}

void View::followComparison()
{
    m_followsComparison = true;
    connect(&m_session.comparer, &Comparer::changed, this, [this] {
        forgetRun();
        m_scopeIsStale = true;
        catchUp();
    });
}

void View::showEvent(QShowEvent *)
{
    catchUp();
}

PictureMaker View::withWarning(PictureMaker make) const
{
    return [make = std::move(make), warning = plain(warningsOf(document().profile().diagnostics))](const Task &task) {
        Picture picture = make(task);
        if (picture.warning.isEmpty())
            picture.warning = warning;
        return picture;
    };
}

void View::savePicture()
{
    exportPicture(m_session, this, objectName(), withWarning(pictureMaker()));
}

void View::copyPicture()
{
    layerscope::copyPicture(m_session, withWarning(pictureMaker()));
}

void View::addRow(QWidget *widget, int stretch)
{
    if (stretch > 0)
        addBareRow(bordered(widget));
    else
        m_layout->addWidget(widget);
}

void View::addBareRow(QWidget *content)
{
    m_layout->addWidget(content, 1);
    setFocusProxy(content);
}

QToolBar *View::addToolBar()
{
    auto *bar = new QToolBar;
    addRow(bar);
    return bar;
}

QComboBox *addChooser(QToolBar *bar, const QString &name, const QStringList &choices,
                      const std::function<void()> &changed, QAction *before)
{
    auto *box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(choices);
    box->addAction(bar->insertWidget(before, box)); // In a toolbar, only this action can hide the box.
    QObject::connect(box, &QComboBox::activated, box, changed);
    return box;
}

void View::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addOwnActions(*menu);
    menu->addSeparator();
    menu->addActions({&m_session.editNote, &m_session.groupAsBlock, &m_session.removeGroups});
    menu->addSeparator();
    menu->addActions(
        {&m_session.copyName, &m_session.back, &m_session.forward, &m_session.clearSelection, &m_session.clearRange});
    if (hasPicture()) {
        menu->addSeparator();
        menu->addAction(u"Copy Picture"_s, this, &View::copyPicture);
        menu->addAction(u"Export Picture…"_s, this, &View::savePicture);
    }
    menu->popup(event->globalPos());
}

} // namespace layerscope
