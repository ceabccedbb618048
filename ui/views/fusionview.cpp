#include "core/analysis/ranking.h"
#include "core/support/containers.h"
#include "ui/views/view.h"
#include "ui/widgets/fusioncanvas.h"
#include "ui/widgets/labels.h"

namespace layerscope {
namespace {

class FusionView : public View
{
public:
    explicit FusionView(Session &session) : View(session), m_canvas(new FusionCanvas), m_note(new Caption(2))
    {
        addRow(m_canvas, 1);
        addRow(m_note);
        connect(m_canvas, &FusionCanvas::chosen, this, [this](Ref subject) { select({subject}); });
    }

    bool hasPicture() const override { return true; }
    Picture picture() const override
    {
        return fusionPicture(currentMap(), document().state().colours, plain(document().profile().name));
    }

private:
    FusionMap currentMap() const
    {
        return fusionMapOf(*analysis(),
                           {analysis()->sharedProfile(), chosenOrCostliest(*analysis(), highlight().chosen())});
    }

    void forgetRun() override { m_canvas->setMap({}, {}); }
    void showRun(bool) override { showSelection(true); }

    void showSelection(bool reveal) override
    {
        // Clicking within the drawing must not rearrange it under the pointer.
        if (reveal)
            m_canvas->setMap(currentMap(), document().state().colours);
        const FusionMap &map = m_canvas->drawing().map();
        m_note->setCaption(
            map.isEmpty()
                ? QString()
                : plain((highlight().isEmpty() ? "Nothing is selected, so this is the costliest. " : "") + map.note));
        const Profile &profile = document().profile();
        Refs chosen = highlight().chosen();
        for (const NodeId node :
             chosen.empty() || chosen.front().origin() ? std::vector<NodeId>() : highlight().nodes())
            chosen.push_back(profile.nodes[node].kind == NodeKind::Layer ? Ref(profile.id, profile.nodes[node].layer)
                                                                         : Ref(profile.id, node));
        m_canvas->setChosen(std::move(chosen));
    }

    FusionCanvas *m_canvas;
    Caption *m_note;
};

} // namespace

ViewKind fusionView()
{
    return {u"fusion"_s,
            u"Fusion map"_s,
            Workspace::Inspect,
            ViewKind::Place::Right,
            [](Session &session) { return new FusionView(session); },
            [](const Session &session) {
                return !session.document.profile().layers.empty() || !session.document.profile().itemCalls.empty() ||
                       session.document.profile().hooks.fusedOperators;
            }};
}

} // namespace layerscope
