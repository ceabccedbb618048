#include "core/present/graphblocks.h"

#include "core/analysis/blocks/blockmap.h"
#include "core/analysis/labels.h"
#include "core/model/names.h"
#include "core/support/containers.h"
#include "core/support/unionfind.h"

#include <cmath>
#include <fmt/format.h>
#include <map>

namespace layerscope {
namespace {

struct Level {
    std::string name;
    BlockId block = {};
};
using Path = std::vector<Level>;

Path pathOf(const Analysis &analysis, Ref subject)
{
    Path path;
    if (!subject.layer()) {
        for (const std::string_view scope : scopesOf(fullNameOf(analysis.profile(), subject)))
            path.push_back({.name = std::string(scope)});
        return path;
    }
    const BlockMap &map = analysis.blockMap();
    for (BlockId id = map.places[map.orUnplaced(map.ofLayers[subject.layer()])].unfolded; id;
         id = map.blocks[id].parent) {
        if (map.blocks[id].source != BlockSource::Unplaced)
            path.insert(path.begin(), {.name = map.blocks[id].name, .block = id});
    }
    return path;
}

/// `layers.` and 3 for `layers.3`.
std::pair<std::string, std::optional<int64_t>> stemAndNumber(const std::string &name)
{
    const size_t start = name.find_last_not_of("0123456789") + 1;
    return {name.substr(0, start), parseInteger(std::string_view(name).substr(start))};
}

/// Puts the whole series, and the range within it, ahead of each member of a long series of numbered siblings.
void gatherSeries(std::vector<Path> &paths)
{
    constexpr size_t longestUngathered = 6;
    // By the names of the levels above, and the stem.
    std::map<std::string, std::vector<int64_t>> series;
    for (const Path &path : paths) {
        std::string above;
        for (const Level &level : path) {
            if (const auto [stem, number] = stemAndNumber(level.name); number)
                series[above + stem].push_back(*number);
            above += level.name + "/";
        }
    }
    for (auto &[key, numbers] : series)
        sortUnique(numbers);

    for (Path &path : paths) {
        Path gathered;
        std::string above;
        for (const Level &level : path) {
            const auto [stem, number] = stemAndNumber(level.name);
            const std::vector<int64_t> *numbers = number ? pointerTo(series, above + stem) : nullptr;
            if (numbers && numbers->size() > longestUngathered) {
                const auto length = static_cast<size_t>(std::sqrt(numbers->size()));
                const size_t first =
                    static_cast<size_t>(std::ranges::lower_bound(*numbers, *number) - numbers->begin()) / length *
                    length;
                const size_t last = std::min(first + length, numbers->size()) - 1;
                gathered.push_back({.name = fmt::format("{}{}–{}", stem, numbers->front(), numbers->back())});
                gathered.push_back({.name = fmt::format("{}{}–{}", stem, (*numbers)[first], (*numbers)[last])});
            }
            gathered.push_back(level);
            above += level.name + "/";
        }
        path = std::move(gathered);
    }
}

/// Beside closed blocks, a chain of loose layers would take most of the room. Each such chain gets a box,
/// and many of them one together.
void gatherLooseVertices(const Analysis &analysis, std::vector<Path> &paths)
{
    constexpr size_t fewestGathered = 3;
    constexpr size_t mostChains = 8;
    const Graph &graph = analysis.profile().network.graph;
    const auto isLoose = [&](size_t vertex) { return graph.vertices[vertex].subject && paths[vertex].empty(); };
    UnionFind chains(paths.size());
    for (const Graph::Edge &edge : graph.edges) {
        if (isLoose(edge.from) && isLoose(edge.to))
            chains.join(edge.from, edge.to);
    }
    std::map<size_t, std::vector<size_t>> members;
    size_t looseCount = 0;
    for (size_t vertex = 0; vertex < paths.size(); ++vertex) {
        if (isLoose(vertex)) {
            members[chains.find(vertex)].push_back(vertex);
            ++looseCount;
        }
    }
    if (2 * looseCount > paths.size())
        return;
    if (members.size() > mostChains) {
        for (const auto &[root, chain] : members) {
            for (const size_t vertex : chain)
                paths[vertex] = {{.name = "Outside any block"}};
        }
        return;
    }
    for (const auto &[root, chain] : members) {
        if (chain.size() < fewestGathered)
            continue;
        const std::string first = analysis.run()->labels().of(*graph.vertices[chain.front()].subject);
        for (const size_t vertex : chain)
            paths[vertex] = {{.name = fmt::format("{} and {} more", first, chain.size() - 1)}};
    }
}

} // namespace

GraphBlocks::GraphBlocks(const Analysis &analysis)
{
    std::vector<Path> paths;
    for (const Graph::Vertex &vertex : analysis.profile().network.graph.vertices)
        paths.push_back(vertex.subject ? pathOf(analysis, *vertex.subject) : Path());
    gatherSeries(paths);
    gatherLooseVertices(analysis, paths);

    std::map<std::string, size_t> sizes;
    for (const Path &path : paths) {
        std::string key;
        for (const Level &level : path) {
            key += level.name + "/";
            ++sizes[key];
        }
    }
    std::map<std::string, size_t> places;
    for (size_t vertex = 0; vertex < paths.size(); ++vertex) {
        const Path &path = paths[vertex];
        std::string key;
        Names passed;
        size_t box = none;
        for (size_t i = 0; i < path.size(); ++i) {
            key += path[i].name + "/";
            // A level that holds nothing but the next one shares its box.
            const bool isPassed = i + 1 < path.size() && sizes[key + path[i + 1].name + "/"] == sizes[key];
            const bool isRepeatedByNext = isPassed && (!path[i].block || path[i + 1].name.starts_with(path[i].name));
            if (!isRepeatedByNext)
                passed.push_back(path[i].name);
            if (isPassed || sizes[key] < 2)
                continue;
            const auto [place, isNew] = places.try_emplace(key, m_boxes.size());
            if (isNew)
                m_boxes.push_back({.key = key, .title = join(passed, "/"), .parent = box, .block = path[i].block});
            box = place->second;
            m_boxes[box].vertices.push_back(vertex);
            passed.clear();
        }
        m_boxOfVertex.push_back(box);
    }
}

size_t GraphBlocks::closedBoxOf(size_t vertex, const Open &open) const
{
    size_t closed = none;
    for (size_t box = m_boxOfVertex[vertex]; box != none; box = m_boxes[box].parent) {
        if (!open.contains(m_boxes[box].key))
            closed = box;
    }
    return closed;
}

GraphBlocks::Open GraphBlocks::openAtFirst(const std::vector<Number> &costsOfVertices) const
{
    constexpr double mostOfAll = 0.6;
    // Without timings, each vertex weighs the same.
    const bool hasCosts = std::ranges::any_of(costsOfVertices, [](Number cost) { return cost > 0.0; });
    const auto weightOf = [&](size_t vertex) { return hasCosts ? costsOfVertices[vertex].value_or(0) : 1.0; };
    double all = 0;
    for (size_t vertex = 0; vertex < costsOfVertices.size(); ++vertex)
        all += weightOf(vertex);
    Open open;
    for (const Box &box : m_boxes) {
        double weight = 0;
        for (const size_t vertex : box.vertices)
            weight += weightOf(vertex);
        if (weight > mostOfAll * all)
            open.insert(box.key);
    }
    return open;
}

void GraphBlocks::openAround(size_t vertex, Open &open) const
{
    for (size_t box = m_boxOfVertex[vertex]; box != none; box = m_boxes[box].parent)
        open.insert(m_boxes[box].key);
}

} // namespace layerscope
