// The device code of a conversion between layouts.
#pragma once

#include "../../host/conversion_plan.hpp"
#include "record_kernel.hpp"

namespace clmarshal::detail {

/// The unsigned format of the same bytes, for values that are moved but not decoded.
inline Format raw_format(Format format) {
    if (format->bit_field) return format;
    return scalar_format(integer_scalar(format->alignment, false), format->size / format->alignment);
}

/// The layout under another name, since source and destination often share theirs. Leaves that are not in
/// `decoded` become raw.
inline Layout for_conversion(const Layout& layout, const std::string& name,
                             const std::set<const Field*>& decoded) {
    Layout copy{name, layout.stride, layout.alignment};
    for (const Field& original : layout.fields) {
        Field field = original;
        field.matrix = field.wide_vector = false;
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
    named.reserve(from.size() + 2 * to.size());  // `renamed` points into them
    spec.layouts.reserve(named.capacity());
    std::vector<std::map<std::string, Accessor>> renamed;  // for each stream, by path
    ir::Function f("cm_convert", ir::nothing);
    std::vector<ir::Expr> records;
    std::vector<std::string> arguments;
    // `is_destination` tells what the stream is to the caller, and `output` what it is to the kernel.
    const auto add = [&](const Layout& layout, bool is_destination, std::size_t k, bool output) {
        const std::string id =
            text("$0$1", output ? "out" : "in", (output ? spec.outputs : spec.inputs).size());
        (output ? spec.outputs : spec.inputs)
            .emplace_back(layout, text("$0 $1", is_destination ? "Destination" : "Source", k));
        const std::string name =
            text("$0_$1$2", layout.name.substr(0, limits::name_length / 2), is_destination ? "out" : "in", k);
        spec.layouts.push_back(for_conversion(layout, name, decoded));
        named.push_back(with_device_names(spec.layouts.back(), opencl_target()));
        renamed.emplace_back();
        for (const Accessor& accessor : accessors(spec.layouts.back(), named.back(), opencl_target()))
            renamed.back()[accessor.original.path()] = accessor;
        records.push_back(f.parameter(id, {.record = named.back().name},
                                      output ? ir::Role::by_reference : ir::Role::by_constant_reference));
        arguments.push_back("&cm_" + id);
    };
    for (std::size_t k = 0; k < from.size(); ++k) add(from[k], false, k, false);
    // A store writes all of a union, so such a destination is read first. The bytes of arms without a source
    // then stay.
    for (std::size_t k = 0; k < to.size(); ++k) {
        if (has_unions(to[k])) add(to[k], true, k, false);
    }
    const std::size_t inputs = records.size();
    for (std::size_t k = 0, read = from.size(); k < to.size(); ++k) {
        add(to[k], true, k, true);
        if (has_unions(to[k])) f.assign(records.back(), records[read++]);
    }

    const auto arm_function = [&](std::size_t stream, const char* verb, const Accessor& arm) {
        return text("$0_$1$2", spec.layouts[stream].name, verb, arm.decoded_stem);
    };
    for (const Move& move : moves) {
        const std::size_t stream = inputs + move.to.stream;
        const Accessor& destination = renamed[stream].at(move.to.member.path());
        const Member& target = destination.member;
        std::vector<ir::Expr> indices;
        for (const Dimension& dimension : target.dimensions) {
            indices.push_back(f.open_loop(text("j$0", indices.size()), dimension.count,
                                          dimension.count <= longest_staged_record
                                              ? ir::Unroll::when_staged
                                              : ir::Unroll::compilers_choice));
        }
        ir::Expr value;
        if (move.from) {
            const Accessor& source = renamed[move.from->stream].at(move.from->member.path());
            const ir::Expr record = records[move.from->stream];
            value = source.member.in_union() ? f.call(arm_function(move.from->stream, "get", source),
                                                      ir::type_of(source.member.format(), opencl_target()),
                                                      ir::between(record, indices, {}))
                                             : element_of(record, source.member, indices, opencl_target());
            value = cast(value, source.member.format(), target.format());
        } else {
            value = constant_of(f, target.format(), move.constant);
        }
        if (target.in_union()) {
            f.evaluate(f.call(arm_function(stream, "set", destination), ir::nothing,
                              ir::between(ir::reference(records[stream]), indices, value)));
        } else {
            f.assign(element_of(records[stream], target, indices, opencl_target()), value);
        }
        for (std::size_t open = indices.size(); open != 0; --open) f.close();
    }
    std::string code =
        text("$0#define CM_APPLY cm_convert($1);\n", print(opencl_target(), f), join(arguments, ", "));
    for (const Layout& layout : named) code = hide_macros(macro_like_members(layout), code);
    spec.add_code = [code](ProgramText& source, const Uniforms& /*none*/) { source.kernels(code); };
    return spec;
}

}  // namespace clmarshal::detail
