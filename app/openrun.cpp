#include "app/commands.h"

#include "core/report/query.h"
#include "core/support/containers.h"

#include <fmt/core.h>

#include <ostream>

namespace layerscope {

std::vector<OptionSpec> withRunOptions(std::vector<OptionSpec> own)
{
    appendAll(own, std::vector<OptionSpec>{
                       {"--run", "NAME", "the run, by its name or a unique part of it; by default the first"},
                       {"--steps", "A-B", "count only these steps, from 0"},
                       {"--skip-steps", "N", "leave out the first N steps, such as warm-up"},
                       {"--by", "METRIC", "rank by this, such as host-time, device-time or macs"},
                   });
    return own;
}

std::vector<OptionSpec> queryOptions()
{
    return {
        {"--columns", "PATTERNS", "comma-separated column ids, with * and ?"},
        {"--where", "TEST", "type~REGEX, precision=FP16, avg_us>100, avg_us<2ms; all tests must hold"},
        {"--sort", "[-]COLUMN", "a minus puts the greatest first"},
        {"--top", "N", "only the first N rows"},
        {"--compact", "", "text without padding"},
        {"--unit", "us|ms|s", "the unit of times in text"},
    };
}

Discovery discover(const Names &paths)
{
    if (paths.empty())
        throw UsageError("name a profile's folder or files");
    return discoverRuns(paths);
}

OpenRun openRun(const Names &paths, const Arguments &arguments, const std::optional<std::string> &runName)
{
    Scope scope{arguments.steps()};
    const Discovery discovery = discover(paths);
    const auto name = runName ? runName : arguments.value("--run");
    const size_t named = name ? findRun(discovery, *name) : 0;
    const OpenedRun opened = name ? OpenedRun{named, loadRun(discovery.runs[named]), {}} : openFirstRun(discovery);

    Diagnostics diagnostics = opened.profile->diagnostics;
    appendAll(diagnostics, opened.skipped);
    appendAll(diagnostics, discovery.diagnostics);
    Names others;
    for (const RunSource &run : discovery.runs) {
        if (!name && &run != &discovery.runs[opened.index])
            others.push_back(run.name);
    }
    if (!others.empty())
        diagnostics.note({}, fmt::format("This is the run “{}”. With --run you can choose: {}", opened.profile->name,
                                         joinSome(others, 20)));

    Names metrics;
    for (const Metric &metric : opened.profile->metrics)
        metrics.push_back(replaced(lowerCase(metric.label), " ", "-"));
    scope.metric = arguments.choice("--by", metrics).value_or(0);
    return {std::make_shared<Analysis>(opened.profile, scope), std::move(diagnostics)};
}

void printDiagnostics(const Diagnostics &diagnostics, std::ostream &err)
{
    for (const auto &[severity, file, message] : diagnostics)
        err << (severity == Severity::Warning ? "warning: " : "note: ") << printable(file) << (file.empty() ? "" : ": ")
            << printable(replaced(message, "\n", " ")) << '\n';
}

TimeUnit timeUnitOf(const Arguments &arguments)
{
    return static_cast<TimeUnit>(arguments.choice("--unit", {"us", "ms", "s"}).value_or(0));
}

void writeTable(const Table &table, Envelope envelope, const Arguments &arguments, Streams streams)
{
    const Query query{arguments.all("--where"), arguments.value("--sort"), arguments.count("--top"),
                      arguments.value("--columns")};
    const TextOptions options{timeUnitOf(arguments), arguments.has("--compact"), query.columns.has_value()};
    Table source = table;
    if (Column *sorted = query.sort ? source.find(afterLast(*query.sort, "-")) : nullptr)
        sorted->spec.shown = Shown::Main;
    const Table result = applyQuery(source, query, envelope.diagnostics);
    printDiagnostics(envelope.diagnostics, streams.err);
    const std::string format = arguments.value("--format").value_or("text");
    if (format == "json")
        writeJson(streams.out, result, envelope);
    else if (format == "csv")
        writeCsv(streams.out, result);
    else
        writeText(streams.out, result, options);
}

} // namespace layerscope
