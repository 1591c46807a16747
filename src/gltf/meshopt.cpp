#include "meshopt.hpp"

#include <meshoptimizer.h>

#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::quote;

constexpr std::size_t longest_meshopt_stride = 256;

// meshoptimizer only asserts the strides that each step takes.
struct MeshoptMode {
    std::string_view name;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    bool of_indices;
    std::size_t count_step;
};
constexpr std::array meshopt_modes{MeshoptMode{"ATTRIBUTES", meshopt_decodeVertexBuffer, false, 1},
                                   MeshoptMode{"TRIANGLES", meshopt_decodeIndexBuffer, true, 3},
                                   MeshoptMode{"INDICES", meshopt_decodeIndexSequence, true, 1}};

struct MeshoptFilter {
    std::string_view name;
    void (*decode)(void*, std::size_t, std::size_t);
    std::size_t shortest_stride;
    std::size_t longest_stride;
};
constexpr std::array meshopt_filters{
    MeshoptFilter{"NONE", nullptr, 2, longest_meshopt_stride},
    MeshoptFilter{"OCTAHEDRAL", meshopt_decodeFilterOct, 4, 8},
    MeshoptFilter{"QUATERNION", meshopt_decodeFilterQuat, 8, 8},
    MeshoptFilter{"EXPONENTIAL", meshopt_decodeFilterExp, 4, longest_meshopt_stride}};

template <class Row, std::size_t Count>
const Row& row_named(const std::array<Row, Count>& rows, const JsonObject& owner, std::string_view key) {
    const auto* row = std::ranges::find(rows, owner.string(key), &Row::name);
    if (row == rows.end())
        fail("$0.$1 is $2, which is not supported.", owner.where(), key, quote(owner.string(key)));
    return *row;
}

}  // namespace

std::optional<JsonObject> meshopt_of(const Buffers& buffers, const JsonObject& view) {
    if (std::optional<JsonObject> compressed = view.extension(meshopt_extension)) return compressed;
    std::optional<JsonObject> newer = view.extension(newer_meshopt_extension);
    return newer && buffers.has_data(view.number("buffer")) ? std::nullopt : std::move(newer);
}

std::size_t meshopt_size(const JsonObject& compressed) {
    const std::size_t stride = compressed.number("byteStride");
    if (stride > longest_meshopt_stride)
        fail("$0.byteStride is $1; the limit is $2.", compressed.where(), stride, longest_meshopt_stride);
    return compressed.number("count") * stride;
}

Range decode_meshopt(Buffers& buffers, const JsonObject& compressed) {
    const std::size_t size = meshopt_size(compressed);
    const std::size_t count = compressed.number("count");
    const std::size_t stride = compressed.number("byteStride");
    const MeshoptMode& mode = row_named(meshopt_modes, compressed, "mode");
    const MeshoptFilter& filter =
        compressed.has("filter") ? row_named(meshopt_filters, compressed, "filter") : meshopt_filters[0];
    const bool suits_mode =
        mode.of_indices ? (stride == 2 || stride == 4) && filter.decode == nullptr : stride % 4 == 0;
    if (!suits_mode || count % mode.count_step != 0 || stride < filter.shortest_stride ||
        stride > filter.longest_stride) {
        fail("$0: mode $1 with filter $2 cannot have a count of $3 at a byteStride of $4.",
             compressed.where(), mode.name, filter.name, count, stride);
    }
    const std::span<const std::byte> source = buffers.bytes(buffers.named_by(compressed));
    const Range decoded = buffers.allocate(size);
    std::byte* into = buffers.bytes(decoded).data();
    if (mode.decode(into, count, stride, reinterpret_cast<const unsigned char*>(source.data()),
                    source.size()) != 0)
        fail("$0: the compressed data is damaged, or needs a newer meshoptimizer than this program has.",
             compressed.where());
    if (filter.decode != nullptr) filter.decode(into, count, stride);
    return decoded;
}

}  // namespace clmarshal::gltf
