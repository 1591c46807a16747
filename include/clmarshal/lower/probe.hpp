// The device's side of the self-test: functions that take a record through its accessors, and move each of
// its values to or from lanes. check/probe.hpp says what lanes are, and judges them.
#pragma once

#include <utility>

#include "atomics.hpp"
#include "blocks.hpp"
#include "probe_plan.hpp"

namespace clmarshal::detail::ir {

class ProbePrinter {
public:
    /// `layout` and `target` must outlive this.
    ProbePrinter(const Layout& layout, const Target& target, ProbePlan plan)
        : target_(target),
          plan_(std::move(plan)),
          named_(with_device_names(layout, target)),
          whole_(without_unions(named_)),
          accessors_(accessors(layout, named_, target)) {}
    ProbePrinter(const ProbePrinter&) = delete;
    ProbePrinter& operator=(const ProbePrinter&) = delete;

    /// `PROBE_read(route, i, lane, parameters...)` shows record i in the lanes, and `PROBE_write` fills it
    /// from them.
    std::string routes() {
        for (const bool reads : {true, false}) {
            Function f(probe_name(plan_.prefix) + (reads ? "_read" : "_write"), nothing);
            Scope s = open_routes(f, false);
            s.whole = f.variable("v", whole_type());
            if (reads) {
                for (const RecordAccess& load : plan_.loads) in_part(s, {&ProbePrinter::load_record, &load});
                visit_structs(s, plan_.gets_structs, &ProbePrinter::get_struct);
                visit_leaves(s, &ProbePrinter::get_leaves);
            } else {
                if (has_whole()) soil_unions(s);
                visit_leaves(s, &ProbePrinter::set_leaves);
                visit_structs(s, plan_.sets_structs, &ProbePrinter::set_struct);
                for (const RecordAccess& store : plan_.stores)
                    in_part(s, {&ProbePrinter::store_record, &store});
            }
            source_ += print(target_, f);
        }
        return std::exchange(source_, {});
    }

    /// `PROBE_show(&value, lanes, i)` writes a decoded record to the lanes of record i, and `PROBE_make`
    /// reads one from there. Lanes that are no parameter are left out of the call.
    std::string lane_function(bool shows, bool counters_have_lanes) {
        const Role passing = shows ? Role::by_constant_reference : Role::by_reference;
        Function f(probe_name(plan_.prefix) + (shows ? "_show" : "_make"), nothing);
        const Expr whole = f.parameter("v", type_of(named_, target_), passing);
        const Expr lanes = declare(f, plan_.lanes);
        std::size_t record_lanes = 0;
        for (const Accessor& a : accessors_)
            record_lanes += a.member.format() && (counters_have_lanes || !a.member.field().is_counter())
                                ? lanes_in(a.member)
                                : 0;
        const Expr lane = f.variable("lane", f.parameter("i", u32) * record_lanes);
        if (!shows) soil_unions({f, whole});
        for (std::span<const Accessor> rest = accessors_; !rest.empty();) {
            Function part(text("$0_part$1", f.name, part_count_++), u32);
            part.apart = true;
            Scope s{part, part.parameter("v", whole->type, passing)};
            s.lanes = declare(part, plan_.lanes);
            s.lane = part.variable("lane", part.parameter("first", u32));
            for (const Accessor& a : take_part(rest)) {
                if (a.member.format() && (counters_have_lanes || !a.member.field().is_counter()))
                    move_member(s, a, shows);
            }
            part.give(s.lane);
            source_ += print(target_, part);
            f.assign(lane, plan_.lanes.is_parameter
                               ? make(Op::call, u32, {reference(whole), lanes, lane}, 0, part.name)
                               : make(Op::call, u32, {reference(whole), lane}, 0, part.name));
        }
        return std::exchange(source_, {}) + print(target_, f);
    }

private:
    /// A function that is being built, with what it can see.
    struct Scope {
        Function& f;
        Expr whole{};
        Expr lanes{};
        Expr lane{};
        Expr route{};
        Expr i{};
    };

