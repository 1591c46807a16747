#include "reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace reference {
namespace {

using Real = long double;

Real power(int exponent) { return std::ldexp(1.0L, exponent); }
Real power(unsigned exponent) { return power(static_cast<int>(exponent)); }
Real as_real(std::uint64_t float_bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(float_bits));
}
std::uint64_t as_bits(Real number) { return std::bit_cast<std::uint32_t>(static_cast<float>(number)); }

Real signed_code(std::uint64_t code, unsigned width) {
    const auto number = static_cast<Real>(code);
    return number >= power(width - 1) ? number - power(width) : number;
}

std::uint64_t twos_complement(Real number) {
    return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                      : static_cast<std::uint64_t>(number);
}

/// Five exponent bits over `mantissa` bits. `endless` reads the top exponent like any other.
Real small_float(std::uint64_t code, unsigned mantissa, bool endless = false) {
    const auto exponent = static_cast<int>(code >> mantissa);
    const Real fraction = static_cast<Real>(code % (1U << mantissa)) / power(mantissa);
    if (exponent == 31 && !endless)
        return fraction > 0 ? std::numeric_limits<Real>::quiet_NaN() : std::numeric_limits<Real>::infinity();
    return exponent == 0 ? fraction * power(-14) : (1 + fraction) * power(exponent - 15);
}

/// Searches for the nearest code; the even one wins a tie.
std::uint64_t nearest_small_float(Real magnitude, unsigned mantissa) {
    std::uint64_t low = 0;
    std::uint64_t high = 31U << mantissa;
    if (std::isnan(magnitude)) return high + 1;
    while (high - low > 1)
        (small_float((low + high) / 2, mantissa) <= magnitude ? low : high) = (low + high) / 2;
    const Real middle = (small_float(low, mantissa) + small_float(high, mantissa, true)) / 2;
    return magnitude < middle || (magnitude == middle && low % 2 == 0) ? low : high;
}

/// Eight exponent bits over seven.
Real wide_float(std::uint64_t code) {
    const auto exponent = static_cast<int>(code >> 7U);
    const Real fraction = static_cast<Real>(code % 128) / 128;
    if (exponent == 255)
        return fraction > 0 ? std::numeric_limits<Real>::quiet_NaN() : std::numeric_limits<Real>::infinity();
    return exponent == 0 ? fraction * power(-126) : (1 + fraction) * power(exponent - 127);
}

std::uint64_t nearest_wide_float(Real magnitude) {
    if (std::isnan(magnitude)) return 0x7FC0;
    if (magnitude >= power(128)) return 0x7F80;
    const int exponent = std::max(std::ilogb(magnitude), -126);
    return static_cast<std::uint64_t>(std::nearbyint(magnitude / power(exponent - 7)) +
                                      128 * (exponent + 126));
}

}  // namespace

Codec::Codec(const std::string& format_name) {
    std::size_t at = format_name.find_first_of("0123456789");
    kind_ = format_name.substr(0, at);
    if (kind_.ends_with("bits")) kind_ = kind_[0] == 'u' ? "uint" : "sint";
    const std::size_t first_bit = format_name.find('@');
    while (at < std::min(format_name.size(), first_bit) && std::isdigit(format_name[at]) != 0) {
        std::size_t digits = 0;
        const auto number = static_cast<unsigned>(std::stoul(format_name.substr(at), &digits));
        if (format_name[at - 1] == 'x') {
            widths_.resize(number, widths_.front());
        } else {
            widths_.push_back(number);
        }
        at += digits + 1;
    }
    if (kind_ == "oct") widths_.assign(2, widths_.front() / 2);
    unsigned offset = first_bit == std::string::npos
                          ? 0
                          : static_cast<unsigned>(std::stoul(format_name.substr(first_bit + 1)));
    for (const unsigned width : widths_) offsets_.push_back((offset += width) - width);
    if (format_name.ends_with("-bgra")) std::swap(offsets_[0], offsets_[2]);
    if (format_name.ends_with("-wxyz")) std::rotate(offsets_.begin(), offsets_.begin() + 1, offsets_.end());
}

std::size_t Codec::size() const {
    unsigned end = 0;
    for (std::size_t c = 0; c < widths_.size(); ++c) end = std::max(end, offsets_[c] + widths_[c]);
    return (end + 7) / 8;
}

void Codec::place(const std::byte* from, std::byte* to) const {
    const std::vector<std::byte> own = from_code(~0ULL);
    for (std::size_t k = 0; k < own.size(); ++k) to[k] = (to[k] & ~own[k]) | (from[k] & own[k]);
}

