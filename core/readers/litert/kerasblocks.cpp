#include "core/readers/litert/kerasblocks.h"

#include <unordered_map>

namespace layerscope::litert {
namespace {

/// A start of a scope's name that ends at an underscore, or the whole name.
struct Start {
    /// With the scopes around it.
    std::string_view path;
    std::string_view name;
    /// Empty for the whole name.
    std::string_view nextWord;
};

/// Keras numbers the layers of one kind, and their calls: `conv2d_3_1`.
std::string_view withoutNumbers(std::string_view scope)
{
    while (contains(scope, "_") && parseUnsigned(afterLast(scope, "_")))
        scope = scope.substr(0, scope.rfind('_'));
    return scope;
}

/// `scope` must be a view into `origin`.
std::vector<Start> startsOf(std::string_view scope, std::string_view origin)
{
    constexpr size_t mostWords = 8;
    const auto offset = static_cast<size_t>(scope.data() - origin.data());
    scope = withoutNumbers(scope);
    std::vector<Start> starts;
    for (size_t end = 0; end < scope.size() && starts.size() < mostWords;) {
        end = std::min(scope.find('_', end + 1), scope.size());
        starts.push_back({.path = origin.substr(0, offset + end),
                          .name = scope.substr(0, end),
                          .nextWord = before(after(scope.substr(end), "_"), "_")});
    }
    return starts;
}

std::vector<std::string_view> scopesIn(std::string_view origin)
{
    constexpr size_t deepest = 16;
    std::vector<std::string_view> scopes = split(origin, "/");
    scopes.resize(scopes.empty() || scopes.size() > deepest ? 0 : scopes.size() - 1);
    return scopes;
}

/// A start is a block once two different words have followed it.
class CommonStarts
{
public:
    void learn(std::string_view origin)
    {
        for (const std::string_view scope : scopesIn(origin)) {
            for (const Start &start : startsOf(scope, origin)) {
                if (start.nextWord.empty())
                    continue;
                Followers &followers = m_followers.try_emplace(start.path, Followers{start.nextWord}).first->second;
                followers.differ = followers.differ || followers.first != start.nextWord;
            }
        }
    }

    /// None if the name's own path will do.
    std::optional<Names> pathOf(std::string_view origin) const
    {
        const std::vector<std::string_view> scopes = scopesIn(origin);
        Names path;
        for (const std::string_view scope : scopes) {
            for (const Start &start : startsOf(scope, origin)) {
                const auto found = m_followers.find(start.path);
                if (found != m_followers.end() && found->second.differ && start.name != scope)
                    path.emplace_back(start.name);
            }
            path.emplace_back(scope);
        }
        if (path.size() == scopes.size())
            return std::nullopt;
        return path;
    }

private:
    struct Followers {
        std::string_view first;
        bool differ = false;
    };

    std::unordered_map<std::string_view, Followers> m_followers;
};

} // namespace

void groupByCommonStarts(Network &network)
{
    CommonStarts starts;
    for (const Origin &origin : network.origins)
        starts.learn(origin.name);
    for (Origin &origin : network.origins)
        origin.path = starts.pathOf(origin.name);
}

} // namespace layerscope::litert
