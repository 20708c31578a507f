package dev.varve.api.type;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** ENUM: a VARCHAR that takes only the members of its {@link Flavor.Enumerated}. */
final class EnumType extends TextType {
    static final EnumType INSTANCE = new EnumType();

    private EnumType() {
        super("ENUM");
    }

    private static List<String> members(DataType type) {
        return ((Flavor.Enumerated) type.flavor()).members();
    }

    @Override
    DataType resolve(TypeName name, String column) {
        return DataType.enumeration(
                name.members().stream().map(Assignment::withoutTrailingSpaces).toList());
    }

    @Override
    String sql(DataType type) {
        return "enum" + listed(members(type));
    }

    static String listed(List<String> members) {
        return members.stream()
                .map(member -> member.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\0", "\\0"))
                .collect(Collectors.joining("','", "('", "')"));
    }

    @Override
    public WireForm wire(DataType type) {
        return WireForm.characters(WireType.STRING, type.length(), WireForm.ENUM);
    }

    /** A number counts the members from 1, and so does a text of digits that is none of them. */
    @Override
    Value assign(Assignment target, Value value, long row) {
        DataType type = target.type();
        List<String> members = members(type);
        String text = Assignment.withoutTrailingSpaces(
                value instanceof Value.Bytes bytes ? target.decode(bytes.value(), row) : ValueText.of(value));
        double place = Assignment.isNumber(value) ? value.asDecimal().doubleValue() : members.indexOf(text) + 1;
        if (place == 0 && !Assignment.isNumber(value)) {
            String letters = type.collation().letters(text);
            place = members.stream().map(type.collation()::letters).toList().indexOf(letters) + 1;
            place = place == 0 && text.matches("\\d{1,5}") ? Integer.parseInt(text) : place;
        }
        if (place < 1 || place >= members.size() + 1) {
            throw target.truncated(row);
        }
        return Value.of(members.get((int) place - 1));
    }

    @Override
    public Accepted accepted(DataType type) {
        return Accepted.OTHER;
    }

    @Override
    boolean holds(DataType from, DataType to) {
        return from.flavor() instanceof Flavor.Enumerated choice
                && Set.copyOf(members(to)).containsAll(choice.members());
    }
}
