#include "core/io/outputfile.h"
#include "core/readers/digesthead.h"
#include "core/support/errors.h"

#include <fmt/format.h>

#include <set>

namespace layerscope::digest {

namespace {

class Extension : public FormatExtension
{
public:
    using FormatExtension::FormatExtension;

    std::string howToFill(TableId) const override
    {
        return "A digest holds only what the Ranks workspace shows. Open the trace that it was made of.";
    }
};

/// Makes digests known to discovery and to the window. As a profile, one has a name and a rank, but no events.
class DigestReader : public Reader
{
public:
    FormatInfo info() const override
    {
        return {.id = digestFormat,
                .title = "Layerscope digest",
                .files = "a folder of *.lsdigest, for the rank views of a job whose traces are too large to copy",
                .recipe = "layerscope-cli digest TRACES -o FOLDER"};
    }

    std::optional<Recognition> recognise(const Probe &probe) const override
    {
        const std::string name = probe.file().name();
        // One that has only the name is taken too, so that reading it can say what is wrong.
        if (name.ends_with(digestSuffix) || (probe.hasKey(1, digestKey) && !name.ends_with(unfinishedSuffix)))
            return Recognition();
        return std::nullopt;
    }

    std::vector<RunSource> formRuns(const std::string &, const RunFiles &files, Diagnostics &diagnostics) const override
    {
        std::vector<RunSource> runs;
        std::set<std::string> steps;
        for (const RunFile &entry : files) {
            RunSource run{.name = {}, .files = {{entry}}};
            try {
                const DigestHead head = headOf(readDigestDocument(entry.file, {}));
                run.name = head.name;
                steps.insert(head.steps);
            } catch (const FileError &) {
                run.name = entry.file.name(); // Reading the run will say why.
            }
            runs.push_back(std::move(run));
        }
        if (steps.size() > 1)
            diagnostics.warn(
                {}, "The digests were made with different --steps, so their figures do not compare. Make them again.");
        else if (!steps.empty() && !steps.begin()->empty())
            diagnostics.note({}, fmt::format("The digests count only the steps {}.", *steps.begin()));
        return runs;
    }

    FormatExtensionPtr read(const RunSource &run, Profile &profile, const Task &task) const override
    {
        const DigestHead head = headOf(readDigestDocument(run.files.front().file, task));
        profile.info.rank = head.rank;
        profile.addFact("Digest", "Made of", head.trace);
        return std::make_unique<Extension>(profile);
    }
};

} // namespace

const Reader &reader()
{
    static const DigestReader instance;
    return instance;
}

} // namespace layerscope::digest
