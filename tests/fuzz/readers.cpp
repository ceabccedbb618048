// Feeds bytes to one reader, then computes all that views would. Any failure but a FileError is a finding.
#include "core/analysis/comparison.h"
#include "core/analysis/timelineindex.h"
#include "core/analysis/tree.h"
#include "core/readers/discovery.h"
#include "core/report/writers.h"
#include "core/support/text.h"

#include <cstdlib>
#include <sstream>

using namespace layerscope;

namespace {

void exercise(const ProfilePtr &profile)
{
    const auto analysis = std::make_shared<const Analysis>(profile, Scope());
    std::ostringstream out;
    for (const TableName &name : tableNames()) {
        Rows rows = analysis->table(name.id).allRows();
        rows.resize(std::min<size_t>(rows.size(), 8));
        writeCsv(out, analysis->table(name.id).select(rows));
    }
    buildTree(*analysis, {naturalGrouping(*profile), TreeLayout::BottomUp, true});
    buildTimelineIndex(*profile);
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
