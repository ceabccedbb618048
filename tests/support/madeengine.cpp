#include "tests/support/madeengine.h"

#include "tests/support/support.h"

#include <fmt/format.h>

namespace layerscope::test {

MadeEngine &MadeEngine::layer(std::string_view name, std::string_view type, Output output, double micros,
                              std::string_view moreFields)
{
    const auto tensor = [](size_t number, const Output &of) {
        return fmt::format("[{{'Name':'t{}','Dimensions':[1,{},16,16],'Format/Datatype':'Row major linear {}'}}]",
                           number, of.channels, of.type);
    };
    m_layers.push_back(fmt::format("{{{}'Name':'{}','LayerType':'{}','Inputs':{},'Outputs':{}}}", moreFields, name,
                                   type, tensor(m_layers.size(), m_last), tensor(m_layers.size() + 1, output)));
    m_timings.push_back(fmt::format("{{'name':'{0}','timeMs':{1},'averageMs':{1}}}", name, micros / 1000));
    m_last = std::move(output);
    return *this;
}

MadeEngine &MadeEngine::convolution(std::string_view name, const Output &output, double micros, std::string_view tactic)
{
    return layer(name, "CaskConvolution", output, micros,
                 fmt::format("'ParameterType':'Convolution','Kernel':[1,1],'OutMaps':{},'TacticName':'{}',",
                             output.channels, tactic));
}

MadeEngine &MadeEngine::builtWith(std::string_view precision)
{
    m_metadata = fmt::format("{{'model_options':{{}},'build_options':{{'Precision':'{}'}},'device_information':{{'"
                             "Selected Device':'Tesla T4','SMs':40.0}}}}",
                             precision);
    return *this;
}

AnalysisPtr MadeEngine::analysis(const Scope &scope) const
{
    Files files = {{"net.graph.json", json("{'Layers':[" + join(m_layers, ",") + "]}")},
                   {"net.profile.json", json("[{'count':1}," + join(m_timings, ",") + "]")}};
    if (!m_metadata.empty())
        files.emplace_back("net.build.metadata.json", json(m_metadata));
    return analysisOf(files, scope);
}

} // namespace layerscope::test