    /// Some statements, which may get a function of their own.
    struct Piece;
    using Lower = void (ProbePrinter::*)(Scope&, const Piece&) const;
    struct Piece {
        Lower lower;
        const RecordAccess* record = nullptr;
        std::span<const Accessor> members{};
    };

    static std::size_t lanes_in(const Member& leaf) {
        return leaf.element_count() * lanes_of(leaf.format()) + (leaf.in_union() ? 1 : 0);
    }

    /// Takes the lane that says whether the record is to be given a leaf in a union. Nothing for any other
    /// leaf.
    /// Lanes are counted whatever it says: some compilers lose a count that differs between branches.
    static Expr take_flag(const Scope& s, const Member& leaf, bool writes) {
        if (!leaf.in_union()) return {};
        const Expr flag = writes ? s.f.let("given", nonzero(index(s.lanes, s.lane))) : Expr();
        s.f.assign(s.lane, s.lane + 1);
        return flag;
    }

    /// Fills a decoded record's unions with the bytes that lie under a store, so that it changes only what a
    /// setter would.
    void soil_unions(const Scope& s) const {
        for (const Member& leaf : leaves(whole_)) {
            if (!leaf.field().name.starts_with(union_bytes_prefix)) continue;
            const EachElement each(s.f, leaf, target_);
            s.f.assign(
                element_of(s.whole, leaf, each.indices, target_),
                convert(each.type, s.f.literal(u32, bits(0xCDCDCDCD & low_bits(8 * leaf.format()->size)))));
        }
    }

    /// Whether the member is in a union, and yet a member of the decoded struct.
    bool is_shown(const Member& member) const {
        if (!member.in_union()) return false;
        const ArmPlace place(named_, member);
        const Field& arm = *place.inner.chain.front();
        return target_.shows_arm(arm, arm.offset - place.bytes.offset);
    }

    Expr take_from_whole(const Scope& s, const Accessor& a, const EachElement& each) const {
        if (!a.member.in_union()) return element_of(s.whole, a.member, each.indices, target_);
        return s.f.call(text("$0_get$1", plan_.prefix, a.decoded_stem), each.type,
                        between(s.whole, each.indices, {}));
    }

    void put_into_whole(const Scope& s, const Accessor& a, const EachElement& each, Expr x) const {
        if (!a.member.in_union()) return s.f.assign(element_of(s.whole, a.member, each.indices, target_), x);
        s.f.evaluate(s.f.call(text("$0_set$1", plan_.prefix, a.decoded_stem), nothing,
                              between(reference(s.whole), each.indices, x)));
    }

    static Expr use(Function& f, const ProbeVariable& variable) {
        return f.global(text("cm_$0", variable.name), variable.type);
    }
    static Expr declare(Function& f, const ProbeVariable& variable) {
        return variable.is_parameter ? f.parameter(variable.name, variable.type) : use(f, variable);
    }

    bool has_whole() const { return !plan_.loads.empty(); }
    Type whole_type() const { return has_whole() ? type_of(named_, target_) : u32; }

    std::span<const Accessor> take_part(std::span<const Accessor>& rest) const {
        const std::span<const Accessor> part = rest.first(std::min(plan_.part_members, rest.size()));
        rest = rest.subspan(part.size());
        return part;
    }

    Scope open_routes(Function& f, bool is_part) const {
        Scope s{f};
        s.route = f.parameter("route", u32);
        s.i = f.parameter("i", u32);
        s.lane = f.variable("lane", f.parameter("first", u32));
        s.lanes = declare(f, plan_.lanes);
        for (const ProbeVariable& parameter : plan_.parameters) declare(f, parameter);
        if (is_part) s.whole = f.parameter("v", whole_type(), Role::by_reference);
        return s;
    }

