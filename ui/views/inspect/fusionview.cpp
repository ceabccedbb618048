#include "core/analysis/ranking.h"
#include "core/present/captions.h"
#include "ui/fusion/fusioncanvas.h"
#include "ui/paint/labels.h"
#include "ui/style/text.h"
#include "ui/views/view.h"
#include "ui/views/viewkind.h"
#include <QResizeEvent>

namespace layerscope {
namespace {

FusionMap mapAround(const Analysis &analysis, const Highlight &highlight)
{
    if (highlight.isEmpty())
        return fusionMapOf(analysis, Highlight(analysis, costliest(analysis)));
    return fusionMapOf(analysis, highlight);
}

/// What is selected, with the layers and kernels that it covers. An origin outlines only its own card.
Refs outlinedCards(const Profile &profile, const Highlight &highlight)
{
    Refs refs = highlight.chosen();
    if (refs.empty() || refs.front().origin())
        return refs;
    for (const NodeId id : highlight.nodes()) {
        const Node &node = profile.calls.nodes[id];
        refs.push_back(node.kind == NodeKind::Layer ? Ref(profile.id, node.layer) : Ref(profile.id, id));
    }
    return refs;
}

class FusionView : public View
{
public:
    explicit FusionView(Session &session) : View(session), m_canvas(new FusionCanvas), m_note(new Caption(1))
    {
        addRow(m_canvas, 1);
        addRow(m_note);
        connect(m_canvas, &FusionCanvas::chosen, this, [this](Ref subject) { select({subject}); });
    }

    bool hasPicture() const override { return true; }

    std::optional<int> wantedHeight() const override
    {
        constexpr int forEmptyText = 90;
        const int drawing = m_canvas->drawing().map().isEmpty() ? forEmptyText : m_canvas->drawing().fullHeight();
        return drawing + m_note->sizeHint().height() + 8;
    }

    PictureMaker pictureMaker() const override
    {
        return [state = document().state(), lit = highlight()](const Task &) {
            return fusionPicture(mapAround(*state.analysis, lit), state.colours, plain(titleOf(*state.analysis)));
        };
    }

private:
    void resizeEvent(QResizeEvent *event) override
    {
        if (event->size().width() != event->oldSize().width())
            emit wantedHeightChanged();
    }

    void forgetRun() override { m_canvas->setMap({}, {}); }
    void showRun(bool) override { showSelection(true); }

    void showSelection(bool reveal) override
    {
        // Clicking within the drawing must not rearrange it under the pointer.
        if (reveal)
            m_canvas->setMap(mapAround(*analysis(), highlight()), document().state().colours);
        const FusionMap &map = m_canvas->drawing().map();
        const std::string lead = highlight().isEmpty() ? "The costliest, as nothing is selected. " : "";
        m_note->setCaption(map.isEmpty() ? QString() : plain(lead + map.note));
        m_canvas->setChosen(outlinedCards(document().profile(), highlight()));
        if (reveal)
            emit wantedHeightChanged();
    }

    FusionCanvas *m_canvas;
    Caption *m_note;
};

} // namespace

ViewKind fusionView()
{
    return {.id = u"fusion"_s,
            .title = u"Fusion map"_s,
            .workspace = Workspace::Inspect,
            .place = DockPlace::Right,
            .create = createView<FusionView>};
}

} // namespace layerscope
