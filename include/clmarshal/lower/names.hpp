// Names on the device: stepping round reserved words and collisions.
#pragma once

#include <map>
#include <set>

#include "../ir/target.hpp"
#include "../layout/members.hpp"

namespace clmarshal::detail {

/// Hands out distinct names.
class NameScope {
public:
    explicit NameScope(const ir::Target& target) : target_(target) {}

    bool is_reserved(const std::string& name) const {
        return target_.is_reserved(name) || target_.respelt(name) != name;
    }

    /// `name` itself if it is free, or else with trailing underscores.
    std::string claim(const std::string& wanted) {
        std::string name = target_.respelt(wanted);
        while (!taken_.insert(name).second) name = target_.after(name);
        return name;
    }

    /// As claim(), but never a reserved word.
    std::string claim_unreserved(const std::string& name) {
        if (is_reserved(name)) taken_.insert(name);
        return claim(name);
    }

private:
    const ir::Target& target_;
    std::set<std::string> taken_;
};

/// A member may share its name with a function or a variable, but a type may not.
inline bool is_taken_from_types(const std::string& name, const ir::Target& target) {
    constexpr std::string_view common =
        "index uniforms in out step length distance normalize dot cross min max mix clamp select sign "
        "shuffle rotate barrier texture";
    // Those of the functions that are lowered for a layout.
    constexpr std::string_view locals =
        "cm_amount cm_at cm_first cm_g cm_given cm_i cm_in cm_j cm_k cm_lane cm_lanes cm_out cm_records "
        "cm_route cm_s "
        "cm_v cm_w cm_x";
    return is_listed(common, name) || is_listed(locals, ir::without_width(name)) ||
           target.is_reserved_for_types(name);
}

/// The layout with the names that its structs and members have on the target.
inline Layout with_device_names(Layout layout, const ir::Target& target) {
    layout.name = NameScope(target).claim_unreserved(
        is_taken_from_types(layout.name, target) ? layout.name + '_' : layout.name);
    NameScope scope(target);
    for (const Field& field : layout.fields) {
        if (!scope.is_reserved(field.name)) scope.claim(field.name);
    }
    for (Field& field : layout.fields) {
        if (field.record)
            field.record = std::make_shared<const Layout>(with_device_names(*field.record, target));
        if (scope.is_reserved(field.name)) field.name = scope.claim_unreserved(field.name);
    }
    return layout;
}

/// A field that has its own accessors. Their names end in `stem` plus a suffix, as in `get_m_density_local`.
struct Accessor {
    Member original;  ///< with the user's names, for messages
    Member member;    ///< with device names
    std::string stem;
    std::string constant_stem;
    std::string local_stem;
    std::string decoded_stem{};  ///< only in a union
};

/// `named` is with_device_names(layout). Where names collide, as those of `position_local` and of
/// `position` in local memory do, outer fields and global memory win, and the others get an underscore.
inline std::vector<Accessor> accessors(const Layout& layout, const Layout& named, const ir::Target& target) {
    const std::vector<Member> originals = members(layout);
    const std::vector<Member> renamed = members(named);
    std::vector<Accessor> list;
    for (std::size_t m = 0; m < originals.size(); ++m) list.push_back({originals[m], renamed[m], {}, {}, {}});
    NameScope scope(target);
    for (const bool outermost : {true, false}) {
        for (Accessor& accessor : list) {
            if ((accessor.member.chain.size() == 1) == outermost)
                accessor.stem = scope.claim(text("_$0", accessor.original.path({}, "_")));
        }
    }
    for (Accessor& accessor : list) {
        accessor.constant_stem = scope.claim(accessor.stem + "_constant");
        accessor.local_stem = scope.claim(accessor.stem + "_local");
        if (accessor.member.in_union()) accessor.decoded_stem = scope.claim(accessor.stem + "_decoded");
    }
    return list;
}

/// The outermost names of one generated text. Users write these, so one that two owners want is refused, and
/// not renamed behind their backs.
class GeneratedNames {
public:
    /// `owner` completes "The name is taken by": "the type Map", or "the accessors of Map".
    void claim(const std::string& name, const std::string& owner) {
        const std::string& holder = owners_.insert({name, owner}).first->second;
        if (holder == owner) return;
        fail(
            "The name $0 is needed both by $1 and by $2. Rename one of them; for a C++ type, CLMARSHAL_NAME "
            "does that.",
            name, holder, owner);
    }

private:
    std::map<std::string, std::string> owners_;
};

}  // namespace clmarshal::detail
