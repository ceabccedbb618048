#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace layerscope {

class Cancelled : public std::exception
{
public:
    const char *what() const noexcept override { return "cancelled"; }
};

/// What long work needs from whoever started it. The default runs to the end, silently.
struct Task {
    std::stop_token stop = {};
    /// Called with 0 to 1, from any thread.
    std::function<void(double)> progress = {};

    void check() const
    {
        if (stop.stop_requested())
            throw Cancelled();
    }

    void report(double fraction) const
    {
        check();
        if (progress)
            progress(fraction);
    }
};

} // namespace layerscope
