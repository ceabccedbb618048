#pragma once

#include <cstdint>
#include <stdexcept>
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

/// Input that cannot be read, or output that cannot be written: exit status 3.
class FileError : public std::runtime_error
{
public:
    FileError(const std::string &file, const std::string &cause)
        : std::runtime_error(file + ": " + cause), m_fileLength(file.size())
    {}

    std::string file() const { return {what(), m_fileLength}; }
    std::string cause() const { return what() + m_fileLength + 2; }

private:
    size_t m_fileLength;
};

/// A request that makes no sense, or none for this run: exit status 2.
class UsageError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

} // namespace layerscope
