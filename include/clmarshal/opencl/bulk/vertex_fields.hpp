// Reading chosen fields of vertices. A kernel takes the stride as an argument and sees the fields under names
// of its own, so one kernel serves every layout that has these formats in these places.
#pragma once

#include "draw.hpp"

namespace clmarshal::detail {

/// A field of `fewest` to `most` numbers. A bare layout's only field answers to any name.
inline const Field& vertex_field(const Layout& layout, const std::string& name, unsigned fewest,
                                 unsigned most) {
    const Field& field = layout.bare ? layout.fields.front() : layout.field(name);
    if (!field.format || !field.dimensions.empty() || field.is_counter() ||
        field.format->components < fewest || field.format->components > most) {
        fail("$0.$1 cannot be captured: it must be $2.", layout.name, field.name,
             most == 1 ? "one number" : text("a vector of $0 to $1 numbers", fewest, most));
    }
    return field;
}

/// The layout that a kernel knows as `name`: these fields, renamed in order, and nothing after them.
inline Layout kernel_view(std::string name, std::size_t alignment, std::vector<Field> fields,
                          std::initializer_list<const char*> field_names) {
    Layout view{std::move(name), 0, alignment, std::move(fields)};
    for (std::size_t k = 0; k < view.fields.size(); ++k) view.fields[k].name = field_names.begin()[k];
    view.stride = round_up(view.extent(), alignment);
    return view;
}

/// The first field is a position. A material may follow, and after that a PosedVertex's other fields.
inline Layout vertex_view(const Layout& vertex) {
    return kernel_view("Vertex", vertex.alignment, vertex.fields,
                       {"position", "material", "weight", "facing"});
}

/// The macros by which kernels read a vertex_view().
inline std::string vertex_macros(const Layout& view) {
    const Field* material = view.find("material");
    const bool posed = view.find("weight") != nullptr;
    return text(
        "#define CM_POSITION(cm_at) convert_float3(Vertex_get_position(cm_at, 0).xyz)\n"
        "#define CM_MATERIAL(cm_at, cm_otherwise) $0\n#define CM_USABLE(cm_at) $1\n#define "
        "CM_MIRRORED(cm_at) $2\n",
        material == nullptr ? "(cm_otherwise)"
                            : text("$0(Vertex_get_material(cm_at, 0))",
                                   is_float(material->format->scalar) ? "convert_uint_sat" : "(uint)"),
        posed ? "(Vertex_get_weight(cm_at, 0) > 0)" : "true",
        posed ? "(Vertex_get_facing(cm_at, 0) < 0)" : "false");
}

}  // namespace clmarshal::detail
