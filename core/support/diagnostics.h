#pragma once

#include <cstdint>

#include <string>
#include <vector>

namespace layerscope {

enum class Severity : uint8_t { Note, Warning };

struct Diagnostic {
    Severity severity;
    /// Empty where it concerns no one file.
    std::string file;
    std::string message;

    bool operator==(const Diagnostic &) const = default;
};

class Diagnostics : public std::vector<Diagnostic>
{
public:
    void note(std::string file, std::string message)
    {
        push_back({Severity::Note, std::move(file), std::move(message)});
    }
    void warn(std::string file, std::string message)
    {
        push_back({Severity::Warning, std::move(file), std::move(message)});
    }

    size_t warningCount() const
    {
        size_t count = 0;
        for (const Diagnostic &diagnostic : *this)
            count += diagnostic.severity == Severity::Warning;
        return count;
    }
};

} // namespace layerscope
