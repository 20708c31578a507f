package dev.varve.frontend.catalog;

import dev.varve.api.type.ByteString;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Carries questions between frontends, through the catalog that they share. So they need no way to reach each other. */
public interface Mail {
    /** It has no bytes if the frontend has not answered in time. */
    record Answer(Peers.Member from, Optional<ByteString> bytes) {}

    /** Asks every other frontend. {@code check} throws to end the wait. */
    List<Answer> ask(ByteString question, Duration patience, Runnable check);

    /** Answers the questions that wait for this frontend. */
    void answer(UnaryOperator<ByteString> answerer);
}
