#include "core/present/graphscene.h"

#include "core/analysis/highlight.h"
#include "core/analysis/labels.h"
#include "core/analysis/ranking.h"
#include "core/present/charts/chartdata.h"
#include "core/support/containers.h"
#include "core/support/unicode.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace layerscope {
namespace {

using Card = GraphScene::Card;
constexpr size_t none = GraphBlocks::none;

GraphScene::Point sizeOf(const Card &card)
{
    constexpr double padding = 8;
    constexpr double characterWidth = 7.2;
    const double forTitle = characterWidth * static_cast<double>(displayWidth(card.title));
    if (card.kind == Card::Kind::Terminal)
        return {.x = std::clamp(forTitle + 24, 60.0, 200.0), .y = padding + GraphScene::lineHeight};
    const size_t lineCount = 2 + card.shownOrigins.size();
    const double forFigures = 6.4 * static_cast<double>(displayWidth(card.type + card.precision)) + 135;
    const double width = std::max(forTitle + 44, card.kind == Card::Kind::Vertex ? forFigures : 0);
    return {.x = std::clamp(width, 205.0, 360.0),
            .y = padding + GraphScene::lineHeight * static_cast<double>(lineCount)};
}

class SceneBuilder
{
public:
    SceneBuilder(const Analysis &analysis, const GraphRequest &request)
        : m_analysis(analysis), m_request(request), m_graph(analysis.profile().network.graph), m_blocks(analysis),
          m_table(analysis.table(analysis.mainTable())), m_rows(m_graph.vertices.size()), m_costs(m_rows.size())
    {}

    GraphScene build()
    {
        findCosts();
        chooseOpenBlocks();
        groupVertices();
        const std::vector<size_t> drawn = nearestGroups();
        m_scene.isPartial = drawn.size() < m_groups.size();
        std::vector<size_t> cardOfGroup(m_groups.size(), none);
        for (const size_t group : drawn) {
            cardOfGroup[group] = m_scene.cards.size();
            m_scene.cards.push_back(cardOf(m_groups[group]));
            m_scene.cards.back().size = sizeOf(m_scene.cards.back());
        }
        addArrows(cardOfGroup);
        return std::move(m_scene);
    }

private:
    /// The vertices that one card stands for.
    struct Group {
        size_t closedBox = none;
        std::vector<size_t> vertices = {};
    };

    void findCosts()
    {
        const Ranking ranking = rankingOf(m_analysis, m_analysis.mainTable());
        m_scene.unit = ranking.unit();
        m_scene.whole = ranking.whole;
        std::map<Ref, size_t> rows;
        for (size_t row = 0; row < m_table.rowCount; ++row)
            rows.try_emplace(m_table.subjectsOf(row).front(), row);
        for (size_t vertex = 0; vertex < m_rows.size(); ++vertex) {
            if (const std::optional<Ref> &subject = m_graph.vertices[vertex].subject)
                m_rows[vertex] = lookUp(rows, *subject);
            if (m_rows[vertex])
                m_costs[vertex] = ranking.cost(*m_rows[vertex]);
        }
    }

    std::vector<size_t> verticesOf(const Refs &refs) const
    {
        const Highlight lit(m_analysis, refs);
        std::vector<size_t> vertices;
        for (size_t vertex = 0; vertex < m_rows.size(); ++vertex) {
            if (const std::optional<Ref> &subject = m_graph.vertices[vertex].subject; subject && lit.covers(*subject))
                vertices.push_back(vertex);
        }
        return vertices;
    }

    void chooseOpenBlocks()
    {
        m_scene.openBlocks = m_request.openBlocks ? *m_request.openBlocks : m_blocks.openAtFirst(m_costs);
        for (const size_t vertex : verticesOf(m_request.revealed))
            m_blocks.openAround(vertex, m_scene.openBlocks);
        for (const GraphBlocks::Box &box : m_blocks.boxes()) {
            if (m_request.opensAll || m_request.ignoresBlocks)
                m_scene.openBlocks.insert(box.key);
        }
    }

