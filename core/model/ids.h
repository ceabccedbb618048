#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace layerscope {

/// An index into one list of a profile. The tag keeps the kinds apart; the default names nothing.
template <class Tag>
class Id
{
public:
    constexpr Id() = default;
    constexpr explicit Id(size_t index) : m_value(static_cast<uint32_t>(index)) {}

    constexpr explicit operator bool() const { return m_value != UINT32_MAX; }
    constexpr size_t index() const { return m_value; }
    constexpr auto operator<=>(const Id &) const = default;

private:
    uint32_t m_value = UINT32_MAX;
};

using RunId = Id<struct RunTag>;
using StringId = Id<struct StringTag>;
using OriginId = Id<struct OriginTag>;
using LayerId = Id<struct LayerTag>;
using GroupId = Id<struct GroupTag>;
using NodeId = Id<struct NodeTag>;
using AxisId = Id<struct AxisTag>;
using TrackId = Id<struct TrackTag>;
using EventId = Id<struct EventTag>;
using LayerCallId = Id<struct LayerCallTag>;
using OperatorCallId = Id<struct OperatorCallTag>;
using BlockId = Id<struct BlockTag>;

/// The ids 0 to count - 1, for a range-based loop.
template <class IdType>
struct IdRange {
    struct Iterator {
        size_t at;
        IdType operator*() const { return IdType(at); }
        void operator++() { ++at; }
        bool operator==(const Iterator &) const = default;
    };
    size_t count;
    Iterator begin() const { return {0}; }
    Iterator end() const { return {count}; }
};

/// A vector that only its own kind of id can index.
template <class IdType, class T>
class IdVector : public std::vector<T>
{
    using Base = std::vector<T>;

public:
    using Base::Base;

    decltype(auto) operator[](IdType id) { return Base::operator[](id.index()); }
    decltype(auto) operator[](IdType id) const { return Base::operator[](id.index()); }
    IdRange<IdType> ids() const { return {this->size()}; }
    /// False for the id that names nothing, too.
    bool has(IdType id) const { return id.index() < this->size(); }

    IdType add(T value)
    {
        this->push_back(std::move(value));
        return IdType(this->size() - 1);
    }
};

/// Anything that a user can point at. It stays valid whatever the steps, range and metric; a block, for as long as the
/// user's own groups stay the same. Operators and device items go by name.
class Ref
{
public:
    enum class Kind : uint8_t { Layer, Origin, Operator, Item, Node, Event, Block, Shapes };

    Ref(RunId run, LayerId id) : Ref(run, Kind::Layer, id.index()) {}
    Ref(RunId run, OriginId id) : Ref(run, Kind::Origin, id.index()) {}
    Ref(RunId run, NodeId id) : Ref(run, Kind::Node, id.index()) {}
    Ref(RunId run, EventId id) : Ref(run, Kind::Event, id.index()) {}
    Ref(RunId run, BlockId id) : Ref(run, Kind::Block, id.index()) {}
    static Ref toOperator(RunId run, StringId name) { return {run, Kind::Operator, name.index()}; }
    static Ref toItem(RunId run, StringId name) { return {run, Kind::Item, name.index()}; }

    /// All calls with the name and the input shapes of this one.
    static Ref toShapesOf(RunId run, OperatorCallId call) { return {run, Kind::Shapes, call.index()}; }

    RunId run() const { return m_run; }
    Kind kind() const { return m_kind; }
    // Each of these names nothing unless the kind fits.
    LayerId layer() const { return as<LayerId>(m_kind == Kind::Layer); }
    OriginId origin() const { return as<OriginId>(m_kind == Kind::Origin); }
    NodeId node() const { return as<NodeId>(m_kind == Kind::Node); }
    EventId event() const { return as<EventId>(m_kind == Kind::Event); }
    BlockId block() const { return as<BlockId>(m_kind == Kind::Block); }
    OperatorCallId callWithShapes() const { return as<OperatorCallId>(m_kind == Kind::Shapes); }
    StringId name() const { return as<StringId>(m_kind == Kind::Operator || m_kind == Kind::Item); }

    auto operator<=>(const Ref &) const = default;

private:
    Ref(RunId run, Kind kind, size_t index) : m_run(run), m_kind(kind), m_index(static_cast<uint32_t>(index)) {}
    template <class IdType>
    IdType as(bool fits) const
    {
        return fits ? IdType(m_index) : IdType();
    }

    RunId m_run;
    Kind m_kind;
    uint32_t m_index;
};

using Refs = std::vector<Ref>;

/// Two ids as one key of a hash map.
template <class A, class B>
constexpr uint64_t pairKey(Id<A> a, Id<B> b)
{
    return uint64_t(a.index()) << 32 | b.index();
}

} // namespace layerscope

template <class Tag>
struct std::hash<layerscope::Id<Tag>> {
    size_t operator()(layerscope::Id<Tag> id) const noexcept { return id.index(); }
};
