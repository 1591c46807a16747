// Which accessors one layout gets in OpenCL C.
#pragma once

#include "../../lower/accessors.hpp"
#include "../../lower/declarations.hpp"
#include "../../plan/tile_plan.hpp"
#include "support.hpp"

namespace clmarshal::detail {

/// Members in capitals, such as N, which a user's -DN=4 would replace. Lower-case names must stay exposed:
/// PoCL renames `length`, `step` and other built-ins with macros, in the user's code as in ours.
inline std::set<std::string> macro_like_members(const Layout& named) {
    std::set<std::string> names;
    for (const Member& member : members(named)) {
        const std::string& name = member.field().name;
        if (name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) names.insert(name);
    }
    return names;
}

inline constexpr std::string_view layout_stamp_prefix = "cm_layout_";

/// The name of the empty kernel that marks a program as built from this layout.
inline std::string stamp_name(const Layout& layout) {
    return text("$0$1_$2", layout_stamp_prefix, layout.name, hex(layout_hash(layout), 16));
}

/// An empty kernel, whose name stays with a program even when it is saved as a binary. It has a parameter
/// since NVIDIA cannot build a kernel without one under -cl-kernel-arg-info.
inline std::string stamp_kernel(const std::string& name) {
    return text("kernel void $0(uint cm_unused) {}", name);
}

/// The alignment of the packed type. No access is wider, and PoCL passes a struct by value wrongly beyond it.
inline std::size_t packed_alignment(const Layout& layout) {
    return std::min<std::size_t>(layout.alignment, 16);
}

/// The type that a load gives.
inline std::string opencl_value_type(const Layout& layout) {
    return opencl_target().type_name(
        ir::type_of(with_device_names(layout, opencl_target()), opencl_target()));
}

/// The blanks that describe a layout in kernels/: `role` itself for its name, and then RoleValue, RoleZero
/// and RoleStride.
inline Blanks record_blanks(const Layout& layout, const std::string& role = "Record") {
    return {{role, layout.name},
            {role + "Value", opencl_value_type(layout)},
            {role + "Zero", layout.bare ? "0" : "{0}"},
            {role + "Stride", std::to_string(layout.stride)}};
}

/// Defines `name`_write_tile, for records in which `stored` is not 0 for each byte that a store writes.
inline std::string tile_writer(const std::string& name, const std::vector<std::uint8_t>& stored) {
    const bool dense = std::find(stored.begin(), stored.end(), 0) == stored.end();
    std::string choice;
    for (std::size_t first = 0; first < stored.size(); first += 32) {
        std::uint64_t flags = 0;
        for (std::size_t k = 0; k < 35; ++k)
            flags |= (stored[(first + k) % stored.size()] & std::uint64_t{1}) << k;
        if (first + 32 < stored.size()) choice += text("cm_byte % $0 < $1 ? ", stored.size(), first + 32);
        choice += text("0x$0UL$1", hex(flags), first + 32 < stored.size() ? " : " : "");
    }
    const std::string owned =
        dense ? "15" : text("(uint)(($0) >> (cm_byte % $1 % 32)) & 15", choice, stored.size());
    return fill_in(kernels::record_write_tile,
                   {{"Record", name}, {"OwnedBits", owned}, {"RecordIsDense", dense ? "true" : "false"}});
}

/// Reads a private record through the packed type's own member, since casting a private pointer can crash a
/// compiler.
class PrivateMemory final : public ir::PointerMemory {
public:
    PrivateMemory(std::string_view packed, std::size_t unit)
        : PointerMemory(packed, ir::Space::private_memory), unit_(unit) {}

    ir::Expr open(ir::Function& f, std::size_t /*stride*/, bool /*writes*/) override {
        const ir::Expr records = f.parameter("records", packed_.pointer(ir::Space::private_memory, true));
        record_ = index(records, f.parameter("i", ir::u64));
        return f.literal(ir::u32, 0);
    }

