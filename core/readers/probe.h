#pragma once

#include "core/io/inputfile.h"
#include "core/support/text.h"

#include <map>

namespace layerscope {

/// A glance at one file, which every recogniser shares.
class Probe
{
public:
    /// Throws FileError if the file cannot be read.
    Probe(InputFile file, bool named, const Task &task);

    const InputFile &file() const { return m_file; }
    /// By the user, rather than found in a folder.
    bool isNamed() const { return m_named; }
    const Task &task() const { return m_task; }
    /// The first 64 kB, decompressed and decoded.
    std::string_view head() const { return m_head; }
    bool isText() const { return m_isText; }

    /// '{', '[' or '"' for what starts like JSON, else 0.
    char jsonRoot() const { return m_jsonRoot; }
    /// The first character of a key's value in the head, or 0. The root's keys have depth 1; arrays count as a level.
    char jsonValue(int depth, std::string_view key) const;
    bool hasKey(int depth, std::string_view key) const { return jsonValue(depth, key) != 0; }

    /// Looks through a text file: all of one that the user named, else its first limits::logSearchBytes.
    bool mentions(TextList needles) const;

private:
    void outlineJson();

    InputFile m_file;
    bool m_named;
    const Task &m_task;
    std::string m_head;
    bool m_isText = false;
    char m_jsonRoot = 0;
    std::map<std::pair<int, std::string>, char> m_keys;
};

} // namespace layerscope
