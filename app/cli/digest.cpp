#include "app/cli/commands.h"
#include "core/runs/digestfolder.h"
#include "core/support/errors.h"
#include "core/support/unicode.h"

#include <fmt/format.h>

#include <ostream>

namespace layerscope {

namespace {

Shard shardOf(const Arguments &arguments)
{
    const std::optional<std::string> text = arguments.value("--shard");
    if (!text)
        return {};
    const int64_t index = parseInteger(before(*text, "/")).value_or(-1);
    const int64_t count = parseInteger(after(*text, "/")).value_or(0);
    if (count < 1 || index < 0 || index > count)
        throw UsageError(fmt::format("--shard takes I/N, with I from 0 to N-1 or from 1 to N, not “{}”", *text));
    // Some schedulers count their tasks from 1, so N stands for 0.
    return {.index = static_cast<size_t>(index % count), .count = static_cast<size_t>(count)};
}

ExitStatus digest(const Arguments &arguments, Streams streams)
{
    using Result = DigestOutcome::Result;
    const DigestRequest request{.folder = arguments.required("-o"),
                                .shard = shardOf(arguments),
                                .steps = arguments.steps(),
                                .release = LAYERSCOPE_VERSION};
    if (request.folder.empty())
        throw UsageError("-o needs a folder");
    const Discovery discovery = discover(arguments.paths());
    printDiagnostics(discovery.diagnostics, streams.err);
    std::map<Result, size_t> counts;
    writeDigests(discovery, request, [&](const DigestOutcome &outcome) {
        constexpr std::array words = {"written", "up to date", "failed"};
        ++counts[outcome.result];
        printDiagnostics(outcome.warnings, streams.err);
        // At once, so that the log of a task that is killed says how far it came.
        streams.out << fmt::format("{:<10}  {}\n", words[static_cast<size_t>(outcome.result)], printable(outcome.file))
                    << std::flush;
    });
    streams.out << fmt::format("{} written, {} up to date, {} failed\n", counts[Result::Written],
                               counts[Result::UpToDate], counts[Result::Failed]);
    return counts[Result::Failed] > 0 ? ExitStatus::BadFile : ExitStatus::Done;
}

} // namespace

Command digestCommand()
{
    return {.name = "digest",
            .operands = "PATH... -o FOLDER",
            .summary = "Reduce each run to a small file, for the rank views.",
            .options = {{"-o", "FOLDER", "where the digests go; one that is up to date is skipped"},
                        {"--shard", "I/N", "do only the I-th of N parts of the runs, counted from 0 or from 1"},
                        {"--steps", "A-B", "count only these steps, from 0"},
                        {"--skip-steps", "N", "leave out the first N steps, such as warm-up"}},
            .run = digest};
}

} // namespace layerscope
