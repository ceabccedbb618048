#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/folderbrowser.h"

namespace layerscope {
namespace {

class BrowserView : public View
{
public:
    explicit BrowserView(Session &session) : View(session)
    {
        auto *browser = new FolderBrowser;
        addBareRow(browser);
        connect(browser, &FolderBrowser::compared, this,
                [&session](const QString &folder) { session.comparer.compareWith({folder}); });
        connect(browser, &FolderBrowser::opened, this, [this](const QString &folder) { document().open({folder}); });
    }

private:
    // It shows folders, whatever is open.
    void forgetRun() override {}
    void showRun(bool) override {}
};

} // namespace

ViewKind browserView()
{
    return {.id = u"browser"_s,
            .title = u"Folders"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Left,
            .create = createView<BrowserView>};
}

} // namespace layerscope
