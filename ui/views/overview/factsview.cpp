#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/detailspane.h"

namespace layerscope {

namespace {

class FactsView : public View
{
public:
    explicit FactsView(Session &session) : View(session), m_pane(new DetailsPane) { addRow(m_pane, 1); }

private:
    void forgetRun() override
    {
        m_job.cancel();
        m_pane->setDetails({});
    }

    void showRun(bool) override
    {
        m_job.start([analysis = analysis()](const Task &task) { return describe(*analysis, {}, task); },
                    [this](Details details) { m_pane->setDetails(std::move(details)); },
                    Job::forRows(document().profile().timeline.events.size()));
    }

    DetailsPane *m_pane;
    Job m_job;
};

} // namespace

ViewKind factsView()
{
    return {.id = u"facts"_s,
            .title = u"Run"_s,
            .workspace = Workspace::Overview,
            .place = DockPlace::Right,
            .create = createView<FactsView>};
}

} // namespace layerscope
