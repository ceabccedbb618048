#include "core/analysis/timeline/timelineindex.h"
#include "tests/support/randomslices.h"
#include "tests/support/support.h"
#include "ui/style/text.h"

#include <rapidcheck.h>

namespace layerscope::test {

class TimelineIndexTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("RC_PARAMS", qEnvironmentVariable("RC_PARAMS", u"seed=1"_s).toUtf8()); }

    void theTimelineAgreesWithBruteForce()
    {
        QVERIFY(rc::check([] {
            Profile profile;
            addRandomSlices(profile);
            const TimelineIndex index = buildTimelineIndex(profile);
            const Nanos bucket = Nanos(1) << *rc::gen::resize(100, rc::gen::inRange(0, 12));
            size_t count = 0;
            for (const Lane &lane : index.lanes.front()) {
                std::map<Nanos, Nanos> longest;
                std::map<Nanos, Nanos> drawn;
                for (size_t i = 0; i < lane.size(); ++i, ++count) {
                    if (i > 0) // RC_ASSERT evaluates both sides of an ||.
                        RC_ASSERT(lane[i - 1].span.end <= lane[i].span.start);
                    longest[lane[i].span.start / bucket] =
                        std::max(longest[lane[i].span.start / bucket], lane[i].span.length());
                }
                std::vector<Lane::Slice> slices;
                lane.visible({0, 6000}, bucket, slices);
                for (const Lane::Slice &slice : slices)
                    drawn[slice.span.start / bucket] = slice.span.length();
                RC_ASSERT(drawn == longest);
            }
            RC_ASSERT(count == profile.timeline.events.size());
        }));
    }
};

LAYERSCOPE_SUITE("core/analysis/timeline", TimelineIndexTest)

} // namespace layerscope::test

#include "tst_timeline.moc"
