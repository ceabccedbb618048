#include "ui/views/view.h"

#include "core/analysis/chartdata.h"
#include "core/support/containers.h"

#include <QApplication>
#include <QClipboard>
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
        m_runIsStale |= isNewRun;
        m_scopeIsStale = true;
        if (isNewRun)
            forgetRun();
    });
    connect(&session.document, &Document::changed, this, &View::catchUp);
    connect(&session.selection, &Selection::changed, this, [this](const QObject *source) {
        m_selectionIsStale = !isVisible() || m_runIsStale;
        if (!m_selectionIsStale)
            showSelection(source != this);
    });
}

void View::catchUp()
{
    if (!isVisible() || !document().isOpen())
        return;
    const bool isNewRun = std::exchange(m_runIsStale, false);
    const bool selectionChanged = std::exchange(m_selectionIsStale, false);
    if (std::exchange(m_scopeIsStale, false) || isNewRun)
        showRun(isNewRun);
    if (selectionChanged)
        showSelection(true);
}

std::function<bool(const Refs &)> View::selectionTest() const
{
    Refs refs = m_session.selection.refs();
    sortUnique(refs);
    return [lit = highlight(), refs = std::move(refs)](const Refs &subjects) {
        return (!lit.isEmpty() && lit.coversAny(subjects)) ||
               std::ranges::any_of(subjects, [&](Ref subject) { return std::ranges::binary_search(refs, subject); });
    };
}

void View::followComparison()
{
    connect(&m_session.comparer, &Comparer::changed, this, [this] {
        m_scopeIsStale = true;
        catchUp();
    });
}

void View::showEvent(QShowEvent *)
{
    catchUp();
}

Picture View::picture() const
{
    throw NothingToDraw("This view is no picture.");
}

void View::savePicture()
{
    try {
        const Picture made = picture();
        m_session.saveAs(this, objectName() + u".png"_s,
                         u"PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)"_s,
                         [&made](const QString &file) { return encode(made, pictureFormatOf(file)); });
    } catch (const std::exception &failure) {
        emit m_session.failed(plainLines(failure.what()));
    }
}

void View::copyPicture()
{
    try {
        QApplication::clipboard()->setImage(toImage(picture(), {}, 2));
        emit m_session.announced(u"Copied the picture to the clipboard"_s);
    } catch (const std::exception &failure) {
        emit m_session.failed(plainLines(failure.what()));
    }
}

void View::addRow(QWidget *widget, int stretch)
{
    m_layout->addWidget(widget, stretch);
    if (stretch > 0)
        setFocusProxy(widget);
}

QToolBar *View::addToolBar()
{
    auto *bar = new QToolBar;
    addRow(bar);
    return bar;
}

QComboBox *View::addChooser(QToolBar *bar, const QString &name, const QStringList &choices,
                            const std::function<void()> &changed)
{
    auto *box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(choices);
    box->addAction(bar->addWidget(box)); // In a toolbar, only this action can hide the box.
    connect(box, &QComboBox::activated, this, changed);
    return box;
}

void View::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addOwnActions(*menu);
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