    ir::Expr read(const Block& /*block*/, ir::Expr start, const Word& word) override {
        const auto number = [&](std::size_t value) {
            return ir::Operand(value).as(*start->owner, Scalar::i32);
        };
        return make(ir::Op::call, ir::u32,
                    {record_, number(unit_), plus(start, word.offset), number(std::size_t{8} * word.bytes)},
                    0, unit_ > 4 ? "CM_PICK_FROM_VECTOR" : "CM_PICK");
    }

private:
    std::size_t unit_;
    ir::Expr record_;
};

/// The accessors beyond those for global memory. A self-test leaves out those that it does not cover, and
/// starts sooner.
struct OpenclParts {
    bool other_memories = true;
    bool groups = true;
    bool atomics = true;
};

class OpenclAccessors {
    using Space = ir::Space;

public:
    OpenclAccessors(const Layout& layout, bool other_memories, ir::Codec& codec, GeneratedNames& names)
        : layout_(layout),
          other_memories_(other_memories),
          named_(with_device_names(layout, opencl_target())),
          printer_(opencl_target(), codec, names, layout.name, layout.stride),
          packed_(layout.name + "_packed"),
          blanks_(record_blanks(layout)) {
        // Some compilers ignore the attribute on private variables, so the member's type carries the
        // alignment too.
        constexpr std::array units{"uchar", "ushort", "uint", "uint2", "uint4"};
        const std::size_t unit = packed_alignment(layout);
        blanks_.insert(blanks_.end(),
                       {{"PackedAlignment", std::to_string(unit)},
                        {"PackedUnit", units[static_cast<std::size_t>(std::countr_zero(unit))]},
                        {"PackedUnits", std::to_string(layout.stride / unit)},
                        {"RecordSkew", wants_skew(layout.stride) ? "1" : "0"}});
    }

    const Layout& named() const { return named_; }

    /// The packed type, loads and stores, getters and setters.
    std::string plain() const {
        std::string out = from_file(kernels::record_packed);
        if (holds_values(layout_)) out += whole_records();
        for (const Accessor& accessor : accessors(layout_, named_, opencl_target()))
            out += layout_.bare ? "" : single_field(accessor) + printer_.decoded_arm(named_, accessor);
        return out;
    }

    /// Empty if no field has any.
    std::string atomics(ir::Codec& codec) const {
        std::string out;
        for (const Space space : {Space::global, Space::local}) {
            if (layout_.bare || (space == Space::local && !other_memories_)) continue;
            ir::PointerMemory memory(packed_, space);
            ir::AtomicLowering lowering(opencl_target(), codec, memory,
                                        space == Space::global ? "cm_global_extreme" : "cm_local_extreme");
            std::string functions;
            for (const Accessor& accessor : accessors(layout_, named_, opencl_target())) {
                if (const std::optional<Reach> reach = ir::atomic_reach(accessor.member, layout_.alignment))
                    functions += printer_.atomics(
                        space == Space::global ? accessor.stem : accessor.local_stem, lowering, *reach);
            }
            out += lowering.definition() + functions;
        }
        return out;
    }

    std::string appends() const { return from_file(kernels::record_append); }
    std::string direct_groups() const {
        return from_file(kernels::record_direct_stores) + from_file(kernels::record_direct_load);
    }

    /// Empty for records that cannot go through a tile.
    std::string staged_groups() const {
        if (!stores_through_tile(layout_)) return {};
        claim_names_in(kernels::record_write_tile);
        return text("$0\n$1$2", tile_writer(layout_.name, stored_bits(layout_)),
                    from_file(kernels::record_staged_stores),
                    from_file(is_dense(layout_) ? kernels::record_staged_load : kernels::record_direct_load));
    }

private:
    void claim_names_in(std::string_view file) const {
        constexpr std::string_view blank = "Record";
        while (!file.empty()) {
            if (const std::string_view name = take_token(file); name.starts_with("Record_"))
                printer_.claim(name.substr(blank.size()));
        }
    }

    std::string from_file(std::string_view file) const {
        claim_names_in(file);
        return fill_in(file, blanks_) + '\n';
    }

    ir::Unroll unroll_in(Space space) const {
        // Left as a loop, a short array goes through the stack, which halves a CPU's speed.
        if (space == Space::global && layout_.stride <= 64) return ir::Unroll::always;
        return space == Space::private_memory && layout_.stride <= longest_staged_record
                   ? ir::Unroll::when_staged
                   : ir::Unroll::compilers_choice;
    }

    std::string reader(const std::string& suffix, Space space, const Reach& reach, const Block& plan) const {
        ir::PointerMemory memory(packed_, space);
        memory.unroll = unroll_in(space);
        return printer_.reader(suffix, memory, reach, plan);
    }

