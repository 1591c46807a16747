// The host's side of kernels/bulk/morph.cl and skin.cl: one pass over the vertices for their positions, for
// each morph target and for each set of influences.
#pragma once

#include "kernel_test.hpp"
#include "vertex_fields.hpp"

namespace clmarshal::detail {

struct Joint {
    vec3 columns[4];
    float facing;  ///< -1 if it mirrors, and else 1
};

inline bool needs_posing(const Draw& draw) {
    return !draw.morphs.empty() || !draw.joints.empty() || !draw.influences.empty();
}

/// Builds a kernel for each format when it first meets it. One thread at a time may use it.
class Poser {
public:
    Poser(cl_context context, std::string options) : context_(context), options_(std::move(options)) {}

    /// Throws unless the draw's morphs and skin suit its vertices.
    void check(const Draw& draw) const {
        for (const MorphTarget& target : draw.morphs) locate(draw, target.offsets, 3, "morph target");
        if (draw.joints.empty() && !draw.influences.empty()) fail("The draw has influences, but no joints.");
        for (std::size_t j = 0; j < draw.joints.size(); ++j) {
            require_affine(draw.joints[j], [j] { return text("The matrix of joint $0", j); });
        }
        for (const Influences& set : influences_of(draw)) {
            const unsigned joints = locate(draw, set.joints, 1, "joints").field.format->components;
            const unsigned weights = locate(draw, set.weights, 1, "weights").field.format->components;
            if (joints != weights) fail("Each vertex has $0 joints, but $1 weights.", joints, weights);
        }
    }

    /// Enqueues the passes of a checked draw. `view` is the vertex_view() of its vertices.
    Stream<PosedVertex> enqueue(cl_command_queue queue, const Draw& draw, const Layout& view) {
        const std::size_t count = draw.vertices->size();
        Stream<PosedVertex> morphed = allocate(count);
        if (count == 0) return morphed;
        const cl::Kernel& start = morph_kernel(view, "cm_start_pose");
        const vec4 pivot{draw.pivot.x, draw.pivot.y, draw.pivot.z, 0};
        run(queue, start,
            add_stream(Launch(start), *draw.vertices).bytes(&pivot, sizeof(pivot)).u32(draw.material),
            morphed);
        for (const MorphTarget& target : draw.morphs) {
            if (target.weight == 0) continue;
            const Located offsets = locate(draw, target.offsets, 3, "morph target");
            const cl::Kernel& add = morph_kernel(offsets.view("Vertex", "position"), "cm_add_target");
            run(queue, add, add_stream(Launch(add), offsets.stream).bytes(&target.weight, sizeof(float)),
                morphed);
        }
        return draw.joints.empty() ? morphed : skin(queue, draw, morphed);
    }

private:
    struct Located {
        const DynamicStream& stream;
        const Field& field;

        Layout view(const char* name, const char* field_name) const {
            return kernel_view(name, stream.layout().alignment, {field}, {field_name});
        }
    };

    static std::vector<Influences> influences_of(const Draw& draw) {
        return draw.joints.empty() || !draw.influences.empty() ? draw.influences : std::vector<Influences>(1);
    }

    Located locate(const Draw& draw, const VertexField& wanted, unsigned fewest_components,
                   std::string_view role) const {
        const DynamicStream& stream = wanted.stream != nullptr ? *wanted.stream : *draw.vertices;
        stream.require_context(context_, text("The stream of the $0", role));
        if (stream.size() != draw.vertices->size())
            fail("The stream of the $0 has $1 records, but the draw has $2 vertices.", role, stream.size(),
                 draw.vertices->size());
        // The only field of bare vertices is their position.
        if (wanted.stream == nullptr) stream.layout().field(wanted.name);
        return {stream, vertex_field(stream.layout(), wanted.name, fewest_components, 4)};
    }

    Stream<PosedVertex> skin(cl_command_queue queue, const Draw& draw, const Stream<PosedVertex>& unskinned) {
        std::vector<Joint> joints(draw.joints.size());
        for (std::size_t j = 0; j < joints.size(); ++j) {
            const mat4& matrix = draw.joints[j];
            for (std::size_t c = 0; c < 4; ++c)
                joints[j].columns[c] = {matrix[c].x, matrix[c].y, matrix[c].z};
            joints[j].facing = mirrors(matrix) ? -1 : 1;
        }
        const cl::Buffer palette = copy_to_buffer(context_, joints);
        Stream<PosedVertex> skinned = allocate(unskinned.size());
        const std::vector<Influences> sets = influences_of(draw);
        for (const Influences& set : sets) {
            const Located indices = locate(draw, set.joints, 1, "joints");
            const Located weights = locate(draw, set.weights, 1, "weights");
            const cl::Kernel& add =
                skin_kernel(indices.view("Indices", "all"), weights.view("Weights", "all"));
            run(queue, add,
                add_stream(add_stream(Launch(add), indices.stream), weights.stream)
                    .buffer(palette())
                    .u32(joints.size())
                    .u32(&set == &sets.front() ? 1 : 0)
                    .u32(&set == &sets.back() ? 1 : 0)
                    .buffer(unskinned.buffer()()),
                skinned);
        }
        return skinned;
    }

    /// Not zeroed, since that would wait.
    Stream<PosedVertex> allocate(std::size_t count) const {
        return Stream<PosedVertex>::over(
            make_buffer(context_, std::max<std::size_t>(count * sizeof(PosedVertex), 1)));
    }

    static Launch add_stream(Launch launch, const DynamicStream& stream) {
        return launch.buffer(stream.underlying_buffer()())
            .u64(stream.byte_offset())
            .u32(stream.layout().stride);
    }

    /// Every pass ends with the vertices that it writes, and their number.
    static void run(cl_command_queue queue, const cl::Kernel& kernel, Launch launch,
                    const Stream<PosedVertex>& posed) {
        const std::size_t group = std::min<std::size_t>(64, kernel_group_limit(kernel(), device_of(queue)));
        launch.buffer(posed.buffer()())
            .u64(posed.size())
            .enqueue(queue, divide_up(posed.size(), group), group);
    }

    const cl::Kernel& morph_kernel(const Layout& view, const char* name) {
        return kernel({view}, vertex_macros(view), kernels::bulk_morph, name);
    }

    const cl::Kernel& skin_kernel(const Layout& indices, const Layout& weights) {
        const std::size_t count = indices.fields.front().format->components;
        const std::string macros =
            text("#define CM_FOUR_FLOATS(cm_x) (float4)(convert_float$0(cm_x)$1)\n",
                 count == 1 ? "" : text("$0", count), std::string_view(", 0, 0, 0").substr(3 * (count - 1)));
        return kernel({indices, weights, layout_of<Joint>()}, macros, kernels::bulk_skin,
                      "cm_add_influences");
    }

    const cl::Kernel& kernel(std::vector<Layout> layouts, const std::string& macros, std::string_view code,
                             const char* name) {
        std::string key = name;
        for (const Layout& layout : layouts) key += hex(layout_hash(layout), 16);
        if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
        layouts.push_back(layout_of<PosedVertex>());
        require_self_test(context_, layouts, {}, options_);
        ProgramText source = with_accessors(common_traits(context_), layouts, options_);
        source.kernels(text("$0$1", macros, code));
        return kernels_[key] = make_kernel(compile(context_, source.source(), options_), name);
    }

    cl_context context_;
    std::string options_;
    std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace clmarshal::detail
