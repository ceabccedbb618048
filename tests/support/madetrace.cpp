#include "tests/support/madetrace.h"

#include "tests/support/support.h"

#include <fmt/format.h>

namespace layerscope::test {

MadeTrace &MadeTrace::onHost(std::string_view category, std::string_view name, Time time, const std::string &arguments)
{
    m_events.push_back(
        fmt::format("{{'ph':'X','cat':'{}','name':'{}','pid':9,'tid':{},'ts':{},'dur':{},'args':{{{}}}}}", category,
                    name, m_thread, time.start, time.length, arguments));
    return *this;
}

MadeTrace &MadeTrace::onDevice(std::string_view name, Time time, int device, size_t correlation)
{
    m_events.push_back(fmt::format("{{'ph':'X','cat':'kernel','name':'{0}','pid':{1},'tid':7,'ts':{2},'dur':{3},"
                                   "'args':{{'device':{1},'stream':7,'correlation':{4}}}}}",
                                   name, device, time.start, time.length, correlation));
    return *this;
}

MadeTrace &MadeTrace::step(Time time)
{
    annotation(fmt::format("ProfilerStep#{}", m_steps), time);
    ++m_steps;
    return *this;
}

MadeTrace &MadeTrace::annotation(std::string_view name, Time time)
{
    return onHost("user_annotation", name, time, {});
}

MadeTrace &MadeTrace::call(std::string_view name, Time time)
{
    return onHost("cpu_op", name, time, fmt::format("'External id':{}", m_events.size() + 1));
}

MadeTrace &MadeTrace::module(std::string_view name, Time time)
{
    return onHost("python_function", fmt::format("nn.Module: {}", name), time,
                  fmt::format("'Python id':{},'Python module id':{}", m_events.size() + 1, afterLast(name, "_")));
}

MadeTrace &MadeTrace::evaluation(Time time)
{
    return call("autograd::engine::evaluate_function: MmBackward0", time);
}

MadeTrace &MadeTrace::link(int forwardAt, int backwardAt)
{
    const size_t id = m_events.size();
    constexpr std::string_view flow = "{{'ph':'{}','cat':'fwdbwd','name':'fwdbwd','id':{},'pid':9,'tid':{},'ts':{}}}";
    m_events.push_back(fmt::format(flow, "s", id, 9, forwardAt));
    m_events.push_back(fmt::format(flow, "f", id, m_thread, backwardAt));
    return *this;
}

MadeTrace &MadeTrace::numbered(int number)
{
    m_events.back() = replaced(m_events.back(), "'args':{", fmt::format("'args':{{'Sequence number':{},", number));
    return *this;
}

MadeTrace &MadeTrace::taking(std::string_view shapes, std::string_view type, std::string_view values)
{
    const Names types(std::ranges::count(shapes, '[') - 1, fmt::format("'{}'", type));
    m_events.back() = replaced(m_events.back(), "'args':{",
                               fmt::format("'args':{{'Input Dims':{},'Input type':[{}],'Concrete Inputs':{},", shapes,
                                           join(types, ","), values));
    return *this;
}

MadeTrace &MadeTrace::onGpu(std::string_view name)
{
    m_head = fmt::format("'deviceProperties':[{{'id':0,'name':'{}'}}],", name);
    return *this;
}

MadeTrace &MadeTrace::synchronise(Time time)
{
    return onHost("cuda_runtime", "cudaStreamSynchronize", time,
                  fmt::format("'correlation':{}", 100 + m_events.size()));
}

MadeTrace &MadeTrace::runtimeCall(std::string_view name, int at, std::string_view kernel)
{
    return onHost("cuda_runtime", name, {.start = at, .length = 1},
                  fmt::format("'External id':0,'correlation':{},'kernel':'{}'", 100 + m_events.size(), kernel));
}

MadeTrace &MadeTrace::graphLaunch(int at, const std::vector<std::pair<std::string, int>> &kernels)
{
    const size_t correlation = 100 + m_events.size();
    runtimeCall("cudaGraphLaunch", at);
    int start = at + 1;
    for (const auto &[name, length] : kernels) {
        onDevice(name, {.start = start, .length = length}, 0, correlation);
        start += length;
    }
    return *this;
}

MadeTrace &MadeTrace::onBackwardThread()
{
    m_thread = 10;
    return *this;
}

MadeTrace &MadeTrace::kernel(std::string_view name, int launchedAt, Time time, int device)
{
    const size_t correlation = 100 + m_events.size();
    onHost("cuda_runtime", "cudaLaunchKernel", {.start = launchedAt, .length = 1},
           fmt::format("'correlation':{}", correlation));
    return onDevice(name, time, device, correlation);
}

MadeTrace &MadeTrace::earlierKernel(std::string_view name, Time time)
{
    return onDevice(name, time, 0, 1);
}

MadeTrace &MadeTrace::allocation(int time, int64_t total)
{
    m_events.push_back(fmt::format("{{'ph':'i','name':'[memory]','pid':9,'tid':9,'ts':{},"
                                   "'args':{{'Bytes':1,'Device Type':1,'Device Id':0,'Total Allocated':{}}}}}",
                                   time, total));
    return *this;
}

std::string MadeTrace::text() const
{
    return json("{" + m_head + "'traceEvents':[" + join(m_events, ",\n") + "]}");
}

AnalysisPtr MadeTrace::analysis(const Scope &scope) const
{
    return analysisOf({{"made.json", text()}}, scope);
}

Scope inRange(int start, int end)
{
    return {.range = Span{.start = fromMicros(start), .end = fromMicros(end)}};
}

Scope inSteps(size_t first, size_t last)
{
    return {.steps = StepRange{.first = first, .last = last}};
}

} // namespace layerscope::test
