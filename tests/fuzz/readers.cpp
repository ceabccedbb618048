// Feeds bytes to one reader, then computes all that views would. Any failure but a FileError is a finding.
#include "core/analysis/compare/comparison.h"
#include "core/analysis/timeline/timelineindex.h"
#include "core/analysis/tree/tree.h"
#include "core/model/validate.h"
#include "core/readers/discovery.h"
#include "core/support/errors.h"
#include "core/support/text.h"
#include "core/table/writers.h"

#include <cstdlib>
#include <sstream>

using namespace layerscope;

namespace {

void exercise(const RunPtr &run)
{
    if (const Names broken = validate(run->profile); !broken.empty())
        throw std::logic_error("the reader broke these rules: " + join(broken, "; "));
    const auto analysis = std::make_shared<const Analysis>(run, Scope());
    std::ostringstream out;
    for (const TableKind &kind : run->tables) {
        Rows rows = analysis->table(kind.id).allRows();
        rows.resize(std::min<size_t>(rows.size(), 8));
        writeCsv(out, analysis->table(kind.id).select(rows));
    }
    buildTree(*analysis,
              {.grouping = naturalGrouping(run->profile), .layout = TreeLayout::BottomUp, .forWindow = true});
    buildTimelineIndex(run->profile);
    compare(analysis, analysis);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const format = std::getenv("LAYERSCOPE_FUZZ_FORMAT");
    std::vector<InputFile> files;
    for (const std::string_view bytes : split({reinterpret_cast<const char *>(data), size}, "\n=NEXT=\n"))
        files.push_back(InputFile::inMemory("file" + std::to_string(files.size()), std::string(bytes)));
    try {
        const Discovery discovery = files.empty() ? Discovery() : discoverRuns(files);
        if (!discovery.runs.empty() && (!format || discovery.runs.front().reader->info().id == format))
            exercise(loadRun(discovery.runs.front()));
    } catch (const FileError &) {
        return 0;
    }
    return 0;
}
