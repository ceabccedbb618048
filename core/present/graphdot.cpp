#include "core/present/graphdot.h"

#include "core/support/containers.h"
#include "core/support/unicode.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace layerscope {
namespace {

constexpr double pixelsPerInch = 72;
constexpr double frameMargin = 8;

/// A label that only keeps a space free.
std::string blankLabel(double width, double height)
{
    return fmt::format(
        R"(label=<<table border="0" cellpadding="0" cellspacing="0" fixedsize="true" width="{:.0f}" height="{:.0f}"><tr><td></td></tr></table>>)",
        width, height);
}

/// The cards and the frames that lie directly in a frame, or in none.
std::string contentOf(const GraphScene &scene, std::optional<size_t> frame)
{
    std::string dot;
    for (size_t i = 0; i < scene.cards.size(); ++i) {
        if (const GraphScene::Card &card = scene.cards[i]; card.frame == frame)
            dot += fmt::format("{} [width={:.3f}, height={:.3f}];\n", i, card.size.x / pixelsPerInch,
                               card.size.y / pixelsPerInch);
    }
    for (size_t i = 0; i < scene.frames.size(); ++i) {
        if (scene.frames[i].parent == frame)
            dot += fmt::format("subgraph cluster_{} {{ margin={}; {};\n{}}}\n", i, frameMargin + 2,
                               blankLabel(10, GraphScene::frameTitleHeight - frameMargin), contentOf(scene, i));
    }
    return dot;
}

/// The plain format leaves clusters out, but Graphviz has kept the room around their contents free.
void placeFrames(GraphScene &scene)
{
    for (GraphScene::Frame &frame : scene.frames)
        frame.topLeft = scene.size;
    const auto include = [&](std::optional<size_t> index, GraphScene::Point topLeft, GraphScene::Point bottomRight) {
        if (!index)
            return;
        GraphScene::Frame &frame = scene.frames[*index];
        frame.topLeft = {.x = std::min(frame.topLeft.x, topLeft.x - frameMargin),
                         .y = std::min(frame.topLeft.y, topLeft.y - GraphScene::frameTitleHeight)};
        frame.bottomRight = {.x = std::max(frame.bottomRight.x, bottomRight.x + frameMargin),
                             .y = std::max(frame.bottomRight.y, bottomRight.y + frameMargin)};
    };
    for (const GraphScene::Card &card : scene.cards)
        include(card.frame, {.x = card.centre.x - card.size.x / 2, .y = card.centre.y - card.size.y / 2},
                {.x = card.centre.x + card.size.x / 2, .y = card.centre.y + card.size.y / 2});
    for (auto frame = scene.frames.rbegin(); frame != scene.frames.rend(); ++frame)
        include(frame->parent, frame->topLeft, frame->bottomRight);
}

} // namespace

std::string toDot(const GraphScene &scene)
{
    // Curves, labels and a full search for straight chains take minutes on a thousand nodes.
    constexpr size_t mostCardsWithCurves = 400;
    constexpr double labelCharacterWidth = 6.4;
    const bool isLarge = scene.cards.size() > mostCardsWithCurves;
    const char *effort = isLarge ? "nslimit=0.2; mclimit=0.3; splines=line;" : "nslimit=5;";
    const bool hasLabels =
        !isLarge && std::ranges::any_of(scene.arrows, [](const auto &arrow) { return !arrow.label.empty(); });
    std::string dot = fmt::format("digraph {{ ranksep={}; nodesep=0.25; {} node [shape=box, fixedsize=true, "
                                  "label=\"\"]; edge [arrowhead=none];\n{}",
                                  hasLabels ? 0.1 : 0.35, effort, contentOf(scene, std::nullopt));
    for (const GraphScene::Arrow &arrow : scene.arrows) {
        const double width = 10 + labelCharacterWidth * static_cast<double>(displayWidth(arrow.label));
        dot += fmt::format("{} -> {} [{}];\n", arrow.from, arrow.to,
                           hasLabels && !arrow.label.empty() ? blankLabel(width, 14) : "");
    }
    return dot + "}\n";
}

bool applyLayout(GraphScene &scene, std::string_view plain)
{
    std::map<std::pair<size_t, size_t>, GraphScene::Arrow *> arrows;
    for (GraphScene::Arrow &arrow : scene.arrows)
        arrows[{arrow.from, arrow.to}] = &arrow;
    // The lines are `graph scale width height`, `node name x y ...` and `edge tail head count x y x y ... [label x y]
    // style colour`, in inches and with y upwards.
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
            if (words.size() > 6 + 2 * index(3))
                (*arrow)->labelCentre = point(words.size() - 4);
        }
    }
    placeFrames(scene);
    return placed == scene.cards.size();
}

} // namespace layerscope
