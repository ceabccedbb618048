#include "app/commands.h"

#include <csignal>
#include <iostream>

int main(int argc, char *argv[])
{
    // The program's only POSIX calls: a closed pipe or a file size limit becomes a write error, with its exit status.
#ifdef SIGPIPE
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    std::ios::sync_with_stdio(false);
    return static_cast<int>(layerscope::runCommandLine({argv + 1, argv + argc}, {std::cout, std::cerr}));
}
