#include "types.hpp"

#include <utility>

namespace clmarshal::cli {

using util::fail;
using util::text;

namespace {

std::size_t bytes_in(CXType type) {
    return static_cast<std::size_t>(std::max(clang_Type_getSizeOf(type), 0LL));
}

/// One step toward the type behind a typedef or a qualified name. Nothing at the end.
std::optional<CXType> unwrapped(CXType type) {
    if (type.kind == CXType_Elaborated) return clang_Type_getNamedType(type);
    if (type.kind == CXType_Typedef)
        return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    return std::nullopt;
}

bool is_signed(CXType integer) { return integer.kind >= CXType_Char_S && integer.kind <= CXType_Int128; }

/// Nothing for a type that is no number.
Format number_format(CXType type) {
    const std::size_t size = bytes_in(type);
    if (type.kind == CXType_Bool) return "bool8";
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128 && size <= 8)
        return text("$0int$1", is_signed(type) ? "s" : "u", 8 * size);
    if (type.kind == CXType_Half || type.kind == CXType_Float16 || type.kind == CXType_Float ||
        type.kind == CXType_Double)
        return text("float$0", 8 * size);
    return type.kind == CXType_BFloat16 ? "bfloat16" : Format();
}

Field enum_field(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CXType integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration));
    Origin origin{.any_sign = true, .enum_name = name_of(declaration)};
    for (const CXCursor child : children_of(declaration)) {
        if (child.kind != CXCursor_EnumConstantDecl) continue;
        // C's enumerators are ints whatever the enum is, so values are compared by their bits.
        const auto bits = static_cast<std::int64_t>(clang_getEnumConstantDeclUnsignedValue(child));
        const std::int64_t value = clang_getEnumConstantDeclValue(child);
        origin.enumerators.push_back(
            {name_of(child), bytes_in(integer) >= 4 || is_signed(integer) ? value : bits});
    }
    return {.format = number_format(integer), .origin = std::make_shared<const Origin>(std::move(origin))};
}

Field repeated(Field element, std::size_t count, std::size_t stride) {
    element.dimensions.insert(element.dimensions.begin(), {count, stride});
    return element;
}

Field vector_of(Field component, std::size_t count) {
    if (count <= 4) return {.format = vector_format(component.format, count)};
    component.wide_vector = count == 8 || count == 16;
    return repeated(component, count, component.format->size);
}

Field matrix_of(const Field& component, std::size_t columns, std::size_t rows, std::size_t size) {
    Field matrix = repeated(vector_of(component, rows), columns, size / columns);
    matrix.matrix = is_float(component.format->scalar);
    return matrix;
}

bool holds_host_pointer(CXCursor member) {
    return (member.kind == CXCursor_CXXBaseSpecifier && clang_isVirtualBase(member) != 0) ||
           ((member.kind == CXCursor_CXXMethod || member.kind == CXCursor_Destructor ||
             member.kind == CXCursor_ConversionFunction) &&
            clang_CXXMethod_isVirtual(member) != 0);
}

}  // namespace

void TypeReader::read(CXType type, Declaration& declaration) {
    unportable_.clear();
    depth_ = 0;
    Layout& layout = declaration.block.layout;
    const std::shared_ptr<const Origin> origin = layout.origin;
    try {
        // An instance of a template that nothing has used yet has no layout.
        if (clang_Type_getSizeOf(type) < 0 && clang_Type_getNumTemplateArguments(type) > 0)
            type = unit_.type_named(source_spelling(type)).value_or(type);
        if (clang_Type_getSizeOf(type) < 0) fail("it is declared, but not defined.");
        Field field = field_of(type, declaration.name());
        if (field.record && field.dimensions.empty()) {
            layout = *field.record;
            if (const auto record = records_.find(identity_of(type)); record != records_.end())
                declaration.tail = record->second.tail;
        } else {
            field.name = "value";
            layout = {.name = declaration.name(),
                      .fields = {field},
                      .bare = field.format && field.dimensions.empty() && !field.is_counter()};
        }
        if (layout.name.empty()) layout.name = util::device_type_name(declaration.name());
        layout.alignment = static_cast<std::size_t>(clang_Type_getAlignOf(type));
        layout.stride = util::round_up(bytes_in(type), layout.alignment);
        validate(layout);
    } catch (const Error& error) {
        layout = {};
        declaration.block.problem = error.what();
    }
    layout.origin = origin;
    declaration.unportable = unportable_;
}

