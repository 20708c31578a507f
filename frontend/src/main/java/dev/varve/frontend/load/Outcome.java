package dev.varve.frontend.load;

import dev.varve.frontend.protocol.ClientSession;
import java.util.List;

/** A statement that is written: what its client is told, once its work is committed. */
public record Outcome(ClientSession.Done done, List<Pending> work) {}
