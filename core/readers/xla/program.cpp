#include "core/readers/xla/program.h"

#include "core/io/protobuf/wiremessage.h"
#include "core/readers/common/libraries.h"
#include "core/support/containers.h"
#include "core/support/limits.h"
#include "core/support/unicode.h"

#include <cmath>
#include <map>

namespace layerscope::xla {

namespace {

// The numbers of the fields that are read.
enum ProtoField : uint8_t { Module = 1 };
enum ModuleField : uint8_t { Computations = 3, FrameIndex = 17 };
enum ComputationField : uint8_t { Body = 2, ComputationId = 5 };
enum InstructionField : uint8_t {
    Name = 1,
    Opcode = 2,
    Shape = 3,
    Metadata = 7,
    Target = 28,
    InstructionId = 35,
    Operands = 36,
    Called = 38
};
enum ShapeField : uint8_t { ElementType = 2, Extents = 3, TupleMembers = 4 };
enum MetadataField : uint8_t { OpType = 1, OpName = 2, SourceFile = 3, SourceLine = 4, FrameId = 15 };
enum FrameIndexField : uint8_t { Files = 1, Functions = 2, Locations = 3, Frames = 4 };
enum LocationField : uint8_t { File = 1, Function = 2, Line = 3 };
enum FrameField : uint8_t { Location = 1, Caller = 2 };

struct Element {
    std::string_view precision;
    Number bytes;
};

Element elementOf(uint64_t type)
{
    static const std::map<uint64_t, Element> elements = {
        {1, {"BOOL", 1}},   {2, {"INT8", 1}},   {3, {"INT16", 2}},  {4, {"INT32", 4}},   {5, {"INT64", 8}},
        {6, {"UINT8", 1}},  {7, {"UINT16", 2}}, {8, {"UINT32", 4}}, {9, {"UINT64", 8}},  {10, {"FP16", 2}},
        {11, {"FP32", 4}},  {12, {"FP64", 8}},  {15, {"", 8}},      {16, {"BF16", 2}},   {17, {"", 0}},
        {18, {"", 16}},     {19, {"FP8", 1}},   {20, {"FP8", 1}},   {21, {"INT4", 0.5}}, {22, {"UINT4", 0.5}},
        {23, {"FP8", 1}},   {24, {"FP8", 1}},   {25, {"FP8", 1}},   {28, {"FP8", 1}},    {29, {"FP8", 1}},
        {32, {"FP4", 0.5}}, {33, {"FP8", 1}}};
    return lookUp(elements, type).value_or(Element());
}

void addArrays(std::string_view encoded, size_t depth, std::vector<Tensor> &arrays)
{
    constexpr uint64_t tuple = 13;
    const WireMessage shape(encoded);
    if (shape[ElementType].value == tuple && depth < limits::treeDepth) {
        for (const WireMessage::Field &member : shape.all(TupleMembers))
            addArrays(member.bytes, depth + 1, arrays);
        return;
    }
    std::vector<int64_t> extents;
    for (const WireMessage::Field &field : shape.all(Extents))
        appendAll(extents, field.integers());
    const Element element = elementOf(shape[ElementType].value);
    Number bytes = element.bytes;
    for (const int64_t extent : extents)
        bytes = extent < 0 ? Number() : scaled(bytes, static_cast<double>(extent));
    arrays.push_back({.extents = std::move(extents),
                      .precision = std::string(element.precision),
                      .bytes = bytes ? Number(std::ceil(*bytes)) : Number()});
}

/// Gives its id.
int64_t readInstruction(std::string_view encoded, Instruction &instruction)
{
    int64_t id = 0;
    std::string_view metadata;
    for (WireMessage message(encoded); const auto field = message.next();) {
        switch (field->number) {
        case Name:
            instruction.name = field->bytes;
            break;
        case Opcode:
            instruction.opcode = field->bytes;
            break;
        case Shape:
            instruction.shape = field->bytes;
            break;
        case Metadata:
            metadata = field->bytes;
            break;
        case Target:
            instruction.customCallTarget = field->bytes;
            break;
        case InstructionId:
            id = field->integer();
            break;
        case Operands:
            appendAll(instruction.operands, field->integers());
            break;
        case Called:
            appendAll(instruction.computations, field->integers());
            break;
        default:
            break;
        }
    }
    const WireMessage fields(metadata);
    instruction.opType = fields[OpType].bytes;
    instruction.opName = fields[OpName].bytes;
    instruction.sourceFile = fields[SourceFile].bytes;
    instruction.sourceLine = fields[SourceLine].integer();
    instruction.frame = fields[FrameId].value;
    return id;
}

/// Ids in the frame index count from 1. Null for 0, and for one past the end.
template <class T>
const T *entryAt(const std::vector<T> &list, uint64_t id)
{
    return id >= 1 && id <= list.size() ? &list[id - 1] : nullptr;
}

} // namespace

std::vector<Tensor> Instruction::results() const
{
    std::vector<Tensor> arrays;
    addArrays(shape, 0, arrays);
    for (Tensor &array : arrays)
        array.name = validUtf8(name);
    return arrays;
}

Program::Program(std::string_view proto)
{
    for (WireMessage module(WireMessage(proto)[Module].bytes); const auto field = module.next();) {
        if (field->number == Computations)
            addComputation(field->bytes);
        else if (field->number == FrameIndex)
            readFrames(field->bytes);
    }
}

void Program::addComputation(std::string_view encoded)
{
    const WireMessage computation(encoded);
    Instructions &body = m_computations[computation[ComputationId].integer()];
    for (const WireMessage::Field &field : computation.all(Body)) {
        Instruction &instruction = m_instructions.emplace_back();
        const int64_t id = readInstruction(field.bytes, instruction);
        m_byId.try_emplace(id, &instruction);
        m_byName.try_emplace(instruction.name, &instruction);
        m_byKernel.try_emplace(replaced(replaced(instruction.name, ".", "_"), "-", "_"), &instruction);
        body.push_back(&instruction);
    }
}

void Program::readFrames(std::string_view encoded)
{
    const WireMessage index(encoded);
    const std::vector<WireMessage::Field> files = index.all(Files);
    const std::vector<WireMessage::Field> functions = index.all(Functions);
    const auto textOf = [](const WireMessage::Field *field) { return field ? validUtf8(field->bytes) : std::string(); };
    for (const WireMessage::Field &field : index.all(Locations)) {
        const WireMessage location(field.bytes);
        m_locations.push_back({.file = textOf(entryAt(files, location[File].value)),
                               .line = location[Line].integer(),
                               .function = textOf(entryAt(functions, location[Function].value))});
    }
    for (const WireMessage::Field &field : index.all(Frames)) {
        const WireMessage frame(field.bytes);
        m_frames.push_back({.location = frame[Location].value, .caller = frame[Caller].value});
    }
}

const Instruction *Program::named(std::string_view name) const
{
    return lookUp(m_byName, name).value_or(nullptr);
}

const Instruction *Program::ofKernel(std::string_view kernel) const
{
    return lookUp(m_byKernel, std::string(kernel)).value_or(nullptr);
}

const Instruction *Program::withId(int64_t id) const
{
    return lookUp(m_byId, id).value_or(nullptr);
}

Instructions Program::calledBy(const Instruction &caller) const
{
    Instructions called;
    for (const int64_t id : caller.computations) {
        if (const Instructions *body = pointerTo(m_computations, id))
            appendAll(called, *body);
    }
    return called;
}

std::optional<SourcePosition> Program::positionOf(const Instruction &instruction) const
{
    const SourcePosition *outermost = nullptr;
    const Frame *frame = entryAt(m_frames, instruction.frame);
    // Callers may form a cycle.
    for (size_t depth = 0; frame && depth < m_frames.size(); ++depth) {
        const SourcePosition *location = entryAt(m_locations, frame->location);
        if (location && !location->file.empty()) {
            if (!isInLibrary(*location))
                return *location;
            outermost = location;
        }
        frame = entryAt(m_frames, frame->caller);
    }
    if (outermost)
        return *outermost;
    if (instruction.sourceFile.empty())
        return std::nullopt;
    return SourcePosition{.file = validUtf8(instruction.sourceFile), .line = instruction.sourceLine, .function = {}};
}

} // namespace layerscope::xla
