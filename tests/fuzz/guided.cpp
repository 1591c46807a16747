// The entry points for libFuzzer. tools/fuzz builds and runs it.
#include "fuzzing.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// Changes bytes or JSON values by turns. Input that is no JSON may start again from a sample.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
    std::mt19937_64 random(seed);
    if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, room);
    nlohmann::json document = nlohmann::json::parse(data, data + size, nullptr, false);
    if (!document.is_object())
        document = nlohmann::json::parse(random() % 2 == 0 ? fuzzing::layout_sample : fuzzing::gltf_sample);
    return fuzzing::mutated(document, random).copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string source(data, data + size);
    std::vector<std::byte> plain(reinterpret_cast<const std::byte*>(data),
                                 reinterpret_cast<const std::byte*>(data + size));
    std::vector<std::byte> glb = fuzzing::as_glb(source);
    const auto may_refuse = [](auto use) {
        try {
            use();
        } catch (const clmarshal::Error&) {  // any other exception ends the run
        }
    };
    may_refuse([&] { fuzzing::use_layout_json(source); });
    may_refuse([&] { fuzzing::use_gltf(plain); });
    may_refuse([&] { fuzzing::use_gltf(glb); });
    return 0;
}
// NOLINTEND(readability-identifier-naming)
