#include "core/runs/projectfile.h"

#include "core/analysis/blocks/usergroups.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace layerscope {

namespace {

namespace fs = std::filesystem;
using Document = nlohmann::ordered_json;

// Users' files hold the keys in this file, so they must never change.
constexpr auto versionKey = "layerscope_project";
constexpr std::array deviceFigures = {std::pair("peak_compute", &DeviceSettings::peakCompute),
                                      std::pair("peak_bandwidth", &DeviceSettings::peakBandwidth),
                                      std::pair("clock_mhz", &DeviceSettings::clockMegahertz)};

class ProjectWriter
{
public:
    explicit ProjectWriter(const std::string &file) : m_folder(fs::path(absolutePath(file)).parent_path()) {}

    Document documentOf(const Project &project) const
    {
        Document document = {
            {versionKey, projectVersion}, {"runs", Document::array()}, {"baseline", idOf(project.baseline)}};
        for (const Entry &entry : project.entries) {
            if (!entry.location.isPiped())
                document["runs"].push_back(entryOf(entry));
        }
        for (const UserGroup &group : project.groups)
            document["blocks"].push_back({{"name", group.name}, {"pattern", group.pattern}});
        for (const auto &[key, device] : project.devices)
            document["devices"][key] = deviceOf(device);
        for (const auto &[runs, pairing] : project.corrections)
            document["pairings"].push_back({{"table", pairing.table},
                                            {"runs", {idOf(runs[baseSide]), idOf(runs[newSide])}},
                                            {"rows", pairing.rows}});
        document["view"] = viewOf(project.view);
        return document;
    }

private:
    static Document idOf(EntryId id) { return id ? Document(id.index()) : Document(); }
    static Document bookmarkOf(const Bookmark &bookmark) { return {{"kind", bookmark.kind}, {"path", bookmark.path}}; }

    /// JSON holds only Unicode, so a path in another encoding is a list of its bytes.
    Document pathOf(const std::string &path) const
    {
        std::string relative = fs::path(path).lexically_relative(m_folder).generic_string();
        if (validUtf8(relative) == relative)
            return relative;
        return std::vector<unsigned char>(relative.begin(), relative.end());
    }

    Document entryOf(const Entry &entry) const
    {
        Document run = {{"id", idOf(entry.id)},
                        {"name", entry.name},
                        {"alone", entry.isAlone},
                        {"label", entry.label},
                        {"note", entry.note},
                        {"compared", entry.isCompared},
                        {"paths", Document::array()},
                        {"file", pathOf(entry.location.file)},
                        {"part", entry.location.part},
                        {"joined", entry.location.isJoined},
                        {"fingerprint", entry.fingerprint}};
        for (const std::string &path : entry.location.paths)
            run["paths"].push_back(pathOf(path));
        for (const Note &note : entry.notes)
            run["notes"].push_back({{"on", bookmarkOf(note.subject)}, {"label", note.label}, {"text", note.text}});
        if (const auto &steps = entry.scope.steps) {
            run["first_step"] = steps->first;
            if (steps->last != SIZE_MAX)
                run["last_step"] = steps->last;
        }
        if (const auto &range = entry.scope.range)
            run["range_ns"] = {range->start, range->end};
        if (!entry.scope.metric.empty())
            run["metric"] = entry.scope.metric;
        return run;
    }

    static Document deviceOf(const DeviceSettings &device)
    {
        Document figures = {{"gpu", device.gpu}};
        for (const auto &[key, member] : deviceFigures) {
            if (const Number value = device.*member)
                figures[key] = *value;
        }
        return figures;
    }

    static Document viewOf(const ProjectView &view)
    {
        Document stored = {{"run", idOf(view.shown)}, {"workspace", view.workspace}, {"docks", view.docks}};
        for (const auto &[dock, controls] : view.controls) {
            for (const Field &control : controls)
                stored["controls"][dock][control.name] = control.value;
        }
        for (const Bookmark &bookmark : view.selection)
            stored["selection"].push_back(bookmarkOf(bookmark));
        return stored;
    }

    fs::path m_folder;
};

/// Throws nlohmann's exceptions for a key that is missing or of the wrong type.
class ProjectReader
{
public:
    explicit ProjectReader(std::string file)
        : m_file(std::move(file)), m_folder(fs::path(absolutePath(m_file)).parent_path())
    {}

    Project projectOf(const Document &document) const
    {
        Project project{.baseline = idOf(member(document, "baseline"))};
        for (const Document &run : document.at("runs").get_ref<const Document::array_t &>()) {
            Entry entry = entryOf(run);
            if (!entry.id || project.find(entry.id))
                throw FileError(m_file, "it is a damaged project: each run needs an id of its own.");
            project.entries.push_back(std::move(entry));
        }
        for (const Document &block : member(document, "blocks"))
            project.groups.push_back({.name = block.at("name"), .pattern = block.at("pattern")});
        for (const UserGroup &group : project.groups)
            checkPattern(group);
        for (const auto &device : member(document, "devices").items())
            project.devices[device.key()] = deviceOf(device.value());
        for (const Document &pairing : member(document, "pairings"))
            project.corrections.push_back(
                {.runs = {idOf(pairing.at("runs").at(0)), idOf(pairing.at("runs").at(1))},
                 .pairing = Pairing{.table = pairing.at("table"), .rows = pairing.at("rows")}});
        if (document.contains("view"))
            project.view = viewOf(document["view"]);
        return project;
    }

private:
    /// Null, which has no elements, where the object lacks it.
    static const Document &member(const Document &object, const char *key)
    {
        static const Document null;
        return object.contains(key) ? object[key] : null;
    }

