#include "core/present/charts/comparisoncharts.h"
#include "core/support/containers.h"
#include "ui/fusion/fusioncanvas.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"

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
    PictureMaker pictureMaker() const override
    {
        return [map = m_canvas->drawing().map(), colours = colours()](const Task &) {
            return fusionPicture(map, colours, u"Base and new"_s);
        };
    }

private:
    std::shared_ptr<const Colours> colours() const
    {
        return session().comparer.all() ? session().comparer.colours() : document().state().colours;
    }

    /// The first set that holds something selected, else the greatest change.
    size_t selectedSet(const Comparison &comparison) const
    {
        const auto isSelected = selectionTest();
        for (size_t set = 0; set < comparison.table.rowCount; ++set) {
            if (isSelected(comparison.table.subjectsOf(set)))
                return set;
        }
        return 0;
    }

    void forgetRun() override { m_canvas->setMap({}, {}); }
    void showRun(bool) override { showSelection(true); }

    void showSelection(bool reveal) override
    {
        if (!reveal)
            return;
        const ComparisonPtr &comparison = session().comparer.comparison();
        FusionMap map{.columns = {}, .title = {}, .note = session().comparer.status().toStdString()};
        if (comparison) {
            m_set = selectedSet(*comparison);
            map = fusionMapOf(*comparison, m_set);
        }
        m_note->setCaption(map.isEmpty() ? QString() : plain(map.note));
        m_canvas->setMap(std::move(map), colours());
        m_canvas->setChosen(session().selection.refs());
    }

    FusionCanvas *m_canvas;
    Caption *m_note;
    size_t m_set = 0;
};

} // namespace

ViewKind diffFusionView()
{
    return {.id = u"diff-fusion"_s,
            .title = u"Fusion in both runs"_s,
            .workspace = Workspace::Compare,
            .place = DockPlace::Right,
            .create = createView<DiffFusionView>,
            .applies = [](const Session &session) {
                return isComparing(session) && comparesByLayer(comparedSample(session));
            }};
}

} // namespace layerscope
