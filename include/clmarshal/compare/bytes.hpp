// Going through each number of one side, and looking for it in the same bytes of the other.
#pragma once

#include "namesakes.hpp"
#include "numbers.hpp"

namespace clmarshal::detail {

class ByteComparison {
public:
    ByteComparison(ComparedSide& host, ComparedSide& device, bool from_host, const CompareOptions& options,
                   Findings& findings)
        : own_(from_host ? host : device),
          other_(from_host ? device : host),
          from_host_(from_host),
          options_(options),
          findings_(findings) {}

    void run() {
        for (Compared& leaf : own_.all) {
            if (!leaf.format() || leaf.padding || leaf.moves() || leaf.spreads()) continue;
            near_ = leaves_near(other_, leaf);
            const bool twin = std::any_of(near_.begin(), near_.end(), [&](const Compared* other) {
                return other->member.offset == leaf.member.offset &&
                       other->member.dimensions == leaf.member.dimensions && other->format() == leaf.format();
            });
            for (std::size_t e = 0, count = twin ? 1 : leaf.member.element_count(); e < count && !leaf.failed;
                 ++e) {
                const std::size_t start = leaf.member.element_offset(e);
                for (std::size_t at = start; at < start + leaf.format()->size && !leaf.failed; ++at)
                    judge(leaf, at);
            }
        }
    }

private:
    using List = std::vector<Compared*>;

    static std::size_t end_of(const Compared& leaf) {
        return leaf.member.element_offset(leaf.member.element_count() - 1) + leaf.format()->size;
    }

    /// Those of a side that lie among the leaf's bytes, or just before them.
    static List leaves_near(ComparedSide& side, const Compared& leaf) {
        const std::size_t end = end_of(leaf);
        List near;
        for (Compared& other : side.all) {
            if (other.format() && other.member.offset < end && end_of(other) + 8 > leaf.member.offset)
                near.push_back(&other);
        }
        return near;
    }

    static std::vector<PlacedNumber> numbers_at(const List& leaves, std::size_t byte) {
        std::vector<PlacedNumber> numbers;
        for (Compared* leaf : leaves) {
            if (const std::optional<PlacedNumber> number = PlacedNumber::at(*leaf, byte))
                numbers.push_back(*number);
        }
        return numbers;
    }

    /// Whether they have one name, or one is part of a struct that has the other's.
    static bool are_related(const Compared& a, const Compared& b) {
        return a.is_within(b.namesake) || b.is_within(a.namesake);
    }

    bool agree(const PlacedNumber& own, const PlacedNumber& other) const {
        return from_host_ ? numbers_agree(own, other, options_) : numbers_agree(other, own, options_);
    }

    void fail(Compared& own, Compared* other, std::string message) {
        from_host_ ? findings_.fail(&own, other, std::move(message))
                   : findings_.fail(other, &own, std::move(message));
        own.failed = true;
    }

    void note(const Compared& own, const Compared* other, std::string message) {
        from_host_ ? findings_.note(&own, other, std::move(message))
                   : findings_.note(other, &own, std::move(message));
    }

    std::string own_name() const { return from_host_ ? "host" : options_.device_side; }
    std::string other_name() const { return from_host_ ? options_.device_side : "the host"; }

