#include "core/support/containers.h"
#include "ui/text.h"
#include "ui/views/view.h"
#include "ui/widgets/fusioncanvas.h"
#include "ui/widgets/labels.h"

namespace layerscope {

namespace {

class DiffFusionView : public View
{
public:
    explicit DiffFusionView(Session &session) : View(session), m_canvas(new FusionCanvas), m_note(new Caption)
    {
        addRow(m_canvas, 1);
        addRow(m_note);
        connect(m_canvas, &FusionCanvas::chosen, this, [this](Ref subject) {
            // With its set, so that the open run's views follow a card of the other run too.
            Refs refs = {subject};
            if (subject.run() != document().profile().id)
                appendAll(refs, this->session().comparer.comparison()->table.subjectsOf(m_set));
            select(refs);
            m_canvas->setChosen({subject});
        });
        followComparison();
    }

    bool hasPicture() const override { return true; }
    Picture picture() const override
    {
        return fusionPicture(m_canvas->drawing().map(), document().state().colours, u"Base and new"_s);
    }

private:
    void showRun(bool) override { showSelection(true); }

    void showSelection(bool reveal) override
    {
        if (!reveal)
            return;
        const ComparisonPtr &comparison = session().comparer.comparison();
        FusionMap map{{}, {}, session().comparer.status().toStdString()};
        if (comparison) {
            const auto isSelected = selectionTest();
            for (m_set = 0; m_set < comparison->table.rowCount && !isSelected(comparison->table.subjectsOf(m_set));)
                ++m_set;
            m_set %= comparison->table.rowCount; // Without a selection, the greatest change.
            map = fusionMapOf(*comparison, m_set);
        }
        m_note->setCaption(map.isEmpty() ? QString() : plain(map.note));
        m_canvas->setMap(std::move(map), document().state().colours);
        m_canvas->setChosen(session().selection.refs());
    }

    FusionCanvas *m_canvas;
    Caption *m_note;
    size_t m_set = 0;
};

} // namespace

ViewKind diffFusionView()
{
    return {u"diff-fusion"_s,
            u"Fusion in both runs"_s,
            Workspace::Compare,
            ViewKind::Place::Right,
            [](Session &session) { return new DiffFusionView(session); },
            isComparingLayers};
}

} // namespace layerscope
