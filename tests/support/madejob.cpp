#include "tests/support/madejob.h"

#include <fmt/format.h>

namespace layerscope::test {

MadeJob MadeJob::withStraggler()
{
    return {.arrival = [](int rank, int) { return rank == 2 ? 700 : 300; }};
}

std::string MadeJob::traceOf(int rank) const
{
    Names events;
    const auto add = [&](std::string_view category, std::string_view name, int start, int length,
                         const std::string &arguments) {
        const bool isKernel = category == "kernel";
        events.push_back(
            fmt::format("{{'ph':'X','cat':'{}','name':'{}','pid':{},'tid':{},'ts':{},'dur':{},'args':{{{}}}}}",
                        category, name, isKernel ? 0 : 9, isKernel ? 7 : 9, start + skew(rank), length, arguments));
    };
    for (int step = 0; step < steps; ++step) {
        const int start = 1000 * step;
        const int begins = arrival(rank, step);
        const auto ids = [&](int place) { return fmt::format("'External id':{0},'correlation':{0}", start + place); };
        add("user_annotation", fmt::format("ProfilerStep#{}", step + 10), start, 1000, ids(1));
        add("cpu_op", "aten::mm", start + 1, 5, ids(2));
        add("cuda_runtime", "cudaLaunchKernel", start + 2, 2, ids(2));
        add("kernel", "gemm", start + 10, begins - 10, ids(2));
        add("user_annotation", "nccl:all_reduce", start + 20, 5,
            ids(3) + ",'Input Dims':[[1000]],'Input type':['float']");
        add("cuda_runtime", "cudaLaunchKernel", start + 21, 2, ids(3));
        add("kernel", "ncclDevKernel_Generic", start + begins, 900 - begins, ids(3));
    }
    return json(
        fmt::format("{{'host_name':'node{}','distributedInfo':{{'rank':{},'world_size':{}}},'traceEvents':[{}]}}",
                    isOnOneHost ? 0 : rank, rank, worldSize.value_or(ranks), join(events, ",")));
}

std::string MadeJob::writeInto(const Scratch &folder, const std::string &subfolder) const
{
    for (int rank = 0; rank < ranks; ++rank)
        folder.write(fmt::format("{}/rank{}.json", subfolder, rank), traceOf(rank));
    return folder.path(subfolder);
}

RunSetPtr MadeJob::runs(std::optional<StepRange> chosenSteps) const
{
    std::vector<InputFile> files;
    files.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank)
        files.push_back(InputFile::inMemory(fmt::format("rank{}.json", rank), traceOf(rank)));
    return std::make_shared<const RunSet>(discoverRuns(files), chosenSteps);
}

void writeRanks(const Scratch &folder)
{
    const MadeJob job{.ranks = 2, .steps = 2, .arrival = [](int rank, int) { return rank == 0 ? 300 : 850; }};
    folder.write("a.json", job.traceOf(0));
    folder.write("b.json", job.traceOf(1));
    folder.write("c.json", json("{'traceEvents': []}"));
}

} // namespace layerscope::test
