#include "uri.hpp"

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <clmarshal/util.hpp>

namespace clmarshal::gltf {

using util::fail;

std::string unescape(const std::string& uri) {
    std::string out;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const bool escape = uri[at] == '%' && at + 2 < uri.size() &&
                            std::isxdigit(static_cast<unsigned char>(uri[at + 1])) != 0 &&
                            std::isxdigit(static_cast<unsigned char>(uri[at + 2])) != 0;
        out += escape ? static_cast<char>(std::stoi(uri.substr(at + 1, 2), nullptr, 16)) : uri[at];
        at += escape ? 2 : 0;
    }
    return out;
}

std::vector<std::byte> decode_data_uri(const std::string& escaped) {
    const std::string whole = unescape(escaped);
    std::string_view uri = whole;
    namespace iterators = boost::archive::iterators;
    constexpr std::string_view mark = ";base64,";
    if (uri.find(mark) == std::string_view::npos) fail("Only base64 data is read.");
    uri.remove_prefix(uri.find(mark) + mark.size());
    while (uri.ends_with('=')) uri.remove_suffix(1);
    // Boost would read it as zero bits, and shift all that follows.
    if (uri.find('=') != std::string_view::npos) fail("The data has base64 padding before its end.");
    std::vector<std::byte> bytes(uri.size() * 6 / 8);
    try {
        std::copy_n(iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>(uri.data()),
                    bytes.size(), reinterpret_cast<char*>(bytes.data()));
    } catch (const iterators::dataflow_exception&) {
        fail("The data has a character that is not base64.");
    }
    return bytes;
}

}  // namespace clmarshal::gltf
