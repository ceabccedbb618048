#include "core/io/standardinput.h"

#include "core/support/errors.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <streambuf>
#include <system_error>

namespace layerscope {
namespace {

constexpr const char *name = "stdin";

/// Unlike std::cin, it can be cancelled while the writer is silent.
class PatientInput : public std::streambuf
{
public:
    explicit PatientInput(const Task &task) : m_task(task) {}

protected:
    std::streamsize xsgetn(char *buffer, std::streamsize size) override
    {
        constexpr int millisBetweenChecks = 100;
        pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
        while (poll(&input, 1, millisBetweenChecks) <= 0)
            m_task.check();
        const ssize_t count = read(STDIN_FILENO, buffer, static_cast<size_t>(size));
        if (count < 0)
            throw FileError(name, "cannot be read: " + std::generic_category().message(errno));
        return count;
    }

private:
    const Task &m_task;
};

} // namespace

const InputFile &standardInput(const Task &task)
{
    PatientInput input(task);
    static const InputFile file = InputFile::fromStream(name, input, task);
    return file;
}

} // namespace layerscope
