// The device code of a conversion between layouts.
#pragma once

#include "../host/conversion_plan.hpp"
#include "record_kernel.hpp"

namespace clmarshal::detail {

/// The unsigned format of the same bytes, for values that are moved but not decoded.
inline Format raw_format(Format format) {
    return scalar_format(integer_scalar(format->alignment, false), format->size / format->alignment);
}

/// The layout under another name, since source and destination often share theirs. Leaves that are not in
/// `decoded` become raw.
inline Layout for_conversion(const Layout& layout, const std::string& name,
                             const std::set<const Field*>& decoded) {
    Layout copy{name, layout.stride, layout.alignment};
    for (const Field& original : layout.fields) {
        Field field = original;
        field.matrix = false;
        if (field.record) {
            field.record = std::make_shared<const Layout>(
                for_conversion(*field.record, text("$0_$1", name, copy.fields.size()), decoded));
        } else if (!decoded.contains(&original) || field.is_counter()) {
            field.format = raw_format(field.format);
        }
        copy.fields.push_back(std::move(field));
    }
    return copy;
}

/// As cast_component() on the host.
inline std::string cast_expression(const std::string& value, Scalar from, Scalar to) {
    const Dialect dialect(Language::opencl);
    if (from == to) return value;
    const std::string magnitude =
        text(from == Scalar::f32 ? "(as_uint($0) & 0x7FFFFFFFu)" : "(as_ulong($0) << 1 >> 1)", value);
    if (to == Scalar::boolean) return text("$0 != 0", is_float(from) ? magnitude : value);
    if (from == Scalar::boolean || is_float(to)) return dialect.cast(to, value);
    if (!is_float(from)) return text("convert_$0_sat($1)", dialect.type(to), value);
    return text("($0 > $1 ? ($2)0 : convert_$2_sat_rte($3))", magnitude,
                from == Scalar::f32 ? "0x7F800000u" : "0x7FF0000000000000UL", dialect.type(to), value);
}

inline std::string constant_expression(Format raw, const std::vector<std::byte>& bytes) {
    const Dialect dialect(Language::opencl);
    std::vector<std::string> codes;
    for (const Channel& channel : raw->channels)
        codes.push_back(dialect.cast(raw->scalar, text("0x$0UL", hex(read_channel(bytes.data(), channel)))));
    return dialect.make(dialect.type(raw)) + join(codes, ", ") + ")";
}

inline std::string conversion_expression(const std::string& value, Format from, Format to) {
    const Dialect dialect(Language::opencl);
    if (from == to) return value;
    std::vector<std::string> components;
    for (unsigned c = 0; c < to->components; ++c) {
        components.push_back(c < from->components ? cast_expression(dialect.component(from, value, c),
                                                                    from->scalar, to->scalar)
                                                  : dialect.cast(to->scalar, c == 3 ? "1" : "0"));
    }
    return dialect.make(dialect.type(to)) + join(components, ", ") + ")";
}

inline RecordKernel::Spec conversion_spec(const std::vector<Layout>& from, const std::vector<Layout>& to,
                                          const Defaults& defaults) {
    const std::vector<Move> moves = plan_conversion(from, to, defaults);
    std::set<const Field*> decoded;
    for (const Move& move : moves) {
        if (move.from && move.from->member.format() != move.to.member.format())
            decoded.insert({&move.from->member.field(), &move.to.member.field()});
    }
    RecordKernel::Spec spec;
    std::vector<Layout> named;
    named.reserve(from.size() + to.size());                         // `renamed` points into them
    std::map<std::pair<std::size_t, std::size_t>, Member> renamed;  // by stream and offset
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    const auto add = [&](const Layout& layout, bool output, std::size_t k) {
        const std::string id = text("cm_$0$1", output ? "out" : "in", k);
        (output ? spec.outputs : spec.inputs)
            .emplace_back(layout, text("$0 $1", output ? "Destination" : "Source", k));
        const std::string name =
            text("$0_$1$2", layout.name.substr(0, limits::name_length / 2), output ? "out" : "in", k);
        spec.layouts.push_back(for_conversion(layout, name, decoded));
        named.push_back(with_device_names(spec.layouts.back(), Language::opencl));
        for (const Member& leaf : leaves(named.back()))
            renamed[{spec.layouts.size() - 1, leaf.offset}] = leaf;
        parameters.push_back(text("$0$1* $2", output ? "" : "const ", named.back().name, id));
        arguments.push_back("&" + id);
    };
    for (std::size_t k = 0; k < from.size(); ++k) add(from[k], false, k);
    for (std::size_t k = 0; k < to.size(); ++k) add(to[k], true, k);

    Writer out;
    out.open("CM_INLINE void cm_convert($0)", join(parameters, ", "));
    for (const Move& move : moves) {
        const Member& target = renamed.at({from.size() + move.to.stream, move.to.member.offset});
        std::vector<std::string> indices;
        for (const Dimension& dimension : target.dimensions) {
            indices.push_back(text("cm_j$0", indices.size()));
            out.line("$2for (uint $0 = 0u; $0 < $1u; ++$0)", indices.back(), dimension.count,
                     dimension.count <= longest_staged_record ? "CM_UNROLL " : "");
        }
        std::string value;
        if (move.from) {
            const Member& source = renamed.at({move.from->stream, move.from->member.offset});
            value = conversion_expression(text("cm_in$0->$1", move.from->stream, source.path(indices)),
                                          source.format(), target.format());
        } else {
            value = constant_expression(target.format(), move.constant);
        }
        out.line("cm_out$0->$1 = $2;", move.to.stream, target.path(indices), value);
    }
    out.close();
    out.line("#define CM_APPLY cm_convert($0);", join(arguments, ", "));
    std::string code = out.source();
    for (const Layout& layout : named) code = hide_macros(macro_like_members(layout), code);
    spec.add_code = [code](ProgramText& source, const Uniforms& /*none*/) { source.ours(code); };
    return spec;
}

}  // namespace clmarshal::detail