    void groupVertices()
    {
        m_groupOf.assign(m_rows.size(), none);
        const auto join = [this](size_t vertex, size_t group, size_t closedBox) {
            if (group == m_groups.size())
                m_groups.push_back({.closedBox = closedBox});
            m_groups[group].vertices.push_back(vertex);
            m_groupOf[vertex] = group;
        };
        std::map<size_t, size_t> groupOfBox;
        for (size_t vertex = 0; vertex < m_rows.size(); ++vertex) {
            if (!m_graph.vertices[vertex].subject)
                continue;
            const size_t box = m_blocks.closedBoxOf(vertex, m_scene.openBlocks);
            join(vertex, box == none ? m_groups.size() : groupOfBox.try_emplace(box, m_groups.size()).first->second,
                 box);
        }
        // The outputs of one card are one card too, and so are inputs that lead to the same cards.
        using Neighbours = std::pair<std::set<size_t>, std::set<size_t>>;
        std::map<size_t, Neighbours> neighbours;
        for (const Graph::Edge &edge : m_graph.edges) {
            if (!m_graph.vertices[edge.to].subject)
                neighbours[edge.to].first.insert(m_groupOf[edge.from]);
            if (!m_graph.vertices[edge.from].subject)
                neighbours[edge.from].second.insert(m_groupOf[edge.to]);
        }
        std::map<Neighbours, size_t> groupOfTerminals;
        for (const auto &[vertex, around] : neighbours)
            join(vertex, groupOfTerminals.try_emplace(around, m_groups.size()).first->second, none);
    }

    /// All of them, if they fit.
    std::vector<size_t> nearestGroups() const
    {
        std::vector<std::vector<size_t>> neighbours(m_groups.size());
        for (const Graph::Edge &edge : m_graph.edges) {
            neighbours[m_groupOf[edge.from]].push_back(m_groupOf[edge.to]);
            neighbours[m_groupOf[edge.to]].push_back(m_groupOf[edge.from]);
        }
        std::vector<size_t> found;
        std::vector<bool> isFound(m_groups.size());
        const auto add = [&](size_t group) {
            if (isFound[group] || found.size() >= m_request.mostCards)
                return;
            found.push_back(group);
            isFound[group] = true;
        };
        if (m_groups.size() <= m_request.mostCards) {
            for (size_t group = 0; group < m_groups.size(); ++group)
                add(group);
            return found;
        }
        const std::vector<size_t> centre = verticesOf(m_request.centre);
        add(m_groupOf[centre.empty() ? m_graph.edges.front().from : centre.front()]);
        for (size_t i = 0; i < found.size(); ++i)
            std::ranges::for_each(neighbours[found[i]], add);
        std::ranges::sort(found);
        return found;
    }

    std::optional<size_t> frameOf(size_t box)
    {
        if (box == none || m_request.ignoresBlocks)
            return std::nullopt;
        if (!m_frames.contains(box)) {
            const GraphBlocks::Box &open = m_blocks.boxes()[box];
            const std::optional<size_t> parent = frameOf(open.parent);
            m_frames[box] = m_scene.frames.size();
            m_scene.frames.push_back({.key = open.key, .title = open.title, .parent = parent});
        }
        return m_frames[box];
    }

    /// The text that holds most of the group's cost.
    std::string mainTextOf(const Group &group, ColumnId column) const
    {
        std::map<std::string, double> costs;
        for (const size_t vertex : group.vertices) {
            if (m_rows[vertex])
                costs[m_table.text(column, *m_rows[vertex])] += m_costs[vertex].value_or(0);
        }
        return costs.empty()
                   ? ""
                   : std::ranges::max_element(costs, {}, [](const auto &entry) { return entry.second; })->first;
    }

    Card terminalCard(const Group &group) const
    {
        const size_t first = group.vertices.front();
        const bool isOutput = std::ranges::count(m_graph.edges, first, &Graph::Edge::to) > 0;
        const size_t count = group.vertices.size();
        const std::string_view noun = isOutput ? "output" : "input";
        return {.kind = Card::Kind::Terminal,
                .vertex = first,
                .title = count == 1 ? m_graph.vertices[first].name : counted(count, noun)};
    }

