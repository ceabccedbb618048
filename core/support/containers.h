#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

namespace layerscope {

template <class Range, class T>
bool hasElement(const Range &range, const T &value)
{
    return std::find(range.begin(), range.end(), value) != range.end();
}

/// For short lists: linear in their length.
template <class T>
void appendUnique(std::vector<T> &list, const T &value)
{
    if (!hasElement(list, value))
        list.push_back(value);
}

template <class T, class Range>
void appendAll(std::vector<T> &list, const Range &more)
{
    list.insert(list.end(), more.begin(), more.end());
}

template <class T>
void sortUnique(std::vector<T> &list)
{
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

template <class Map, class Key>
std::optional<typename Map::mapped_type> lookUp(const Map &map, const Key &key)
{
    const auto found = map.find(key);
    return found == map.end() ? std::nullopt : std::optional(found->second);
}

/// As lookUp, without a copy.
template <class Map, class Key>
auto *pointerTo(Map &map, const Key &key)
{
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

/// Adds the value to a set that lacks it, and removes it from one that has it.
template <class Set>
void toggle(Set &set, const typename Set::value_type &value)
{
    if (set.contains(value))
        set.erase(value);
    else
        set.insert(value);
}

/// Makes a value immutable, for the closures and threads that share it.
template <class T>
std::shared_ptr<const T> shared(T value)
{
    return std::make_shared<const T>(std::move(value));
}

/// Gives the memory back, which clear() does not.
template <class Container>
void release(Container &container)
{
    container = Container();
}

} // namespace layerscope
