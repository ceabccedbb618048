#include "core/readers/common/runsofmodel.h"

#include "core/support/containers.h"

#include <fmt/format.h>

namespace layerscope {

std::vector<RunSource> runOfEach(const RunFiles &profiles, const std::string &folderName)
{
    std::vector<RunSource> runs;
    for (const RunFile &entry : profiles)
        runs.push_back({.name = profiles.size() == 1 ? folderName : stemOf(entry.file.name()), .files = {{entry}}});
    return runs;
}

void addModels(const RunFiles &models, std::vector<RunSource> &runs, Diagnostics &diagnostics)
{
    if (models.empty())
        return;
    for (RunSource &run : runs) {
        const InputFile profile = run.files.front().file;
        const auto own = std::ranges::find_if(models, [&](const RunFile &model) {
            return models.size() == 1 || stemOf(model.file.name()) == stemOf(profile.name());
        });
        if (own != models.end())
            run.files.push_back(*own);
        else
            diagnostics.note(profile.path(),
                             fmt::format("{} lie beside it, so none was used. Open it together with its own, or give "
                                         "the two one stem.",
                                         counted(models.size(), "model")));
    }
}

RunFiles filesOfKinds(const RunFiles &files, std::initializer_list<FileKind> kinds)
{
    RunFiles chosen = files;
    std::erase_if(chosen, [&](const RunFile &entry) { return !hasElement(kinds, entry.kind); });
    return chosen;
}

} // namespace layerscope
