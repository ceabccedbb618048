#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include "ui/widgets/detailspane.h"

namespace layerscope {
namespace {

class DiagnosticsView : public View
{
public:
    explicit DiagnosticsView(Session &session) : View(session), m_pane(new DetailsPane)
    {
        m_pane->setAccessibleName(u"Diagnostics"_s);
        addRow(m_pane, 1);
    }

private:
    void forgetRun() override { m_pane->setDetails({}); }

    void showRun(bool) override
    {
        const Diagnostics &all = document().state().diagnostics;
        Details details{.kind = {},
                        .title =
                            all.empty() ? "Everything was read without a warning." : "What to know about these files"};
        for (const auto &[severity, title] : {std::pair(Severity::Warning, "Warnings"), {Severity::Note, "Notes"}}) {
            Details::Part part{.title = title, .lines = {}};
            for (const Diagnostic &diagnostic : all) {
                if (diagnostic.severity == severity)
                    part.lines.push_back(
                        {.name = std::string(afterLast(diagnostic.file, "/")), .value = diagnostic.message});
            }
            if (!part.lines.empty())
                details.parts.push_back(std::move(part));
        }
        m_pane->setDetails(std::move(details));
    }

    DetailsPane *m_pane;
};

} // namespace

ViewKind diagnosticsView()
{
    return {.id = u"diagnostics"_s,
            .title = u"Diagnostics"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::LowerRight,
            .create = createView<DiagnosticsView>,
            .applies = [](const Session &session) { return !session.document.state().diagnostics.empty(); }};
}

} // namespace layerscope
