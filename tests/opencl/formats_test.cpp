// Every code and every hard value of every format, on the device, against the reference codec.
#include "support/device.hpp"
#include "support/reference.hpp"

namespace formats_test {

class Formats : public OnDevice, public testing::WithParamInterface<const char*> {
protected:
    /// One component of each family, and the formats that have no family.
    std::vector<cm::Layout> layouts() const {
        std::vector<cm::Layout> all;
        for (const cm::Format format : cm::all_formats()) {
            const bool repeats =
                format->components > 1 && format->plain() && format->encoding != cm::Encoding::octahedral;
            const bool usable =
                format->encoding != cm::Encoding::counter && (traits.fp64 || !cm::detail::needs_fp64(format));
            if (usable && !repeats) all.push_back(cm::element_layout(format));
        }
        return all;
    }

    /// Values cross as four 64-bit integers, so that no float instruction of the test's own touches them.
    static std::string kernel_source(const std::vector<cm::Layout>& all) {
        std::string cases;
        for (std::size_t k = 0; k < all.size(); ++k) {
            const cm::Format format = all[k].fields[0].format;
            const bool single = format->scalar == cm::Scalar::f32;
            const bool twofold = format->scalar == cm::Scalar::f64;
            std::string in;
            std::string out;
            for (unsigned c = 0; c < format->components; ++c) {
                const std::string component = format->components == 1 ? "v" : text("v.s$0", c);
                in += text("$0 = $1value[$2]); ", component,
                           single    ? "as_float((uint)"
                           : twofold ? "as_double("
                                     : "(",
                           c);
                out += text("value[$0] = $1($2); ", c,
                            single    ? "as_uint"
                            : twofold ? "as_ulong"
                                      : "",
                            component);
            }
            cases += text(
                "case $0: { $1 v; if (encodes) { $2 $3_store((global $3_packed*)codes, i, v); }\n"
                "else { v = $3_load((global $3_packed*)codes, i); $4 } } break;\n",
                k, cm::detail::opencl_type(format->scalar, format->components), in, all[k].name, out);
        }
        return text(
            "kernel void run(uint format, uint encodes, global uchar* codes, global ulong* values, uint "
            "count) {\n"
            "const size_t i = get_global_id(0); if (i >= count) return; global ulong* value = values + 4 * "
            "i; switch (format) {\n$0} }",
            cases);
    }

    void run(const cl::Program& program, std::size_t format, bool encodes, Bytes& codes,
             std::vector<reference::Value>& values) {
        const cl::Buffer code_buffer = buffer_of(codes);
        const cl::Buffer value_buffer = cm::detail::copy_to_buffer(context(), values);
        launch(program, "run", values.size(), 64, static_cast<cl_uint>(format), cl_uint{encodes}, code_buffer,
               value_buffer, static_cast<cl_uint>(values.size()));
        codes = contents(code_buffer);
        cm::detail::read_buffer(queue(), value_buffer, values);
    }

    /// Narrow formats in full. Wide ones get a spread of codes, less doubles that narrow to denormals.
    static Bytes codes_to_decode(cm::Format format, const reference::Codec& codec) {
        if (format->size == 2 || codec.widest_channel() <= 16) {
            Bytes codes;
            for (std::uint64_t code = 0;
                 code < 1U << (format->size == 2 ? 16 : std::min(codec.widest_channel(), 11U)); ++code) {
                for (const std::byte byte :
                     format->size == 2 ? reference::Codec("uint16").from_code(code) : codec.from_code(code))
                    codes.push_back(byte);
            }
            return codes;
        }
        Bytes codes = random_bytes(std::size_t{2000} * format->size);
        for (std::size_t at = 6; format->encoding == cm::Encoding::fscaled && at < codes.size(); at += 8)
            codes[at + 1] |= std::byte{0x0C};
        return codes;
    }
};

TEST_P(Formats, AgreeWithTheReference) {
    const std::vector<cm::Layout> all = layouts();
    const cl::Program program = cm::build(context, all, kernel_source(all), GetParam());
    for (std::size_t k = 0; k < all.size(); ++k) {
        const cm::Format format = all[k].fields[0].format;
        const reference::Codec codec(format->name);
        Bytes codes = codes_to_decode(format, codec);
        std::vector<reference::Value> values(codes.size() / format->size);
        run(program, k, false, codes, values);
        for (std::size_t i = 0; i < values.size(); ++i) {
            ASSERT_TRUE(codec.same_value(values[i], codec.decode(&codes[i * format->size])))
                << "decoding " << format->name << " " << i;
        }

        values = codec.hard_values(simulated() || format->size > 2 ? 97 : 1);
        codes.assign(values.size() * format->size, dirt);
        run(program, k, true, codes, values);
        for (std::size_t i = 0; i < values.size(); ++i) {
            Bytes on_host(format->size);
            cm::detail::encode(format, values[i], on_host.data());
            const std::byte* got = &codes[i * format->size];
            ASSERT_TRUE(codec.same_code(got, codec.encode(values[i]).data()))
                << "encoding " << format->name << " from bits " << std::hex << values[i][0];
            ASSERT_TRUE(format->encoding != cm::Encoding::octahedral ||
                        std::equal(on_host.begin(), on_host.end(), got))
                << format->name << " " << i;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Options, Formats,
                         testing::Values("", "-cl-fast-relaxed-math -cl-denorms-are-zero -cl-mad-enable"));

}  // namespace formats_test
