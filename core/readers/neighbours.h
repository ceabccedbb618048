#pragma once

#include "core/readers/reader.h"

#include <filesystem>
#include <map>

namespace layerscope {

/// Recognised files that runs may draw on: see Reader::drawsOn().
class Neighbourhood
{
public:
    void add(const Reader *reader, const RunFiles &files);
    /// Adds to each run the files that it draws on, and marks the runs whose own file is among those.
    void lendTo(std::vector<RunSource> &runs) const;

private:
    struct Neighbour {
        RunFile entry;
        std::filesystem::path path;
    };

    /// Each file is listed under its folder, and under the one above that.
    std::map<std::pair<const Reader *, std::filesystem::path>, std::vector<Neighbour>> m_byFolder;
};

/// The files beside this one and one folder down that, to judge by their paths, it may draw on.
std::vector<InputFile> possibleNeighbours(const Reader &reader, const InputFile &file, const Task &task);

} // namespace layerscope
