// A slow second codec, written from the GL specification's formulas in long double. It reads format names and
// shares no code or table with the library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace reference {

/// Floats as their bits, and signed integers sign-extended.
using Value = std::array<std::uint64_t, 4>;

class Codec {
public:
    explicit Codec(const std::string& format_name);

    std::size_t size() const;
    std::size_t components() const { return kind_ == "oct" ? 3 : widths_.size(); }
    unsigned widest_channel() const { return widths_.front(); }

    /// Bytes in which every channel holds the low bits of `code`.
    std::vector<std::byte> from_code(std::uint64_t code) const;

    /// Copies the format's own bits, and leaves the others of its bytes.
    void place(const std::byte* from, std::byte* to) const;
    Value decode(const std::byte* bytes) const;
    std::vector<std::byte> encode(const Value& value) const;

    /// Equal, but for NaN payloads and the stated bounds of octahedral vectors.
    bool same_value(const Value& a, const Value& b) const;
    bool same_code(const std::byte* a, const std::byte* b) const;

    /// Values that are hard to encode: on and beside the tie after each `step`th code, and every special
    /// float.
    std::vector<Value> hard_values(std::uint64_t step) const;

private:
    std::uint64_t code_at(const std::byte* bytes, std::size_t channel) const;
    std::vector<std::byte> pack(const Value& codes) const;
    long double number_of(std::uint64_t code, unsigned width) const;
    std::uint64_t code_of(long double number, unsigned width) const;
    bool is_integer() const {
        return kind_ == "uint" || kind_ == "sint" || kind_ == "bool" || kind_ == "atomic-uint";
    }
    bool is_verbatim() const { return kind_ == "float" && widths_.front() >= 32; }

    std::string kind_;
    std::vector<unsigned> widths_;
    std::vector<unsigned> offsets_;
};

}  // namespace reference
