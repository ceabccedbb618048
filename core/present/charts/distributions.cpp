#include "core/present/charts/distributions.h"

#include "core/analysis/highlight.h"
#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/model/names.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

struct Sample {
    double value;
    std::optional<Ref> subject;
};
using Samples = std::vector<Sample>;

/// Bins of one width from `least` to `top`. What lies above goes into one more.
struct Bins {
    double least;
    double top;
    size_t count;

    double width() const { return (top - least) / static_cast<double>(count); }

    size_t of(double value) const
    {
        if (value > top)
            return count;
        const double place = quotient(value - least, width()).value_or(0);
        return static_cast<size_t>(std::min(place, static_cast<double>(count - 1)));
    }
};

Bins binsFor(Numbers values)
{
    const auto [least, greatest] = std::ranges::minmax(values);
    if (least == greatest)
        return {.least = least, .top = least, .count = 1};
    // A few slow outliers would press all the rest into one bin.
    const auto nearTop = values.begin() + std::ssize(values) * 99 / 100;
    std::ranges::nth_element(values, nearTop);
    const bool hasOutliers = *nearTop > least && greatest - least > 3 * (*nearTop - least);
    return {.least = least,
            .top = hasOutliers ? *nearTop : greatest,
            .count = std::clamp<size_t>(static_cast<size_t>(2 * std::sqrt(values.size())), 5, 40)};
}

BarData histogram(const Samples &samples, std::string title, const ColumnSpec &measure, std::string_view noun)
{
    constexpr size_t mostSubjects = 2000;
    if (samples.size() < 2)
        throw NothingToDraw(fmt::format("A distribution needs at least two {}s.", noun));
    Numbers values(samples.size());
    std::ranges::transform(samples, values.begin(), &Sample::value);
    const double greatest = std::ranges::max(values);
    const Bins bins = binsFor(values);
    const auto text = [&](Number value) { return formatQuantity(value, measure.unit); };

    BarData data{.title = std::move(title),
                 .subtitle = fmt::format("{}: least {}, median {}, greatest {}", counted(samples.size(), noun),
                                         text(bins.least), text(median(values)), text(greatest)),
                 .valueLabel = upperCase(noun.substr(0, 1)).append(noun.substr(1)) + "s",
                 .unit = Unit::Count,
                 .layout = BarData::Layout::Columns,
                 .categoryLabel = std::string(measure.label)};
    for (size_t bin = 0; bin < bins.count; ++bin) {
        const double from = bins.least + bins.width() * static_cast<double>(bin);
        data.categories.push_back({.label = text(from + bins.width() / 2),
                                   .subjects = {},
                                   .note = text(from) + " to " + text(from + bins.width())});
    }
    if (bins.top < greatest)
        data.categories.push_back({.label = "more", .subjects = {}, .note = "above " + text(bins.top)});

    std::vector<Number> counts(data.categories.size(), 0);
    for (const Sample &sample : samples) {
        const size_t bin = bins.of(sample.value);
        accumulate(counts[bin], 1);
        if (sample.subject && data.categories[bin].subjects.size() < mostSubjects)
            data.categories[bin].subjects.push_back(*sample.subject);
    }
    data.series.push_back({.name = "", .values = std::move(counts)});
    return data;
}

/// The calls of one layer, operator or kernel that start in scope, each in full.
class CallFinder
{
public:
    struct Found {
        Samples samples;
        /// Which time they are.
        std::string_view label;
    };

    CallFinder(const Analysis &analysis, Ref subject)
        : m_analysis(analysis), m_profile(analysis.profile()), m_events(m_profile.timeline.events), m_subject(subject),
          m_isOccurrence(Highlight(analysis, {subject}).occurrences())
    {}