    void in_part(Scope& s, const Piece& piece) {
        if (accessors_.size() <= plan_.part_members) return (this->*piece.lower)(s, piece);
        Function part(text("$0_part$1", probe_name(plan_.prefix), part_count_++), u32);
        part.apart = true;
        Scope inner = open_routes(part, true);
        (this->*piece.lower)(inner, piece);
        part.give(inner.lane);
        source_ += print(target_, part);
        std::vector<Expr> arguments{s.route, s.i, s.lane};
        if (plan_.lanes.is_parameter) arguments.push_back(s.lanes);
        for (const ProbeVariable& parameter : plan_.parameters) arguments.push_back(use(s.f, parameter));
        arguments.push_back(reference(s.whole));
        s.f.assign(s.lane, s.f.call(part.name, u32, arguments));
    }

    void visit_leaves(Scope& s, Lower lower) {
        for (std::span<const Accessor> rest = accessors_; !rest.empty();)
            in_part(s, {lower, nullptr, take_part(rest)});
    }

    /// Visits the outermost nested structs that are in no union.
    void visit_structs(Scope& s, Routes routes, Lower lower) {
        for (const Accessor& a : accessors_) {
            if (routes == 0 || a.member.format() || a.member.chain.size() > 1 || a.member.in_union() ||
                !holds_values(a.member.field()))
                continue;
            open_if_on(s, routes);
            in_part(s, {lower, nullptr, {&a, 1}});
            s.f.close();
        }
    }

    static void open_if_on(const Scope& s, Routes routes) {
        s.f.open_if(std::has_single_bit(routes) ? s.route == std::countr_zero(routes)
                                                : nonzero(bits(routes) >> s.route & 1));
    }

    /// Assigns `call` to `place`, or without one makes the call for its effect, on some routes.
    static void on(const Scope& s, Routes routes, Expr place, Expr call) {
        if (routes == 0) return;
        open_if_on(s, routes);
        place.exists() ? s.f.assign(place, call) : s.f.evaluate(call);
        s.f.close();
    }

    static Expr call(const Scope& s, const std::string& function, const Type& result,
                     std::span<const ProbeVariable> leading, std::span<const Expr> indices, Expr value) {
        std::vector<Expr> arguments;
        for (const ProbeVariable& variable : leading) {
            if (!variable.name.empty()) arguments.push_back(use(s.f, variable));
        }
        arguments.push_back(s.i);
        arguments.insert(arguments.end(), indices.begin(), indices.end());
        if (value.exists()) arguments.push_back(value);
        return s.f.call(function, result, arguments);
    }

    Expr call(const Scope& s, const FieldAccess& access, const char* verb, const Accessor& a,
              const EachElement& each, Expr value = {}) const {
        return call(s, text("$0_$1$2", plan_.prefix, verb, a.*access.stem), each.type, {&access.records, 1},
                    each.indices, value);
    }

    void load_record(Scope& s, const Piece& piece) const {
        const Expr loaded = call(s, piece.record->function, s.whole->type, piece.record->arguments, {}, {});
        piece.record == plan_.loads.data() ? s.f.assign(s.whole, loaded)
                                           : on(s, piece.record->routes, s.whole, loaded);
    }

    void store_record(Scope& s, const Piece& piece) const {
        on(s, piece.record->routes, {},
           call(s, piece.record->function, nothing, piece.record->arguments, {}, s.whole));
    }

    void get_leaves(Scope& s, const Piece& piece) const {
        for (const Accessor& a : piece.members) {
            if (!a.member.format()) continue;
            const bool counter = a.member.field().is_counter();
            const char* verb = counter ? "read" : "get";
            take_flag(s, a.member, false);
            const EachElement each(s.f, a.member, target_);
            const bool from_whole = has_whole() && !counter;
            const Expr x = s.f.variable(
                "x", from_whole ? take_from_whole(s, a, each) : call(s, plan_.fields.front(), verb, a, each));
            if (from_whole && is_shown(a.member))
                on(s, plan_.loads.front().routes, x, element_of(s.whole, a.member, each.indices, target_));
            for (const FieldAccess& access : std::span(plan_.fields).subspan(from_whole ? 0 : 1)) {
                if (!counter || access.adds != 0) on(s, access.gets, x, call(s, access, verb, a, each));
            }
            move_lanes(s, x, true);
        }
    }

