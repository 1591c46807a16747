// What most tests share: structs from real bug reports, and ways to look at bytes and errors.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <clmarshal/clmarshal.hpp>
#include <clmarshal/convert.hpp>
#include <clmarshal/explain.hpp>
#include <clmarshal/graphics/glsl_counters.hpp>
#include <filesystem>
#include <fstream>
#include <random>

namespace cm = clmarshal;
using cm::LayoutBuilder;
using cm::detail::Bytes;
using cm::detail::text;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Vertex {
    cm::vec3 position;
    cm::vec3 normal;
    float materialIndex;
    bool operator==(const Vertex&) const = default;
};

struct Material {
    cm::u8vec4 color;
    cm::vec<std::int8_t, 4> normal;
    cm::u8vec2 gloss, metal;
    std::uint16_t id;
    std::uint8_t density;
};

struct alignas(16) Voxel {
    std::uint32_t child[8];
    Material m;
    std::uint8_t pad1[5];
    std::uint32_t parent;
    std::uint8_t pad2[4];
};

struct alignas(16) Ray {
    cl_uint4 a;
    cl_float4 b;
    float near, far;
    cl_uchar4 c, d;
    cl_ushort2 e;
    cl_ushort f, g;
    cl_uchar pad[8];
};

struct Params {
    float dt;
    cm::vec2 wind;
    double t;
};

#pragma pack(push, 1)
struct Tagged {
    std::uint8_t tag;
    float v;
};
#pragma pack(pop)

struct __attribute__((packed)) QuantBlock {
    std::uint16_t scale;
    std::uint32_t bits;
    std::uint8_t q[16];
};
CLMARSHAL_DESCRIBE(QuantBlock, scale, bits, q)
CLMARSHAL_FORMAT(QuantBlock, scale, "float16")

inline constexpr std::byte dirt{0xCD};

inline std::vector<std::size_t> offsets_of(const cm::Layout& layout) {
    std::vector<std::size_t> offsets;
    for (const cm::Field& field : layout.fields) offsets.push_back(field.offset);
    return offsets;
}

template <class T>
void poke(Bytes& bytes, std::size_t at, const T& value) {
    std::memcpy(&bytes.at(at + sizeof(T) - 1) - (sizeof(T) - 1), &value, sizeof(T));
}

template <class T>
T peek(std::span<const std::byte> bytes, std::size_t at) {
    T value{};
    std::memcpy(&value, &bytes[at], sizeof(T));
    return value;
}

inline Bytes bytes_of(std::initializer_list<unsigned> numbers) {
    Bytes bytes;
    for (const unsigned number : numbers) bytes.push_back(static_cast<std::byte>(number));
    return bytes;
}

inline Bytes random_bytes(std::size_t size, std::uint64_t seed = 1) {
    std::mt19937_64 random(seed);
    Bytes bytes(size);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    return bytes;
}

inline std::vector<Vertex> numbered_vertices(std::size_t count) {
    std::vector<Vertex> vertices;
    for (std::size_t i = 0; i < count; ++i) {
        const auto n = static_cast<float>(i);
        vertices.push_back({{n, n + 0.25F, -n}, {1, 2, 3}, static_cast<float>(i % 3)});
    }
    return vertices;
}

inline std::string replaced(std::string source, const std::string& from, const std::string& to) {
    EXPECT_NE(source.find(from), std::string::npos) << from;
    for (std::size_t at = source.find(from); at != std::string::npos; at = source.find(from, at + to.size()))
        source.replace(at, from.size(), to);
    return source;
}

/// A new folder, for one scope.
class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directory(path_); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() { std::filesystem::remove_all(path_); }

    const std::string& path() const { return path_; }
    void write(const std::string& name, const std::string& content) const {
        std::ofstream(path_ + "/" + name) << content;
    }

private:
    std::string path_ = text("$0clmarshal-$1", testing::TempDir(), std::random_device()());
};

/// Sets a variable of the environment, for one scope.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const char* value)
        : name_(name), before_(cm::detail::environment(name)) {
        setenv(name, value, 1);
    }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable() { setenv(name_, before_.c_str(), 1); }

private:
    const char* name_;
    std::string before_;
};

inline void expect_error(const std::function<void()>& work, std::initializer_list<std::string_view> parts) {
    try {
        work();
        ADD_FAILURE() << "no cm::Error was thrown";
    } catch (const cm::Error& error) {
        for (const std::string_view part : parts) EXPECT_THAT(error.what(), HasSubstr(std::string(part)));
    }
}

/// The expression throws cm::Error, with each of the given parts in its message.
#define EXPECT_REFUSED(expression, ...)                                      \
    {                                                                        \
        SCOPED_TRACE(#expression);                                           \
        expect_error([&] { static_cast<void>(expression); }, {__VA_ARGS__}); \
    }                                                                        \
    static_assert(true)