    /// Selecting a layer also lights its kernels, so only the outermost kind of call that occurs is taken.
    Found find() const
    {
        if (Samples samples = isLayer() ? layerCalls() : Samples(); !samples.empty())
            return {.samples = std::move(samples), .label = m_analysis.layerCosts().at(col::avg).spec.label};
        if (Samples samples = hostCalls(); !samples.empty())
            return {.samples = std::move(samples), .label = col::hostAvg.label};
        return {.samples = deviceItems(), .label = "Device time per call"};
    }

private:
    bool isLayer() const
    {
        if (const NodeId node = m_subject.node())
            return m_profile.calls.nodes[node].kind == NodeKind::Layer;
        return m_subject.layer() || m_subject.origin();
    }

    Sample sampleOf(EventId event, Nanos length) const
    {
        return {.value = toMicros(length), .subject = Ref(m_profile.id, event)};
    }

    Samples layerCalls() const
    {
        Samples samples;
        for (const LayerCall &call : m_profile.calls.layers) {
            if (m_isOccurrence[call.event] && m_analysis.filter().hasStartOf(call.event))
                samples.push_back(sampleOf(call.event, call.cost));
        }
        return samples;
    }

    /// Averages laid end to end are no calls, and an axis that repeats another would count each call twice.
    bool holdsTimedCalls(const Axis &axis) const
    {
        const bool showsAverages = !axis.recorded && m_profile.costModel.lacksCalls();
        return !showsAverages && !axis.repeatsFirst && axis.unit == Unit::Micros;
    }

    Samples hostCalls() const
    {
        Samples samples;
        for (const EventId event : m_events.ids()) {
            const Role role = m_events.role[event];
            if (!m_isOccurrence[event] || !isExecution(role) || isDeviceItem(role))
                continue;
            if (holdsTimedCalls(m_profile.timeline.axisOf(event)) && m_analysis.filter().hasStartOf(event))
                samples.push_back(sampleOf(event, m_events.duration[event]));
        }
        return samples;
    }

    Samples deviceItems() const
    {
        Samples samples;
        for (const ItemCall &item : m_profile.calls.items) {
            if (m_isOccurrence[item.event] && m_analysis.filter().hasStartOf(item))
                samples.push_back(sampleOf(item.event, m_events.duration[item.event]));
        }
        return samples;
    }

    const Analysis &m_analysis;
    const Profile &m_profile;
    const Events &m_events;
    Ref m_subject;
    IdVector<EventId, bool> m_isOccurrence;
};

} // namespace

BarData rowHistogram(const Analysis &analysis, TableId id, std::string_view measure)
{
    const Table &table = analysis.table(id);
    const std::string_view noun = analysis.kindOf(id).noun;
    const Column *column = measure.empty() ? rankColumn(analysis, table) : &measureCalled(analysis, id, measure);
    if (!column)
        throw NothingToDraw(fmt::format("A distribution needs at least two {}s.", noun));
    Samples samples;
    for (size_t row = 0; row < table.rowCount; ++row) {
        const Number value = column->number(row);
        if (!value)
            continue;
        const Refs subjects = table.subjectsOf(row);
        samples.push_back(
            {.value = *value, .subject = subjects.empty() ? std::nullopt : std::optional(subjects.front())});
    }
    return histogram(samples, fmt::format("{} of {}s", column->spec.label, noun), column->spec, noun);
}

BarData callHistogram(const Analysis &analysis, const Refs &chosen)
{
    const Profile &profile = analysis.profile();
    if (chosen.empty() || chosen.front().block())
        throw NothingToDraw("Select a layer, an operator or a kernel to see how its calls are spread.");
    // One event stands for all the calls at its place in the tree.
    Ref subject = chosen.front();
    LAYERSCOPE_ASSERT(subject.run() == profile.id);
    if (const EventId event = subject.event(); event && profile.timeline.events.node[event])
        subject = Ref(profile.id, profile.timeline.events.node[event]);
    else if (const OperatorCallId call = subject.callWithShapes())
        subject = Ref::toOperator(profile.id, profile.calls.operators[call.index()].name);

    const std::string name = analysis.run()->labels().of(subject);
    const auto [samples, label] = CallFinder(analysis, subject).find();
    BarData data = histogram(samples, "Calls of " + name, col::duration.labelled(label), "call");
    data.subtitle = elideMiddle(name, 40) + ", " + data.subtitle;
    return data;
}

} // namespace layerscope
