#include "support/reference.hpp"
#include "support/support.hpp"

namespace format_test {

TEST(Format, HasEveryWebGpuVertexFormat) {
    for (const char* family : {"uint8", "sint8", "unorm8", "snorm8", "uint16", "sint16", "unorm16", "snorm16",
                               "float16", "float32", "uint32", "sint32"}) {
        EXPECT_EQ(cm::Format(family)->components, 1);
        for (const unsigned count : {2U, 3U, 4U})
            EXPECT_EQ(cm::Format(text("$0x$1", family, count))->components, count);
    }
    EXPECT_EQ(cm::Format("unorm10-10-10-2")->size, 4);
    EXPECT_EQ(cm::Format("unorm8x4-bgra")->size, 4);
}

TEST(Format, SizesFollowFromNames) {
    for (const cm::Format format : cm::all_formats()) {
        const reference::Codec codec(format->name);
        EXPECT_EQ(format->size, codec.size()) << format->name;
        EXPECT_EQ(format->components, codec.components()) << format->name;
    }
}

TEST(Format, AnUnknownNameGetsTheNearest) {
    EXPECT_REFUSED(cm::Format("flaot32x3"), "unknown format \"flaot32x3\"", "Did you mean \"float32x3\"?");
    for (const auto& names : std::map<std::string, std::string>{{"int32", "sint32"},
                                                                {"int16_t", "sint16"},
                                                                {"float", "float32"},
                                                                {"vec3", "float32x3"},
                                                                {"uchar4", "uint8x4"},
                                                                {"double", "float64"},
                                                                {"f16x2", "float16x2"}})
        EXPECT_REFUSED(cm::Format(names.first), text("Did you mean \"$0\"?", names.second));
    EXPECT_REFUSED(cm::Format("a\x1b[2J"), "\"a\\x1b[2J\"");
}

}  // namespace format_test
