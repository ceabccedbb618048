#include "core/analysis/run.h"

#include "core/analysis/host/gaps.h"
#include "core/analysis/host/hostindex.h"
#include "core/analysis/labels.h"
#include "core/support/lazy.h"

namespace layerscope {

struct Run::Kept {
    Lazy<RunWork> work;
    Lazy<std::vector<MemoryLog>> memoryLogs;
    Lazy<std::vector<DeviceGaps>> gaps;
    Lazy<HostIndex> hostIndex;
    Lazy<Labels> labels;
};

Run::Run() : m_kept(std::make_unique<Kept>()) {}

Run::~Run() = default;

const RunWork &Run::work(const Task &task) const
{
    return m_kept->work.get([&] { return format->countsWork() ? format->countWork(task) : RunWork(); });
}

const std::vector<MemoryLog> &Run::memoryLogs(const Task &task) const
{
    return m_kept->memoryLogs.get([&] { return format->readAllocations(task); });
}

const std::vector<DeviceGaps> &Run::gaps() const
{
    return m_kept->gaps.get([&] { return format->explainsGaps() ? findGaps(profile) : std::vector<DeviceGaps>(); });
}

const HostIndex &Run::hostIndex() const
{
    return m_kept->hostIndex.get([&] { return HostIndex(profile); });
}

const Labels &Run::labels() const
{
    return m_kept->labels.get([&] { return Labels(profile); });
}

} // namespace layerscope