    void set_leaves(Scope& s, const Piece& piece) const {
        for (const Accessor& a : piece.members) {
            if (!a.member.format()) continue;
            const bool counter = a.member.field().is_counter();
            const Scoped member_scope(s.f);
            const Expr given = take_flag(s, a.member, true);
            const EachElement each(s.f, a.member, target_);
            const Expr x = s.f.variable("x", each.type);
            move_lanes(s, x, false);
            const Scoped if_given(s.f, given);
            if (has_whole() && is_shown(a.member)) {
                open_if_on(s, plan_.stores.front().routes);
                s.f.assign(element_of(s.whole, a.member, each.indices, target_), x);
                s.f.open_else();
            }
            if (has_whole() && !counter) put_into_whole(s, a, each, x);
            if (has_whole() && is_shown(a.member)) s.f.close();
            for (const FieldAccess& access : plan_.fields) {
                // The routes of nested structs set by itself whatever they do not visit.
                const bool unvisited = a.member.chain.size() == 1 || a.member.chain.front()->in_union;
                const Routes also = &access == plan_.fields.data() && unvisited ? plan_.sets_structs : 0;
                on(s, counter ? access.adds : access.sets | also, {},
                   call(s, access, counter ? "add" : "set", a, each, x));
                if (access.atomics != 0 && atomic_reach(a.member, plan_.atomic_alignment))
                    try_atomics(s, access, a, each);
            }
        }
    }

    /// The operations of other fields differ from this one's only in their address, which an exchange shows.
    /// Trying them all would triple the
    /// compile time.
    bool is_first_of_its_type(const Accessor& a) const {
        return &a == &*std::find_if(accessors_.begin(), accessors_.end(), [&](const Accessor& other) {
            return other.member.format() && other.member.format()->scalar == a.member.format()->scalar &&
                   atomic_reach(other.member, plan_.atomic_alignment);
        });
    }

    /// Takes each number that was just set through atomic operations, and back to what it was. If one
    /// gives a wrong old value, the number is spoilt.
    void try_atomics(const Scope& s, const FieldAccess& access, const Accessor& a,
                     const EachElement& each) const {
        const Type type{each.type.scalar};
        const auto bound = [&](std::uint32_t as_float, std::uint32_t as_signed, std::uint32_t as_unsigned) {
            return s.f.literal(u32, bits(is_float(type.scalar)        ? as_float
                                         : type.scalar == Scalar::i32 ? as_signed
                                                                      : as_unsigned));
        };
        const Expr highest = bound(0x7F7FFFFF, 0x7FFFFFFF, UINT32_MAX);
        const Expr lowest = bound(0xFF7FFFFF, 0x80000000, 0);
        open_if_on(s, access.atomics);
        const Expr c = s.f.open_loop("k", each.type.components);
        const Expr lane = index(s.lanes, s.lane - each.type.components + c);
        const Expr held = s.f.let("w", a.member.field().is_counter() ? lane + bits(0xCDCDCDCD) : lane);
        const Expr wrong = s.f.variable("s", s.f.literal(u32, 0));
        const auto operate = [&](Atomic atomic, Expr value, Expr expected) {
            std::vector<Expr> indices = each.indices;
            if (each.type.components > 1) indices.push_back(c);
            if (expected.exists()) indices.push_back(from_bits(type, expected, {}));
            return call(s, text("$0_$1$2", plan_.prefix, verb_of(atomic), a.*access.stem), type,
                        {&access.records, 1}, indices, from_bits(type, value, {}));
        };
        const auto expect = [&](Expr old, Atomic atomic, Expr value, Expr expected = {}) {
            s.f.assign(wrong, wrong | (to_bits(operate(atomic, value, expected)) ^ old));
        };
        expect(held, Atomic::exchange, highest);
        if (is_first_of_its_type(a)) {
            expect(highest, Atomic::min, held);
            expect(held, Atomic::max, lowest);
            expect(held, Atomic::compare_exchange, lowest, held);
            expect(lowest, Atomic::max, held);
            expect(held, Atomic::min, highest);
            expect(held, Atomic::compare_exchange, lowest, held ^ 1);
        } else {
            expect(highest, Atomic::exchange, held);
        }
        s.f.open_if(nonzero(wrong));
        s.f.evaluate(operate(Atomic::exchange, held ^ 1, {}));
        for (int open = 3; open != 0; --open) s.f.close();
    }

