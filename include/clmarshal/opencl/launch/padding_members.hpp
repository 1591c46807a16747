// Members that only stand for padding, on the host and in a kernel's struct.
#pragma once

#include "device_type.hpp"
#include "program_source.hpp"

namespace clmarshal::detail {

/// `pad`, `_padding2` and the like. Nobody reads such a member, so the other side may have anything there.
inline bool names_padding(std::string name) {
    std::erase_if(name, [](char c) { return c == '_' || is_digit(c); });
    return !name.empty() && is_listed("pad padding unused reserved dummy", lower_case(name));
}

/// The words in `code` that would name padding. The compiler then tells which of them are members.
inline std::set<std::string> padding_words(std::string_view code) {
    std::set<std::string> words;
    for (auto at = code.begin(); (at = std::find_if(at, code.end(), is_name_character)) != code.end();) {
        const auto end = std::find_if_not(at, code.end(), is_name_character);
        if (std::string word(at, end); !is_digit(*at) && names_padding(word)) words.insert(std::move(word));
        at = end;
    }
    return words;
}

/// For each byte of the kernel's struct, '1' if it is in a padding member, and else '0'. It looks in the
/// struct itself, and in those that `layout` has inside it. Empty if no compiler can be asked.
inline std::string padding_bytes(const ProgramSource& program, cl_device_id device, const std::string& type,
                                 const Layout& layout) {
    const Layout named = with_device_names(layout, opencl_target());
    const auto ask = [&](HandWritten own) -> std::optional<std::string> {
        own.type = type;
        std::vector<Field> fields;
        for (const std::string& word :
             padding_words(text("$0\n$1", own.source, IncludedFiles(own.source, own.options).contents())))
            fields.push_back({.name = word});
        std::vector<Member> owners = members(named);
        std::erase_if(owners, [](const Member& member) { return !member.field().record; });
        owners.emplace_back();
        std::vector<Member> candidates;
        for (const Member& owner : owners) {
            for (const Field& field : fields) candidates.emplace_back(owner).chain.push_back(&field);
        }
        StructMeasurer measurer(own, nullptr, candidates);
        const auto numbers = measurer.ask();
        if (!numbers) return std::nullopt;
        std::string marks(layout.stride, '0');
        for (const DeviceMember& member : measurer.interpret(*numbers).members) {
            const Member elements{{}, member.offset, member.dimensions};
            for (std::size_t e = 0; member.found && e < elements.element_count(); ++e)
                std::fill_n(&marks.at(elements.element_offset(e)), member.size, '1');
        }
        return marks;
    };
    return program.answer(device, text("padding of $0 $1", type, signature(layout)), ask).value_or("");
}

}  // namespace clmarshal::detail
