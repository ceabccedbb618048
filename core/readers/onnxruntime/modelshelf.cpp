#include "core/readers/onnxruntime/modelshelf.h"

#include "core/readers/onnxruntime/modelgraph.h"
#include "core/support/containers.h"

#include <map>
#include <set>

namespace layerscope::onnxruntime {

ModelShelf::Indexes ModelShelf::readAll(const Task &task) const
{
    Indexes indexes;
    std::set<std::pair<bool, size_t>> known;
    for (size_t place = 0; place < files.size(); ++place) {
        task.check();
        Diagnostics ignored; // The run that takes the model reads it again.
        OnnxModel model = readOnnxModel(files[place].file, ignored, {.stop = task.stop});
        const bool isOptimized = wasSavedByRuntime(model);
        const ModelGraph graph(std::move(model), !isOptimized);
        Names names;
        for (const OnnxNode &node : graph.nodes) {
            names.push_back(node.name);
            appendAll(names, node.outputs);
        }
        const bool isNew = known.emplace(isOptimized, std::hash<std::string>()(join(names, "\n"))).second;
        if (!isNew)
            continue;
        Index &index = indexes[isOptimized ? 1 : 0];
        index.models.push_back(place);
        sortUnique(names);
        for (const std::string &name : names)
            index.byName[name].push_back(place);
    }
    return indexes;
}

std::vector<InputFile> ModelShelf::shortlist(const Profile &profile, const Task &task) const
{
    constexpr size_t mostTried = 8;
    std::vector<size_t> chosen;
    for (const Index &index : m_indexes.get([&] { return readAll(task); })) {
        // The model that fits has the profile's rarest name. A name that none has tells nothing.
        const std::vector<size_t> *fewest = &index.models;
        for (const Layer &layer : profile.network.layers) {
            for (const std::string &name : {layer.name, std::string(before(layer.name, "_nchwc"))}) {
                const std::vector<size_t> *holders = pointerTo(index.byName, name);
                if (holders && holders->size() <= mostTried)
                    appendAll(chosen, *holders);
                if (holders && holders->size() < fewest->size())
                    fewest = holders;
            }
        }
        appendAll(chosen, *fewest);
    }
    sortUnique(chosen);
    std::vector<InputFile> models;
    models.reserve(chosen.size());
    for (const size_t place : chosen)
        models.push_back(files[place].file);
    return models;
}

} // namespace layerscope::onnxruntime
