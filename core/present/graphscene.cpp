#include "core/present/graphscene.h"

#include "core/analysis/highlight.h"
#include "core/analysis/ranking.h"
#include "core/model/names.h"
#include "core/present/charts/chartdata.h"
#include "core/support/containers.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <unordered_map>

namespace layerscope {

namespace {

constexpr double pixelsPerInch = 72;
constexpr size_t mostShownOrigins = 30;

std::vector<size_t> nearestVertices(const Analysis &analysis, const Refs &centre, size_t limit)
{
    const Graph &graph = analysis.profile().network.graph;
    std::vector<std::vector<size_t>> neighbours(graph.vertices.size());
    for (const Graph::Edge &edge : graph.edges) {
        neighbours[edge.from].push_back(edge.to);
        neighbours[edge.to].push_back(edge.from);
    }
    const Highlight lit(analysis, centre);
    std::vector<size_t> found;
    std::vector<bool> isFound(graph.vertices.size());
    const auto add = [&](size_t vertex) {
        if (isFound[vertex] || found.size() >= limit)
            return;
        found.push_back(vertex);
        isFound[vertex] = true;
    };
    const bool allFit = graph.vertices.size() <= limit;
    for (size_t vertex = 0; vertex < graph.vertices.size(); ++vertex) {
        const std::optional<Ref> &subject = graph.vertices[vertex].subject;
        if (allFit || (found.empty() && subject && lit.covers(*subject)))
            add(vertex);
    }
    if (found.empty())
        add(graph.edges.front().from);
    for (size_t i = 0; i < found.size(); ++i)
        std::ranges::for_each(neighbours[found[i]], add);
    std::ranges::sort(found);
    return found;
}

void addOrigins(GraphScene::Card &card, const Layer &layer, bool isOpen)
{
    card.originCount = layer.origins.size();
    if (!isOpen)
        return;
    const auto shown = static_cast<ptrdiff_t>(std::min(layer.origins.size(), mostShownOrigins));
    card.shownOrigins.assign(layer.origins.begin(), layer.origins.begin() + shown);
}

GraphScene::Point sizeOf(const GraphScene::Card &card)
{
    constexpr double padding = 8;
    constexpr double plainWidth = 150;
    constexpr double subjectWidth = 220;
    if (!card.subject)
        return {.x = plainWidth, .y = padding + GraphScene::lineHeight};
    const size_t lineCount = 2 + card.shownOrigins.size();
    return {.x = subjectWidth, .y = padding + GraphScene::lineHeight * static_cast<double>(lineCount)};
}

/// One arrow for each pair of cards, however many edges join them.
std::vector<GraphScene::Arrow> arrowsBetween(const std::vector<GraphScene::Card> &cards, const Graph &graph)
{
    std::unordered_map<size_t, size_t> cardOf;
    for (size_t i = 0; i < cards.size(); ++i)
        cardOf[cards[i].vertex] = i;
    std::vector<GraphScene::Arrow> arrows;
    std::set<std::pair<size_t, size_t>> drawn;
    for (const Graph::Edge &edge : graph.edges) {
        if (!cardOf.contains(edge.from) || !cardOf.contains(edge.to) || drawn.contains({edge.from, edge.to}))
            continue;
        drawn.emplace(edge.from, edge.to);
        arrows.push_back({.from = cardOf[edge.from], .to = cardOf[edge.to], .tensor = edge.tensor});
    }
    return arrows;
}

} // namespace

GraphScene graphSceneOf(const Analysis &analysis, const Refs &centre, size_t limit,
                        const std::set<size_t> &openVertices)
{
    const Profile &profile = analysis.profile();
    if (profile.network.graph.edges.empty())
        throw NothingToDraw("This run does not record how its layers connect. " + profile.network.originAdvice);
    const Table &table = analysis.table(analysis.mainTable());
    const Column *costs = rankColumn(analysis, table);
    std::map<Ref, size_t> rows;
    for (size_t row = 0; row < table.rowCount; ++row)
        rows.try_emplace(table.subjectsOf(row).front(), row);

    GraphScene scene;
    if (costs)
        scene.unit = costs->spec.unit;
    for (const size_t index : nearestVertices(analysis, centre, limit)) {
        const Graph::Vertex &vertex = profile.network.graph.vertices[index];
        GraphScene::Card card{.vertex = index, .title = vertex.name, .subject = vertex.subject};
        if (vertex.subject) {
            card.title = labelOf(profile, *vertex.subject);
            if (const auto row = lookUp(rows, *vertex.subject)) {
                card.type = table.text(col::type, *row);
                card.precision = table.text(col::precision, *row);
                if (costs)
                    card.cost = costs->number(*row);
            }
            if (const LayerId layer = vertex.subject->layer())
                addOrigins(card, profile.network.layers[layer], openVertices.contains(index));
        }
        card.size = sizeOf(card);
        scene.cards.push_back(std::move(card));
    }
    scene.arrows = arrowsBetween(scene.cards, profile.network.graph);
    scene.isPartial = scene.cards.size() < profile.network.graph.vertices.size();
    return scene;
}

std::string toDot(const GraphScene &scene)
{
    // Curves and a full search for straight chains take minutes on a thousand nodes.
    constexpr size_t mostCardsWithCurves = 400;
    const bool isLarge = scene.cards.size() > mostCardsWithCurves;
    const char *effort = isLarge ? "nslimit=0.2; mclimit=0.3; splines=line;" : "nslimit=5;";
    std::string dot = fmt::format("digraph {{ ranksep=0.45; nodesep=0.3; {} node [shape=box, fixedsize=true, "
                                  "label=\"\"]; edge [arrowhead=none];\n",
                                  effort);
    for (size_t i = 0; i < scene.cards.size(); ++i)
        dot += fmt::format("{} [width={:.3f}, height={:.3f}];\n", i, scene.cards[i].size.x / pixelsPerInch,
                           scene.cards[i].size.y / pixelsPerInch);
    for (const GraphScene::Arrow &arrow : scene.arrows)
        dot += fmt::format("{} -> {};\n", arrow.from, arrow.to);
    return dot + "}\n";
}

bool applyLayout(GraphScene &scene, std::string_view plain)
{
    std::map<std::pair<size_t, size_t>, GraphScene::Arrow *> arrows;
    for (GraphScene::Arrow &arrow : scene.arrows)
        arrows[{arrow.from, arrow.to}] = &arrow;
    // The lines are `graph scale width height`, `node name x y ...` and `edge tail head count x y x y ...`, in inches
    // and with y upwards.
    size_t placed = 0;
    for (const std::string_view line : split(plain, "\n")) {
        const std::vector<std::string_view> words = splitWords(line);
        if (words.size() < 4)
            continue;
        const auto index = [&](size_t at) { return static_cast<size_t>(parseInteger(words[at]).value_or(-1)); };
        const auto length = [&](size_t at) { return parseNumber(words[at]).value_or(0) * pixelsPerInch; };
        const auto point = [&](size_t at) { return GraphScene::Point{length(at), scene.size.y - length(at + 1)}; };
        if (words[0] == "graph") {
            scene.size = {length(2), length(3)};
        } else if (words[0] == "node" && index(1) < scene.cards.size()) {
            scene.cards[index(1)].centre = point(2);
            ++placed;
        } else if (words[0] == "edge") {
            const auto arrow = lookUp(arrows, std::pair(index(1), index(2)));
            if (!arrow)
                continue;
            for (size_t i = 0; i < index(3) && 5 + 2 * i < words.size(); ++i)
                (*arrow)->path.push_back(point(4 + 2 * i));
        }
    }
    return placed == scene.cards.size();
}

} // namespace layerscope
