#include <clmarshal/json.hpp>

#include "support/support.hpp"

namespace json_test {

const std::string plain = R"({"name": "Vertex", "stride": 28, "fields": [
    {"name": "position", "format": "float32x3", "offset": 0},
    {"name": "color", "format": "unorm8x4", "offset": 24}]})";

cm::Layout edited(const std::string& from, const std::string& to) {
    return cm::layout_from_json(replaced(plain, from, to));
}

TEST(Json, ReadsTheShortForm) {
    EXPECT_EQ(cm::layout_from_json(plain),
              LayoutBuilder("Vertex").field("position", "float32x3").field("color", "unorm8x4", 24).build());
}

// Files like this are stored by users. It must read the same in every release.
TEST(Json, VersionOneIsFrozen) {
    const std::string stored = R"({"version": 1, "name": "Rig", "stride": 160, "alignment": 16, "fields": [
        {"name": "basis", "format": "float32x3", "offset": 0, "count": [2, 3], "array_stride": [48, 16], "matrix": true},
        {"name": "tags", "offset": 96, "count": [3], "array_stride": [5], "struct": {"name": "Tagged", "stride": 5, "alignment": 1, "fields": [
            {"name": "tag", "format": "uint8", "offset": 0}, {"name": "v", "format": "float32", "offset": 1}]}}]})";
    const cm::Layout layout = LayoutBuilder("Rig")
                                  .field("basis", "float32x3")
                                  .matrix(3, 16)
                                  .array(2)
                                  .field("tags", cm::layout_of<Tagged>())
                                  .array(3)
                                  .stride(160)
                                  .alignment(16)
                                  .build();
    EXPECT_EQ(cm::layout_from_json(stored), layout);
    EXPECT_EQ(nlohmann::json::parse(cm::layout_to_json(layout)), nlohmann::json::parse(stored));
    EXPECT_EQ(cm::layout_from_json(cm::layout_to_json(cm::layout_of<cm::half>())), cm::layout_of<cm::half>());
}

TEST(Json, ReadsFilesAsPeopleSaveThem) {
    const cm::Layout clean = cm::layout_from_json(plain);
    EXPECT_EQ(cm::layout_from_json("\xEF\xBB\xBF" + plain), clean);
    EXPECT_EQ(edited("\n", "\r\n"), clean);
    EXPECT_EQ(edited("28", "28.0"), clean);
    EXPECT_EQ(edited("28,", "28, // bytes\n"), clean);
    EXPECT_EQ(edited(R"("name": "Vertex", "stride": 28)", R"("stride": 28, "name": "Vertex")"), clean);
}

TEST(Json, NamesWhatIsWrong) {
    EXPECT_REFUSED(edited("\"offset\": 24", "\"ofset\": 24"), "Vertex.color: unknown key \"ofset\"",
                   "Did you mean \"offset\"");
    EXPECT_REFUSED(edited("unorm8x4", "unrom8x4"), "Vertex.color: unknown format", "\"unorm8x4\"");
    EXPECT_REFUSED(edited(", \"offset\": 24", ""), "Vertex.color: \"offset\" is missing");
    for (const char* number : {"-1", "1.5", "\"24\"", "null", "1e30"})
        EXPECT_REFUSED(edited("24", number), "Vertex.color: \"offset\" must be a whole number");
    EXPECT_REFUSED(edited("24", "8"), "Vertex.color at byte 8 overlaps Vertex.position");
    EXPECT_REFUSED(edited("24", "25"), "Vertex.color", "past the stride");
    EXPECT_REFUSED(edited("color", "position"), "two fields named");
    EXPECT_REFUSED(edited("color", "c; } kernel void evil() {"), "unusable");
    EXPECT_REFUSED(edited("28,", "28, \"stride\": 32,"), "\"stride\" appears twice");
    EXPECT_REFUSED(edited("24", "24, \"offset\": 20"), "twice in the object at \"/fields/1\"");
    EXPECT_REFUSED(edited("28,", "28, \"version\": 3, \"novelty\": 1,"), "\"version\": 3",
                   "reads versions 1 to 2");
    EXPECT_REFUSED(edited("]}", "]"), "not valid UTF-8 JSON", "line 3");
    EXPECT_REFUSED(cm::layout_from_json(std::string(100000, '[')), "nests deeper");
    EXPECT_REFUSED(cm::layout_from_json("7"), "must be a JSON object");
}

}  // namespace json_test
