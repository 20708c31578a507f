package dev.varve.api.type;

import dev.varve.api.ErrorCode;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SET: a VARCHAR that lists some of the members of its {@link Flavor.Subset}. */
final class SetType extends TextType {
    static final SetType INSTANCE = new SetType();

    private SetType() {
        super("SET");
    }

    private static List<String> members(DataType type) {
        return ((Flavor.Subset) type.flavor()).members();
    }

    @Override
    DataType resolve(TypeName name, String column) {
        List<String> members =
                name.members().stream().map(Assignment::withoutTrailingSpaces).toList();
        if (members.size() > Long.SIZE) {
            throw ErrorCode.SET_TOO_LARGE.error("Too many strings for column " + column + " and SET");
        }
        members.stream()
                .filter(member -> member.isEmpty() || member.contains(","))
                .findFirst()
                .ifPresent(member -> {
                    throw ErrorCode.ILLEGAL_SET_MEMBER.error("Illegal set '" + member + "' value found during parsing");
                });
        String all = String.join(",", members);
        return DataType.varchar(all.codePointCount(0, all.length())).with(new Flavor.Subset(members));
    }

    @Override
    String sql(DataType type) {
        return "set" + EnumType.listed(members(type));
    }

    @Override
    public WireForm wire(DataType type) {
        return WireForm.characters(WireType.STRING, type.length(), WireForm.SET);
    }

    /** A number has a bit for each member, and so has a text of digits that is none of them. */
    @Override
    Value assign(Assignment target, Value value, long row) {
        List<String> members = members(target.type());
        Collation collation = target.type().collation();
        String text = Assignment.withoutTrailingSpaces(
                value instanceof Value.Bytes bytes ? target.decode(bytes.value(), row) : ValueText.of(value));
        List<String> known = members.stream().map(collation::letters).toList();
        List<Integer> places = text.isEmpty()
                ? List.of()
                : Stream.of(text.split(",", -1))
                        .map(collation::letters)
                        .map(known::indexOf)
                        .toList();
        BigInteger bits = Assignment.isNumber(value)
                ? value.asDecimal().toBigInteger()
                : !places.contains(-1)
                        ? places.stream().map(BigInteger.ONE::shiftLeft).reduce(BigInteger.ZERO, BigInteger::or)
                        : new BigInteger(text.matches("\\d{1,20}") ? text : "-1");
        if (bits.signum() < 0 || bits.bitLength() > members.size()) {
            throw target.truncated(row);
        }
        return Value.of(IntStream.range(0, members.size())
                .filter(bits::testBit)
                .mapToObj(members::get)
                .collect(Collectors.joining(",")));
    }

    @Override
    public Accepted accepted(DataType type) {
        return Accepted.OTHER;
    }

    @Override
    boolean holds(DataType from, DataType to) {
        return from.flavor() instanceof Flavor.Subset old
                && members(to).stream().filter(old.members()::contains).toList().equals(old.members());
    }
}
