#include "core/readers/common/libraries.h"
#include "core/readers/tensorflow/recording.h"
#include "core/readers/tensorflow/tensorflow.pb.h"
#include "core/support/text.h"
#include "core/support/unicode.h"

#include <algorithm>

namespace layerscope::tensorflow {

namespace {

/// Frames run from outermost to innermost. Where all are in libraries, the outermost is taken.
void addPosition(Positions &positions, const std::string &node, const std::vector<SourcePosition> &frames)
{
    if (frames.empty())
        return;
    const auto usersFrame = std::find_if_not(frames.rbegin(), frames.rend(), isInLibrary);
    positions.try_emplace(node, usersFrame == frames.rend() ? frames.front() : *usersFrame);
}

/// A frame holds its file and function either as text or as an id in `texts`.
SourcePosition positionOf(const pb::OpLog::Frame &frame, std::unordered_map<int64_t, std::string> &texts)
{
    return {.file = frame.has_file() ? validUtf8(frame.file()) : texts[frame.file_id()],
            .line = frame.line(),
            .function = frame.has_function() ? validUtf8(frame.function()) : texts[frame.function_id()]};
}

} // namespace

Positions readOpLog(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    pb::OpLog log;
    parseProtobuf(file.readAll(diagnostics, task), ProtobufForm::Binary, 0, log, file.path(), diagnostics);
    std::unordered_map<int64_t, std::string> texts;
    for (const auto &text : log.texts()) {
        if (text.key() != 0) // A frame without an id reads as 0, and must get no text.
            texts[text.key()] = validUtf8(text.value());
    }
    Positions positions;
    for (const auto &entry : log.entries()) {
        std::vector<SourcePosition> frames;
        for (const auto &frame : entry.stack().frames())
            frames.push_back(positionOf(frame, texts));
        std::erase_if(frames, [](const SourcePosition &frame) { return frame.file.empty(); });
        addPosition(positions, entry.name(), frames);
    }
    return positions;
}

Positions readDebugInfo(const InputFile &file, Diagnostics &diagnostics, const Task &task)
{
    using Info = pb::DebugInfo;
    Info info;
    parseProtobuf(file.readAll(diagnostics, task), ProtobufForm::Binary, 0, info, file.path(), diagnostics);
    std::unordered_map<uint64_t, const Info::Frame *> framesById;
    std::unordered_map<uint64_t, const Info::Trace *> tracesById;
    std::map<std::string, const Info::Trace *> traces;
    for (const auto &entry : info.frames())
        framesById[entry.key()] = &entry.value();
    for (const auto &entry : info.traces())
        tracesById[entry.key()] = &entry.value();
    for (const auto &entry : info.names())
        traces[entry.key()] = tracesById[entry.value()];
    for (const auto &entry : info.traces_by_name())
        traces[entry.key()] = &entry.value();
    Positions positions;
    for (const auto &[key, trace] : traces) {
        // A key is `node@function`.
        if (!trace || startsWithAny(after(key, "@"), {"__inference__traced_", "__inference_signature_wrapper"}))
            continue;
        std::vector<SourcePosition> frames;
        const auto add = [&](const Info::Frame *frame) {
            if (frame && frame->file() >= 0 && frame->file() < info.files_size())
                frames.push_back({.file = validUtf8(info.files(frame->file())),
                                  .line = frame->line(),
                                  .function = validUtf8(frame->function())});
        };
        for (const Info::Frame &frame : trace->frames())
            add(&frame);
        for (const uint64_t id : trace->frame_ids())
            add(framesById[id]);
        addPosition(positions, std::string(before(key, "@")), frames);
    }
    return positions;
}

} // namespace layerscope::tensorflow
