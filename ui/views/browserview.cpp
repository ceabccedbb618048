#include "ui/views/view.h"
#include "ui/widgets/folderbrowser.h"

namespace layerscope {
namespace {

class BrowserView : public View
{
public:
    explicit BrowserView(Session &session) : View(session)
    {
        auto *browser = new FolderBrowser;
        addRow(browser, 1);
        connect(browser, &FolderBrowser::opened, this, [this](const QString &folder) { document().open({folder}); });
    }

private:
    void showRun(bool) override {}
};

} // namespace

ViewKind browserView()
{
    return {u"browser"_s, u"Folders"_s, Workspace::Inspect, ViewKind::Place::Left,
            [](Session &session) { return new BrowserView(session); }};
}

} // namespace layerscope
