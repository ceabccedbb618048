#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/detailspane.h"

namespace layerscope {
namespace {

class DetailsView : public View
{
public:
    explicit DetailsView(Session &session) : View(session), m_pane(new DetailsPane)
    {
        addRow(m_pane, 1);
        connect(m_pane, &DetailsPane::chosen, this, [this](Ref subject) { select({subject}); });
    }

private:
    void forgetRun() override
    {
        m_job.cancel();
        m_pane->setDetails({});
    }

    void showRun(bool) override { showSelection(true); }

    void showSelection(bool) override
    {
        m_job.start([analysis = analysis(),
                     refs = highlight().chosen()](const Task &task) { return describe(*analysis, refs, task); },
                    [this](Details details) { m_pane->setDetails(std::move(details)); });
    }

    DetailsPane *m_pane;
    Job m_job;
};

} // namespace

ViewKind detailsView()
{
    return {.id = u"details"_s,
            .title = u"Details"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::LowerRight,
            .create = createView<DetailsView>};
}

ViewKind graphDetailsView()
{
    return {.id = u"graph-details"_s,
            .title = u"Details"_s,
            .workspace = Workspace::Graph,
            .place = DockPlace::Right,
            .create = createView<DetailsView>};
}

} // namespace layerscope
