#pragma once

#include <stdexcept>
#include <string>

namespace layerscope {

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
    /// The two parts stay in what(), so that copying the exception cannot throw.
    size_t m_fileLength;
};

/// A request that makes no sense, or none for this run: exit status 2.
class UsageError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

/// A broken invariant: a fault of Layerscope's, whatever the input.
class InternalError : public std::logic_error
{
public:
    InternalError(const char *condition, const char *function);
};

/// States an invariant. Release builds check it too: a command or job that fails is better than a wrong figure.
#define LAYERSCOPE_ASSERT(condition)                                                                                   \
    do {                                                                                                               \
        if (!(condition)) [[unlikely]]                                                                                 \
            throw ::layerscope::InternalError(#condition, __func__);                                                   \
    } while (false)

} // namespace layerscope
