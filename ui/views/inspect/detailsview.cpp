#include "core/readers/digesthead.h"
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
        connect(&session.runs, &RunList::changed, this, [this] {
            if (isVisible() && document().isOpen() && noteText() != m_note)
                showSelection(false);
        });
    }

private:
    void forgetRun() override
    {
        m_job.cancel();
        m_pane->setDetails({});
    }

    void showRun(bool) override { showSelection(true); }

    /// That on the selection, or without one on the run.
    std::string noteText() const
    {
        if (const std::optional<Note> note = session().noteOnSelection())
            return note->text;
        const Entry *entry = session().runs.project().find(session().runs.shown());
        return entry ? entry->note : "";
    }

    void showSelection(bool) override
    {
        m_note = noteText();
        m_job.start([analysis = analysis(),
                     refs = highlight().chosen()](const Task &task) { return describe(*analysis, refs, task); },
                    [this](Details details) {
                        if (!m_note.empty()) {
                            details.parts.insert(details.parts.begin(),
                                                 {.title = {}, .lines = {{.name = "Your note", .value = m_note}}});
                            if (details.unfoldedParts != SIZE_MAX)
                                ++details.unfoldedParts;
                        }
                        m_pane->setDetails(std::move(details));
                    });
    }

    std::string m_note;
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

ViewKind queryDetailsView()
{
    return {.id = u"query-details"_s,
            .title = u"Details"_s,
            .workspace = Workspace::Query,
            .place = DockPlace::LowerRight,
            .create = createView<DetailsView>,
            .applies = [](const Session &session) { return !isDigest(session.document.profile()); }};
}

} // namespace layerscope
