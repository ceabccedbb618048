#include "ui/style/text.h"
#include "ui/views/runs/runspanel.h"
#include "ui/views/viewkind.h"

namespace layerscope {

namespace {

class RunListView : public View
{
public:
    explicit RunListView(Session &session) : View(session) { addBareRow(new RunsPanel(session)); }

private:
    // It shows the project, whatever is open.
    void forgetRun() override {}
    void showRun(bool) override {}
};

} // namespace

ViewKind runListView()
{
    return {.id = u"run-list"_s,
            .title = u"Runs"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Left,
            .create = createView<RunListView>};
}

ViewKind comparedRunsView()
{
    return {.id = u"compared-runs"_s,
            .title = u"Runs"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::Left,
            .create = createView<RunListView>};
}

} // namespace layerscope
