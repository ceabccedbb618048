#include "core/readers/probe.h"

#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"

#include <functional>

namespace layerscope {
namespace {

constexpr size_t headSize = size_t(64) << 10;
constexpr std::string_view blanks = " \t\r\n";

bool containsQuickly(std::string_view text, std::string_view needle)
{
    return std::search(text.begin(), text.end(), std::boyer_moore_horspool_searcher(needle.begin(), needle.end())) !=
           text.end();
}

/// The place of the quote that ends a string. A line's end also ends it, so that one unescaped quote does not make all
/// later strings look like structure.
size_t endOfString(std::string_view text, size_t start)
{
    size_t at = start;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') {
        if (text[at] == '\\')
            ++at;
        ++at;
    }
    return at;
}

} // namespace

Probe::Probe(InputFile file, bool named, const Task &task) : m_file(std::move(file)), m_named(named), m_task(task)
{
    const ByteSourcePtr source = m_file.open(task);
    source->append(m_head, headSize);
    // bzip2 gives nothing of a block until it has all of it.
    if (m_head.empty() && source->endedEarly())
        throw FileError(m_file.path(), "It is cut short or damaged, and none of it can be unpacked.");
    // Serial consoles leave the odd zero byte in a log.
    const auto controls = std::ranges::count_if(m_head, [](char c) { return c >= 0 && c < '\t'; });
    m_isText = static_cast<size_t>(controls) * 100 < m_head.size();
    outlineJson();
}

void Probe::outlineJson()
{
    const std::string_view text = trimmed(m_head);
    if (text.empty() || !contains("{[\"", text.substr(0, 1)))
        return;
    const std::string_view inner = trimmed(text.substr(1));
    if (text[0] == '[' && !inner.empty() && !startsWithAny(inner, {"{", "]", ","}))
        return; // A log that starts with a date.
    m_jsonRoot = text[0];
    constexpr int deepestKey = 4;
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '{' || c == '[')
            ++depth;
        else if (c == '}' || c == ']')
            --depth;
        if (c != '"')
            continue;
        const size_t start = at + 1;
        at = endOfString(text, start);
        const size_t colon = text.find_first_not_of(blanks, at + 1);
        if (colon == std::string_view::npos || text[colon] != ':' || depth > deepestKey)
            continue;
        if (const size_t value = text.find_first_not_of(blanks, colon + 1); value != std::string_view::npos)
            m_keys.try_emplace({depth, std::string(text.substr(start, at - start))}, text[value]);
    }
}

char Probe::jsonValue(int depth, std::string_view key) const
{
    return lookUp(m_keys, std::pair(depth, std::string(key))).value_or('\0');
}

bool Probe::mentions(TextList needles) const
{
    if (!m_isText)
        return false;
    if (containsAny(m_head, needles))
        return true;
    if (m_head.size() < headSize)
        return false;
    // The end of each block is kept, for a needle that lies across two.
    constexpr size_t overlap = 256;
    const ByteSourcePtr source = m_file.open(m_task);
    std::string text;
    for (uint64_t searched = 0; m_named || searched < limits::logSearchBytes; searched += limits::mebibyte) {
        m_task.check();
        text.erase(0, text.size() - std::min(text.size(), overlap));
        if (source->append(text, limits::mebibyte) == 0)
            break;
        if (std::ranges::any_of(needles, [&](std::string_view needle) { return containsQuickly(text, needle); }))
            return true;
    }
    return false;
}

} // namespace layerscope
