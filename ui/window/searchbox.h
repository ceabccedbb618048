#pragma once

#include "core/present/search.h"
#include "ui/session/session.h"

#include <QLineEdit>

class QTreeWidget;

namespace layerscope {

/// Finds anything in the run by name or uid as one types, and selects it.
class SearchBox : public QLineEdit
{
    Q_OBJECT
public:
    explicit SearchBox(Session &session);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    void find(bool thenChoose);
    void showHits(const SearchResult &result);
    void choose(int row);
    void hideHits();

    Session &m_session;
    QTreeWidget *m_list = nullptr;
    Refs m_hits;
    Job m_job;
};

} // namespace layerscope
