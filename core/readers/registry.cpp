#include "core/readers/reader.h"

namespace layerscope {

// A format is one folder that defines its function, and one line here. The order decides between formats.
// clang-format off
#define LAYERSCOPE_READERS(READER) \
    READER(digest) \
    READER(nsight) \
    READER(tensorrt) \
    READER(netrans) \
    READER(openvino) \
    READER(paddle) \
    READER(onnxruntime) \
    READER(pytorch) \
    READER(mediapipe) \
    READER(xla) \
    READER(tensorflow) \
    READER(litert) \
    READER(rknn) \
    READER(chrome)
// clang-format on

#define LAYERSCOPE_DECLARE(format)                                                                                     \
    namespace format {                                                                                                 \
    const Reader &reader();                                                                                            \
    }
#define LAYERSCOPE_LIST(format) &format::reader(),

LAYERSCOPE_READERS(LAYERSCOPE_DECLARE)

const std::vector<const Reader *> &allReaders()
{
    static const std::vector<const Reader *> readers = {LAYERSCOPE_READERS(LAYERSCOPE_LIST)};
    return readers;
}

} // namespace layerscope