std::uint64_t Codec::code_at(const std::byte* bytes, std::size_t channel) const {
    std::uint64_t code = 0;
    for (unsigned bit = offsets_[channel] + widths_[channel]; bit-- > offsets_[channel];) {
        code = 2 * code + std::to_integer<std::uint64_t>(bytes[bit / 8] >> (bit % 8)) % 2;
    }
    return code;
}

std::vector<std::byte> Codec::pack(const Value& codes) const {
    std::vector<std::byte> bytes(size());
    for (std::size_t c = 0; c < widths_.size(); ++c) {
        for (unsigned bit = 0; bit < widths_[c]; ++bit) {
            if ((codes[c] >> bit) % 2 == 1)
                bytes[(offsets_[c] + bit) / 8] |= std::byte{1} << ((offsets_[c] + bit) % 8);
        }
    }
    return bytes;
}

std::vector<std::byte> Codec::from_code(std::uint64_t code) const { return pack({code, code, code, code}); }

Real Codec::number_of(std::uint64_t code, unsigned width) const {
    if (kind_ == "unorm") return static_cast<Real>(code) / (power(width) - 1);
    if (kind_ == "snorm" || kind_ == "oct")
        return std::max(signed_code(code, width) / (power(width - 1) - 1), -1.0L);
    if (kind_ == "sscaled" || kind_ == "sint") return signed_code(code, width);
    if (kind_ == "fixed") return signed_code(code, width) / 65536;
    if (kind_ == "fscaled") return std::bit_cast<double>(code);
    if (kind_ == "ufloat") return small_float(code, width - 5);
    if (kind_ == "float") return std::copysign(small_float(code % 0x8000, 10), code >= 0x8000 ? -1.0L : 1.0L);
    if (kind_ == "bool") return code != 0 ? 1 : 0;
    if (kind_ == "bfloat") return std::copysign(wide_float(code % 0x8000), code >= 0x8000 ? -1.0L : 1.0L);
    return static_cast<Real>(code);
}

std::uint64_t Codec::code_of(Real number, unsigned width) const {
    if (kind_ == "fscaled") return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    if (kind_ == "float")
        return nearest_small_float(std::fabs(number), 10) + (std::signbit(number) ? 0x8000 : 0);
    if (kind_ == "bfloat") return nearest_wide_float(std::fabs(number)) + (std::signbit(number) ? 0x8000 : 0);
    if (kind_ == "ufloat") {
        const std::uint64_t code = number < 0 ? 0 : nearest_small_float(number, width - 5);
        return std::isfinite(number) ? std::min<std::uint64_t>(code, (31U << (width - 5)) - 1) : code;
    }
    if (std::isnan(number)) return 0;
    const bool is_signed = kind_[0] == 's' || kind_ == "fixed" || kind_ == "oct";
    const Real largest = power(is_signed ? width - 1 : width) - 1;
    const Real least = is_signed ? -largest - 1 : 0;
    if (kind_ == "oct") number *= largest;
    if (kind_ == "fixed") number *= 65536;
    if (kind_.ends_with("norm")) {
        number = std::max<Real>(
            static_cast<float>(std::clamp(number, -1.0L, 1.0L) * static_cast<float>(largest)), -largest);
    }
    return twos_complement(std::clamp(std::nearbyint(number), least, largest));
}

Value Codec::decode(const std::byte* bytes) const {
    Value value{};
    std::array<Real, 4> numbers{};
    for (std::size_t c = 0; c < widths_.size(); ++c) {
        const std::uint64_t code = code_at(bytes, c);
        if (!is_verbatim()) numbers[c] = number_of(code, widths_[c]);
        value[c] = is_verbatim() ? code : is_integer() ? twos_complement(numbers[c]) : as_bits(numbers[c]);
    }
    if (kind_ != "oct") return value;
    const Real z = 1 - std::fabs(numbers[0]) - std::fabs(numbers[1]);
    const Real x = z < 0 ? std::copysign(1 - std::fabs(numbers[1]), numbers[0]) : numbers[0];
    const Real y = z < 0 ? std::copysign(1 - std::fabs(numbers[0]), numbers[1]) : numbers[1];
    const Real length = std::hypot(x, y, z);
    return {as_bits(x / length), as_bits(y / length), as_bits(z / length), 0};
}

