// The device code of a conversion between layouts.
#pragma once

#include "../../host/conversion_plan.hpp"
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

/// A value of a raw format that has these bytes.
inline ir::Expr constant_of(ir::Function& f, Format raw, const std::vector<std::byte>& bytes) {
    std::vector<ir::Expr> codes;
    for (const Channel& channel : raw->channels)
        codes.push_back(
            convert({raw->scalar}, f.literal(ir::u64, ir::bits(read_channel(bytes.data(), channel)))));
    return construct({raw->scalar, raw->components}, codes);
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
    ir::Function f("cm_convert", ir::nothing);
    std::vector<ir::Expr> records;
    std::vector<std::string> arguments;
    const auto add = [&](const Layout& layout, bool output, std::size_t k) {
        const std::string id = text("$0$1", output ? "out" : "in", k);
        (output ? spec.outputs : spec.inputs)
            .emplace_back(layout, text("$0 $1", output ? "Destination" : "Source", k));
        const std::string name =
            text("$0_$1$2", layout.name.substr(0, limits::name_length / 2), output ? "out" : "in", k);
        spec.layouts.push_back(for_conversion(layout, name, decoded));
        named.push_back(with_device_names(spec.layouts.back(), opencl_target()));
        for (const Member& leaf : leaves(named.back()))
            renamed[{spec.layouts.size() - 1, leaf.offset}] = leaf;
        records.push_back(f.parameter(id, {.record = named.back().name},
                                      output ? ir::Role::by_reference : ir::Role::by_constant_reference));
        arguments.push_back("&cm_" + id);
    };
    for (std::size_t k = 0; k < from.size(); ++k) add(from[k], false, k);
    for (std::size_t k = 0; k < to.size(); ++k) add(to[k], true, k);

    for (const Move& move : moves) {
        const std::size_t stream = from.size() + move.to.stream;
        const Member& target = renamed.at({stream, move.to.member.offset});
        std::vector<ir::Expr> indices;
        for (const Dimension& dimension : target.dimensions) {
            indices.push_back(f.open_loop(text("j$0", indices.size()), dimension.count,
                                          dimension.count <= longest_staged_record
                                              ? ir::Unroll::when_staged
                                              : ir::Unroll::compilers_choice));
        }
        const Member* source =
            move.from ? &renamed.at({move.from->stream, move.from->member.offset}) : nullptr;
        f.assign(element_of(records[stream], target, indices, opencl_target()),
                 move.from ? cast(element_of(records[move.from->stream], *source, indices, opencl_target()),
                                  source->format(), target.format())
                           : constant_of(f, target.format(), move.constant));
        for (std::size_t open = indices.size(); open != 0; --open) f.close();
    }
    std::string code =
        text("$0#define CM_APPLY cm_convert($1);\n", print(opencl_target(), f), join(arguments, ", "));
    for (const Layout& layout : named) code = hide_macros(macro_like_members(layout), code);
    spec.add_code = [code](ProgramText& source, const Uniforms& /*none*/) { source.kernels(code); };
    return spec;
}

}  // namespace clmarshal::detail
