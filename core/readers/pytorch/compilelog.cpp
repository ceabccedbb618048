#include "core/readers/pytorch/compilelog.h"

#include "core/io/json/json.h"
#include "core/readers/pytorch/dynamograph.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/pattern.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>

namespace layerscope::pytorch {
namespace {

enum class Kind : uint8_t { Other, Start, Graph, Mappings, Stacks, Key, End };

Kind kindOf(const Json &header)
{
    const auto members = header.members();
    if (members.empty())
        return Kind::Other;
    std::string name(members.front().first);
    if (name == "artifact")
        name = members.front().second["name"].string();
    static const std::map<std::string, Kind> kinds = {
        {"dynamo_start", Kind::Start},
        {"dynamo_output_graph", Kind::Graph},
        {"inductor_provenance_tracking_node_mappings", Kind::Mappings},
        {"inductor_provenance_tracking_kernel_stack_traces", Kind::Stacks},
        {"fx_graph_cache_miss", Kind::Key},
        {"fx_graph_cache_hit", Kind::Key},
        {"fx_graph_cache_bypass", Kind::Key},
        {"compilation_metrics", Kind::End}};
    return lookUp(kinds, name).value_or(Kind::Other);
}

using Lists = std::unordered_map<std::string, Names>;

Lists listsIn(const Json &object)
{
    Lists lists;
    for (const auto &[key, list] : object.members()) {
        Names &names = lists[std::string(key)];
        for (const Json &element : list.elements())
            names.push_back(element.string());
    }
    return lists;
}

class LogReader
{
public:
    LogReader(CompileLog &log, const InputFile &file, Diagnostics &diagnostics)
        : m_log(log), m_file(file), m_diagnostics(diagnostics), m_earlierGraphs(log.graphs.size())
    {}

    void run(const Task &task)
    {
        m_file.forEachLine(m_diagnostics, task, [this](std::string_view line) { takeLine(line); });
        finishRecord();
        report();
    }

private:
    struct Record {
        Kind kind = Kind::Other;
        std::string compilation = {};
        bool awaitsPayload = false;
        std::string payload = {};
    };
    /// The records of a compiled graph that come ahead of its key.
    struct Description {
        Json mappings;
        Json stacks;
    };

    void takeLine(std::string_view line)
    {
        if (line.starts_with('\t')) {
            m_record.awaitsPayload = false;
            if (m_record.kind != Kind::Other)
                m_record.payload.append(line.substr(1)).append("\n");
        } else if (!trimmed(line).empty()) {
            finishRecord();
            startRecord(line);
        }
    }

    void startRecord(std::string_view line)
    {
        const auto header = Json::parse("{" + std::string(after(line, "] {")));
        if (!header) {
            ++m_unreadable;
            return;
        }
        ++m_recordCount;
        m_record = {.kind = kindOf(*header),
                    .compilation = (*header)["frame_id"].text() + "/" + (*header)["frame_compile_id"].text(),
                    .awaitsPayload = !(*header)["has_payload"].isNull()};
    }

    Json parsed(const Record &record)
    {
        const std::optional<Json> payload = Json::parse(record.payload);
        if (!payload)
            ++m_unreadable;
        return payload.value_or(Json());
    }

    void finishRecord()
    {
        const Record record = std::exchange(m_record, {});
        m_lacksLastPayload = record.awaitsPayload;
        switch (record.kind) {
        case Kind::Start:
            m_unfinished.insert(record.compilation);
            break;
        case Kind::Graph:
            m_compilations[record.compilation] = m_log.compilations.size();
            m_log.compilations.push_back({.id = record.compilation, .origins = originsInGraph(record.payload)});
            break;
        case Kind::Mappings:
            m_descriptions[record.compilation].mappings = parsed(record);
            break;
        case Kind::Stacks:
            m_descriptions[record.compilation].stacks = parsed(record);
            break;
        case Kind::Key:
            addGraph(record.compilation, parsed(record)["key"].string());
            break;
        case Kind::End:
            m_unfinished.erase(record.compilation);
            break;
        case Kind::Other:
            break;
        }
    }

