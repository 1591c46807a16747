// Both ends come from one build, so the messages are no stored format. They are CBOR, in which a path need
// not be UTF-8.
#include "declarations.hpp"

#include <nlohmann/json.hpp>

namespace nlohmann {

template <class T>
struct adl_serializer<std::shared_ptr<const T>> {
    static void to_json(json& out, const std::shared_ptr<const T>& value) {
        out = value ? json(*value) : json();
    }
    static void from_json(const json& in, std::shared_ptr<const T>& value) {
        value = in.is_null() ? nullptr : std::make_shared<const T>(in.get<T>());
    }
};

}  // namespace nlohmann

namespace clmarshal {

static void to_json(nlohmann::json& out, const Format& format) { out = format ? format->name : ""; }
static void from_json(const nlohmann::json& in, Format& format) {
    const auto& name = in.get_ref<const std::string&>();
    format = name.empty() ? Format() : Format(name);
}

// Fields and layouts hold each other. The macro below defines these.
// NOLINTBEGIN(readability-named-parameter)
inline void to_json(nlohmann::json&, const Layout&);
inline void from_json(const nlohmann::json&, Layout&);
// NOLINTEND(readability-named-parameter)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dimension, count, stride)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Enumerator, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, place, any_sign, from_array, enum_name, enumerators, row_major)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, offset, format, record, dimensions, matrix, wide_vector,
                                   in_union, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, name, stride, alignment, fields, bare, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderBlock, names, description, kind, layout, problem)

namespace cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadRequest, path, language, flags, wanted, arrays_stay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, block, form, spelling, own, renamed, unportable, tail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadResult, declarations, files, flags, error)

static std::string to_message(const nlohmann::json& json) {
    std::string message;
    nlohmann::json::to_cbor(json, message);
    return message;
}

std::string encode(const ReadRequest& request) { return to_message(request); }
std::string encode(const ReadResult& result) { return to_message(result); }
ReadRequest decode_request(const std::string& message) {
    return nlohmann::json::from_cbor(message).get<ReadRequest>();
}
ReadResult decode_result(const std::string& message) {
    return nlohmann::json::from_cbor(message).get<ReadResult>();
}

}  // namespace cli
}  // namespace clmarshal
