// Reading a SPIR-V module's blocks and vertex inputs, with SPIRV-Cross.
#pragma once

#include <spirv_cross/spirv_cross_c.h>

#include "../layout/validate.hpp"
#include "shader_block.hpp"
#include "spirv_module.hpp"

namespace clmarshal::detail {

class SpirvReader {
public:
    explicit SpirvReader(std::span<const std::uint32_t> words) : module_(words) {
        spvc_context context = nullptr;
        if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
        context_.reset(context);
        spvc_parsed_ir parsed = nullptr;
        require(spvc_context_parse_spirv(context, module_.declarations.data(), module_.declarations.size(),
                                         &parsed));
        require(spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed,
                                             SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
    }

    std::vector<ShaderBlock> blocks() {
        const spvc_entry_point* entries = nullptr;
        std::size_t count = 0;
        require(spvc_compiler_get_entry_points(compiler_, &entries, &count));
        for (const spvc_entry_point& entry : std::span(entries, count)) {
            require(spvc_compiler_set_entry_point(compiler_, entry.name, entry.execution_model));
            require(spvc_compiler_create_shader_resources(compiler_, &resources_));
            add_blocks(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, "uniform block");
            add_blocks(SPVC_RESOURCE_TYPE_STORAGE_BUFFER, "storage block");
            add_blocks(SPVC_RESOURCE_TYPE_PUSH_CONSTANT, "push constant");
            if (entry.execution_model == SpvExecutionModelVertex) add_inputs();
        }
        for (const auto& [pointer, referent] : module_.referents) {
            if (is_struct(referent) && !name_of(referent).empty())
                add({name_of(referent)}, "buffer reference", referent);
        }
        return std::move(blocks_);
    }

private:
    void require(spvc_result result) const {
        if (result != SPVC_SUCCESS)
            fail("The SPIR-V module is damaged: $0", spvc_context_get_last_error_string(context_.get()));
    }

    std::span<const spvc_reflected_resource> resources(spvc_resource_type kind) const {
        const spvc_reflected_resource* list = nullptr;
        std::size_t count = 0;
        require(spvc_resources_get_resource_list_for_type(resources_, kind, &list, &count));
        return {list, count};
    }

    /// HLSL compilers write `type.Lights` and `@data`.
    static std::string identifier(std::string name) {
        if (name.starts_with("type.")) name.erase(0, name.rfind('.') + 1);
        std::replace_if(
            name.begin(), name.end(), [](char c) { return !is_name_character(c); }, '_');
        return name;
    }

    std::string name_of(std::uint32_t id) const { return identifier(spvc_compiler_get_name(compiler_, id)); }
    unsigned decoration(std::uint32_t id, SpvDecoration which) const {
        return spvc_compiler_get_decoration(compiler_, id, which);
    }

    spvc_type type_of(std::uint32_t id) const {
        spvc_type type = id != 0 ? spvc_compiler_get_type_handle(compiler_, id) : nullptr;
        if (type == nullptr) fail("it has a type that is not declared.");
        return type;
    }

    bool is_struct(std::uint32_t id) const {
        return id != 0 && !module_.element_types.contains(id) && !module_.referents.contains(id) &&
               spvc_compiler_get_type_handle(compiler_, id) != nullptr &&
               spvc_type_get_basetype(type_of(id)) == SPVC_BASETYPE_STRUCT;
    }

    void add_blocks(spvc_resource_type kind, const char* what) {
        for (const spvc_reflected_resource& block : resources(kind)) {
            std::vector<std::string> names{
                name_of(block.base_type_id), name_of(block.id),
                kind == SPVC_RESOURCE_TYPE_PUSH_CONSTANT
                    ? "push_constant"
                    : text("$0:$1", decoration(block.id, SpvDecorationDescriptorSet),
                           decoration(block.id, SpvDecorationBinding))};
            std::erase(names, "");
            add(names, what, block.base_type_id);
        }
    }

    void add(const std::vector<std::string>& names, const char* what, std::uint32_t type) {
        ShaderBlock block{names, text("$0 `$1`", what, names.front())};
        try {
            fields_seen_ = 0;
            block.layout = struct_layout(type, 1);
            Field& last = block.layout.fields.back();
            if (!last.dimensions.empty() && last.dimensions.front().count == 0) {
                block.kind = BlockKind::open_ended;
                last.dimensions.front().count = 1;
            }
            block.layout.stride = block.layout.extent();
        } catch (const Error& error) {
            block.problem = error.what();
        }
        add_block(blocks_, block);
    }

    /// A run-time array has a count of 0.
    Layout struct_layout(std::uint32_t id, std::size_t depth) {
        const unsigned count = spvc_type_get_num_member_types(type_of(id));
        if (count == 0) fail("it has a struct without members.");
        if (depth > limits::nesting || (fields_seen_ += count) > limits::fields)
            fail("it passes the limit of $0 fields or of $1 levels of structs.", limits::fields,
                 limits::nesting);
        Layout layout{name_of(id)};
        for (unsigned m = 0; m < count; ++m) {
            if (spvc_compiler_has_member_decoration(compiler_, id, m, SpvDecorationOffset) == 0)
                fail("a member has no offset.");
            Field field = member(id, m, depth);
            std::size_t inner = field.element_extent();
            for (std::size_t d = field.dimensions.size(); d-- > 0;) {
                const auto [length, stride] = field.dimensions[d];
                if (stride < inner) fail("the elements of `$0` overlap.", field.name);
                if (length == 0 && (depth > 1 || m + 1 < count || d != 0))
                    fail("the length of the array `$0` is computed when the pipeline is made.", field.name);
                inner += (std::max<std::size_t>(length, 1) - 1) * stride;
            }
            layout.fields.push_back(std::move(field));
        }
        if (depth > 1) layout.stride = layout.extent();
        return layout;
    }

    Field member(std::uint32_t owner, unsigned m, std::size_t depth) {
        Field field{identifier(spvc_compiler_get_member_name(compiler_, owner, m)),
                    spvc_compiler_get_member_decoration(compiler_, owner, m, SpvDecorationOffset)};
        const std::uint32_t id = strip_arrays(spvc_type_get_member_type(type_of(owner), m), field.dimensions);
        if (module_.referents.contains(id)) {
            field.format = "uint64";
        } else if (is_struct(id)) {
            field.record = std::make_shared<const Layout>(struct_layout(id, depth + 1));
        } else if (const unsigned columns = spvc_type_get_columns(type_of(id)); columns > 1) {
            const unsigned rows = spvc_type_get_vector_size(type_of(id));
            const bool by_rows =
                spvc_compiler_has_member_decoration(compiler_, owner, m, SpvDecorationRowMajor) != 0;
            field.format = format_of(id, by_rows ? columns : rows);
            unsigned stride = 0;
            require(spvc_compiler_type_struct_member_matrix_stride(compiler_, type_of(owner), m, &stride));
            field.dimensions.push_back({by_rows ? rows : columns, stride});
            field.matrix = true;
            // HLSL's compilers swap rows and columns throughout, so there it means the usual order.
            if (by_rows && module_.from_glsl)
                field.origin = std::make_shared<const Origin>(Origin{.row_major = true});
        } else {
            field.format = format_of(id, spvc_type_get_vector_size(type_of(id)));
        }
        return field;
    }

    /// Gives the type of the elements. A specialization constant counts with its default value.
    std::uint32_t strip_arrays(std::uint32_t id, std::vector<Dimension>& dimensions) const {
        for (; module_.element_types.contains(id); id = module_.element_types.at(id)) {
            const unsigned rank = spvc_type_get_num_array_dimensions(type_of(id));
            if (rank == 0 || dimensions.size() == limits::dimensions)
                fail("an array passes the limit of $0 dimensions.", limits::dimensions);
            std::size_t count = spvc_type_get_array_dimension(type_of(id), rank - 1);
            if (spvc_type_array_dimension_is_literal(type_of(id), rank - 1) == 0) {
                spvc_constant length =
                    spvc_compiler_get_constant_handle(compiler_, static_cast<spvc_constant_id>(count));
                count = length != nullptr ? spvc_constant_get_scalar_u32(length, 0, 0) : 0;
            }
            dimensions.push_back({count, decoration(id, SpvDecorationArrayStride)});
        }
        return id;
    }

    Format format_of(std::uint32_t id, std::size_t components) const {
        const spvc_basetype base = spvc_type_get_basetype(type_of(id));
        const bool floating =
            base == SPVC_BASETYPE_FP16 || base == SPVC_BASETYPE_FP32 || base == SPVC_BASETYPE_FP64;
        const bool is_signed = base == SPVC_BASETYPE_INT8 || base == SPVC_BASETYPE_INT16 ||
                               base == SPVC_BASETYPE_INT32 || base == SPVC_BASETYPE_INT64;
        if (!floating && (base < SPVC_BASETYPE_INT8 || base > SPVC_BASETYPE_UINT64))
            fail("it has a member that is no number.");
        return vector_format(text("$0$1",
                                  floating    ? "float"
                                  : is_signed ? "sint"
                                              : "uint",
                                  spvc_type_get_bit_width(type_of(id))),
                             components);
    }

    void add_inputs() {
        ShaderBlock inputs{
            {"vertex_inputs"}, "the vertex inputs", BlockKind::vertex_inputs, {"vertex_inputs", 16}};
        for (const spvc_reflected_resource& input : resources(SPVC_RESOURCE_TYPE_STAGE_INPUT)) {
            if (is_struct(input.base_type_id)) continue;
            spvc_type type = type_of(input.type_id);
            const Format format = format_of(input.base_type_id, spvc_type_get_vector_size(type));
            std::size_t count = spvc_type_get_columns(type);
            for (unsigned d = 0; d < spvc_type_get_num_array_dimensions(type); ++d)
                count = std::min<std::size_t>(count * spvc_type_get_array_dimension(type, d), 64);
            for (std::size_t k = 0; k < std::min<std::size_t>(count, 64); ++k) {
                const std::size_t location =
                    decoration(input.id, SpvDecorationLocation) + k * divide_up(format->size, 16);
                inputs.layout.fields.push_back({count == 1 || name_of(input.id).empty()
                                                    ? name_of(input.id)
                                                    : text("$0[$1]", name_of(input.id), k),
                                                16 * location, format});
            }
        }
        std::sort(inputs.layout.fields.begin(), inputs.layout.fields.end(),
                  [](const Field& a, const Field& b) { return a.offset < b.offset; });
        if (!inputs.layout.fields.empty()) add_block(blocks_, inputs);
    }

    SpirvModule module_;
    std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
    spvc_resources resources_ = nullptr;
    std::size_t fields_seen_ = 0;
    std::vector<ShaderBlock> blocks_;
};

}  // namespace clmarshal::detail
