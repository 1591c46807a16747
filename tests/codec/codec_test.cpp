// Also built with -ffast-math, as a program of its own.
#include "support/reference.hpp"
#include "support/support.hpp"

namespace codec_test {

using cm::detail::bits_of;

TEST(Codec, DecodesEveryCodeAsTheSpecificationDoes) {
    for (const cm::Format format : cm::all_formats()) {
        const reference::Codec codec(format->name);
        const bool exhaustive = format->channels.size() == 1 || format->size <= 4;
        const Bytes noise = random_bytes(4096 + format->size);
        for (std::uint64_t code = 0; exhaustive && code < 1U << std::min(codec.widest_channel(), 16U) &&
                                     format->encoding != cm::Encoding::fscaled;
             ++code) {
            const Bytes bytes = codec.from_code(code);
            ASSERT_TRUE(
                codec.same_value(cm::detail::decode(format, bytes.data()), codec.decode(bytes.data())))
                << format->name << " code " << code;
        }
        for (std::size_t at = 0; at < 4096; ++at) {
#ifdef __FAST_MATH__
            if (format->encoding == cm::Encoding::fscaled)
                break;  // narrowing a double may give a denormal, which is flushed
#endif
            ASSERT_TRUE(codec.same_value(cm::detail::decode(format, &noise[at]), codec.decode(&noise[at])))
                << format->name << " at " << at;
        }
    }
}

TEST(Codec, EncodesTiesLimitsAndSpecialsAsTheSpecificationDoes) {
    for (const cm::Format format : cm::all_formats()) {
        const reference::Codec codec(format->name);
        for (const reference::Value& value : codec.hard_values(format->size == 2 ? 1 : 97)) {
            Bytes bytes(format->size);
            cm::detail::encode(format, value, bytes.data());
            ASSERT_TRUE(codec.same_code(bytes.data(), codec.encode(value).data()))
                << format->name << " of bits " << std::hex << value[0];
        }
    }
}

TEST(Codec, HalvesRoundToNearestEven) {
    std::vector<std::uint16_t> codes;
    for (const float value : {1 + 0x1p-11F, 1 + 0x3p-11F, 0x1p-25F, 0x1.8p-24F, 65519.0F, 65520.0F})
        codes.push_back(cm::half(value).bits);
    EXPECT_THAT(codes, ElementsAre(0x3C00, 0x3C02, 0, 0x0002, 0x7BFF, 0x7C00));
}

TEST(Codec, OneWordReadThreeWays) {
    const Bytes word = bytes_of({0xFF, 0x01, 0x08, 0x40});
    EXPECT_THAT(cm::detail::decode("snorm10-10-10-2", word.data()),
                ElementsAre(bits_of(1), bits_of(-1), 0, bits_of(1)));
    EXPECT_THAT(cm::detail::decode("unorm10-10-10-2", word.data()),
                ElementsAre(0x3EFFBFF0, 0x3F002008, 0, 0x3EAAAAAB));  // 511/1023, 512/1023, 1/3
    EXPECT_THAT(cm::detail::decode("sint10-10-10-2", word.data()), ElementsAre(511, 0 - 512ULL, 0, 1));
}

TEST(Codec, VectorInstructionsGiveTheScalarBits) {
    for (const char* name :
         {"float16", "unorm8", "snorm8", "unorm16", "snorm16", "unorm10-10-10-2", "snorm10-10-10-2"}) {
        const cm::Format format = name;
        const cm::Format floats = cm::detail::scalar_format(cm::Scalar::f32, format->components);
        const reference::Codec codec(name);
        Bytes codes;
        Bytes values;
        for (std::uint64_t code = 0; code <= 65536; ++code) {
            for (const std::byte byte : codec.from_code(code)) codes.push_back(byte);
        }
        std::vector<reference::Value> hard = codec.hard_values(1);
        std::reverse(hard.begin(), hard.end());  // the special values go first, clear of the scalar tail
        for (const reference::Value& value : hard) {
            values.resize(values.size() + floats->size);
            cm::detail::encode(floats, value, &values[values.size() - floats->size]);
        }
        for (const auto& [from, to, input] : {std::tuple{format, floats, codes}, {floats, format, values}}) {
            Bytes expected(input.size() / from->size * to->size);
            for (std::size_t k = 0; k < input.size() / from->size; ++k)
                cm::transcode(from, &input[k * from->size], to, &expected[k * to->size]);
            EXPECT_TRUE(cm::convert(cm::element_layout(from), input, cm::element_layout(to)) == expected)
                << from->name << " to " << to->name;
        }
    }
}

TEST(Codec, OctahedralVectorsKeepTheirDirection) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    for (int k = 0; k < 20000; ++k) {
        const cm::vec3 v{normal(random), normal(random), normal(random)};
        const auto distance = [&](cm::vec3 w) {
            const float length = std::hypot(v.x, v.y, v.z);
            return std::hypot(v.x / length - w.x, v.y / length - w.y, v.z / length - w.z);
        };
        ASSERT_LT(distance(cm::oct16(v)), 0.0175F);  // one degree
        ASSERT_LT(distance(cm::oct32(v)), 0.00007F);
    }
}

}  // namespace codec_test