Field TypeReader::field_of(CXType type, const std::string& name) {
    CXType written = type;
    for (std::optional<CXType> next = type; next; next = unwrapped(written)) {
        written = *next;
        const std::string alias = written.kind == CXType_Typedef ? take(clang_getTypedefName(written)) : "";
        // To a compiler, cl_float3 is cl_float4.
        if (!alias.starts_with("cl_") || !alias.ends_with('3')) continue;
        Field four = field_of(clang_getCanonicalType(written), name);
        if (four.format && four.format->components == 4)
            four.format = four.format->name.substr(0, four.format->name.size() - 1) + '3';
        return four;
    }
    const CXType real = clang_getCanonicalType(type);
    const CXType element = clang_getElementType(written.kind == real.kind ? written : real);
    const auto count = static_cast<std::size_t>(std::max(clang_getNumElements(real), 0LL));
    if (const Format format = number_format(real)) {
        // Whether plain char has a sign is the compiler's choice.
        const bool plain_char = real.kind == CXType_Char_U || real.kind == CXType_Char_S;
        return {.format = format,
                .origin = plain_char && !arrays_stay_
                              ? std::make_shared<const Origin>(Origin{.any_sign = true})
                              : nullptr};
    }
    switch (real.kind) {
        case CXType_Enum: return enum_field(real);
        case CXType_Atomic: return field_of(clang_Type_getValueType(real), name);
        case CXType_Complex: return vector_of(field_of(element, name), 2);
        case CXType_Vector:
        case CXType_ExtVector: return vector_of(field_of(element, name), count);
        case CXType_IncompleteArray:
        case CXType_ConstantArray:
            if (count != 0) return array_of(element, count, name);
            unportable_ = text("$0 is an array without a length. Ask for the type of its elements.", name);
            return repeated(field_of(element, name), 0, bytes_in(element));
        case CXType_Pointer:
            unportable_ = text(
                "$0 is a pointer, which means nothing on another device. Store an index into a second "
                "stream.",
                name);
            return {.format = text("uint$0", 8 * bytes_in(real)),
                    .origin = std::make_shared<const Origin>(Origin{.any_sign = true})};
        case CXType_Record:
            if (std::optional<Field> known = library_type(written, name)) return *known;
            return {.record = record_of(declared_type(real), name)};
        default:
            fail("$0 has the type `$1`, which cannot be shared with a device.", name,
                 take(clang_getTypeSpelling(type)));
    }
}

Field TypeReader::array_of(CXType element, std::size_t count, const std::string& name) {
    const Field one = field_of(element, name);
    const bool number = one.format && one.format->components == 1 && one.dimensions.empty() &&
                        one.format->scalar != Scalar::boolean && !one.is_counter() &&
                        clang_getCanonicalType(element).kind != CXType_Enum &&
                        one.format->size == bytes_in(element);
    if (!number || count < 2 || count > 4 || arrays_stay_) return repeated(one, count, bytes_in(element));
    return {.format = vector_format(one.format, count),
            .origin = std::make_shared<const Origin>(
                Origin{.any_sign = one.origin && one.origin->any_sign, .from_array = true})};
}

/// The vectors, matrices and compact values of OpenCL's headers, the standard library, GLM and clmarshal.
std::optional<Field> TypeReader::library_type(CXType written, const std::string& name) {
    const CXType type = declared_type(written);
    const std::string identity = identity_of(type);
    if (const auto format = annotations_.type_formats.find(identity);
        format != annotations_.type_formats.end()) {
        Field field{.format = "uint8"};
        if (bytes_in(type) > 1) field = repeated(field, bytes_in(type), 1);
        reformat(field, format->second, name);
        return field;
    }
    if (const auto adapter = annotations_.adapters.find(identity); adapter != annotations_.adapters.end())
        return field_of(adapter->second, name);

    const CXCursor declaration = clang_getTypeDeclaration(type);
    for (const CXCursor arm :
         declaration.kind == CXCursor_UnionDecl ? fields_of(type) : std::vector<CXCursor>()) {
        const CXType array = clang_getCanonicalType(clang_getCursorType(arm));
        if (name_of(arm) != "s" || array.kind != CXType_ConstantArray || bytes_in(array) != bytes_in(type))
            continue;
        const Field component = field_of(clang_getElementType(array), name);
        if (component.format && component.format->components == 1 && component.dimensions.empty())
            return vector_of(component, static_cast<std::size_t>(clang_getNumElements(array)));
    }

    const std::vector<std::string> scopes = scopes_of(declaration);
    const std::string library = scopes.empty() ? "" : scopes.front();
    const std::string known = library + "::" + name_of(declaration);
    // As it was written, an argument keeps its typedef's name.
    const auto argument = [&](unsigned k) {
        const bool direct = written.kind != CXType_Record &&
                            name_of(clang_getTypeDeclaration(written)) == name_of(declaration);
        return clang_Type_getTemplateArgumentAsType(direct ? written : type, k);
    };
    const auto number = [&](std::size_t k) {
        return std::size_t{std::stoul(template_arguments(type).at(k))};
    };
    const auto named_vector = [&](unsigned component, std::size_t count) {
        Field vector = array_of(argument(component), count, name);
        vector.origin.reset();
        return vector;
    };
    if (known == "std::array") return array_of(argument(0), number(1), name);
    if (known == "clmarshal::vec") return named_vector(0, number(1));
    if (known == "std::atomic") return field_of(argument(0), name);
    if (known == "std::complex") return vector_of(field_of(argument(0), name), 2);
    if (known == "clmarshal::mat")
        return matrix_of(field_of(argument(0), name), number(1),
                         bytes_in(type) / number(1) / bytes_in(argument(0)), bytes_in(type));
    if (known == "glm::vec") return number(0) == 1 ? field_of(argument(1), name) : named_vector(1, number(0));
    if (known == "glm::mat")
        return matrix_of(field_of(argument(2), name), number(0), number(1), bytes_in(type));
    if (known == "glm::qua")
        return Field{.format = text("$0x4$1", field_of(argument(0), name).format->name,
                                    clang_Type_getOffsetOf(type, "x") == 0 ? "" : "-wxyz")};
    if (library == "std" && known != "std::pair")
        fail(
            "$0 is a $1, whose bytes only the host understands. Use a fixed-size array, or an offset into a "
            "second stream.",
            name, known);
    return std::nullopt;
}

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
