#pragma once

#include "core/io/inputfile.h"
#include "core/io/protobuf/wiremessage.h"
#include "core/model/timeline.h"

#include <unordered_map>

// The file of the profiler that TensorFlow and JAX share. A plane is a device or the host, and a line a stream or a
// thread. Events are decoded as they are visited, and all texts point into the file's bytes: they need not be UTF-8.
namespace layerscope {

struct XStat {
    std::string_view name;
    /// A text, or what its reference names. For a number it is absent.
    std::optional<std::string_view> bytes;
    uint64_t bits = 0;
    enum class Type : uint8_t { Signed, Unsigned, Double } type = Type::Signed;

    std::string text() const;
    /// As an unsigned number, whichever field carries it.
    std::optional<uint64_t> id() const;
};

/// What all events of one name share.
struct XMetadata {
    std::string_view name;
    std::string_view displayName;
    std::vector<XStat> stats;
};

struct XEvent {
    const XMetadata *metadata = nullptr;
    /// On the file's clock.
    Span span;
    std::vector<XStat> stats;
    /// Where it lies in the file.
    size_t offset = 0;

    /// Its own, or else its metadata's. Null if neither has it.
    const XStat *stat(std::string_view name) const;
};

struct XLine {
    int64_t id = 0;
    std::string_view name;
    Nanos start = 0;
    size_t eventCount = 0;
    std::string_view encoded;
};

class XPlane
{
public:
    /// `file` is all the bytes, of which `encoded` is a part.
    XPlane(std::string_view encoded, std::string_view file);

    std::string_view name() const { return m_name; }
    bool isHost() const { return m_name == "/host:CPU"; }
    bool isGpu() const { return m_name.starts_with("/device:GPU:"); }
    /// The other lines of a GPU only repeat its streams.
    bool holdsItems(const XLine &line) const { return isGpu() && line.name.starts_with("Stream #"); }
    const std::vector<XLine> &lines() const { return m_lines; }
    const std::unordered_map<uint64_t, XMetadata> &metadata() const { return m_metadata; }
    bool isDamaged() const { return m_isDamaged; }

    Track trackOf(const XLine &line) const;
    /// The event lasts only as long as its visit.
    void forEachEvent(const XLine &line, const std::function<void(const XEvent &)> &visit) const;
    /// The same, until a visit gives false.
    void forEachEventWhile(const XLine &line, const std::function<bool(const XEvent &)> &visit) const;

private:
    void addLine(std::string_view encoded);
    XStat statIn(std::string_view encoded) const;
    std::string_view statName(uint64_t id) const;

    const char *m_file;
    std::string_view m_name;
    std::vector<XLine> m_lines;
    std::unordered_map<uint64_t, XMetadata> m_metadata;
    std::unordered_map<uint64_t, std::string_view> m_statNames;
    bool m_isDamaged = false;
};

class XSpace
{
public:
    /// Passes on what the profiler reported. Keeps what is whole of a damaged file, with a warning. Throws FileError.
    XSpace(const InputFile &file, Diagnostics &diagnostics, const Task &task);
    XSpace(const XSpace &) = delete;
    XSpace &operator=(const XSpace &) = delete;

    const std::vector<XPlane> &planes() const { return m_planes; }

private:
    std::string m_bytes;
    std::vector<XPlane> m_planes;
};

/// It has no signature, so it is told by the shape of its first plane.
bool looksLikeXSpace(std::string_view head);

/// For the name of a host event that is an execution of TensorFlow's: its node, and that one's operation.
std::optional<std::pair<std::string_view, std::string_view>> tensorFlowExecutionIn(std::string_view name);

} // namespace layerscope