std::vector<std::byte> Codec::encode(const Value& value) const {
    if (is_verbatim()) return pack(value);
    std::array<Real, 4> numbers{};
    for (std::size_t c = 0; c < components(); ++c) {
        numbers[c] = !is_integer()     ? as_real(value[c])
                     : kind_ == "sint" ? signed_code(value[c], 64)
                                       : static_cast<Real>(value[c]);
    }
    if (kind_ == "oct") {
        const auto [x, y, z, unused] = numbers;
        const Real sum = std::fabs(x) + std::fabs(y) + std::fabs(z);
        if (!std::isfinite(sum) ||
            std::max({std::fabs(x), std::fabs(y), std::fabs(z)}) < std::numeric_limits<float>::min())
            return pack({});
        numbers[0] = std::copysign(z < 0 ? 1 - std::fabs(y) / sum : x / sum, x);
        numbers[1] = std::copysign(z < 0 ? 1 - std::fabs(x) / sum : y / sum, y);
    }
    Value codes{};
    for (std::size_t c = 0; c < widths_.size(); ++c) codes[c] = code_of(numbers[c], widths_[c]);
    return pack(codes);
}

bool Codec::same_value(const Value& a, const Value& b) const {
    const bool doubles = is_verbatim() && widths_.front() == 64;
    const auto is_nan = [&](std::uint64_t bits) {
        return doubles ? std::isnan(std::bit_cast<double>(bits)) : std::isnan(as_real(bits));
    };
    for (std::size_t c = 0; c < components(); ++c) {
        const bool close = kind_ == "oct" && std::fabs(as_real(a[c]) - as_real(b[c])) <= power(-20);
        if (a[c] != b[c] && !close && (is_integer() || !is_nan(a[c]) || !is_nan(b[c]))) return false;
    }
    return true;
}

bool Codec::same_code(const std::byte* a, const std::byte* b) const {
    if (std::equal(a, a + size(), b)) return true;
    if (kind_ != "oct")
        return (kind_.ends_with("float") || kind_ == "fscaled") && same_value(decode(a), decode(b));
    const auto gap = [&](std::size_t c) {
        return std::fabs(signed_code(code_at(a, c), widths_[c]) - signed_code(code_at(b, c), widths_[c]));
    };
    return gap(0) <= 1 && gap(1) <= 1;  // a near tie may go either way
}

std::vector<Value> Codec::hard_values(std::uint64_t step) const {
    std::vector<Value> values;
    const unsigned width = widths_.front();
    const std::uint64_t last = std::min<std::uint64_t>(twos_complement(power(width) - 1), 0xFFFF);
    const std::uint64_t spread = width > 16 ? twos_complement((power(width) - 1) / 0xFFFF) : 1;
    for (std::uint64_t k = 0; k <= last; k += width > 11 ? step : 1) {
        const Value low = decode(from_code(k * spread).data());
        const Value high = decode(from_code(k * spread + 1).data());
        if (kind_ == "oct") values.push_back(decode(pack({k, k * 77 + 5}).data()));
        if (is_integer() || is_verbatim() ||
            (kind_ == "fscaled" && std::isnormal(static_cast<float>(as_real(low[0])))))
            values.push_back(low);
        if (is_integer() || is_verbatim() || kind_ == "fscaled" || kind_ == "oct") continue;
        for (const int nudge : {-1, 0, 1}) {
            Value& tie = values.emplace_back();
            for (std::size_t c = 0; c < components(); ++c) {
                tie[c] = static_cast<std::uint32_t>(
                    static_cast<std::int64_t>(as_bits((as_real(low[c]) + as_real(high[c])) / 2)) + nudge);
            }
        }
    }
    if (is_integer() || is_verbatim()) return values;
    // Zero, denormals, one, the ends of half and of the integers, the largest float, infinity and NaNs.
    for (const std::uint64_t bits :
         {0x0U, 0x1U, 0x7FFFFFU, 0x800000U, 0x33000000U, 0x33000001U, 0x3F7FFFFFU, 0x3F800000U, 0x3F800001U,
          0x477FEFFFU, 0x477FF000U, 0x47000000U, 0x4F000000U, 0x4F7FFFFFU, 0x4F800000U, 0x7F7FFFFFU,
          0x7F800000U, 0x7F800001U, 0x7FC00000U}) {
        if (kind_ == "fscaled" && bits != 0 && bits < 0x800000)
            continue;  // float denormals may be flushed on the way
        for (const std::uint64_t number : {bits, bits + 0x80000000})
            values.push_back({number, number, number, number});
    }
    return values;
}

}  // namespace reference
