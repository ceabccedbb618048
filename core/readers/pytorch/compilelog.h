#pragma once

#include "core/io/inputfile.h"
#include "core/model/network.h"

namespace layerscope::pytorch {

/// What torch.compile made of one call of one Python function.
struct Compilation {
    /// `0/0`
    std::string id;
    std::vector<Origin> origins = {};
};

/// One place in a compiled graph's code that calls a kernel.
struct CallSite {
    /// `KERNEL:N`
    std::string name;
    /// Indexes into its compilation's origins, in order.
    std::vector<size_t> origins = {};
    /// The user's lines in its stacks.
    std::vector<SourcePosition> lines = {};
};

struct CompiledGraph {
    std::string key;
    /// The path of the log that describes it.
    std::string log;
    size_t compilation = 0;
    /// In the order in which they run.
    std::vector<CallSite> sites = {};
};

/// What the logs that TORCH_TRACE writes say.
struct CompileLog {
    std::vector<Compilation> compilations;
    std::vector<CompiledGraph> graphs;

    /// Adds what one file holds. A file that is cut, foreign or unreadable gives a warning.
    void read(const InputFile &file, Diagnostics &diagnostics, const Task &task);
};

/// Whether the text starts with a record of such a log.
bool startsLikeCompileLog(std::string_view head);

} // namespace layerscope::pytorch
