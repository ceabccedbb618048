#pragma once

#include "core/model/network.h"

#include <deque>
#include <unordered_map>

namespace layerscope::xla {

/// Its texts point into the program's bytes.
struct Instruction {
    std::string_view name;
    std::string_view opcode;
    std::string_view customCallTarget;
    std::string_view opType;
    std::string_view opName;
    std::string_view sourceFile;
    int64_t sourceLine = 0;
    uint64_t frame = 0;
    std::string_view shape;
    std::vector<int64_t> operands;
    std::vector<int64_t> computations;

    /// The arrays of its result: one, or all those of a tuple.
    std::vector<Tensor> results() const;
};

using Instructions = std::vector<const Instruction *>;

/// One compiled function: an HLO module.
class Program
{
public:
    /// From an HloProto, which must outlive this. Of a damaged one it keeps what is whole.
    explicit Program(std::string_view proto);
    Program(const Program &) = delete;
    Program &operator=(const Program &) = delete;

    // These give null for what the program lacks.
    const Instruction *named(std::string_view name) const;
    /// A kernel has its instruction's name, with `_` for `.` and `-`.
    const Instruction *ofKernel(std::string_view kernel) const;
    const Instruction *withId(int64_t id) const;

    /// Those of the computations that it calls, in the file's order.
    Instructions calledBy(const Instruction &caller) const;
    /// The innermost frame outside a library, or else the outermost.
    std::optional<SourcePosition> positionOf(const Instruction &instruction) const;

private:
    struct Frame {
        uint64_t location;
        uint64_t caller;
    };

    void addComputation(std::string_view encoded);
    void readFrames(std::string_view encoded);

    std::deque<Instruction> m_instructions;
    std::unordered_map<std::string_view, const Instruction *> m_byName;
    std::unordered_map<std::string, const Instruction *> m_byKernel;
    std::unordered_map<int64_t, const Instruction *> m_byId;
    std::unordered_map<int64_t, Instructions> m_computations;
    std::vector<SourcePosition> m_locations;
    std::vector<Frame> m_frames;
};

} // namespace layerscope::xla