    /// Value by value: some compilers give zeros when a whole struct is assigned to an element of a private
    /// array.
    void get_struct(Scope& s, const Piece& piece) const {
        const Accessor& a = piece.members.front();
        const EachElement each(s.f, a.member, target_);
        const Expr got = s.f.let("s", call(s, plan_.fields.front(), "get", a, each));
        for (const Member& leaf : leaves(*whole_.field(a.member.field().name).record)) {
            if (leaf.field().is_counter()) continue;
            const EachElement value(s.f, leaf, target_, "k");
            s.f.assign(element_of(element_of(s.whole, a.member, each.indices, target_), leaf, value.indices,
                                  target_),
                       element_of(got, leaf, value.indices, target_));
        }
    }

    void set_struct(Scope& s, const Piece& piece) const {
        const Accessor& a = piece.members.front();
        const EachElement each(s.f, a.member, target_);
        s.f.evaluate(call(s, plan_.fields.front(), "set", a, each,
                          element_of(s.whole, a.member, each.indices, target_)));
    }

    /// A counter is no part of a decoded record, so its lanes are passed over.
    void move_member(Scope& s, const Accessor& a, bool outward) const {
        if (a.member.field().is_counter()) return s.f.assign(s.lane, s.lane + lanes_in(a.member));
        const Scoped member_scope(s.f);
        const Expr given = take_flag(s, a.member, !outward);
        const EachElement each(s.f, a.member, target_);
        const Expr x = outward ? s.f.let("x", take_from_whole(s, a, each)) : s.f.variable("x", each.type);
        move_lanes(s, x, outward);
        if (outward) return;
        const Scoped if_given(s.f, given);
        put_into_whole(s, a, each, x);
    }

    /// Moves `x`, a number, vector or matrix, to the next lanes or from them.
    static void move_lanes(const Scope& s, Expr x, bool outward) {
        const std::size_t width = size_of(x->type.scalar) == 8 ? 2 : 1;
        std::size_t used = 0;
        const auto slot = [&](std::size_t k) { return index(s.lanes, plus(s.lane, used + k)); };
        for (std::size_t column = 0; column < std::max<std::size_t>(x->type.columns, 1); ++column) {
            for (unsigned c = 0; c < x->type.components; ++c, used += width) {
                const Expr value = component(x->type.columns != 0 ? index(x, column) : x, c);
                if (!outward) s.f.assign(value, from_bits(value->type, slot(0), slot(1)));
                for (std::size_t k = 0; outward && k < width; ++k)
                    s.f.assign(slot(k), to_bits(value, k == 1));
            }
        }
        s.f.assign(s.lane, s.lane + used);
    }

    const Target& target_;
    ProbePlan plan_;
    Layout named_;
    Layout whole_;  ///< what a decoded record holds
    std::vector<Accessor> accessors_;
    std::string source_;
    std::size_t part_count_ = 0;
};

}  // namespace clmarshal::detail::ir