    Card cardOf(const Group &group)
    {
        constexpr size_t mostShownOrigins = 30;
        const size_t first = group.vertices.front();
        if (!m_graph.vertices[first].subject)
            return terminalCard(group);
        const Profile &profile = m_analysis.profile();
        Card card{.vertex = first,
                  .title = {},
                  .type = mainTextOf(group, col::type),
                  .precision = mainTextOf(group, col::precision)};
        for (const size_t vertex : group.vertices) {
            card.members.push_back(*m_graph.vertices[vertex].subject);
            accumulate(card.cost, m_costs[vertex]);
        }
        card.subjects = card.members;
        if (group.closedBox != none) {
            const GraphBlocks::Box &box = m_blocks.boxes()[group.closedBox];
            card.kind = Card::Kind::ClosedBlock;
            card.title = box.title;
            card.key = box.key;
            card.frame = frameOf(box.parent);
            if (box.block)
                card.subjects = {Ref(profile.id, box.block)};
            return card;
        }
        card.title = m_analysis.run()->labels().of(card.members.front());
        card.frame = frameOf(m_blocks.boxOf(first));
        if (const LayerId layer = card.members.front().layer()) {
            const std::vector<OriginId> &origins = profile.network.layers[layer].origins;
            card.originCount = origins.size();
            if (m_request.openVertices.contains(first))
                card.shownOrigins.assign(origins.begin(), origins.begin() + static_cast<ptrdiff_t>(std::min(
                                                                                origins.size(), mostShownOrigins)));
        }
        return card;
    }

    /// One for each pair of cards, however many edges join them.
    void addArrows(const std::vector<size_t> &cardOfGroup)
    {
        constexpr size_t longestLabel = 26;
        std::map<std::pair<size_t, size_t>, std::vector<const Tensor *>> tensors;
        for (const Graph::Edge &edge : m_graph.edges) {
            const size_t from = cardOfGroup[m_groupOf[edge.from]];
            const size_t to = cardOfGroup[m_groupOf[edge.to]];
            if (from == none || to == none || from == to)
                continue;
            std::vector<const Tensor *> &carried = tensors[{from, to}];
            if (std::ranges::count(carried, edge.tensor.name, &Tensor::name) == 0)
                carried.push_back(&edge.tensor);
        }
        std::set<std::pair<size_t, std::string>> labelled;
        for (const auto &[ends, carried] : tensors) {
            const Tensor &tensor = *carried.front();
            std::string label =
                tensor.extents ? tensor.summary() : elideMiddle(afterLast(tensor.name, "__"), longestLabel);
            if (carried.size() > 1)
                label = counted(carried.size(), "tensor");
            // Closed blocks can feed each other. Graphviz would put both labels in one place.
            if (ends.first > ends.second && tensors.contains({ends.second, ends.first}))
                label.clear();
            const bool isNew = labelled.emplace(ends.first, label).second;
            m_scene.arrows.push_back({.from = ends.first,
                                      .to = ends.second,
                                      .precision = carried.size() > 1 ? "" : tensor.precision,
                                      .label = isNew ? label : ""});
        }
    }

    const Analysis &m_analysis;
    const GraphRequest &m_request;
    const Graph &m_graph;
    const GraphBlocks m_blocks;
    const Table &m_table;
    // By vertex.
    std::vector<std::optional<size_t>> m_rows;
    std::vector<Number> m_costs;
    std::vector<size_t> m_groupOf;

    std::vector<Group> m_groups;
    /// By box.
    std::map<size_t, size_t> m_frames;
    GraphScene m_scene;
};

} // namespace

GraphScene graphSceneOf(const Analysis &analysis, const GraphRequest &request)
{
    const Profile &profile = analysis.profile();
    if (profile.network.graph.edges.empty())
        throw NothingToDraw(joinNonEmpty(
            {fmt::format("This {} run does not record how its layers connect.", profile.info.formatTitle),
             profile.costModel.layersAreModules() ? "The tree and the Blocks chart show how its modules nest."
                                                  : profile.network.originAdvice},
            " "));
    return SceneBuilder(analysis, request).build();
}

} // namespace layerscope
