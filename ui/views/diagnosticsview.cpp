#include "ui/views/view.h"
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
    void showRun(bool) override
    {
        const Diagnostics &all = document().state().diagnostics;
        Details details{{}, all.empty() ? "Everything was read without a warning." : "What to know about these files"};
        for (const auto &[severity, title] : {std::pair(Severity::Warning, "Warnings"), {Severity::Note, "Notes"}}) {
            Details::Part part{title, {}};
            for (const Diagnostic &diagnostic : all) {
                if (diagnostic.severity == severity)
                    part.lines.push_back({std::string(afterLast(diagnostic.file, "/")), diagnostic.message});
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
    return {u"diagnostics"_s,
            u"Diagnostics"_s,
            Workspace::Inspect,
            ViewKind::Place::LowerRight,
            [](Session &session) { return new DiagnosticsView(session); },
            [](const Session &session) { return !session.document.state().diagnostics.empty(); }};
}

} // namespace layerscope