    size_t compilationOf(const std::string &id)
    {
        const auto [entry, isNew] = m_compilations.try_emplace(id, m_log.compilations.size());
        if (isNew) {
            m_log.compilations.push_back({.id = id});
            m_lacksStart = true;
        }
        return entry->second;
    }

    void addGraph(const std::string &id, std::string key)
    {
        const Description description = m_descriptions[id];
        m_descriptions.erase(id);
        if (key.empty() || description.stacks.members().empty())
            return;
        CompiledGraph graph{.key = std::move(key), .log = m_file.path(), .compilation = compilationOf(id)};
        for (const auto &[name, stacks] : description.stacks.members()) {
            CallSite site{.name = std::string(name)};
            for (const Json &stack : stacks.elements()) {
                if (const auto line = userLineInTraceback(stack.string()))
                    appendUnique(site.lines, *line);
            }
            graph.sites.push_back(std::move(site));
        }
        std::ranges::stable_sort(graph.sites, {},
                                 [](const CallSite &site) { return parseInteger(afterLast(site.name, ":")); });
        findOrigins(description.mappings, graph);
        m_log.graphs.push_back(std::move(graph));
    }

    void findOrigins(const Json &mappings, CompiledGraph &graph) const
    {
        Lists loweredNodes = listsIn(mappings["cppCodeToPost"]);
        Lists originsOfNodes = listsIn(mappings["postToPre"]);
        std::unordered_map<std::string, size_t> indexes;
        for (const Origin &origin : m_log.compilations[graph.compilation].origins)
            indexes.emplace(origin.name, indexes.size());
        for (CallSite &site : graph.sites) {
            for (const std::string &node : loweredNodes[site.name]) {
                for (const std::string &origin : originsOfNodes[node]) {
                    if (const auto index = lookUp(indexes, origin))
                        site.origins.push_back(*index);
                }
            }
            sortUnique(site.origins);
        }
    }

    void report()
    {
        const auto warn = [this](std::string message) { m_diagnostics.warn(m_file.path(), std::move(message)); };
        if (m_recordCount == 0)
            return warn("It is no log of torch.compile, as TORCH_TRACE writes one, so it is left out.");
        if (m_unreadable > 0)
            warn(fmt::format("The log is cut or damaged: {} could not be read.", counted(m_unreadable, "record")));
        else if (m_lacksLastPayload || !m_unfinished.empty())
            warn("The log is cut: it ends in the middle of a compilation.");
        else if (m_log.graphs.size() == m_earlierGraphs)
            warn("The log describes no compiled kernels. Record it with INDUCTOR_PROVENANCE=1.");
        if (m_lacksStart)
            warn("The log is cut: it lacks the start of a compilation, whose kernels therefore have no origins.");
    }

    CompileLog &m_log;
    const InputFile &m_file;
    Diagnostics &m_diagnostics;
    size_t m_earlierGraphs;
    Record m_record;
    // By the id of a compilation.
    std::map<std::string, size_t> m_compilations;
    std::map<std::string, Description> m_descriptions;
    std::set<std::string> m_unfinished;

    size_t m_recordCount = 0;
    size_t m_unreadable = 0;
    bool m_lacksLastPayload = false;
    bool m_lacksStart = false;
};

} // namespace

void CompileLog::read(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    try {
        LogReader(*this, file, diagnostics).run(task);
    } catch (const FileError &failure) {
        diagnostics.warn(failure.file(), failure.cause());
    }
}

bool startsLikeCompileLog(std::string_view head)
{
    static const Pattern record(R"(^\S*V\d{4} [\d:.]+ \d+ [^\n]*?\.py:\d+\] \{")");
    return record.foundIn(trimmed(head));
}

} // namespace layerscope::pytorch