    std::string writer(const std::string& suffix, Space space, const Reach& reach, const Block& plan,
                       bool apart = false) const {
        ir::PointerMemory memory(packed_, space);
        memory.unroll = unroll_in(space);
        if (!reach.field.format || !splits_bytes(reach.field.format))
            return printer_.writer(suffix, memory, reach, plan, apart);
        // A bit-field's neighbours may be written at the same time. Whole words take the fewest atomic
        // operations.
        memory.shares_bytes = true;
        const Planner by_words({.widest = 4, .whole_words = plan.alignment >= 4});
        return printer_.writer(suffix, memory, reach, by_words.plan(reach.field, plan.alignment));
    }

    bool has_misaligned_field() const {
        const Layout whole = without_unions(layout_);
        const std::vector<Member> all = leaves(whole);
        return std::any_of(all.begin(), all.end(), [&](const Member& leaf) {
            const std::size_t guaranteed =
                alignment_after(Reach::of(leaf, {}).alignment(layout_.alignment), leaf.offset);
            return guaranteed < std::min(leaf.format()->alignment, 4U);
        });
    }

    /// Where any address will do, misaligned values are taken whole: compilers do not always join single
    /// bytes again.
    ///
    /// A CPU's driver may keep every copy of a record on one stack, once for each of up to 4,096 work-items.
    /// Its compiler does away with copies made by memcpy, and one made for a real call is not kept.
    std::string global_load_and_store(const Reach& record, const Block& plan) const {
        const bool is_long = decoded_size(layout_) > 256;
        std::string portable = reader("_load", Space::global, record, plan);
        portable += writer("_store", Space::global, record, plan);
        if (!has_misaligned_field() && !is_long) return portable;
        const Block on_cpu = Planner({.any_address = has_misaligned_field(), .copies_arrays = is_long})
                                 .plan(record.field, layout_.alignment);
        return text("#ifdef $0\n$1$2#else\n$3#endif\n", row_of(Quirk::any_address).macro,
                    reader("_load", Space::global, record, on_cpu),
                    writer("_store", Space::global, record, on_cpu, is_long && !on_cpu.loops.empty()),
                    portable);
    }

    std::string whole_records() const {
        const Reach record{record_field(named_)};
        const Block plan = Planner({}).plan(record.field, layout_.alignment);
        PrivateMemory by_member(packed_, packed_alignment(layout_));
        by_member.unroll = unroll_in(Space::private_memory);
        std::string out = global_load_and_store(record, plan);
        if (!other_memories_) return out;
        out += reader("_load_constant", Space::constant, record, plan);
        out += reader("_load_local", Space::local, record, plan);
        out += printer_.reader("_load_private", by_member, record,
                               Planner({.widest = 4}).plan(record.field, layout_.alignment));
        out += writer("_store_local", Space::local, record, plan);
        out += writer("_store_private", Space::private_memory, record, plan);
        return out + from_file(kernels::record_whole);
    }

    std::string single_field(const Accessor& accessor) const {
        const Reach reach = Reach::of(accessor.member, ir::whole_values(opencl_target()));
        std::string out;
        if (reach.field.is_counter()) {
            for (const Space space : {Space::global, Space::local}) {
                ir::PointerMemory memory(packed_, space);
                for (const bool adds : {true, false})
                    out += printer_.counter(space == Space::global ? accessor.stem : accessor.local_stem,
                                            memory, reach, adds);
            }
        } else if (holds_values(reach.field)) {
            const Block plan = Planner({}).plan(reach.field, reach.alignment(layout_.alignment));
            out += reader("_get" + accessor.stem, Space::global, reach, plan);
            out += writer("_set" + accessor.stem, Space::global, reach, plan);
            if (!other_memories_) return out;
            out += reader("_get" + accessor.constant_stem, Space::constant, reach, plan);
            out += reader("_get" + accessor.local_stem, Space::local, reach, plan);
            out += writer("_set" + accessor.local_stem, Space::local, reach, plan);
        }
        return out;
    }

    const Layout& layout_;
    bool other_memories_;
    Layout named_;
    ir::AccessorPrinter printer_;
    std::string packed_;
    Blanks blanks_;
};

}  // namespace clmarshal::detail
