#pragma once

#include "ui/views/view.h"
#include "ui/widgets/tablepanel.h"

namespace layerscope {

/// A view around one table, whose rows take part in the selection and can be copied and saved.
class PanelView : public View
{
public:
    explicit PanelView(Session &session);

protected:
    /// Without its extension.
    virtual QString csvName() const = 0;

    /// Ends the toolbar with the filter and the table's buttons, and puts the table below it.
    void addPanel(QToolBar *bar);
    TablePanel &panel() const { return *m_panel; }

    void forgetRun() override { m_panel->setContent({}); }
    void addOwnActions(QMenu &menu) override;

private:
    void showSelection(bool reveal) override;

    TablePanel *m_panel;
    QAction *m_save = nullptr;
};

} // namespace layerscope
