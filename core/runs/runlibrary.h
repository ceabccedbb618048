#pragma once

#include "core/runs/runset.h"

#include <list>

namespace layerscope {

/// Some runs that were found together, each read when it is asked for. The ones that were used longest ago are let go
/// when memory runs short, and read again if need be. Any thread may ask; one at a time is served.
class RunLibrary
{
public:
    /// Gives a run its scope. Throws UsageError if that does not fit.
    using Analyser = std::function<AnalysisPtr(const RunPtr &, Diagnostics &)>;

    struct Options {
        /// In the discovery.
        std::vector<size_t> runs;
        Analyser analyse;
        /// For digests().
        std::optional<StepRange> steps = {};
        /// Of all the runs that are kept: about 2 GB.
        size_t mostEvents = 20'000'000;
    };

    RunLibrary(std::shared_ptr<const Discovery> discovery, Options options);

    size_t size() const { return m_entries.size(); }
    const std::vector<size_t> &runs() const { return m_options.runs; }
    const RunSource &source(size_t run) const { return m_discovery->runs[m_options.runs[run]]; }

    /// Spares reading a run that is open already. `index` is in the discovery.
    void keep(size_t index, AnalysisPtr analysis);
    void keep(RunSetPtr digests);

    /// Null if the run cannot be read or narrowed, which diagnostics() then says. If that is so for all, it throws why.
    AnalysisPtr analysis(size_t run, const Task &task);
    /// Of all the runs of the discovery.
    RunSetPtr digests(const Task &task);
    /// Null until they have been asked for.
    RunSetPtr knownDigests() const;
    /// That of the first run that has been read; until then, as far as its head tells.
    std::string format() const;
    /// Of the search for runs, and of all that have been read.
    Diagnostics diagnostics() const;

private:
    struct Entry {
        AnalysisPtr analysis;
        Diagnostics diagnostics;
        bool hasFailed = false;
    };

    void read(size_t run, const Task &task);
    void noteUse(size_t run);

    std::shared_ptr<const Discovery> m_discovery;
    Options m_options;
    mutable std::mutex m_mutex;
    std::vector<Entry> m_entries;
    /// The runs that are in memory, the last used first.
    std::list<size_t> m_kept;
    RunSetPtr m_digests;
    std::string m_format;
    std::exception_ptr m_firstFailure;
};

} // namespace layerscope
