#pragma once

#include "ui/picture.h"
#include "ui/session.h"
#include "ui/text.h"

#include <QWidget>

class QComboBox;
class QMenu;
class QToolBar;
class QVBoxLayout;

namespace layerscope {

/// The content of a dock. It is told of changes only while it is on screen, and catches up when it is shown.
class View : public QWidget
{
    Q_OBJECT
public:
    explicit View(Session &session);

    virtual bool hasPicture() const { return false; }
    /// Throws NothingToDraw.
    virtual Picture picture() const;
    void savePicture();
    void copyPicture();

protected:
    /// Another run, or the same in another scope. A run is always open when this is called.
    virtual void showRun(bool isNewRun) = 0;
    /// Lets go of the run, which is about to be replaced or closed.
    virtual void forgetRun() {}
    /// `reveal` is false where the user made the selection in this very view.
    virtual void showSelection(bool /*reveal*/) {}
    virtual void addOwnActions(QMenu & /*menu*/) {}

    Session &session() const { return m_session; }
    Document &document() const { return m_session.document; }
    const AnalysisPtr &analysis() const { return m_session.document.analysis(); }
    const Highlight &highlight() const { return m_session.selection.highlight(); }
    void select(const Refs &refs) { m_session.selection.select(refs, this); }
    /// Whether any of some subjects is selected, in the open run or the one that it is compared with. Any thread may
    /// ask.
    std::function<bool(const Refs &)> selectionTest() const;
    /// Calls showRun() whenever the comparison changes, too.
    void followComparison();

    /// Appends a widget below the others.
    void addRow(QWidget *widget, int stretch = 0);
    QToolBar *addToolBar();
    /// A combo box in the toolbar; `changed` is called when the user picks.
    QComboBox *addChooser(QToolBar *bar, const QString &name, const QStringList &choices,
                          const std::function<void()> &changed);

    void showEvent(QShowEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void catchUp();

    Session &m_session;
    QVBoxLayout *m_layout;
    bool m_runIsStale = true;
    bool m_scopeIsStale = false;
    bool m_selectionIsStale = false;
};

enum class Workspace : uint8_t { Inspect, Overview, Compare };

/// How a view joins the window.
struct ViewKind {
    /// Where it stands at first. Views in one place share it as tabs, the first on top.
    enum class Place : uint8_t { Left, Centre, Right, LowerLeft, LowerCentre, LowerRight, Bottom };

    /// Stored layouts name docks by this, so it must never change.
    QString id;
    QString title;
    Workspace workspace;
    Place place;
    std::function<View *(Session &)> create;
    /// Without this, it applies to every run.
    std::function<bool(const Session &)> applies = {};
    bool openAtFirst = true;
};

/// For ViewKind::applies.
inline bool isComparing(const Session &session)
{
    return session.comparer.hasSecondRun();
}
inline bool isComparingLayers(const Session &session)
{
    return isComparing(session) && !session.document.profile().layers.empty() &&
           !session.document.profile().layersArePartial;
}

/// Every view. A new one adds its file and one line to views/registry.cpp.
std::vector<ViewKind> allViews();

} // namespace layerscope
