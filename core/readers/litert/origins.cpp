#include "core/readers/litert/origins.h"

#include <ranges>

namespace layerscope::litert {
namespace {

struct Piece {
    std::string_view node;
    /// Its place in the tensor's name.
    size_t place;
};

std::string_view withoutOutputNumber(std::string_view piece)
{
    const size_t colon = piece.rfind(':');
    const bool hasNumber = colon != std::string_view::npos && parseUnsigned(piece.substr(colon + 1));
    return hasNumber ? piece.substr(0, colon) : piece;
}

bool namesNode(std::string_view piece)
{
    return !piece.empty() && piece != "Unknown" && !contains(piece, "ReadVariableOp") &&
           !startsWithAny(piece, {"tfl.", "Identity", "PartitionedCall", "StatefulPartitionedCall"});
}

/// A name lists the last node first, so they are turned round.
std::vector<Piece> piecesOf(const Writer &writer)
{
    std::vector<Piece> pieces;
    for (const std::string &tensor : writer.tensors) {
        const std::vector<std::string_view> parts = split(tensor, ";");
        for (const size_t place : std::views::iota(size_t(0), parts.size()) | std::views::reverse) {
            if (const std::string_view node = withoutOutputNumber(parts[place]); namesNode(node))
                pieces.push_back({.node = node, .place = place});
        }
    }
    return pieces;
}

} // namespace

std::vector<std::vector<OriginId>> addOriginsOf(const std::vector<Writer> &writers, Profile &profile)
{
    // A shared constant brings the names of its other users along. A node belongs where it is named earliest.
    struct Claim {
        size_t place;
        size_t writer;
    };
    std::vector<std::vector<Piece>> pieces;
    std::unordered_map<std::string_view, Claim> claims;
    for (size_t i = 0; i < writers.size(); ++i) {
        for (const Piece &piece : pieces.emplace_back(piecesOf(writers[i]))) {
            const Claim own{.place = piece.place, .writer = i};
            Claim &best = claims.try_emplace(piece.node, own).first->second;
            if (own.place < best.place || (own.place == best.place && writers[i].number > writers[best.writer].number))
                best = own;
        }
    }

    OriginIndex index(profile);
    std::vector<std::vector<OriginId>> origins(writers.size());
    for (size_t i = 0; i < writers.size(); ++i) {
        for (const Piece &piece : pieces[i]) {
            if (claims.at(piece.node).writer == i)
                origins[i].push_back(index.named(piece.node));
        }
    }
    return origins;
}

} // namespace layerscope::litert
