// Structs: their members, bit-fields and bases.
#include <utility>

#include "types.hpp"

namespace clmarshal::cli {

using util::fail;
using util::text;

namespace {

bool holds_host_pointer(CXCursor member) {
    return (member.kind == CXCursor_CXXBaseSpecifier && clang_isVirtualBase(member) != 0) ||
           ((member.kind == CXCursor_CXXMethod || member.kind == CXCursor_Destructor ||
             member.kind == CXCursor_ConversionFunction) &&
            clang_CXXMethod_isVirtual(member) != 0);
}

}  // namespace

std::shared_ptr<const Layout> TypeReader::record_of(CXType type, const std::string& name) {
    const std::string identity = identity_of(type);
    if (!records_.contains(identity)) {
        if (++depth_ > limits::nesting)
            fail("$0: structs nest deeper than the limit of $1.", name, limits::nesting);
        const std::string outer_unportable = std::exchange(unportable_, {});
        const std::string spelling = source_spelling(type);
        const bool unnamed = spelling.ends_with(')');
        const auto given = annotations_.names.find(identity);
        Layout layout{given != annotations_.names.end() ? given->second
                      : unnamed                         ? ""
                                                        : util::device_type_name(spelling.substr(
                                                              spelling.starts_with("struct ") || spelling.starts_with("union ")
                                                                  ? spelling.find(' ') + 1
                                                                  : 0)),
                      bytes_in(type), static_cast<std::size_t>(clang_Type_getAlignOf(type)),
                      fields_with_bases(type, name)};
        for (Field& field : layout.fields) {
            if (!field.record || !field.record->name.empty()) continue;
            Layout named = *field.record;
            named.name = text("$0_$1", layout.name, field.name);
            field.record = std::make_shared<const Layout>(std::move(named));
        }
        std::vector<Field> tail;
        const auto has_no_length = [](const Field& field) {
            return !field.dimensions.empty() && field.dimensions.front().count == 0;
        };
        std::copy_if(layout.fields.begin(), layout.fields.end(), std::back_inserter(tail), has_no_length);
        std::erase_if(layout.fields, has_no_length);
        mark_unions(layout);
        records_[identity] = {std::make_shared<const Layout>(std::move(layout)),
                              std::exchange(unportable_, outer_unportable), tail};
        --depth_;
    }
    const Record& record = records_.at(identity);
    if (unportable_.empty()) unportable_ = record.unportable;
    return record.layout;
}

std::vector<Field> TypeReader::fields_with_bases(CXType type, const std::string& name) {
    const std::vector<CXType> bases = bases_of(type, name);
    std::vector<util::BaseFields> inherited;
    bool placed = true;
    for (const CXType base : bases) {
        if (is_empty(base, name)) continue;
        const std::optional<std::size_t> offset = bases.size() == 1 ? 0 : unit_.base_offset(type, base);
        placed = placed && offset;
        Field whole = field_of(base, name);
        whole.name = whole.record ? whole.record->name : name_of(clang_getTypeDeclaration(base));
        inherited.push_back(
            {whole.name, 0, offset.value_or(0), whole.record ? whole.record->fields : std::vector{whole}});
    }
    if (!placed)
        fail("the compiler does not tell where the bases of $0 lie. Declare it outside any function.", name);
    std::vector<Field> own;
    add_members(type, 0, name, own);
    std::vector<Field> fields = util::with_inherited(std::move(own), std::move(inherited));
    apply_formats(type, name, fields);
    return fields;
}

void TypeReader::apply_formats(CXType owner, const std::string& name, std::vector<Field>& fields) const {
    const std::string identity = identity_of(owner);
    for (Field& field : fields) {
        const auto format = annotations_.member_formats.find({identity, util::hash(field.name)});
        if (format != annotations_.member_formats.end())
            reformat(field, format->second, text("$0.$1", name, field.name));
    }
}

void TypeReader::add_members(CXType type, std::size_t first_bit, const std::string& name,
                             std::vector<Field>& fields) {
    for (const CXCursor member : fields_of(type)) {
        const CXType its_type = clang_getCursorType(member);
        const std::size_t bit = first_bit + static_cast<std::size_t>(clang_Cursor_getOffsetOfField(member));
        const std::string own_name = name_of(member);
        const bool is_record = clang_getCanonicalType(its_type).kind == CXType_Record;
        if (own_name.empty() && is_record) add_members(declared_type(its_type), bit, name, fields);
        const std::string path = text("$0.$1", name, own_name);
        if (own_name.empty() || (is_record && is_empty(declared_type(its_type), path))) continue;

        Field field = field_of(its_type, path);
        field.name = own_name;
        field.offset = bit / 8;
        if (clang_Cursor_isBitField(member) != 0) {
            const std::size_t width =
                std::min<std::size_t>(static_cast<std::size_t>(clang_getFieldDeclBitWidth(member)),
                                      std::size_t{8} * field.format->size);
            field.format = bit_field_format(field.format->encoding,
                                            field.format->scalar == Scalar::boolean ? 1 : width, bit % 8);
        }
        Origin origin = field.origin ? *field.origin : Origin();
        origin.place = place_of(member);
        field.origin = std::make_shared<const Origin>(std::move(origin));
        fields.push_back(std::move(field));
    }
}

bool TypeReader::is_empty(CXType type, const std::string& name) {
    if (bytes_in(type) > 1 || !fields_of(type).empty()) return false;
    if (const std::vector<std::string> scopes = scopes_of(clang_getTypeDeclaration(type));
        !scopes.empty() && scopes.front() == "std")
        return clang_Type_getNumTemplateArguments(type) != 1;
    const std::vector<CXType> bases = bases_of(type, name);
    return std::all_of(bases.begin(), bases.end(), [&](CXType base) { return is_empty(base, name); });
}

/// libclang shows the bases of a template, but not those of its instances. An instance knows each base by the
/// base's own name.
std::vector<CXType> TypeReader::bases_of(CXType type, const std::string& name) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    std::vector<CXCursor> members = children_of(declaration);
    const auto is_member = [](CXCursor child) {
        return clang_isDeclaration(child.kind) != 0 || child.kind == CXCursor_CXXBaseSpecifier;
    };
    if (const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
        std::none_of(members.begin(), members.end(), is_member) && clang_Cursor_isNull(pattern) == 0)
        members = children_of(clang_getCursorDefinition(pattern));
    if (std::any_of(members.begin(), members.end(), holds_host_pointer))
        fail(
            "$0 has a virtual function or base, and so holds a host pointer. Move its data into a plain "
            "struct.",
            name);

