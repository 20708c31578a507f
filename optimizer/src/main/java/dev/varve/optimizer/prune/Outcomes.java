package dev.varve.optimizer.prune;

/** Which of SQL's three truth values a predicate may take over some rows. It may overstate, never understate. */
public record Outcomes(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeUnknown) {
    static final Outcomes ANY = new Outcomes(true, true, true);
    static final Outcomes TRUE = new Outcomes(true, false, false);

    Outcomes not() {
        return new Outcomes(/* mayBeTrue= */ mayBeFalse, /* mayBeFalse= */ mayBeTrue, mayBeUnknown);
    }

    Outcomes and(Outcomes other) {
        boolean neitherFalse = (mayBeTrue || mayBeUnknown) && (other.mayBeTrue || other.mayBeUnknown);
        return new Outcomes(
                mayBeTrue && other.mayBeTrue,
                mayBeFalse || other.mayBeFalse,
                neitherFalse && (mayBeUnknown || other.mayBeUnknown));
    }

    Outcomes or(Outcomes other) {
        return not().and(other.not()).not();
    }
}
