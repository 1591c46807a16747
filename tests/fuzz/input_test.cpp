// Mutated layout JSON and glTF, under the sanitizers. Each must be read or refused with cm::Error.
// tools/fuzz goes on from here, guided by coverage.
#include "fuzzing.hpp"
#include "support/support.hpp"

namespace input_test {

void fuzz(std::string_view sample, const std::function<void(std::string&, std::mt19937_64&)>& read) {
    constexpr std::size_t runs = 1500;
    std::size_t refused = 0;
    for (std::size_t seed = 0; seed < runs; ++seed) {
        std::mt19937_64 random(seed);
        std::string source = fuzzing::mutated(nlohmann::json::parse(sample), random);
        try {
            read(source, random);
        } catch (const cm::Error&) {
            ++refused;
        } catch (const std::exception& error) {
            FAIL() << error.what() << " from " << source;
        }
    }
    EXPECT_GT(refused, runs / 4);
    EXPECT_LT(refused, runs - runs / 50)
        << "too few mutants get past the checks to test what lies behind them";
}

TEST(Fuzz, LayoutJson) {
    fuzz(fuzzing::layout_sample,
         [](const std::string& source, std::mt19937_64& /*random*/) { fuzzing::use_layout_json(source); });
}

TEST(Fuzz, Gltf) {
    fuzz(fuzzing::gltf_sample, [](const std::string& source, std::mt19937_64& random) {
        Bytes glb = fuzzing::as_glb(source);
        if (random() % 10 == 0) glb[random() % 20] = static_cast<std::byte>(random());
        fuzzing::use_gltf(glb);
    });
}

}  // namespace input_test
