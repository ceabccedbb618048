#pragma once

#include "ui/export/exports.h"
#include "ui/session/session.h"

#include <QWidget>

class QComboBox;
class QMenu;
class QToolBar;
class QVBoxLayout;

namespace layerscope {

class TablePanel;

/// The content of a dock. It is told of changes only while it is on screen, and catches up when it is shown.
class View : public QWidget
{
    Q_OBJECT
public:
    explicit View(Session &session);

    virtual bool hasPicture() const { return false; }
    /// What the view shows at this moment. Only for a view that has a picture.
    virtual PictureMaker pictureMaker() const { return {}; }
    void savePicture();
    void copyPicture();
    /// The height that its content needs, for a view that leaves the rest to its neighbours.
    virtual std::optional<int> wantedHeight() const { return std::nullopt; }

    /// Its filter and choices, for a project to keep.
    Fields savedControls() const { return m_controlsToRestore ? *m_controlsToRestore : controls(); }
    /// For the open run. A hidden view takes them when it is shown.
    void restoreControls(Fields saved);

signals:
    void wantedHeightChanged();
    /// Only building it could show that the run cannot fill it.
    void turnedOutEmpty();

protected:
    /// Another run, or the same in another scope. A run is always open when this is called.
    virtual void showRun(bool isNewRun) = 0;
    /// Lets go of the run, which is about to be replaced or closed. A hidden view gets no other chance to free it.
    virtual void forgetRun() = 0;
    /// `reveal` is false where the user made the selection in this very view.
    virtual void showSelection(bool /*reveal*/) {}
    virtual void addOwnActions(QMenu & /*menu*/) {}
    virtual Fields controls() const { return {}; }
    /// It comes after showRun(), with one of what controls() gave, in the same order.
    virtual void setControl(const Field & /*control*/) {}

    Session &session() const { return m_session; }
    Document &document() const { return m_session.document; }
    const AnalysisPtr &analysis() const { return m_session.document.analysis(); }
    const Highlight &highlight() const { return m_session.selection.highlight(); }
    void select(const Refs &refs) { m_session.selection.select(refs, this); }
    std::function<bool(const Refs &)> selectionTest() const { return m_session.selection.test(); }
    /// Calls forgetRun() and showRun() whenever the comparison changes, too.
    void followComparison();

    /// Appends a widget below the others. One that stretches is the content: it gets a border, and the focus.
    void addRow(QWidget *widget, int stretch = 0);
    /// For content that has borders of its own.
    void addBareRow(QWidget *content);
    QToolBar *addToolBar();
    /// One whose rows are copied through the session.
    TablePanel *makeTablePanel();

    void showEvent(QShowEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void catchUp();
    PictureMaker withWarning(PictureMaker make) const;

    Session &m_session;
    QVBoxLayout *m_layout;
    bool m_runIsStale = true;
    bool m_scopeIsStale = false;
    bool m_selectionIsStale = false;
    bool m_followsComparison = false;
    std::optional<Fields> m_controlsToRestore;
};

/// A combo box in the toolbar, at its end or ahead of `before`. `changed` is called when the user picks.
QComboBox *addChooser(QToolBar *bar, const QString &name, const QStringList &choices,
                      const std::function<void()> &changed, QAction *before = nullptr);

} // namespace layerscope
