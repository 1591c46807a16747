// What members' names say: which are padding, and which member of the other side each one means.
#pragma once

#include <utility>

#include "../layout/members.hpp"

namespace clmarshal::detail {

/// Without what differs between naming styles: `m_lightPos` and `light_pos` both give `lightpos`.
inline std::string plain_name(std::string_view name) {
    std::string plain;
    for (const char c : name.substr(name.starts_with("m_") ? 2 : 0)) {
        if (c != '_') plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return plain;
}

/// `pad`, `m_unusedPadding2` and the like. Nobody reads such a member, so the other side may have anything
/// there.
inline bool names_padding(std::string_view name) {
    std::string letters = plain_name(name);
    std::erase_if(letters, is_digit);
    if (letters.starts_with("unused") && letters != "unused") letters.erase(0, 6);
    return !letters.empty() &&
           is_listed("pad pads padding paddings unused reserved dummy filler spare align", letters);
}

/// A member of one of the two layouts, and what is known of it so far.
struct Compared {
    Member member;
    Compared* parent = nullptr;
    std::vector<Compared*> children{};
    Compared* namesake = nullptr;  ///< the other side's member of this name, or its struct in this place
    bool padding = false;
    bool displaced = false;           ///< its namesake lies elsewhere, so its bytes tell nothing more
    bool displaced_elements = false;  ///< likewise, but for its first element
    bool failed = false;
    bool shared = false;  ///< the other side has some of its bytes

    const Field& field() const { return member.field(); }
    Format format() const { return member.format(); }
    std::size_t first_bit() const {
        return 8 * member.offset + (format() && format()->bit_field ? format()->channels[0].offset : 0);
    }

    bool is_within(const Compared* outer) const {
        return this == outer || (parent != nullptr && parent->is_within(outer));
    }
    bool spreads() const { return displaced_elements || (parent != nullptr && parent->spreads()); }
    bool moves() const { return displaced || (parent != nullptr && parent->moves()); }
};

/// The members of a layout, each struct just before its own.
class ComparedSide {
public:
    explicit ComparedSide(const Layout& its_layout) : layout(its_layout) {
        for (Member& member : members(layout)) all.push_back({std::move(member)});
        std::vector<Compared*> open;
        for (Compared& one : all) {
            open.resize(one.member.chain.size() - 1);
            one.parent = open.empty() ? nullptr : open.back();
            one.padding = names_padding(one.field().name) || (one.parent != nullptr && one.parent->padding);
            (open.empty() ? outermost : open.back()->children).push_back(&one);
            open.push_back(&one);
        }
    }
    ComparedSide(const ComparedSide&) = delete;
    ComparedSide& operator=(const ComparedSide&) = delete;

    const Layout& layout;
    std::vector<Compared> all;
    std::vector<Compared*> outermost;
};

/// Gives members their namesakes, through the members of two structs.
class NamePairing {
public:
    using List = std::vector<Compared*>;

    static void pair(List host, List device) {
        for (bool opened = false;; opened = true) {
            for (const bool exactly : {true, false}) pair_by_name(host, device, exactly, opened);
            pair_structs_by_place(host, device);
            // One side may wrap in a struct what the other has loose.
            const bool host_opened = open_structs(host);
            if (!open_structs(device) && !host_opened) return;
        }
    }

private:
    static void join(Compared& a, Compared& b) {
        a.namesake = &b;
        b.namesake = &a;
        if (!a.children.empty() && !b.children.empty()) pair(a.children, b.children);
    }

    /// The members that are still free, by name. A name that several have is of no use.
    static std::map<std::string, Compared*> by_name(const List& list, bool exactly, bool opened) {
        std::map<std::string, Compared*> named;
        for (Compared* one : list) {
            const std::string name = exactly ? one->field().name : plain_name(one->field().name);
            // The x of one vector has nothing to do with an x elsewhere.
            if (one->namesake != nullptr || one->padding || name.empty() ||
                (opened && is_listed("x y z w r g b a", name)))
                continue;
            if (!named.insert({name, one}).second) named[name] = nullptr;
        }
        return named;
    }

    static void pair_by_name(const List& host, const List& device, bool exactly, bool opened) {
        const std::map<std::string, Compared*> theirs = by_name(device, exactly, opened);
        for (const auto& [name, ours] : by_name(host, exactly, opened)) {
            const auto found = theirs.find(name);
            if (ours == nullptr || found == theirs.end() || found->second == nullptr) continue;
            // An arm that spans several members may share its name with one of them, as `dm` for `d` and `m`
            // together.
            const bool other_thing = ours->member.in_union() != found->second->member.in_union() &&
                                     ours->field().extent() != found->second->field().extent();
            if (!other_thing) join(*ours, *found->second);
        }
    }

    static void pair_structs_by_place(const List& host, const List& device) {
        const auto is_free = [](const Compared* one) {
            return one->namesake == nullptr && !one->children.empty() && !one->field().in_union;
        };
        for (Compared* ours : host) {
            for (std::size_t k = 0; k < device.size() && is_free(ours); ++k) {
                if (is_free(device[k]) && device[k]->member.offset == ours->member.offset &&
                    device[k]->member.dimensions == ours->member.dimensions &&
                    device[k]->field().extent() == ours->field().extent())
                    join(*ours, *device[k]);
            }
        }
    }

    /// Puts the members of each single struct that is still free in its place.
    static bool open_structs(List& list) {
        List opened;
        for (Compared* one : list) {
            const bool opens =
                one->namesake == nullptr && !one->children.empty() && one->field().dimensions.empty();
            for (Compared* member : opens ? one->children : List{one}) opened.push_back(member);
        }
        return std::exchange(list, opened) != opened;
    }
};

}  // namespace clmarshal::detail
