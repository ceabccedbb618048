#include "core/readers/reader.h"

namespace layerscope {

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

ProfilePtr loadRun(const RunSource &run, const Task &task)
{
    try {
        const auto profile = std::make_shared<Profile>();
        profile->name = run.name;
        profile->format = run.reader->info().id;
        profile->formatTitle = run.reader->info().title;
        for (const RunFile &entry : run.files)
            profile->files.push_back(entry.file.path());
        run.reader->read(run, *profile, task);
        task.check();
        profile->finish();
        return profile;
    } catch (const WrongReader &wrong) {
        return loadRun({run.name, run.files, run.part, wrong.right}, task);
    } catch (const std::bad_alloc &) {
        throw FileError(run.files.front().file.path(), "there is not enough memory to read it.");
    }
}

} // namespace layerscope
