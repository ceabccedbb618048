#pragma once

#include "core/analysis/run.h"
#include "core/io/folderscan.h"
#include "core/model/profile.h"
#include "core/readers/probe.h"

namespace layerscope {

class Reader;

/// Which of a format's files this is. The value is one of the reader's own enum.
class FileKind
{
public:
    FileKind() = default;
    template <class Enum>
        requires std::is_enum_v<Enum>
    FileKind(Enum kind) : m_value(static_cast<int>(kind))
    {}
    bool operator==(const FileKind &) const = default;

private:
    int m_value = 0;
};

struct Recognition {
    FileKind kind = {};
    /// Other formats may use the file too, as they do an ONNX model.
    bool shared = false;
    /// Set for a file that is known but cannot be read: why, and what to do instead.
    std::string refusal = {};

    static Recognition refuse(std::string why) { return {.refusal = std::move(why)}; }
};

struct RunFile {
    InputFile file;
    FileKind kind;
    /// As Reader::borrow() says.
    bool isBorrowed = false;
};

struct RunFiles : std::vector<RunFile> {
    std::vector<InputFile> all(FileKind kind) const;
    std::optional<InputFile> first(FileKind kind) const;
};

/// Files among which many runs of one folder choose. A reader may keep in a subclass what it has learnt of them.
struct SharedFiles {
    explicit SharedFiles(RunFiles all) : files(std::move(all)) {}
    virtual ~SharedFiles() = default;

    RunFiles files;
};

/// A run that has been found but not read.
struct RunSource {
    std::string name;
    RunFiles files;
    /// Which of several runs in the same files: a network, an optimisation profile.
    size_t part = 0;
    const Reader *reader = nullptr;
    /// Another run draws on its file, as a replay does on the trace of its capture.
    bool servesAnother = false;
    std::shared_ptr<const SharedFiles> shared = {};
    /// That in which it was found. Files that were named one by one count as one folder.
    std::string folder = {};

    RunFiles withSharedFiles() const;
};

struct FormatInfo {
    std::string_view id;
    std::string_view title;
    /// What can be opened, and how to record it.
    std::string_view files;
    std::string_view recipe;
    /// A lone file brings others from its folder.
    bool hasCompanions = false;
    /// A run may draw on files beside it or one folder down, even if those are runs too. See Reader::drawsOn().
    bool drawsOnNeighbours = false;
};

/// One format. Readers hold no state, and may run on several threads at once.
class Reader
{
public:
    virtual ~Reader() = default;

    virtual FormatInfo info() const = 0;
    /// Judges by the file's head alone.
    virtual std::optional<Recognition> recognise(const Probe &probe) const = 0;
    /// For files that no reader knew by their head; may search the text.
    virtual std::optional<Recognition> recogniseBySearch(const Probe &) const { return std::nullopt; }
    /// For a file that another reader has claimed: the kind as which this one could use it too. The other's run is left
    /// out if one of this reader's has all its files.
    virtual std::optional<FileKind> borrow(const Probe &) const { return std::nullopt; }
    /// The tables that only this format has. Its extension builds them.
    virtual std::vector<TableKind> ownTables() const { return {}; }

    /// Sorts one folder's recognised files into runs. Warnings say what was left over, and why.
    virtual std::vector<RunSource> formRuns(const std::string &folderName, const RunFiles &files,
                                            Diagnostics &diagnostics) const = 0;

    /// Last, with the runs of all folders that were opened: `strays` are the reader's files in those that gave it none.
    virtual void adoptStrays(const RunFiles & /*strays*/, std::vector<RunSource> &, Diagnostics &) const {}

    // For a format that draws on its neighbours. The paths are relative to the run's folder.
    /// Spares opening most of the files around one that was named alone.
    virtual bool mayDrawOn(std::string_view) const { return false; }
    virtual bool drawsOn(FileKind, std::string_view) const { return false; }
    /// Whether a file that was dropped on the open run joins it, rather than takes its place.
    virtual bool takesDropped(const Profile &, const Probe &, FileKind) const { return false; }

    /// Fills the profile, and gives what the format adds to its analysis. Throws FileError.
    virtual FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const = 0;
};

/// Thrown by read() on finding that the file is another reader's.
struct WrongReader : std::exception {
    explicit WrongReader(const Reader *reader) : right(reader) {}
    const Reader *right;
};

/// Every format, in the order in which they are asked.
const std::vector<const Reader *> &allReaders();

/// The tables of every format, in order of place.
std::vector<TableKind> allTables();

/// Reads one run. Throws FileError or Cancelled.
RunPtr loadRun(const RunSource &source, const Task &task = {});

} // namespace layerscope
