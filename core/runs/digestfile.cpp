#include "core/runs/digestfile.h"

#include "core/readers/digesthead.h"
#include "core/runs/runlocation.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace layerscope {

namespace {

using Document = nlohmann::ordered_json;

// The file has words where the program has enums, whose order may change.
constexpr std::array<std::pair<Unit, std::string_view>, 10> unitNames = {{{Unit::Text, "text"},
                                                                          {Unit::Label, "label"},
                                                                          {Unit::Count, "count"},
                                                                          {Unit::Micros, "us"},
                                                                          {Unit::Bytes, "bytes"},
                                                                          {Unit::Cycles, "cycles"},
                                                                          {Unit::Macs, "macs"},
                                                                          {Unit::Percent, "percent"},
                                                                          {Unit::Ratio, "ratio"},
                                                                          {Unit::PerSecond, "1/s"}}};
constexpr std::array<std::pair<Aggregation, std::string_view>, 4> aggregationNames = {
    {{Aggregation::None, "none"},
     {Aggregation::Sum, "sum"},
     {Aggregation::Cost, "cost"},
     {Aggregation::Inclusive, "inclusive"}}};

std::string stepsText(std::optional<StepRange> steps)
{
    if (!steps)
        return {};
    return steps->last == SIZE_MAX ? fmt::format("{}-", steps->first) : fmt::format("{}-{}", steps->first, steps->last);
}

// Writing

template <class Enum, size_t size>
std::string_view wordFor(Enum value, const std::array<std::pair<Enum, std::string_view>, size> &words)
{
    const auto *found = std::ranges::find(words, value, &std::pair<Enum, std::string_view>::first);
    LAYERSCOPE_ASSERT(found != words.end());
    return found->second;
}

template <class T>
Document orNull(const std::optional<T> &value)
{
    return value ? Document(*value) : Document();
}

template <class T, class Write>
Document listOf(const std::vector<T> &entries, Write write)
{
    Document list = Document::array();
    for (const T &entry : entries)
        list.push_back(write(entry));
    return list;
}

Document written(Span span)
{
    return {span.start, span.length()};
}

Document written(const Value &value)
{
    if (value.flag())
        return *value.flag();
    if (value.text())
        return *value.text();
    if (value.names())
        return {{"names", *value.names()}};
    if (value.numbers())
        return {{"numbers", *value.numbers()}};
    return orNull(value.number());
}

Document writtenFigure(const RunDigest::Figure &figure)
{
    const ColumnSpec &spec = figure.spec;
    return {{"id", spec.id.key()},
            {"value", written(figure.value)},
            {"label", spec.label},
            {"unit", wordFor(spec.unit, unitNames)},
            {"total", wordFor(spec.aggregation, aggregationNames)},
            {"main", spec.shown == Shown::Main},
            {"decimals", orNull(spec.decimals)}};
}

void write(const RankRecord &record, Document &document)
{
    document["world_size"] = orNull(record.worldSize);
    document["host"] = record.hostName;
    document["base_time"] = record.baseTime;
    document["groups"] =
        listOf(record.groups, [](const ProcessGroup &group) { return Document::array({group.name, group.ranks}); });
    document["collectives"] = listOf(record.parts, [](const CollectivePart &part) {
        return Document::array({nameOf(part.kind), part.group, written(part.span), orNull(part.groupSize),
                                orNull(part.bytes), orNull(part.profilerStep), orNull(part.step)});
    });
}

void write(const RankOutline &outline, Document &document)
{
    const auto spanList = [](const Spans &spans) { return listOf(spans, [](Span span) { return written(span); }); };
    document["steps"] = listOf(outline.steps, [](const RankOutline::StepFigures &step) {
        return Document::array({step.index, step.number, written(step.span), orNull(step.wall), orNull(step.exposed)});
    });
    document["call_names"] = outline.names;
    document["calls"] = listOf(
        outline.calls, [](const RankOutline::Call &call) { return Document::array({written(call.span), call.name}); });
    document["host_activity"] = spanList(outline.hostActivity);
    document["computation"] = spanList(outline.computation);
    document["thinned"] = outline.isThinned;
}

// Reading. All of it throws for what is missing, of another type, or out of its range.

void require(bool condition, const char *what)
{
    if (!condition)
        throw std::out_of_range(what);
}

template <class Enum, size_t size>
Enum enumFor(const Document &word, const std::array<std::pair<Enum, std::string_view>, size> &words)
{
    const auto *found = std::ranges::find(words, word.get<std::string>(), &std::pair<Enum, std::string_view>::second);
    require(found != words.end(), "a column has an unknown unit or total");
    return found->first;
}

template <class T>
std::optional<T> optionalOf(const Document &value)
{
    return value.is_null() ? std::nullopt : std::optional(value.get<T>());
}

const Document::array_t &elementsOf(const Document &list)
{
    return list.get_ref<const Document::array_t &>();
}

Nanos timeOf(const Document &value)
{
    require(std::abs(value.get<double>()) <= static_cast<double>(limits::timeNanos), "a time is enormous");
    return value.get<Nanos>();
}

Span spanOf(const Document &pair)
{
    const Nanos start = timeOf(pair.at(0));
    const Nanos length = timeOf(pair.at(1));
    require(start >= 0 && length >= 0 && length <= limits::timeNanos - start, "a time is negative or enormous");
    return {.start = start, .end = start + length};
}

Spans spansOf(const Document &list)
{
    Spans spans;
    std::ranges::transform(elementsOf(list), std::back_inserter(spans), spanOf);
    return spans;
}

uint32_t indexOf(const Document &value, size_t count)
{
    require(value.get<size_t>() < count, "an entry names a group or call that is not listed");
    return value.get<uint32_t>();
}

Value valueOf(const Document &value)
{
    if (value.is_boolean())
        return value.get<bool>();
    if (value.is_string())
        return value.get<std::string>();
    if (!value.is_object())
        return optionalOf<double>(value);
    if (value.contains("names"))
        return value.at("names").get<Names>();
    Numbers numbers;
    for (const Document &entry : elementsOf(value.at("numbers")))
        numbers.push_back(optionalOf<double>(entry).value_or(NAN));
    return numbers;
}

RunDigest::Figure figureOf(const Document &figure)
{
    constexpr int mostDecimals = 17;
    ColumnSpec spec(lastingText(figure.at("id").get<std::string>()), lastingText(figure.at("label").get<std::string>()),
                    enumFor(figure.at("unit"), unitNames), enumFor(figure.at("total"), aggregationNames),
                    figure.at("main").get<bool>() ? Shown::Main : Shown::OnRequest);
    spec.decimals = optionalOf<int>(figure.at("decimals"));
    require(spec.id && spec.decimals.value_or(0) >= 0 && spec.decimals <= mostDecimals, "a column is not valid");
    return {.spec = spec, .value = valueOf(figure.at("value"))};
}

RankRecord recordOf(const Document &document)
{
    RankRecord record;
    record.worldSize = optionalOf<int64_t>(document.at("world_size"));
    record.hostName = document.at("host").get<std::string>();
    record.baseTime = timeOf(document.at("base_time"));
    for (const Document &group : elementsOf(document.at("groups")))
        record.groups.push_back({.name = group.at(0).get<std::string>(), .ranks = group.at(1).get<std::string>()});
    for (const Document &part : elementsOf(document.at("collectives")))
        record.parts.push_back({.kind = collectiveKindIn(part.at(0).get<std::string>()),
                                .group = indexOf(part.at(1), record.groups.size()),
                                .span = spanOf(part.at(2)),
                                .groupSize = optionalOf<int64_t>(part.at(3)),
                                .bytes = optionalOf<double>(part.at(4)),
                                .profilerStep = optionalOf<int64_t>(part.at(5)),
                                .step = optionalOf<size_t>(part.at(6))});
    return record;
}

RankOutline outlineIn(const Document &document)
{
    RankOutline outline;
    for (const Document &step : elementsOf(document.at("steps")))
        outline.steps.push_back({.index = step.at(0).get<size_t>(),
                                 .number = step.at(1).get<int64_t>(),
                                 .span = spanOf(step.at(2)),
                                 .wall = optionalOf<double>(step.at(3)),
                                 .exposed = optionalOf<double>(step.at(4))});
    outline.names = document.at("call_names").get<Names>();
    for (const Document &call : elementsOf(document.at("calls")))
        outline.calls.push_back({.span = spanOf(call.at(0)), .name = indexOf(call.at(1), outline.names.size())});
    outline.hostActivity = spansOf(document.at("host_activity"));
    outline.computation = spansOf(document.at("computation"));
    outline.isThinned = document.at("thinned").get<bool>();
    return outline;
}

RunDigest digestIn(const Document &document)
{
    RunDigest digest;
    digest.format = document.at("format").get<std::string>();
    digest.trace = document.at("trace").get<std::string>();
    digest.rank = optionalOf<int64_t>(document.at("rank"));
    if (!document.at("clock_origin").is_null())
        digest.clockOrigin = timeOf(document.at("clock_origin"));
    std::ranges::transform(elementsOf(document.at("summary")), std::back_inserter(digest.summary), figureOf);
    digest.record = recordOf(document);
    digest.outline = outlineIn(document);
    for (const Document &warning : elementsOf(document.at("warnings")))
        digest.warnings.warn(warning.at("file").get<std::string>(), warning.at("message").get<std::string>());
    require(!digest.summary.empty() || !digest.warnings.empty(), "it has no figures");
    return digest;
}

} // namespace

