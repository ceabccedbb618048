#include "core/readers/openvino/netxml.h"

#include "core/readers/openvino/layerrow.h"
#include "core/support/containers.h"
#include "core/support/pattern.h"
#include "core/support/unicode.h"

#include <fmt/format.h>
#include <pugixml.hpp>

namespace layerscope::openvino {
namespace {

std::string_view valueOf(pugi::xml_node node, const char *attribute)
{
    return node.attribute(attribute).value();
}

std::vector<Port> readPorts(pugi::xml_node list)
{
    std::vector<Port> ports;
    for (const pugi::xml_node port : list.children("port")) {
        std::vector<int64_t> extents;
        for (const pugi::xml_node dim : port.children("dim"))
            extents.push_back(parseInteger(trimmed(dim.child_value())).value_or(-1));
        ports.push_back({.id = validUtf8(valueOf(port, "id")),
                         .tensor = makeTensor({}, std::move(extents), precisionNamed(valueOf(port, "precision")), {})});
    }
    return ports;
}

NetLayer readLayer(pugi::xml_node element)
{
    NetLayer layer{.name = validUtf8(valueOf(element, "name")),
                   .type = validUtf8(valueOf(element, "type")),
                   .inputs = readPorts(element.child("input")),
                   .outputs = readPorts(element.child("output"))};
    for (const pugi::xml_attribute attribute : element.child("data").attributes())
        layer.data.push_back({.name = validUtf8(attribute.name()), .value = validUtf8(attribute.value())});
    return layer;
}

/// Of the net itself, or of one body in it. Each counts its ids anew.
void addLayersOf(pugi::xml_node body, bool isNested, Net &net, const Task &task)
{
    std::unordered_map<std::string_view, size_t> places;
    for (const pugi::xml_node element : body.child("layers").children("layer")) {
        task.check();
        places[valueOf(element, "id")] = net.layers.size();
        net.layers.push_back(readLayer(element));
        net.layers.back().isNested = isNested;
    }
    for (const pugi::xml_node edge : body.child("edges").children("edge")) {
        const auto from = lookUp(places, valueOf(edge, "from-layer"));
        const auto to = lookUp(places, valueOf(edge, "to-layer"));
        if (!from || !to)
            continue;
        std::vector<Port> &inputs = net.layers[*to].inputs;
        if (const auto port = std::ranges::find(inputs, valueOf(edge, "to-port"), &Port::id); port != inputs.end()) {
            port->source = from;
            port->sourcePort = validUtf8(valueOf(edge, "from-port"));
        }
    }
}

/// The net, and after it the bodies of its loops and branches.
std::vector<pugi::xml_node> bodiesIn(pugi::xml_node net)
{
    std::vector<pugi::xml_node> bodies = {net};
    for (size_t i = 0; i < bodies.size(); ++i) {
        for (const pugi::xml_node layer : bodies[i].child("layers").children("layer")) {
            std::ranges::copy_if(layer.children(), std::back_inserter(bodies),
                                 [](pugi::xml_node child) { return !child.child("layers").empty(); });
        }
    }
    return bodies;
}

} // namespace

std::string_view NetLayer::attribute(std::string_view key) const
{
    const auto found = std::ranges::find(data, key, &Field::name);
    return found == data.end() ? std::string_view() : found->value;
}

bool isNetXml(const Probe &probe)
{
    static const Pattern root(R"((?s)^\s*(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*<net[\s>])");
    return root.foundIn(probe.head()) && contains(probe.head(), "<layers");
}

Net readNet(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    std::string text = file.readAll(diagnostics, task);
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    const pugi::xml_node root = document.child("net");
    Net net{.name = validUtf8(valueOf(root, "name")), .layers = {}, .isWhole = result.status == pugi::status_ok};
    for (const pugi::xml_node body : bodiesIn(root)) {
        addLayersOf(body, body != root, net, task);
        // The damage may lie within the last layer.
        if (body == root && !net.isWhole && !net.layers.empty() && root.child("edges").empty())
            net.layers.pop_back();
    }
    if (!net.isWhole)
        diagnostics.warn(file.path(),
                         fmt::format("The XML is cut short or damaged at byte {} ({}). The {} before that point could "
                                     "be read, but not all edges between them.",
                                     withThousands(result.offset), lowerCase(result.description()),
                                     counted(net.layers.size(), "layer")));
    return net;
}

OnnxModel modelOf(const Net &net)
{
    OnnxModel model;
    for (const NetLayer &layer : net.layers) {
        if (isAnyOf(layer.type, {"Const", "Parameter", "Result"}))
            continue;
        OnnxNode node;
        node.name = layer.name;
        node.type = layer.type;
        node.inSubgraph = layer.isNested;
        for (const Port &port : layer.inputs)
            node.inputs.push_back(port.source ? net.layers[*port.source].name + " port " + port.sourcePort : "");
        for (const Port &port : layer.outputs)
            node.outputs.push_back(layer.name + " port " + port.id);
        model.nodes.push_back(std::move(node));
    }
    return model;
}

} // namespace layerscope::openvino
