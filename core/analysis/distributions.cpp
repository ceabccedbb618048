#include "core/analysis/distributions.h"

#include "core/analysis/names.h"
#include "core/analysis/ranking.h"
#include "core/analysis/statistics.h"
#include "core/report/quantities.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <set>
#include <unordered_set>

namespace layerscope {

namespace {

struct Sample {
    double value;
    std::optional<Ref> subject;
};

BarData histogram(const std::vector<Sample> &samples, std::string title, const ColumnSpec &measure,
                  std::string_view noun)
{
    constexpr size_t mostSubjects = 2000;
    if (samples.size() < 2)
        throw NothingToDraw(fmt::format("A distribution needs at least two {}s.", noun));
    Numbers values;
    values.reserve(samples.size());
    for (const Sample &sample : samples)
        values.push_back(sample.value);
    const auto [least, greatest] = std::ranges::minmax(values);
    // A few slow outliers would press all the rest into one bin.
    const auto nearTop = values.begin() + std::ssize(values) * 99 / 100;
    std::ranges::nth_element(values, nearTop);
    const double top = greatest - least > 3 * (*nearTop - least) && *nearTop > least ? *nearTop : greatest;
    const size_t count = top > least ? std::clamp<size_t>(static_cast<size_t>(2 * std::sqrt(values.size())), 5, 40) : 1;
    const double width = (top - least) / static_cast<double>(count);
    const auto text = [&](double value) { return formatQuantity(value, measure.unit); };

    BarData data{std::move(title),
                 fmt::format("{}: least {}, median {}, greatest {}", counted(samples.size(), noun), text(least),
                             text(*median(values)), text(greatest)),
                 upperCase(noun.substr(0, 1)).append(noun.substr(1)) + "s", Unit::Count};
    data.layout = BarData::Layout::Columns;
    data.categoryLabel = measure.label;
    for (size_t bin = 0; bin < count; ++bin) {
        const double from = least + width * static_cast<double>(bin);
        data.categories.push_back({text(from + width / 2), {}, text(from) + " to " + text(from + width)});
    }
    if (top < greatest)
        data.categories.push_back({"more", {}, "above " + text(top)});
    data.series.push_back({"", std::vector<Number>(data.categories.size(), 0)});
    for (const Sample &sample : samples) {
        const size_t bin = sample.value > top
                               ? count
                               : static_cast<size_t>(std::min(quotient(sample.value - least, width).value_or(0),
                                                              static_cast<double>(count - 1)));
        accumulate(data.series[0].values[bin], 1);
        if (sample.subject && data.categories[bin].subjects.size() < mostSubjects)
            data.categories[bin].subjects.push_back(*sample.subject);
    }
    return data;
}

} // namespace

std::vector<ColumnSpec> categoryColumns(const Analysis &analysis)
{
    const Table &table = analysis.table(analysis.profile().defaultTable());
    std::vector<ColumnSpec> found;
    for (const Column &column : table.columns) {
        if (column.spec.unit != Unit::Text || &column == &table.columns.front() || column.spec.id == col::origins.id)
            continue;
        std::unordered_set<std::string> values;
        for (size_t row = 0; row < table.rowCount; ++row)
            values.insert(table.text(column.spec, row));
        values.erase("");
        if (!values.empty() && (column.spec.id == col::type.id || column.spec.id == col::precision.id ||
                                (values.size() > 1 && values.size() <= table.rowCount / 2)))
            found.push_back(column.spec);
    }
    return found;
}

BarData rollUp(const Analysis &analysis, std::string_view category, const BarOptions &options)
{
    struct Group {
        std::string name;
        Number total = {};
        std::map<std::string, Number> parts = {};
        Refs subjects = {};
    };
    const TableId id = analysis.profile().defaultTable();
    const Table &table = analysis.table(id);
    const Ranking ranking = rankingOf(analysis, id);
    const Column *key = table.find(category);
    const Column *measure = options.measure.empty() ? ranking.column : table.find(options.measure);
    const bool counts = options.measure == countMeasure || !measure || !table.sum(measure->spec.id);
    const bool byPrecision = contains(category, "precision");
    std::map<std::string, Group> byName;
    Number whole;
    for (size_t row = 0; key && row < table.rowCount; ++row) {
        const std::string name = table.text(key->spec, row);
        const Number value = counts ? 1 : measure->number(row);
        Group &group = byName.try_emplace(name, Group{name.empty() ? "unknown" : name}).first->second;
        for (Number *sum :
             {&whole, &group.total, &group.parts[table.text(byPrecision ? col::type : col::precision, row)]})
            accumulate(*sum, value);
        appendAll(group.subjects, table.subjectsOf(row));
    }
    if (byName.size() == byName.count(""))
        throw NothingToDraw(fmt::format("This run does not say which {} any {} has.", category, nameOf(id).noun));
    std::vector<Group> groups;
    groups.reserve(byName.size());
    for (auto &entry : byName)
        groups.push_back(std::move(entry.second));
    std::ranges::stable_sort(groups, std::greater(), &Group::total);
    const size_t all = groups.size();
    for (; groups.size() > options.maxBars; groups.pop_back()) {
        Group &others = groups[options.maxBars - 1];
        others.name = fmt::format("{} others", all - options.maxBars + 1);
        accumulate(others.total, groups.back().total);
        appendAll(others.subjects, groups.back().subjects);
        for (const auto &[part, value] : groups.back().parts)
            accumulate(others.parts[part], value);
    }
    const std::string label = counts                    ? std::string(nameOf(id).title)
                              : options.measure.empty() ? ranking.label
                                                        : std::string(measure->spec.label);
    std::set<std::string_view> precisions;
    for (const Layer &layer : analysis.profile().layers)
        precisions.insert(layer.precision);
    precisions.erase("");
    const bool hasParts = byPrecision || precisions.size() > 1;
    BarData data{fmt::format("{} by {}", label, lowerCase(key->spec.label)),
                 {},
                 label,
                 counts ? Unit::Count : measure->spec.unit,
                 byPrecision || !hasParts ? ColourBy::Type : ColourBy::Precision};
    data.subtitle =
        counted(table.rowCount, nameOf(id).noun) + (counts ? "" : ", in all " + formatValue(whole, data.unit));
    for (Group &group : groups) {
        const std::string note = fmt::format("{}, {} of all", counted(group.subjects.size(), nameOf(id).noun),
                                             formatValue(percentOf(group.total, whole), Unit::Percent));
        data.categories.push_back({group.name, std::move(group.subjects), note});
        for (const auto &[part, value] : group.parts)
            data.set(hasParts ? part : category == col::type.id ? group.name : "", value);
    }
    data.hasLegend = hasParts;
    data.colourBy = hasParts || category == col::type.id ? data.colourBy : ColourBy::Series;
    return data;
}

BarData stepBars(const Analysis &analysis)
{
    const Table &steps = analysis.table(TableId::Steps);
    const Column *length = steps.find(steps.rankedBy);
    if (steps.rowCount == 0 || !length)
        throw NothingToDraw(analysis.whyEmpty(TableId::Steps));
    std::vector<const Column *> stages;
    for (const std::string_view id : analysis.profile().stageColumns) {
        if (steps.sum(id) > 0.0)
            stages.push_back(steps.find(id));
    }
    Numbers lengths;
    BarData data{"Steps", {}, std::string(length->spec.label), length->spec.unit};
    data.layout = BarData::Layout::Columns;
    data.categoryLabel = "Step";
    for (size_t row = 0; row < steps.rowCount; ++row) {
        const Number onDevice = steps.number(col::deviceSpan, row);
        data.categories.push_back({steps.text(col::name, row), steps.subjectsOf(row),
                                   onDevice ? "Device span: " + formatQuantity(*onDevice, Unit::Micros) : ""});
        for (const Column *stage : stages)
            data.set(std::string(stage->spec.label), stage->number(row));
        if (stages.empty())
            data.set("", length->number(row));
        if (const Number value = length->number(row))
            lengths.push_back(*value);
    }
    data.subtitle =
        fmt::format("{}, median {}", counted(steps.rowCount, "step"), formatValue(median(lengths), data.unit));
    return data;
}

BarData rowHistogram(const Analysis &analysis, TableId id, std::string_view measure)
{
    const Table &table = analysis.table(id);
    const Column *column = measure.empty() ? rankColumn(analysis, table) : table.find(measure);
    std::vector<Sample> samples;
    for (size_t row = 0; column && row < table.rowCount; ++row) {
        const Refs subjects = table.subjectsOf(row);
        if (const Number value = column->number(row))
            samples.push_back({*value, subjects.empty() ? std::nullopt : std::optional(subjects.front())});
    }
    const ColumnSpec spec = column ? column->spec : col::total;
    return histogram(samples, fmt::format("{} of {}s", spec.label, nameOf(id).noun), spec, nameOf(id).noun);
}

BarData callHistogram(const Analysis &analysis, const Highlight &selected)
{
    const Profile &profile = analysis.profile();
    if (selected.isEmpty())
        throw NothingToDraw("Select a layer, an operator or a kernel to see how its calls are spread.");
    // One event stands for all the calls of its kind.
    Ref subject = selected.chosen().front();
    if (const NodeId node = subject.event() ? profile.events.node[subject.event()] : NodeId())
        subject = Ref(profile.id, node);
    const IdVector<EventId, bool> lit = Highlight(analysis.sharedProfile(), {subject}).occurrences();
    std::vector<Sample> samples;
    const auto add = [&](EventId event, Nanos length) {
        samples.push_back({toMicros(length), Ref(profile.id, event)});
    };
    const bool isLayer = subject.layer() || subject.origin() ||
                         (subject.node() && profile.nodes[subject.node()].kind == NodeKind::Layer);
    for (const LayerCall &call : profile.layerCalls) {
        if (isLayer && lit[call.event] && analysis.counts(call.event))
            add(call.event, call.cost);
    }
    for (size_t pass = 0; pass < 2 && samples.empty(); ++pass) { // Host calls, else device items.
        for (const EventId event : profile.events.ids()) {
            const Role role = profile.events.role[event];
            const bool fits = lit[event] && role < Role::Other && isDeviceItem(role) == (pass == 1);
            const Axis *axis = fits ? &profile.axes[profile.tracks[profile.events.track[event]].axis] : nullptr;
            if (axis && (axis->recorded || !profile.averagesOnly) && !axis->repeatsFirst &&
                axis->unit == Unit::Micros && pass == 0 && analysis.counts(event))
                add(event, profile.events.duration[event]);
        }
        for (const ItemCall &item : profile.itemCalls) {
            if (pass == 1 && lit[item.event] && analysis.counts(item))
                add(item.event, profile.events.duration[item.event]);
        }
    }
    BarData data = histogram(samples, "Calls of " + labelOf(profile, subject), col::duration, "call");
    data.subtitle = elideMiddle(labelOf(profile, subject), 40) + ", " + data.subtitle;
    return data;
}

} // namespace layerscope
