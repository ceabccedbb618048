#include "core/present/listing.h"

#include "core/io/folderscan.h"
#include "core/io/inputfile.h"
#include "core/support/containers.h"
#include "core/support/errors.h"
#include "core/support/limits.h"
#include "core/support/text.h"
#include "core/support/unicode.h"
#include "core/table/columns.h"

#include <filesystem>

namespace layerscope {

namespace {

namespace fs = std::filesystem;

std::string withSlashes(std::string_view path)
{
    return replaced(path, "\\", "/");
}

std::optional<std::string> textOf(const std::string &path)
{
    std::error_code error;
    if (!fs::is_regular_file(path, error))
        return std::nullopt;
    // The operating system's virtual files, some of which never end, report a size of 0.
    const uintmax_t size = fs::file_size(path, error);
    if (error || size == 0 || size > limits::sourceFileBytes)
        return std::nullopt;
    try {
        std::string text;
        InputFile::onDisk(path).open()->append(text, limits::sourceFileBytes);
        const bool isBinary = text.find('\0') != std::string::npos;
        if (isBinary)
            return std::nullopt;
        return text;
    } catch (const FileError &) {
        return std::nullopt;
    }
}

Names placesOf(const Profile &profile, const std::string &recorded, const std::vector<Relocation> &relocations)
{
    Names places;
    const std::string path = withSlashes(recorded);
    for (const auto &[from, to] : relocations) {
        if (path.starts_with(from))
            places.insert(places.begin(), to + path.substr(from.size()));
    }
    for (const std::string &file : profile.info.files)
        appendUnique(places, (fs::path(owningFolder(file)) / afterLast(path, "/")).string());
    places.push_back(path);
    return places;
}

/// Takes the text from the first of the places that has it.
void addText(const Names &places, Listing &listing)
{
    for (const std::string &place : places) {
        const auto text = textOf(place);
        if (!text)
            continue;
        listing.path = place;
        std::string_view rest = *text;
        stripSuffix(rest, "\n");
        int64_t number = 1;
        for (const std::string_view line : split(rest, "\n")) {
            listing.lines[number].text = printable(replaced(before(line, "\r"), "\t", "    "));
            ++number;
        }
        return;
    }
}

void addCosts(const Table &lines, ColumnId costColumn, Listing &listing)
{
    constexpr double greatestLineNumber = 1e15;
    for (size_t row = 0; row < lines.rowCount; ++row) {
        if (lines.text(col::file, row) != listing.recordedPath)
            continue;
        const double number = std::clamp(lines.number(col::line, row).value_or(0), 0.0, greatestLineNumber);
        Listing::Line &line = listing.lines[static_cast<int64_t>(number)];
        if (listing.path.empty()) {
            line.text += line.text.empty() ? "in " : ", ";
            line.text += printable(lines.text(col::function, row));
        }
        accumulate(line.cost, lines.number(costColumn, row));
        line.nodes += lines.number(col::nodeCount, row).value_or(0);
        line.executions += lines.number(col::execCount, row).value_or(0);
        appendAll(line.subjects, lines.subjectsOf(row));
        listing.greatest = std::max(listing.greatest, line.cost.value_or(0));
    }
}

void markFusedLines(const Profile &profile, Listing &listing)
{
    for (const OriginId id : profile.network.origins.ids()) {
        const Origin &origin = profile.network.origins[id];
        if (origin.layers.empty() || !origin.position || origin.position->file != listing.recordedPath)
            continue;
        const std::optional<SourcePosition> &charged = profile.network.layers[origin.layers.front()].position;
        if (!charged || (charged->line == origin.position->line && charged->file == origin.position->file))
            continue;
        Listing::Line &line = listing.lines[origin.position->line];
        line.fusedInto = charged->line;
        line.subjects.emplace_back(profile.id, id);
    }
}

void addModules(const Profile &profile, Listing &listing)
{
    for (const Origin &origin : profile.network.origins) {
        if (!origin.module.empty() && origin.position && origin.position->file == listing.recordedPath)
            appendUnique(listing.lines[origin.position->line].modules, origin.module);
    }
}

} // namespace

Names sourceFiles(const Table &lines, ColumnId costColumn)
{
    std::map<std::string, double> costs;
    for (size_t row = 0; row < lines.rowCount; ++row)
        costs[lines.text(col::file, row)] += lines.number(costColumn, row).value_or(0);
    Names files;
    for (const auto &entry : costs)
        files.push_back(entry.first);
    std::ranges::stable_sort(files, std::greater(), [&](const std::string &file) { return costs[file]; });
    return files;
}

Relocation relocationOf(const std::string &recorded, const std::string &found)
{
    // What is left when the names that both paths end in have been taken off.
    std::string from = withSlashes(recorded);
    std::string to = found;
    while (true) {
        const std::string_view name = afterLast(from, "/");
        if (name.empty() || name != afterLast(to, "/"))
            return {from, to};
        const bool bothHaveSlash = from.size() > name.size() && to.size() > name.size();
        const size_t sharedLength = bothHaveSlash ? name.size() + 1 : name.size();
        from.resize(from.size() - sharedLength);
        to.resize(to.size() - sharedLength);
    }
}

Listing annotate(const Profile &profile, const Table &lines, const std::string &file, ColumnId costColumn,
                 const std::vector<Relocation> &relocations)
{
    Listing listing{.recordedPath = file};
    addText(placesOf(profile, file, relocations), listing);
    const size_t length = listing.lines.size();
    addCosts(lines, costColumn, listing);
    markFusedLines(profile, listing);
    addModules(profile, listing);
    if (listing.path.empty())
        listing.problem = "The file is neither beside the profile nor at its recorded path, as text of at most 8 MB. "
                          "Only its lines with a cost are listed.";
    else if (listing.lines.size() > length)
        listing.problem = "The file is shorter than the profile says: it has changed since.";
    return listing;
}

} // namespace layerscope