    std::vector<CXType> bases;
    std::vector<std::string> parameters;
    bool known = true;
    for (const CXCursor member : members) {
        if (member.kind >= CXCursor_TemplateTypeParameter &&
            member.kind <= CXCursor_TemplateTemplateParameter)
            parameters.push_back(name_of(member));
        if (member.kind != CXCursor_CXXBaseSpecifier) continue;
        std::optional<CXType> base = clang_getCanonicalType(clang_getCursorType(member));
        if (base->kind != CXType_Record) {
            std::string written = take(clang_getTypeSpelling(clang_getCursorType(member)));
            written.resize(std::min(written.find('<'), written.size()));
            const auto parameter = std::find(parameters.begin(), parameters.end(), written);
            base = parameter != parameters.end()
                       ? clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(
                             type, static_cast<unsigned>(parameter - parameters.begin())))
                       : unit_.type_named(
                             text("$0::$1", source_spelling(type), written.substr(written.rfind(':') + 1)));
        }
        known = known && base && base->kind == CXType_Record;
        if (base) bases.push_back(*base);
    }
    if (!known)
        fail(
            "the compiler does not tell which bases $0 has. Give it the format of its bytes with "
            "CLMARSHAL_TYPE_FORMAT.",
            name);
    return bases;
}

}  // namespace clmarshal::cli
