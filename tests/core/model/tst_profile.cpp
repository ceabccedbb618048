#include "core/model/shortname.h"
#include "core/model/validate.h"
#include "core/readers/common/calltreebuilder.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

namespace layerscope::test {
namespace {

using Damage = void (*)(Profile &);

/// One layer that launches one kernel.
void fill(Profile &profile)
{
    Timeline &timeline = profile.timeline;
    timeline.axes.add({.title = "Test"});
    const TrackId track = timeline.tracks.add({.name = "Track"});
    const StringId name = profile.strings.intern("conv");
    const OriginId origin = profile.network.origins.add({.name = "conv"});
    const LayerId layer =
        profile.network.layers.add({.name = "conv", .origins = {origin}, .evidence = Evidence::Recorded});
    CallTreeBuilder builder(profile);
    const LayerCallId call = builder.addLayerCall(timeline.events.add(track, name, Role::Layer, 0, 100), layer, {},
                                                  CallTreeBuilder::LayerCost::DeviceTime);
    builder.addOperatorOfLayer(call, name);
    builder.addItemOfLayer(timeline.events.add(track, name, Role::Kernel, 10, 40), call);
    builder.finish();
    profile.finish();
}

} // namespace

class ProfileTest : public QObject
{
    Q_OBJECT

private slots:
    void onlyCodeNamesAreShortened()
    {
        QCOMPARE(shortName("void at::native::vectorized_kernel<4, at::native::gelu_functor<float>, std::array<char*, "
                           "2> >(int, float)"),
                 "vectorized_kernel<gelu_functor>");
        QCOMPARE(shortName("holisticlandmarkcpu__poselandmarkcpu__posedetectioncpu__InferenceCalculator"),
                 "InferenceCalculator (posedetectioncpu)");
        const std::string fused =
            "PWN(PWN(onnx::Div_181 + (Unnamed Layer* 45) [Shuffle], /classifier.0/_weight_quantizer/Div))";
        QCOMPARE(shortName(fused), fused);
    }

    void validateNamesTheBrokenRule_data()
    {
        QTest::addColumn<Damage>("damage");
        const auto row = [](const char *rule, Damage damage) { QTest::newRow(rule) << damage; };
        row("an event's track exists", [](Profile &p) { p.timeline.events.track[EventId(0)] = TrackId(7); });
        row("no event ends before it starts", [](Profile &p) { p.timeline.events.duration[EventId(1)] = -1; });
        row("a layer says how its origins are known",
            [](Profile &p) { p.network.layers.front().evidence = Evidence::Unknown; });
        row("layers and origins list each other", [](Profile &p) { p.network.origins.front().layers.clear(); });
        row("a node comes after its parent", [](Profile &p) { p.calls.nodes.front().parent = NodeId(1); });
        row("an item is listed once", [](Profile &p) { p.calls.items.push_back(p.calls.items.front()); });
        row("host self time lies within the call's length", [](Profile &p) { p.calls.layers.front().hostSelf = 101; });
        row("no device time is charged twice", [](Profile &p) { p.calls.layers.push_back(p.calls.layers.front()); });
        row("a run of averages or totals lists no calls",
            [](Profile &p) { p.costModel.figures = CostModel::Figures::StepAverages; });
    }

    void validateNamesTheBrokenRule()
    {
        QFETCH(Damage, damage);
        Profile profile;
        fill(profile);
        QCOMPARE(validate(profile), Names());
        damage(profile);
        CHECK_CONTAINS(plain(join(validate(profile), "\n")), QTest::currentDataTag());
    }
};

LAYERSCOPE_SUITE("core/model/profile", ProfileTest)

} // namespace layerscope::test

#include "tst_profile.moc"
