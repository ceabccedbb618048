#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/detailspane.h"

namespace layerscope {

namespace {

class FactsView : public View
{
public:
    explicit FactsView(Session &session) : View(session), m_pane(new DetailsPane) { addRow(m_pane, 1); }

private:
    void showRun(bool) override { m_pane->setDetails(describe(*analysis(), {})); }

    DetailsPane *m_pane;
};

} // namespace

ViewKind factsView()
{
    return {u"facts"_s, u"Run"_s, Workspace::Overview, ViewKind::Place::LowerLeft,
            [](Session &session) { return new FactsView(session); }};
}

} // namespace layerscope
