package dev.varve.api.type;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A type as a statement spells it: its name in upper case (DOUBLE PRECISION is DOUBLE), with the numbers or ENUM members in its parentheses. */
public record TypeName(
        String name,
        List<Integer> sizes,
        List<String> members,
        boolean unsigned,
        boolean zeroFilled,
        List<Part> parts) {
    /** A type between angle brackets. Only a struct's have names. */
    public record Part(String name, TypeName type) {}

    public TypeName(String name, List<Integer> sizes, List<String> members, boolean unsigned) {
        this(name, sizes, members, unsigned, false, List.of());
    }

    /** In StarRocks, BINARY is not filled up, and holds more than one byte. */
    public TypeName asInStarRocks() {
        return is("BINARY") ? of("VARBINARY", sizes) : this;
    }

    private static final List<TypeDeclaration> DECLARATIONS = Stream.concat(
                    Stream.of(TypeKind.values()).map(TypeKind::declaration),
                    Stream.of(EnumType.INSTANCE, SetType.INSTANCE, YearType.INSTANCE, BitType.INSTANCE))
            .toList();

    private static final Map<String, TypeDeclaration> BY_NAME = DECLARATIONS.stream()
            .flatMap(declaration -> declaration.names().stream().map(name -> Map.entry(name, declaration)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    public static TypeName of(String name, List<Integer> sizes) {
        return new TypeName(name, sizes, List.of(), false);
    }

    /** Every name that a column's type can have, with the aliases of MySQL, Doris and StarRocks. */
    public static Set<String> known() {
        return BY_NAME.keySet();
    }

    /** The type of a column that is so defined. */
    public DataType resolve(String column) {
        TypeDeclaration declaration = BY_NAME.get(name);
        if (declaration == null) {
            throw VarveException.notSupported("the type " + name + " of column " + column);
        }
        DataType type = declaration.resolve(this, column);
        if (unsigned && !type.kind().declaration().takesUnsigned()) {
            throw ErrorCode.SYNTAX.error("The type " + name + " of column '" + column + "' cannot be UNSIGNED");
        }
        return zeroFilled
                ? DisplayedNumberType.zeroFilled(type.asUnsigned(), size(0, 0), column)
                : unsigned ? type.asUnsigned() : type;
    }

    /** The type that CAST gives, if it takes this name. */
    public Optional<DataType> castTarget() {
        return DECLARATIONS.stream()
                .flatMap(declaration -> Stream.ofNullable(declaration.castTarget(this)))
                .findFirst();
    }

    boolean is(String... names) {
        return List.of(names).contains(name);
    }

    int size(int position, int ifAbsent) {
        return position < sizes.size() ? sizes.get(position) : ifAbsent;
    }

    /** A precision, if it is within a limit. {@code owner} is a column's name, or CAST. */
    public static int precision(int given, int most, String owner) {
        if (given > most) {
            throw ErrorCode.PRECISION_TOO_BIG.error(
                    "Too-big precision " + given + " specified for '" + owner + "'. Maximum is " + most + ".");
        }
        return given;
    }
}