    static EntryId idOf(const Document &id) { return id.is_null() ? EntryId() : EntryId(id.get<uint32_t>()); }
    static Bookmark bookmarkOf(const Document &stored)
    {
        return {.kind = stored.at("kind"), .path = stored.at("path")};
    }

    void checkPattern(const UserGroup &group) const
    {
        try {
            parseUserGroup("name=" + group.pattern);
        } catch (const UsageError &failure) {
            throw FileError(m_file,
                            fmt::format("it is a damaged project: the block “{}”: {}", group.name, failure.what()));
        }
    }

    std::string pathOf(const Document &stored) const
    {
        if (!stored.is_array())
            return absolutePath(m_folder / stored.get<std::string>());
        const std::vector<unsigned char> bytes = stored;
        return absolutePath(m_folder / std::string(bytes.begin(), bytes.end()));
    }

    Entry entryOf(const Document &run) const
    {
        // The inner types are named, or GCC 12 would destroy them twice when a later value throws.
        Entry entry{.id = idOf(run.at("id")),
                    .location = RunLocation{.paths = {},
                                            .file = pathOf(run.at("file")),
                                            .part = run.value("part", size_t(0)),
                                            .isJoined = run.value("joined", false)},
                    .name = run.at("name"),
                    .isAlone = run.value("alone", false),
                    .fingerprint = run.value("fingerprint", ""),
                    .label = run.value("label", ""),
                    .note = run.value("note", ""),
                    .isCompared = run.value("compared", false),
                    .scope = StoredScope{.metric = run.value("metric", "")}};
        for (const Document &path : run.at("paths"))
            entry.location.paths.push_back(pathOf(path));
        for (const Document &note : member(run, "notes"))
            entry.notes.push_back(
                {.subject = bookmarkOf(note.at("on")), .label = note.at("label"), .text = note.at("text")});
        if (run.contains("first_step"))
            entry.scope.steps = StepRange{.first = run["first_step"], .last = run.value("last_step", SIZE_MAX)};
        if (run.contains("range_ns"))
            entry.scope.range = Span{.start = run["range_ns"].at(0), .end = run["range_ns"].at(1)};
        const auto &[steps, range, metric] = entry.scope;
        if ((steps && steps->last < steps->first) || (range && (range->start < 0 || range->end <= range->start)))
            throw FileError(
                m_file, fmt::format("it is a damaged project: the steps or the range of “{}” end before they start.",
                                    entry.name));
        return entry;
    }

    static DeviceSettings deviceOf(const Document &figures)
    {
        DeviceSettings device{.gpu = figures.value("gpu", "")};
        for (const auto &[key, member] : deviceFigures) {
            if (const double value = figures.value(key, 0.0); DeviceSettings::isSensible(value))
                device.*member = value;
        }
        return device;
    }

    static ProjectView viewOf(const Document &stored)
    {
        ProjectView view{.shown = idOf(member(stored, "run")),
                         .workspace = stored.value("workspace", ""),
                         .docks = stored.value("docks", Names())};
        for (const auto &dock : member(stored, "controls").items()) {
            for (const auto &control : dock.value().items())
                view.controls[dock.key()].push_back({.name = control.key(), .value = control.value()});
        }
        for (const Document &bookmark : member(stored, "selection"))
            view.selection.push_back(bookmarkOf(bookmark));
        return view;
    }

    std::string m_file;
    fs::path m_folder;
};

std::string textOf(const std::string &file)
{
    Diagnostics ignored; // What was cut short is no valid JSON either.
    return InputFile::onDisk(file).readAll(ignored, {});
}

/// Nothing in a project lies deep, and copying what does would overflow the stack.
Document parse(const std::string &text)
{
    constexpr int deepest = 20;
    return Document::parse(text, [](int depth, Document::parse_event_t, Document &) { return depth < deepest; });
}

bool isLater(const Document &document)
{
    return document.contains(versionKey) && document[versionKey].is_number() && document[versionKey] > projectVersion;
}

} // namespace

bool isNamedAsProject(std::string_view path)
{
    return lowerCase(path).ends_with(projectSuffix);
}

Project readProject(const std::string &file)
{
    try {
        const Document document = parse(textOf(file));
        if (isLater(document))
            throw FileError(file, fmt::format("it is a project of version {}, from a later Layerscope. This one reads "
                                              "version {}, and leaves the file as it is.",
                                              document[versionKey].dump(), projectVersion));
        if (!document.contains(versionKey) || document[versionKey] != projectVersion)
            throw FileError(file, "it is no Layerscope project.");
        return ProjectReader(file).projectOf(document);
    } catch (const Document::exception &failure) {
        // The library's own id of the error stands in front, in brackets.
        throw FileError(file, fmt::format("it is a damaged project: {}", validUtf8(after(failure.what(), "] "))));
    }
}

std::string projectText(const Project &project, const std::string &file)
{
    return ProjectWriter(file).documentOf(project).dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

bool isOfLaterVersion(const std::string &file)
{
    try {
        return isLater(parse(textOf(file)));
    } catch (const std::exception &) {
        return false; // It is not there, or no project.
    }
}

} // namespace layerscope