    void judge(Compared& leaf, std::size_t byte) {
        const PlacedNumber own = PlacedNumber::at(leaf, byte).value();
        std::vector<PlacedNumber> others = numbers_at(near_, byte);
        if (std::any_of(others.begin(), others.end(),
                        [&](const PlacedNumber& other) { return other.owner == leaf.namesake; }))
            std::erase_if(others, [&](const PlacedNumber& other) { return other.owner != leaf.namesake; });
        const std::string there = others.empty() ? "" : others.front().owner->member.path();
        std::erase_if(
            others, [](const PlacedNumber& other) { return other.owner->moves() || other.owner->spreads(); });
        if (others.empty()) return judge_alone(own, byte, there);

        const auto is_padding = [](const PlacedNumber& other) { return other.owner->padding; };
        // A member of the device's own, which the host never writes. One without a name may be padding
        // itself.
        if (!from_host_ && !leaf.shared && std::all_of(others.begin(), others.end(), is_padding) &&
            !leaf.field().name.empty() && leaf.field().name != "w")
            return judge_alone(own, byte, there);

        leaf.shared = true;
        for (const PlacedNumber& other : others) {
            if (!other.owner->padding && agree(own, other)) return accept(own, other);
        }
        for (const PlacedNumber& other : others) {
            if (other.owner->padding)
                return note(leaf, nullptr,
                            text("$0 has `$1` in its place, which counts as padding.", other_name(),
                                 other.owner->member.path()));
        }
        if (leaf.member.in_union() && leaf.namesake == nullptr && another_arm_agrees(leaf, others, byte))
            return note_lone_arm(leaf);
        const PlacedNumber& other = others.front();
        const Compared& host = from_host_ ? leaf : *other.owner;
        const Compared& device = from_host_ ? *other.owner : leaf;
        other.owner->shared = true;
        fail(leaf, other.owner,
             host.namesake == &device
                 ? text("host has it as $0, $1 as $2.", type_text(host), options_.device_side,
                        type_text(device))
                 : text("host has $0 at byte $1, where $2 has $3$4.", type_text(host),
                        std::max(own.begin, other.begin), options_.device_side, type_text(device),
                        device.field().name.empty() ? "" : text(" in `$0`", device.member.path())));
    }

    static std::string type_text(const Compared& leaf) {
        const std::string name = describe_leaf({{&leaf.field()}, 0, leaf.field().dimensions});
        return has_any_sign(leaf.field()) && is_plain_integer(leaf.format()) ? name.substr(name.find("int"))
                                                                             : name;
    }

    static const List& siblings_of(const Compared& member, const ComparedSide& side) {
        return member.parent != nullptr ? member.parent->children : side.outermost;
    }

    void accept(const PlacedNumber& own, const PlacedNumber& theirs) {
        Compared& leaf = *own.owner;
        Compared& other = *theirs.owner;
        if (!from_host_) return;
        const char ours_is = component_name(own, siblings_of(leaf, own_));
        const char theirs_is = component_name(theirs, siblings_of(other, other_));
        if (ours_is != 0 && theirs_is != 0 && ours_is != theirs_is &&
            (are_related(leaf, other) || own_.layout.bare || other_.layout.bare))
            return fail(leaf, &other,
                        text("host has component $0 at byte $1, where $2 has $3.", std::string(1, ours_is),
                             own.begin, other_name(), std::string(1, theirs_is)));
        if (leaf.namesake == &other) return;
        compare_enumerators(leaf, other, options_, findings_);
        const bool alike = !leaf.field().dimensions.empty() &&
                           leaf.member.dimensions == other.member.dimensions && leaf.namesake == nullptr &&
                           other.namesake == nullptr;
        if (alike && leaf.member.offset != other.member.offset && !leaf.member.in_union() &&
            !other.member.in_union() && !other.field().name.empty())
            return fail(leaf, &other,
                        text("host has it at byte $0, $1 has an array of just its length, `$2`, at byte $3.",
                             leaf.member.offset, other_name(), other.member.path(), other.member.offset));
        if (!are_related(leaf, other) && !other.field().name.empty() && !own_.layout.bare &&
            !other_.layout.bare)
            note(leaf, &other,
                 text("$0 has $1 as `$2`.", other_name(), leaf.namesake != nullptr ? "part of it" : "it",
                      other.member.path()));
    }

    bool another_arm_agrees(const Compared& leaf, const std::vector<PlacedNumber>& others,
                            std::size_t byte) const {
        for (const PlacedNumber& arm : numbers_at(leaves_near(own_, leaf), byte)) {
            for (const PlacedNumber& other : others) {
                if (agree(arm, other)) return true;
            }
        }
        return false;
    }

    void note_lone_arm(const Compared& leaf) {
        // The arms of a vector class are only its ways to name the components.
        const bool in_vector = std::any_of(near_.begin(), near_.end(),
                                           [&](const Compared* other) { return are_related(leaf, *other); });
        if (!in_vector)
            note(leaf, nullptr,
                 text("only $0 has this arm of the union.", from_host_ ? "the host" : options_.device_side));
    }

