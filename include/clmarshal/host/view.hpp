// Reading and writing single records and fields in any span of bytes.
#pragma once

#include <charconv>

#include "../reflect/layout_of.hpp"
#include "conversion_plan.hpp"

namespace clmarshal {
namespace detail {

/// What a path such as "m.child[2]" names: a field without the dimensions that the path has subscripted, and
/// with its offset from the record's start.
inline Field resolve(const Layout& layout, std::string_view path) {
    const std::string whole = text("$0.$1", layout.name, path);
    Field found{.record = std::shared_ptr<const Layout>(std::shared_ptr<void>(), &layout)};  // borrows
    while (true) {
        const std::string_view name = path.substr(0, path.find_first_of(".["));
        if (!found.record || !found.dimensions.empty())
            fail("$0: what comes before $1 is not a single struct.", whole, quote(name));
        const std::size_t base = found.offset;
        found = Field(found.record->field(name));
        found.offset += base;
        for (path.remove_prefix(name.size()); path.starts_with('[');) {
            std::size_t index = 0;
            const auto [end, error] = std::from_chars(path.data() + 1, path.data() + path.size(), index);
            path.remove_prefix(static_cast<std::size_t>(end - path.data()));
            if (error != std::errc() || !path.starts_with(']'))
                fail("$0: a subscript is a number in brackets.", whole);
            if (found.dimensions.empty()) fail("$0: $1 has fewer dimensions than subscripts.", whole, name);
            if (index >= found.dimensions.front().count)
                fail("$0: $1 has $2 elements.", whole, name, found.dimensions.front().count);
            found.offset += index * found.dimensions.front().stride;
            found.dimensions.erase(found.dimensions.begin());
            path.remove_prefix(1);
        }
        if (path.empty()) return found;
        if (!path.starts_with('.')) fail("$0: a dot must follow a subscript.", whole);
        path.remove_prefix(1);
    }
}

/// Converts one value, of any shape, between two descriptions of it. Struct members are matched by name.
inline void convert_value(Field from, const std::byte* source, Field to, std::byte* destination,
                          const std::string& label) {
    if (from.format && to.format && from.dimensions.empty() && to.dimensions.empty()) {
        transcode(from.format, source + from.offset, to.format, destination + to.offset);
        return;
    }
    from.in_union = to.in_union = false;
    from.name = to.name = !from.name.empty() ? from.name : !to.name.empty() ? to.name : "record";
    const auto wrap = [&](const Field& field) {
        return std::vector{Layout{label, field.offset + field.extent(), 1, {field}}};
    };
    const std::vector<Layout> sources = wrap(from);
    const std::vector<Layout> destinations = wrap(to);
    for (const Move& move : match_fields(sources, destinations, {})) {
        const Member& in = move.from->member;
        const Member& out = move.to.member;
        for (std::size_t e = 0, count = out.element_count(); e < count; ++e) {
            transcode(in.format(), source + in.element_offset(e), out.format(),
                      destination + out.element_offset(e));
        }
    }
}

}  // namespace detail

/// Records of a layout in borrowed bytes, at any alignment. Values are converted as convert() does, so a
/// `unorm8x4` field reads as a `vec4`, and a record as any struct whose members it has by name.
template <class Byte>
class BasicView {
public:
    BasicView(Layout layout, std::span<Byte> bytes) : layout_(std::move(layout)), bytes_(bytes) {
        validate(layout_);
        count_ = layout_.whole_records_in(bytes.size());
    }

    const Layout& layout() const { return layout_; }
    std::size_t size() const { return count_; }

    /// `path` is a field, such as "position", "m.density" or "child[2]".
    template <class T>
    T get(std::size_t record, std::string_view path) const {
        return take<T>(record, detail::resolve(layout_, path));
    }

    template <class T>
    requires(!std::is_const_v<Byte>) void set(std::size_t record, std::string_view path,
                                              const T& value) const {
        put(record, detail::resolve(layout_, path), value);
    }

    template <class T>
    T read(std::size_t record) const {
        return take<T>(record, whole_record());
    }

    /// Changes only the bytes of fields.
    template <class T>
    requires(!std::is_const_v<Byte>) void write(std::size_t record, const T& value) const {
        put(record, whole_record(), value);
    }

private:
    Field whole_record() const {
        return layout_.bare
                   ? layout_.fields.front()
                   : Field{.record = std::shared_ptr<const Layout>(std::shared_ptr<void>(), &layout_)};
    }

    Byte* at(std::size_t record) const {
        if (record >= count_)
            detail::fail("$0: there is no record $1 in a view of $2.", layout_.name, record, count_);
        return bytes_.data() + record * layout_.stride;
    }

    template <class T>
    static const Field& description() {
        static const Field field = detail::element_field<T>();
        return field;
    }

    template <class T>
    T take(std::size_t record, const Field& field) const {
        std::array<std::byte, sizeof(T)> value{};
        detail::convert_value(field, at(record), description<T>(), value.data(), layout_.name);
        return std::bit_cast<T>(value);
    }

    template <class T>
    void put(std::size_t record, const Field& field, const T& value) const {
        detail::convert_value(description<T>(), reinterpret_cast<const std::byte*>(&value), field, at(record),
                              layout_.name);
    }

    Layout layout_;
    std::span<Byte> bytes_;
    std::size_t count_ = 0;
};

using View = BasicView<std::byte>;
using ConstView = BasicView<const std::byte>;

}  // namespace clmarshal
