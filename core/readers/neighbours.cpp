#include "core/readers/neighbours.h"

#include <set>

namespace layerscope {
namespace {

namespace fs = std::filesystem;

fs::path absolutePathOf(const InputFile &file)
{
    std::error_code error;
    return fs::absolute(file.path(), error).lexically_normal();
}

} // namespace

void Neighbourhood::add(const Reader *reader, const RunFiles &files)
{
    if (!reader->info().drawsOnNeighbours)
        return;
    for (const RunFile &entry : files) {
        const fs::path path = absolutePathOf(entry.file);
        for (const fs::path &folder : {path.parent_path(), path.parent_path().parent_path()}) {
            const std::string relativePath = path.lexically_relative(folder).generic_string();
            if (reader->drawsOn(entry.kind, relativePath))
                m_byFolder[{reader, folder}].push_back({.entry = entry, .path = path});
        }
    }
}

void Neighbourhood::lendTo(std::vector<RunSource> &runs) const
{
    std::set<fs::path> lent;
    for (RunSource &run : runs) {
        const auto near = m_byFolder.find({run.reader, absolutePathOf(run.files.front().file).parent_path()});
        if (near == m_byFolder.end())
            continue;
        std::set<fs::path> own;
        for (const RunFile &entry : run.files)
            own.insert(absolutePathOf(entry.file));
        for (const Neighbour &neighbour : near->second) {
            if (own.contains(neighbour.path))
                continue;
            own.insert(neighbour.path);
            lent.insert(neighbour.path);
            run.files.push_back(neighbour.entry);
        }
    }
    for (RunSource &run : runs)
        run.servesAnother = lent.contains(absolutePathOf(run.files.front().file));
}

std::vector<InputFile> possibleNeighbours(const Reader &reader, const InputFile &file, const Task &task)
{
    if (!reader.info().drawsOnNeighbours)
        return {};
    const fs::path own = absolutePathOf(file);
    const std::string folder = fs::path(file.path()).parent_path().string();
    Diagnostics ignored;
    std::vector<InputFile> found;
    for (const auto &[owner, files] : scanFolder(folder.empty() ? "." : folder, Reach::OneDown, ignored, task)) {
        for (const InputFile &other : files) {
            const fs::path path = absolutePathOf(other);
            if (path != own && reader.mayDrawOn(path.lexically_relative(own.parent_path()).generic_string()))
                found.push_back(other);
        }
    }
    return found;
}

} // namespace layerscope