    /// Whether the host's number only fills the room after a 3-vector on the device, as the w of a cl_float3
    /// does.
    bool fills_fourth_lane(const PlacedNumber& own) const {
        if (own.begin < own.size) return false;
        const std::vector<PlacedNumber> before = numbers_at(near_, own.begin - 1);
        const auto ends_three = [&](const PlacedNumber& other) {
            return other.format()->components == 3 && other.component == 2 && other.size == own.size;
        };
        if (std::none_of(before.begin(), before.end(), ends_three)) return false;
        const List& siblings = siblings_of(*own.owner, own_);
        const auto alike = [&](const Compared* sibling) {
            return sibling->format() == own.format() && sibling->field().dimensions.empty();
        };
        const bool fourth_of_four = siblings.size() == 4 && own.format()->components == 1 &&
                                    std::all_of(siblings.begin(), siblings.end(), alike) &&
                                    own.owner->field().offset == 3 * own.size;
        return fourth_of_four || own.component != 0 ||
               (own.format()->components == 1 && PlacedNumber::at(*own.owner, own.begin - 1).has_value() &&
                own.owner->field().extent() % (4 * own.size) == 0);
    }

    bool holds_bit_fields(const PlacedNumber& own) const {
        for (std::size_t byte = own.begin; byte < own.begin + own.size && is_plain_integer(own.format());
             ++byte) {
            for (const PlacedNumber& other : numbers_at(near_, byte)) {
                if (other.format()->bit_field && !other.owner->moves()) return true;
            }
        }
        return false;
    }

    /// Whether the byte is in a gap of an array on the other side, whose elements the leaf does not keep step
    /// with.
    bool lies_between_elements(const Compared& leaf, std::size_t byte) const {
        return std::any_of(near_.begin(), near_.end(), [&](const Compared* other) {
            const std::vector<Dimension>& ours = leaf.member.dimensions;
            const std::vector<Dimension>& theirs = other->member.dimensions;
            const auto in_step = [&](const Dimension& one) { return one.stride == theirs.back().stride; };
            return other->member.offset < byte && byte < end_of(*other) && !theirs.empty() &&
                   std::none_of(ours.begin(), ours.end(), in_step);
        });
    }

    /// Whether the block leaves the byte out on purpose. Alignment makes only gaps of under 16 bytes, between
    /// members.
    bool is_passed_over(std::size_t byte) const {
        std::size_t begin = 0;
        std::size_t end = SIZE_MAX;
        for (const Compared* member : other_.outermost) {
            if (member->member.offset > byte)
                end = std::min(end, member->member.offset);
            else
                begin = std::max(begin, member->member.offset + member->field().extent());
        }
        return begin <= byte && (begin == 0 || end - begin >= 16);
    }

    /// For a byte where the other side has no number. `there` names a member of it that belongs elsewhere.
    void judge_alone(const PlacedNumber& own, std::size_t byte, const std::string& there) {
        Compared& leaf = *own.owner;
        if (leaf.member.in_union() && leaf.namesake == nullptr) return note_lone_arm(leaf);
        if (holds_bit_fields(own) || (from_host_ && fills_fourth_lane(own))) return;
        if (from_host_ && options_.single && there.empty()) {
            if (leaf.shared && !lies_between_elements(leaf, byte))
                return note(leaf, leaf.namesake, text("$0 reads only part of it.", other_name()));
            if (is_passed_over(byte))
                return findings_.note(nullptr, nullptr,
                                      text("$0 does not read all of its members.", other_name()));
        }
        if (!from_host_ && own.component == 3 && leaf.shared && byte < other_.layout.stride && there.empty())
            return note(leaf, leaf.namesake, "its fourth component is padding on the host.");
        const std::string instead = !there.empty()                ? text("has `$0`", there)
                                    : byte < other_.layout.stride ? "has padding"
                                                                  : "has nothing";
        fail(leaf, leaf.namesake,
             leaf.shared ? text("$0 has it as $1, which takes byte $2, where $3 $4.", own_name(),
                                type_text(leaf), byte, other_name(), instead)
                         : text("$0 has $1 at byte $2, where $3 $4.", own_name(), type_text(leaf), byte,
                                other_name(), instead));
    }

    ComparedSide& own_;
    ComparedSide& other_;
    bool from_host_;
    const CompareOptions& options_;
    Findings& findings_;

    List near_;  ///< the other side's leaves_near() the one in hand
};

}  // namespace clmarshal::detail
