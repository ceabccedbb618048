#include "core/readers/reader.h"

#include "core/analysis/statistics.h"
#include "core/readers/plausibility.h"
#include "core/support/containers.h"
#include "core/support/errors.h"

#include <fmt/format.h>

namespace layerscope {

namespace {

std::vector<TableKind> tablesOf(const std::vector<const Reader *> &readers)
{
    std::vector<TableKind> kinds = sharedTables();
    for (const Reader *reader : readers)
        appendAll(kinds, reader->ownTables());
    std::ranges::stable_sort(kinds, {}, &TableKind::place);
    return kinds;
}

void noteEarlierItems(Profile &profile)
{
    Tally earlier;
    for (const ItemCall &item : profile.calls.items) {
        if (item.isEarlier)
            earlier.add(profile.timeline.events.duration[item.event]);
    }
    if (earlier.count > 0)
        profile.diagnostics.note(profile.info.files.front(),
                                 fmt::format("Work that was launched before the recording began ({}, {}) keeps the "
                                             "device busy, but is in no step, share or comparison.",
                                             counted(earlier.count, "device item"),
                                             formatQuantity(earlier.total(), Unit::Micros)));
}

RunPtr read(const RunSource &source, const Task &task)
{
    const auto run = std::make_shared<Run>();
    RunInfo &info = run->profile.info;
    info.name = source.name;
    info.format = source.reader->info().id;
    info.formatTitle = source.reader->info().title;
    for (const RunFile &entry : source.files)
        info.files.push_back(entry.file.path());

    run->format = source.reader->read(source, run->profile, task);
    task.check();
    run->profile.finish();
    noteEarlierItems(run->profile);
    warnOfDoubtfulTimes(run->profile);
    run->metrics = run->format->metrics();
    LAYERSCOPE_ASSERT(!run->metrics.empty());
    run->tables = tablesOf({source.reader});
    return run;
}

} // namespace

std::vector<InputFile> RunFiles::all(FileKind kind) const
{
    std::vector<InputFile> result;
    for (const RunFile &entry : *this) {
        if (entry.kind == kind)
            result.push_back(entry.file);
    }
    return result;
}

std::optional<InputFile> RunFiles::first(FileKind kind) const
{
    const std::vector<InputFile> files = all(kind);
    return files.empty() ? std::nullopt : std::optional(files.front());
}

RunFiles RunSource::withSharedFiles() const
{
    RunFiles all = files;
    if (shared)
        appendAll(all, shared->files);
    return all;
}

std::vector<TableKind> allTables()
{
    return tablesOf(allReaders());
}

RunPtr loadRun(const RunSource &source, const Task &task)
{
    try {
        return read(source, task);
    } catch (const WrongReader &wrong) {
        RunSource redirected = source;
        redirected.reader = wrong.right;
        return loadRun(redirected, task);
    } catch (const std::bad_alloc &) {
        throw FileError(source.files.front().file.path(), "there is not enough memory to read it.");
    }
}

} // namespace layerscope