std::string DigestOrigin::stamp() const
{
    std::string text = fmt::format("{};{};{}", release, stepsText(steps), run.name);
    for (const RunFile &entry : run.files) {
        std::error_code error;
        const auto changed = std::filesystem::last_write_time(entry.file.pathOnDisk(), error);
        text += fmt::format(";{}@{}", entry.file.storedSize(), changed.time_since_epoch().count());
    }
    return text;
}

std::string digestText(const RunDigest &digest, const DigestOrigin &origin, const std::string &stamp)
{
    const InputFile &trace = origin.run.files.front().file;
    Document document = {{digestKey, digestVersion},
                         {"name", digest.name},
                         {"format", digest.format},
                         {"rank", orNull(digest.rank)},
                         {"trace", absolutePath(trace.path())},
                         {"trace_bytes", trace.storedSize()},
                         {"counted_steps", stepsText(origin.steps)},
                         {"stamp", stamp},
                         {"clock_origin", orNull(digest.clockOrigin)}};
    document["warnings"] = listOf(digest.warnings, [](const Diagnostic &warning) {
        return Document{{"file", warning.file}, {"message", warning.message}};
    });
    document["summary"] = listOf(digest.summary, writtenFigure);
    write(digest.record, document);
    write(digest.outline, document);
    return document.dump(-1, ' ', false, Document::error_handler_t::replace) + '\n';
}

RunDigest readDigest(const RunSource &source, std::optional<StepRange> steps, const Task &task)
{
    const InputFile &file = source.files.front().file;
    const Json checked = readDigestDocument(file, task);
    if (const std::string counted = headOf(checked).steps; steps && stepsText(steps) != counted)
        throw FileError(
            file.path(),
            fmt::format("this digest counts {}, and cannot be narrowed. Give the steps to `layerscope digest`.",
                        counted.empty() ? "all steps" : "the steps " + counted));
    const auto damaged = [&](std::string_view cause) {
        return FileError(file.path(),
                         fmt::format("this digest is damaged ({}). Make it again with `layerscope digest`.", cause));
    };
    try {
        RunDigest digest = digestIn(Document::parse(checked.text()));
        digest.name = source.name;
        digest.folder = source.folder;
        return digest;
    } catch (const Document::exception &failure) {
        throw damaged(after(failure.what(), "] "));
    } catch (const std::out_of_range &failure) {
        throw damaged(failure.what());
    }
}

} // namespace layerscope
