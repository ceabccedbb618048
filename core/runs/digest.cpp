#include "core/runs/digest.h"

#include "core/analysis/analysis.h"
#include "core/readers/digesthead.h"
#include "core/runs/digestfile.h"
#include "core/support/errors.h"

namespace layerscope {

Number RunDigest::figure(ColumnId id) const
{
    const auto found = std::ranges::find(summary, id, [](const Figure &entry) { return entry.spec.id; });
    if (found == summary.end())
        return std::nullopt;
    return found->value.number();
}

RunDigest digestOf(const RunSource &source, std::optional<StepRange> steps, const Task &task, OutlineDetail detail)
{
    RunDigest digest;
    digest.name = source.name;
    digest.folder = source.folder;
    digest.format = source.reader->info().id;
    try {
        if (isDigest(source))
            return readDigest(source, steps, task);
        const Analysis analysis(loadRun(source, task), {.steps = steps}, Depth::Quick);
        const Profile &profile = analysis.profile();
        digest.format = profile.info.format; // A trace may turn out to be another reader's.
        digest.rank = profile.info.rank;
        digest.clockOrigin = profile.timeline.clockOrigin;
        for (const Column &column : analysis.table(tables::summary).columns)
            digest.summary.push_back({.spec = column.spec, .value = column.value(0)});
        digest.record = analysis.format().readRankRecord(analysis, task);
        if (digest.rank || !digest.record.parts.empty())
            digest.outline = outlineOf(analysis, detail);
        std::ranges::copy_if(profile.diagnostics, std::back_inserter(digest.warnings),
                             [](const Diagnostic &diagnostic) { return diagnostic.severity == Severity::Warning; });
    } catch (const FileError &failure) {
        digest.warnings.warn(failure.file(), failure.cause());
    } catch (const UsageError &failure) {
        digest.warnings.warn(source.files.front().file.path(), failure.what());
    }
    return digest;
}

} // namespace layerscope
