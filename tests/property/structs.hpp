// What make_structs.py's random structs are checked for.
#pragma once

#include "promises.hpp"

class Structs : public Promises {
protected:
    struct Expected {
        const char* name;
        std::size_t offset;
        std::string format;  ///< with array lengths; empty for a nested struct
    };

    /// A bit-field is where `set` leaves ones.
    template <class T>
    static Expected bits(const char* name, const std::string& format, void (*set)(T&, int)) {
        T object;
        std::memset(static_cast<void*>(&object), 0, sizeof(T));
        set(object, -1);
        const auto bytes = std::as_bytes(std::span(&object, 1));
        const auto first =
            std::find_if(bytes.begin(), bytes.end(), [](std::byte byte) { return byte != std::byte{}; });
        const int bit = std::countr_zero(std::to_integer<unsigned>(*first));
        return {name, static_cast<std::size_t>(first - bytes.begin()),
                bit == 0 ? format : text("$0@$1", format, bit)};
    }

    void SetUp() override { support::start_gl(); }

    void check(const cm::Layout& layout, const char* name, std::size_t size, std::size_t alignment,
               const std::vector<Expected>& fields) {
        SCOPED_TRACE(cm::detail::signature(layout));
        EXPECT_EQ(std::tuple(layout.name, layout.stride, layout.alignment, layout.fields.size()),
                  std::tuple(name, size, alignment, fields.size()));
        for (const Expected& expected : fields) {
            const cm::Field& field = layout.field(expected.name);
            EXPECT_EQ(field.offset, expected.offset) << expected.name;
            EXPECT_EQ(field.format ? cm::detail::describe_leaf({{&field}, 0, field.dimensions}) : "",
                      expected.format);
        }
        expect_host_agrees_with_reference(layout);
        EXPECT_PASSED(cm::full_self_test(context, device, {layout}));
        EXPECT_PASSED(cm::gl::self_test(layout));
    }
};
